// What another launch on the same buffer shows of its length.
#pragma once

#include "model/Launch.h"

namespace launchlint {

struct SiblingLength {
  Expr Bytes;
  const Launch *Of = nullptr;
};

/// For a buffer that is allocated out of sight: how far another kernel's guard
/// lets it go, as `if (i < n) a[i]` shows `n` elements.
std::optional<SiblingLength> siblingLength(const Program &P, const Launch &L,
                                           const Buffer &Target);

} // namespace launchlint
