// The data that kernels are replayed on, and comparing what they leave behind.
#pragma once

#include "runtime_probe/Trial.h"

namespace launchlint::probe {

using Bytes = std::vector<char>;

/// The start of a region's contents; the rest repeats it. No element is zero.
/// Without a \p Seed each element holds its position, counted from 1. With one
/// it holds a small number, and consecutive seeds differ in every element.
Bytes pattern(const Region &R, std::optional<unsigned> Seed);

/// One element that is far larger than any in a seeded pattern.
Bytes outlier(const Region &R);

/// The elements of \p Got that differ from \p Expected by more than rounding.
Tally differences(const Region &R, const Bytes &Got, const Bytes &Expected);

/// Clears the flag of each element that no longer holds \p Pattern.
void keepUnchanged(const Region &R, const Bytes &Got, const Bytes &Pattern,
                   std::vector<bool> &Unchanged);

} // namespace launchlint::probe
