// What is read before a file: all that nvcc provides, then the costly libraries
// that the file includes anyway. In that order many files begin alike, and so
// can share precompiled headers.
#pragma once

#include "project/Project.h"

namespace launchlint {

/// One header of a prelude. It is precompiled on top of those before it.
struct Layer {
  std::string Header;
  /// What it needs beyond the arguments of those before it.
  std::vector<std::string> Arguments;

  auto operator<=>(const Layer &) const = default;
};
using Prelude = std::vector<Layer>;

/// The first layer is nvcc's. For C, it is the only one and has no header.
Prelude preludeOf(const Job &Unit, const Toolkit &Cuda);
std::vector<std::string> argumentsOf(llvm::ArrayRef<Layer> Layers);
/// All that decides how a file is parsed, but for the files that it reads.
std::vector<std::string> settingsOf(const Job &Unit, const Toolkit &Cuda);

/// The files that hold a prelude's first layers, precompiled.
using Precompiled = llvm::ArrayRef<std::string>;

} // namespace launchlint
