// Clang's command line for parsing a file as nvcc sees it.
#pragma once

#include "project/Project.h"

namespace launchlint {

/// nvcc compiles a file twice: with __CUDA_ARCH__ defined, and without.
enum class Side : uint8_t { Device, Host };

/// Such a file is read without the prelude.
bool isC(const Job &Unit);

/// The arguments that decide what nvcc's own headers mean.
std::vector<std::string> baseArguments(const Job &Unit, const Toolkit &Cuda);
/// Whether those stand in for a toolkit with the built-in declarations.
bool usesBuiltIns(llvm::ArrayRef<std::string> Arguments);
/// For the built-in declarations of PyTorch, unless it is installed.
std::vector<std::string> standInArguments(const CompileFlags &Flags);
/// The include folders, but for the late ones, which no argument can express.
std::vector<std::string> folderArguments(const CompileFlags &Flags,
                                         const Toolkit &Cuda);
/// The other macros and the forced includes, as directives to follow the
/// prelude. There they mean the same whether or not it is precompiled.
std::string filePreamble(const Job &Unit, Side Pass);

/// 90 for "sm_90a".
unsigned capabilityOf(llvm::StringRef Arch);

} // namespace launchlint
