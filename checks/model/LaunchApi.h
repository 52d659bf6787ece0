// The functions of CUDA that every stage must know by name.
#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace launchlint {

/// Each hands a kernel its arguments in its own way.
enum class PythonLibrary : uint8_t { CuPy, PyCuda, CudaCore, Other };

/// Without the suffixes that CUDA's macros add, such as `_v2` and `_ptsz`.
llvm::StringRef documentedName(llvm::StringRef Name);

/// Those that start a kernel, or say how a graph is to start one.
llvm::ArrayRef<llvm::StringLiteral> launchFunctions();
bool isLaunchFunction(llvm::StringRef Name);

inline constexpr std::array<llvm::StringLiteral, 2> LastErrorFunctions{
    "cudaGetLastError", "cudaPeekAtLastError"};
bool fetchesLastError(llvm::StringRef Name);

} // namespace launchlint
