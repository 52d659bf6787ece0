#include "run/Merge.h"

#include <map>
#include <set>

using namespace llvm;

namespace launchlint {
namespace {

/// The functions after which every known caller reads the last error, itself
/// or through its own callers.
std::set<StringRef> checkedByCallers(ArrayRef<const FileReport *> Reports) {
  std::map<StringRef, std::vector<const CallEdge *>> Callers;
  for (const FileReport *Report : Reports)
    for (const CallEdge &Call : Report->Calls)
      if (Call.Caller != Call.Callee)
        Callers[Call.Callee].push_back(&Call);
  std::set<StringRef> Checked;
  for (bool Grew = true; Grew;) {
    Grew = false;
    for (const auto &[Callee, Calls] : Callers)
      if (all_of(Calls, [&](const CallEdge *Call) {
            return Call->Checked || Checked.contains(Call->Caller);
          }))
        Grew |= Checked.insert(Callee).second;
  }
  return Checked;
}

bool isCalled(StringRef Function, ArrayRef<const FileReport *> Reports) {
  return any_of(Reports, [&](const FileReport *Report) {
    return any_of(Report->Calls, [&](const CallEdge &Call) {
      return Call.Callee == Function;
    });
  });
}

} // namespace

bool callersMayCheck(const Finding &F) {
  return F.Check == "cuda-unchecked-launch" && !F.ExportedBy.empty();
}

Results mergeReports(ArrayRef<const FileReport *> Reports) {
  const std::set<StringRef> Checked = checkedByCallers(Reports);
  std::map<std::tuple<StringRef, int64_t, int64_t, StringRef>, const Finding *>
      Findings;
  // A macro may put several launches at one place; they are told by their
  // order.
  std::map<std::pair<Location, unsigned>, const LaunchRow *> Launches;
  for (const FileReport *Report : Reports) {
    for (const Finding &F : Report->Findings) {
      if (callersMayCheck(F) &&
          (Checked.contains(F.ExportedBy) ||
           (is_contained(Report->LeftToOthers, F.ExportedBy) &&
            !isCalled(F.ExportedBy, Reports))))
        continue;
      const Finding *&Kept =
          Findings[{F.Where.File, F.Where.Line, F.Where.Column, F.Check}];
      if (!Kept || std::pair(F.Level, F.Sureness) <
                       std::pair(Kept->Level, Kept->Sureness))
        Kept = &F;
    }
    std::map<Location, unsigned> Seen;
    for (const LaunchRow &Row : Report->Launches) {
      const LaunchRow *&Kept = Launches[{Row.Where, Seen[Row.Where]++}];
      if (!Kept || Row.Status < Kept->Status)
        Kept = &Row;
    }
  }
  Results Merged;
  for (const Finding *F : make_second_range(Findings))
    Merged.Findings.push_back(*F);
  for (const LaunchRow *Row : make_second_range(Launches))
    Merged.Launches.push_back(*Row);
  return Merged;
}

} // namespace launchlint
