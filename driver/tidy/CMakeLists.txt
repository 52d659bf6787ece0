if(NOT EXISTS ${CLANG_INCLUDE_DIRS}/clang-tidy/ClangTidyCheck.h)
  message(STATUS "No clang-tidy headers: the plugin is not built")
  return()
endif()

add_library(launchlint-tidy MODULE Plugin.cpp ToolRun.cpp)
set_target_properties(launchlint-tidy PROPERTIES
  PREFIX "" OUTPUT_NAME tidy LIBRARY_OUTPUT_DIRECTORY ${resources})
add_dependencies(launchlint-tidy launchlint)

# clang-tidy supplies LLVM, and a second copy would register its options twice.
# So our libraries are linked as files, without what they depend on.
target_include_directories(launchlint-tidy PRIVATE .. ${PROJECT_SOURCE_DIR}/checks)
foreach(library IN ITEMS support model)
  target_link_libraries(launchlint-tidy PRIVATE $<TARGET_FILE:launchlint-${library}>)
endforeach()
