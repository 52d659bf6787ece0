#include "run/Merge.h"

#include <map>

using namespace llvm;

namespace launchlint {

Results mergeReports(ArrayRef<FileReport> Reports) {
  std::map<std::tuple<StringRef, int64_t, int64_t, StringRef>, const Finding *>
      Findings;
  // A macro may put several launches at one place; they are told by their
  // order.
  std::map<std::pair<Location, unsigned>, const LaunchRow *> Launches;
  for (const FileReport &Report : Reports) {
    for (const Finding &F : Report.Findings) {
      const Finding *&Kept =
          Findings[{F.Where.File, F.Where.Line, F.Where.Column, F.Check}];
      if (!Kept || std::pair(F.Level, F.Sureness) <
                       std::pair(Kept->Level, Kept->Sureness))
        Kept = &F;
    }
    std::map<Location, unsigned> Seen;
    for (const LaunchRow &Row : Report.Launches) {
      // Of an inactive launch, only the start is known.
      const Location Start{Row.Where.File, Row.Where.Line, Row.Where.Column};
      const LaunchRow *&Kept = Launches[{Start, Seen[Start]++}];
      if (!Kept || std::pair(Row.Status, !Row.Inactive.empty()) <
                       std::pair(Kept->Status, !Kept->Inactive.empty()))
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
