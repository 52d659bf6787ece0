# Each layer links only what it may use: Clang stops at lower.
launchlint_library(launchlint-model model LLVMSupport LLVMDemangle)
target_include_directories(launchlint-model PUBLIC .)
launchlint_library(launchlint-ir ir launchlint-model)
launchlint_library(launchlint-operations operations launchlint-ir)
launchlint_library(launchlint-lower lower launchlint-operations clangSema clangIndex)
launchlint_library(launchlint-python python launchlint-model launchlint-tree-sitter)
launchlint_library(launchlint-link link launchlint-ir)
launchlint_library(launchlint-solve solve launchlint-model launchlint-z3)
launchlint_library(launchlint-contract contract launchlint-solve)
launchlint_library(launchlint-simulate simulate launchlint-link launchlint-operations)
launchlint_library(launchlint-judge judge launchlint-contract launchlint-simulate)
launchlint_library(launchlint-exec exec launchlint-link launchlint-solve)
launchlint_library(launchlint-library library launchlint-exec)
launchlint_library(launchlint-rules rules launchlint-judge)
launchlint_library(launchlint-lint lint launchlint-rules launchlint-library)

# Clang's headers take longer to compile than the code that uses them.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  target_precompile_headers(launchlint-lower PRIVATE
    <clang/AST/ASTContext.h> <clang/AST/Attr.h> <clang/AST/DeclTemplate.h>
    <clang/AST/ExprCXX.h> <clang/AST/StmtCXX.h>)
  target_compile_options(launchlint-lower PRIVATE "SHELL:-Xclang -fno-pch-timestamp")
endif()
