// Clang's command line for parsing a file as nvcc sees it.
#pragma once

#include "project/Project.h"

namespace launchlint {

/// nvcc compiles a file twice: with __CUDA_ARCH__ defined, and without.
enum class Side : uint8_t { Device, Host };

/// The arguments that decide what the prelude means. Files that agree on them
/// can share one precompiled prelude.
std::vector<std::string> preludeArguments(const Job &Unit, const Toolkit &Cuda,
                                          Side Pass);
/// The rest, but for the late folders, which no argument can express.
std::vector<std::string> fileArguments(const CompileFlags &Flags,
                                       const Toolkit &Cuda);

std::string preludePath();

} // namespace launchlint
