// Writes precompiled headers.
#pragma once

#include "parse/Frontend.h"

namespace launchlint {

/// Writes the last layer to \p Output, unless the result names a failure.
Parse precompile(llvm::ArrayRef<Layer> Layers, Precompiled Ready,
                 llvm::StringRef Output);

/// Writes what \p Directives, the beginning of \p Unit, bring in to \p Output.
Parse precompilePreamble(const Job &Unit, const Toolkit &Cuda,
                         llvm::ArrayRef<Layer> Layers, Precompiled Ready,
                         llvm::StringRef Directives, llvm::StringRef Output);

} // namespace launchlint
