# Headers take longer to compile than the code that uses them, so two sets are
# precompiled: the common one, and one for the libraries that include Clang.
set(common_headers
  <llvm/ADT/DenseSet.h> <llvm/ADT/MapVector.h> <llvm/ADT/STLExtras.h> <llvm/ADT/SetVector.h>
  <llvm/ADT/SmallPtrSet.h> <llvm/ADT/StringExtras.h> <llvm/ADT/StringSet.h>
  <llvm/Support/Error.h> <llvm/Support/FileSystem.h> <llvm/Support/FormatVariadic.h>
  <llvm/Support/JSON.h> <llvm/Support/Path.h> <cmath> <deque> <functional> <map> <set>)
set(clang_headers ${common_headers}
  <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/DeclTemplate.h> <clang/AST/ExprCXX.h>
  <clang/AST/StmtCXX.h> <clang/Lex/Preprocessor.h>)

if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:SHELL:-Xclang -fno-pch-timestamp>")
  foreach(set common clang)
    set(empty ${PROJECT_BINARY_DIR}/precompiled/${set}.cpp)
    file(CONFIGURE OUTPUT ${empty} CONTENT "\n")
    add_library(launchlint-${set}-headers OBJECT ${empty})
    target_precompile_headers(launchlint-${set}-headers PRIVATE ${${set}_headers})
    set_target_properties(launchlint-${set}-headers PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  endforeach()
endif()

# A static library of the sources in one folder, and the libraries that it may use.
function(launchlint_library name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARGN})
  set(headers launchlint-common-headers)
  if(ARGN MATCHES "clang(Sema|Frontend)")
    set(headers launchlint-clang-headers)
  endif()
  if(TARGET ${headers})
    target_precompile_headers(${name} REUSE_FROM ${headers})
  endif()
endfunction()
