#include "fix/Edits.h"

#include <gtest/gtest.h>

namespace launchlint {
namespace {

Finding withFix(std::vector<Edit> Edits, bool Safe = true) {
  return {.Fixes = {{.Safe = Safe, .Edits = std::move(Edits)}}};
}

std::string fixed(const std::vector<Finding> &Findings,
                  bool AllowUnsafe = false) {
  const ChosenFixes Chosen =
      chooseFixes(Findings, [&](const Finding &, const Fix &Each) {
        return Each.Safe || AllowUnsafe;
      });
  Overrides Changed =
      cantFail(applyEdits(llvm::to_vector(Chosen.Edits), {{"f", "abcdef"}}));
  return Changed.empty() ? "unchanged" : Changed["f"];
}

TEST(Edits, ASharedEditIsAppliedOnce) {
  EXPECT_EQ(fixed({withFix({{"f", 1, 0, "X"}}),
                   withFix({{"f", 1, 0, "X"}, {"f", 4, 1, "Y"}})}),
            "aXbcdYf");
}

TEST(Edits, AFixThatOverlapsIsLeftOutWhole) {
  EXPECT_EQ(fixed({withFix({{"f", 1, 3, "X"}}),
                   withFix({{"f", 5, 1, "Z"}, {"f", 2, 1, "Y"}})}),
            "aXef");
}

TEST(Edits, UnsafeFixesWaitToBeAllowed) {
  const std::vector<Finding> Findings{withFix({{"f", 0, 1, "X"}}, false)};
  EXPECT_EQ(fixed(Findings), "unchanged");

  EXPECT_EQ(fixed(Findings, true), "Xbcdef");
}

TEST(Edits, AnEditPastTheEndIsAnError) {
  EXPECT_EQ(toString(applyEdits({{"f", 2, 1, ""}}, {{"f", "ab"}}).takeError()),
            "f changed while it was being linted");
}

} // namespace
} // namespace launchlint
