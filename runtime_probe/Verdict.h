// Runs a finding's experiment and says what it shows.
#pragma once

#include "model/Finding.h"
#include "runtime_probe/Bench.h"

namespace launchlint::probe {

enum class Answer : uint8_t { Confirmed, Refuted, Inconclusive };
constexpr auto namesOf(Answer /*Tag*/) {
  return std::array{"confirmed", "refuted", "inconclusive"};
}

struct Verdict {
  Answer Is = Answer::Inconclusive;
  std::string Summary; ///< What the launch did, or why nothing can be said.
  std::string Control; ///< What the run beside it did, if one passed.
  llvm::json::Object Evidence;
};

inline Verdict inconclusive(std::string Why) {
  return {.Summary = std::move(Why)};
}

/// A finding with its experiment and the compiled code.
struct Case {
  const Finding &Found;
  const Experiment &Plan;
  std::string Module;
  /// The same launch in a copy of the source that has the suggested fix.
  std::optional<Run> Fixed;
  std::string WhyNotFixed = "there is no mechanical fix to compare with";
};

/// Never confirms without a control that passed.
Verdict judge(const Case &C, Bench &Gpu);

/// The launch among \p Plans that passes the same arguments as \p Original.
const Replay *counterpartOf(const Replay &Original,
                            llvm::ArrayRef<LaunchPlan> Plans);

} // namespace launchlint::probe
