# Each layer links only what it may use: Clang stops at extract.
launchlint_library(launchlint-model model LLVMSupport LLVMDemangle)
target_include_directories(launchlint-model PUBLIC .)
launchlint_library(launchlint-analysis analysis launchlint-model)
launchlint_library(launchlint-plan plan launchlint-analysis)
launchlint_library(launchlint-rules rules launchlint-plan)
launchlint_library(launchlint-extract extract launchlint-analysis clangSema)
launchlint_library(launchlint-checks . launchlint-rules launchlint-extract)

# Clang's headers take longer to compile than the code that uses them.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  target_precompile_headers(launchlint-extract PRIVATE
    <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/DeclTemplate.h>
    <clang/AST/ExprCXX.h> <clang/AST/StmtCXX.h> <llvm/Support/JSON.h>)
  target_compile_options(launchlint-extract PRIVATE "SHELL:-Xclang -fno-pch-timestamp")
endif()
