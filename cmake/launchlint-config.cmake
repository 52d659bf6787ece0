# Read by find_package(launchlint) in a project that uses the tool.
#
#   launchlint_add_target(<name> [ALL] [TARGETS <target>...] [PATHS <path>...]
#                         [OPTIONS <option>...])
#
# Adds a target that lints the CUDA sources of TARGETS, with the flags that they
# are compiled with, and the files or folders in PATHS. With neither, it lints
# the current source folder.
cmake_policy(VERSION 3.20)

if(NOT TARGET launchlint::launchlint)
  add_executable(launchlint::launchlint IMPORTED GLOBAL)
  set_target_properties(launchlint::launchlint PROPERTIES
    IMPORTED_LOCATION "${CMAKE_CURRENT_LIST_DIR}/../../../bin/launchlint")
endif()

function(_launchlint_append_cuda_sources target out)
  get_target_property(folder ${target} SOURCE_DIR)
  get_property(sources TARGET ${target} PROPERTY SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${folder}")
    get_source_file_property(language "${source}" TARGET_DIRECTORY ${target} LANGUAGE)
    if((language STREQUAL "CUDA" OR source MATCHES "\\.cu$") AND EXISTS "${source}")
      list(APPEND ${out} "${source}")
    endif()
  endforeach()
  set(${out} "${${out}}" PARENT_SCOPE)
endfunction()

function(launchlint_add_target name)
  cmake_parse_arguments(PARSE_ARGV 1 arg ALL "" "TARGETS;PATHS;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "launchlint_add_target: unexpected '${arg_UNPARSED_ARGUMENTS}'")
  endif()
  if(NOT arg_TARGETS AND NOT arg_PATHS)
    set(arg_PATHS .)
  endif()
  foreach(target IN LISTS arg_TARGETS)
    set_target_properties(${target} PROPERTIES EXPORT_COMPILE_COMMANDS ON)
    _launchlint_append_cuda_sources(${target} arg_PATHS)
  endforeach()
  if(NOT arg_PATHS)
    message(FATAL_ERROR "launchlint_add_target: no CUDA source in '${arg_TARGETS}'")
  endif()
  if((arg_TARGETS OR CMAKE_EXPORT_COMPILE_COMMANDS) AND CMAKE_GENERATOR MATCHES "Make|Ninja")
    list(PREPEND arg_OPTIONS -p "${CMAKE_BINARY_DIR}")
  endif()
  if(arg_ALL)
    set(all ALL)
  else()
    set(all "")
  endif()
  add_custom_target(${name} ${all}
    COMMAND launchlint::launchlint ${arg_PATHS} ${arg_OPTIONS}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Checking CUDA launches"
    USES_TERMINAL VERBATIM)
endfunction()
