# Distributions point Clang's static libraries at libLLVM.so, and LLVMSupport at
# shared libraries that a user's machine may lack. This rewires the imported
# targets so that the binary needs only the C and C++ run-time libraries.
function(launchlint_edit_links target pattern replacement)
  get_target_property(links ${target} INTERFACE_LINK_LIBRARIES)
  if(NOT links)
    return()
  endif()
  list(TRANSFORM links REPLACE "${pattern}" "${replacement}")
  set_target_properties(${target} PROPERTIES INTERFACE_LINK_LIBRARIES "${links}")
endfunction()

add_library(launchlint-llvm INTERFACE)
target_link_libraries(launchlint-llvm INTERFACE
  LLVMFrontendDriver LLVMFrontendHLSL LLVMFrontendOpenMP LLVMObject LLVMOption LLVMPlugins
  LLVMProfileData LLVMWindowsDriver)
foreach(target IN LISTS CLANG_EXPORTED_TARGETS)
  if(TARGET ${target})
    launchlint_edit_links(${target} "^LLVM$" launchlint-llvm)
  endif()
endforeach()

launchlint_edit_links(LLVMSupport ".*libz3.*" "")
find_library(LAUNCHLINT_STATIC_ZSTD libzstd.a)
if(LAUNCHLINT_STATIC_ZSTD)
  launchlint_edit_links(LLVMSupport "^zstd::.*" ${LAUNCHLINT_STATIC_ZSTD})
endif()
add_link_options(LINKER:--as-needed LINKER:--gc-sections)
# The cache tells builds apart by it.
add_link_options(LINKER:--build-id=sha1)
