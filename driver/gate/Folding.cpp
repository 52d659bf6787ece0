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

void keepOnePerPlace(std::vector<Finding> &Findings) {
  std::vector<Finding> Kept;
  std::map<std::tuple<std::string, int64_t, int64_t, std::string>, size_t>
      Places;
  for (Finding &F : Findings) {
    const auto [Place, IsNew] = Places.try_emplace(
        {F.Where.File, F.Where.Line, F.Where.Column, F.Check}, Kept.size());
    if (IsNew)
      Kept.push_back(std::move(F));
    else if (Finding &Same = Kept[Place->second];
             std::pair(F.Level, F.Sureness) <
             std::pair(Same.Level, Same.Sureness))
      Same = std::move(F);
  }
  Findings = std::move(Kept);
}

void fold(std::vector<Finding> &Findings, ArrayRef<Finding> Consequences) {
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
