#include "gate/Folding.h"

#include <map>

using namespace llvm;

namespace launchlint {
namespace {

constexpr size_t MaxConsequencesShown = 3;

/// A fault that is only a remark would let the gate pass.
bool explains(const Finding &Cause, const Finding &F) {
  return F.FollowsFrom && Cause.Launch == F.Launch &&
         Cause.Check == F.FollowsFrom->Message &&
         (Cause.Where == F.FollowsFrom->Where ||
          is_contained(Cause.AlsoAt, F.FollowsFrom->Where)) &&
         (Cause.Level != Severity::Remark || F.Level == Severity::Remark);
}

void keepOnePer(std::vector<Finding> &Findings,
                function_ref<bool(const Finding &, const Finding &)> AreOne) {
  std::vector<Finding> Kept;
  std::map<std::tuple<std::string, int64_t, int64_t, std::string>,
           std::vector<size_t>>
      Places;
  for (Finding &F : Findings) {
    std::vector<size_t> &There =
        Places[{F.Where.File, F.Where.Line, F.Where.Column, F.Check}];
    const auto Same =
        find_if(There, [&](size_t Index) { return AreOne(Kept[Index], F); });
    if (Same == There.end()) {
      There.push_back(Kept.size());
      Kept.push_back(std::move(F));
    } else if (Finding &Old = Kept[*Same]; std::pair(F.Level, F.Sureness) <
                                           std::pair(Old.Level, Old.Sureness)) {
      Old = std::move(F);
    }
  }
  Findings = std::move(Kept);
}

void mergeByCause(std::vector<Finding> &Findings) {
  std::vector<Finding> Kept;
  for (Finding &F : Findings) {
    const auto Same = find_if(Kept, [&](const Finding &Earlier) {
      // One precondition may stand behind findings of several checks.
      return F.Cause && Earlier.Cause == F.Cause &&
             (Earlier.Check == F.Check || !F.Cause->Message.empty());
    });
    if (Same == Kept.end()) {
      Kept.push_back(std::move(F));
      continue;
    }
    Note Also{F.Where, SameCauseNote.str()};
    if (F.Level < Same->Level) {
      Also.Where = Same->Where;
      *Same = std::move(F);
    }
    Same->Notes.push_back(std::move(Also));
  }
  Findings = std::move(Kept);
}

} // namespace

std::vector<Finding> takeConsequences(std::vector<Finding> &Findings) {
  std::vector<bool> Follows;
  Follows.reserve(Findings.size());
  for (const Finding &F : Findings)
    Follows.push_back(F.FollowsFrom &&
                      any_of(Findings, [&](const Finding &Cause) {
                        return explains(Cause, F);
                      }));
  std::vector<Finding> Own, Consequences;
  for (auto [Index, F] : enumerate(Findings))
    (Follows[Index] ? Consequences : Own).push_back(std::move(F));
  Findings = std::move(Own);
  return Consequences;
}

void keepOnePerFault(std::vector<Finding> &Findings) {
  keepOnePer(Findings, [](const Finding &A, const Finding &B) {
    return !A.isCertainError() || !B.isCertainError() ||
           (A.Message == B.Message &&
            (A.Launch == B.Launch || !A.blamesLaunch()));
  });
}

void keepOnePerPlace(std::vector<Finding> &Findings) {
  keepOnePer(Findings, [](const Finding &, const Finding &) { return true; });
}

void fold(std::vector<Finding> &Findings, ArrayRef<Finding> Consequences) {
  keepOnePerPlace(Findings);
  for (Finding &Cause : Findings) {
    size_t Shown = 0;
    for (const Finding &F : Consequences)
      if (F.Level != Severity::Remark && explains(Cause, F) &&
          ++Shown <= MaxConsequencesShown)
        Cause.Notes.push_back({F.Where, "as a result, " + F.Message});
  }
  mergeByCause(Findings);
}

} // namespace launchlint
