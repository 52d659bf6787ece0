// nvcc compiles host code without __CUDA_ARCH__. This tells whether that makes
// a difference to a file.
#pragma once

#include "lower/Definitions.h"

namespace launchlint {

/// Fills SourceFacts::ArchitectureTests.
void watchArchitectureTests(clang::Preprocessor &PP, SourceFacts &Facts);

/// Whether any of them is outside the functions that only the device runs.
bool hostCodeTestsArchitecture(const Definitions &Defined,
                               const SourceFacts &Facts,
                               const clang::SourceManager &SM);

} // namespace launchlint
