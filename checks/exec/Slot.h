#pragma once

#include "model/Record.h"

namespace launchlint {

/// An integer that a function is given: a parameter, or a member of one.
struct Slot {
  static constexpr int64_t Whole = -1;
  int64_t Parameter = 0, Offset = Whole;

  auto operator<=>(const Slot &) const = default;
  static void fields(auto &Self, auto Field) {
    Field("parameter", Self.Parameter);
    Field("offset", Self.Offset);
  }
};

} // namespace launchlint
