#include "report/Reports.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace launchlint {
namespace {

/// Without the names in it, which differ from launch to launch. A header's
/// name stays, because it tells what to install.
std::string kindOfReason(StringRef Reason) {
  std::string Kind;
  while (!Reason.empty()) {
    const auto [Before, From] = Reason.split(" '");
    const auto [Name, After] = From.split('\'');
    Kind += Before;
    if (!From.empty())
      Kind += Name.contains(".h") || Name.ends_with(".cuh")
                  ? " '" + Name.str() + "'"
                  : " '...'";
    Reason = After;
  }
  return Kind;
}

Counts commonestFirst(const std::map<std::string, size_t> &Tally) {
  Counts Sorted(Tally.begin(), Tally.end());
  sort(Sorted, [](const auto &A, const auto &B) {
    return std::tie(B.second, A.first) < std::tie(A.second, B.first);
  });
  return Sorted;
}

void writeCounts(StringRef Title, const Counts &Rows, raw_ostream &Out) {
  if (!Rows.empty())
    Out << Title << ":\n";
  for (const auto &[What, Count] : Rows)
    Out << formatv("{0,7}  {1}\n", Count, What);
}

} // namespace

Counts countGapsByReason(const Results &Run) {
  std::map<std::string, size_t> Tally;
  for (const LaunchRow &Row : Run.Launches)
    if (Row.Status != Coverage::Analysed)
      ++Tally[nameOf(Row.Status) + (":" + kindOfReason(" " + Row.Reason))];
  return commonestFirst(Tally);
}

Counts countUnknownsByReason(const Results &Run) {
  std::map<std::string, size_t> Tally;
  for (const LaunchRow &Row : Run.Launches)
    for (const Outcome &Each : Row.Outcomes)
      if (Each.Result == Verdict::Unknown)
        ++Tally[kindOfReason(" " + Each.Detail).substr(1)];
  return commonestFirst(Tally);
}

void writeStatistics(const Results &Run, raw_ostream &Out) {
  Counts ByCheck;
  for (const Severity Level :
       {Severity::Error, Severity::Warning, Severity::Remark}) {
    std::map<std::string, size_t> Tally;
    for (const Finding &F : Run.Findings)
      if (F.Level == Level)
        ++Tally[formatv("{0,-7}  {1}", nameOf(Level), F.Check)];
    append_range(ByCheck, commonestFirst(Tally));
  }
  writeCounts("findings by check", ByCheck, Out);
  writeCounts("launches not fully read, by reason", countGapsByReason(Run),
              Out);
  writeCounts("unknown obligations, by reason", countUnknownsByReason(Run),
              Out);
}

} // namespace launchlint
