#include "run/Merge.h"

#include <map>

using namespace llvm;

namespace launchlint {

Results mergeReports(ArrayRef<FileReport> Reports) {
  std::map<std::tuple<StringRef, int64_t, int64_t, StringRef, Location, bool,
                      StringRef>,
           const Finding *>
      Findings;
  // A macro may put several launches at one place; they are told by their
  // order.
  std::map<std::pair<Location, unsigned>, LaunchRow> Launches;
  for (const FileReport &Report : Reports) {
    for (const Finding &F : Report.Findings) {
      const Finding *&Kept =
          Findings[{F.Where.File, F.Where.Line, F.Where.Column, F.Check,
                    F.Launch, F.FollowsFrom.has_value(),
                    F.isCertainError() ? StringRef(F.Message) : ""}];
      if (!Kept || std::pair(F.Level, F.Sureness) <
                       std::pair(Kept->Level, Kept->Sureness))
        Kept = &F;
    }
    std::map<Location, unsigned> Seen;
    for (const LaunchRow &Row : Report.Launches) {
      // Of an inactive launch, only the start is known.
      const Location Start{Row.Where.File, Row.Where.Line, Row.Where.Column};
      if (const auto [Kept, IsNew] =
              Launches.try_emplace({Start, Seen[Start]++}, Row);
          !IsNew)
        Kept->second.merge(Row);
    }
  }
  Results Merged;
  for (const Finding *F : make_second_range(Findings))
    Merged.Findings.push_back(*F);
  for (LaunchRow &Row : make_second_range(Launches))
    Merged.Launches.push_back(std::move(Row));
  return Merged;
}

} // namespace launchlint
