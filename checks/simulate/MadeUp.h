// The data that a run finds in memory that nothing has filled.
#pragma once

#include "simulate/Bytecode.h"

namespace launchlint::simulate {

/// A fault that made-up data has a say in must show under Mixed and one other.
enum class Filling : uint8_t {
  /// As kind as real data could be. An element holds its own position, so
  /// offsets ascend and indices are a permutation. Real numbers are distinct,
  /// and between 0 and 1.
  Orderly,

  /// Small numbers of either sign, in no order; lengths are large and round.
  Mixed,
  Remixed, ///< The same, drawn again.
};

enum class Contents : uint8_t {
  Elements, ///< Each thread reads its own.
  Lists,    ///< Each thread walks several, which other threads' lists hold too.
  Counters, ///< The kernel begins with an atomic on them.
  Lengths,  ///< Threads read the same one, as they do a length or an offset.
  Settings, ///< A variable, or a member of an argument.
};

uint64_t mix(uint64_t Seed, uint64_t More);

/// \p Position counts from the first element that the run has read.
uint64_t makeUp(Filling Kind, Contents Holds, uint64_t Position, uint64_t Seed,
                Format As);

/// A number or a pointer within a type.
struct Leaf {
  int64_t Offset = 0;
  Format As;
  bool IsPointer = false;
  bool IsCertain = true; ///< Not so in a union or among bit-fields.
};

std::vector<Leaf> leavesOf(const ir::Type &Type);

} // namespace launchlint::simulate
