// What can become of something that must hold of a launch.
#pragma once

#include <cstdint>
#include <string>

namespace launchlint {

/// From best to worst.
enum class Verdict : uint8_t { Proved, Assumed, Unknown, Violated };

/// Why a proof counts for less.
struct Caveat {
  Verdict Leaves = Verdict::Unknown;
  std::string Text;
};

/// \p Fact is something that the project does not state.
inline Caveat assuming(const std::string &Fact) {
  return {Verdict::Assumed, "assuming " + Fact};
}

inline Caveat unknownBecause(std::string Reason) {
  return {Verdict::Unknown, std::move(Reason)};
}

} // namespace launchlint
