#include "report/Reports.h"

#include "model/Architecture.h"
#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace llvm;

namespace launchlint {
namespace {

constexpr size_t FewItems = 8;

std::string counted(size_t Count, StringRef Noun, StringRef Plural = "s") {
  return formatv("{0} {1}{2}", Count, Noun, Count == 1 ? "" : Plural);
}

void listGaps(const Results &Run, bool Full, raw_ostream &Out) {
  size_t Count = 0;
  for (const LaunchRow &Row : Run.Launches)
    if (Row.Status != Coverage::Analysed && (++Count <= FewItems || Full))
      Out << formatv("{0}:{1}: {2}{3}: {4}\n", displayPath(Row.Where.File),
                     Row.Where.Line, nameOf(Row.Status),
                     Row.Kernel.empty() ? "" : " '" + Row.Kernel + "'",
                     Row.Reason);
  if (Count > FewItems && !Full)
    Out << "... and " << Count - FewItems << " more; --verbose lists them\n";
}

void listMissingHeaders(const Results &Run, bool Full, raw_ostream &Out) {
  std::map<std::string, std::set<StringRef>> ByRemedy;
  for (const LintedFile &File : Run.Files)
    for (const std::string &Header : File.MissingHeaders) {
      const auto Known = File.Remedies.find(Header);
      ByRemedy[Known == File.Remedies.end() ? "" : Known->second].insert(
          Header);
    }
  for (const auto &[Remedy, Missing] : ByRemedy) {
    SmallVector<StringRef> Shown(Missing.begin(), Missing.end());
    if (Shown.size() > FewItems && !Full) {
      Shown.truncate(FewItems);
      Shown.push_back("...");
    }
    Out << counted(Missing.size(), "header") << " not found ("
        << join(Shown, ", ") << "); "
        << (Remedy.empty() ? "give their folders as '-- -IFOLDER'" : Remedy)
        << '\n';
  }
}

void listUnknownArchitectures(const Results &Run, raw_ostream &Out) {
  std::set<StringRef> Unknown;
  for (const LintedFile &File : Run.Files)
    if (const StringRef Arch = File.Flags.Arch;
        !Arch.empty() && !findArchitecture(Arch) && Unknown.insert(Arch).second)
      Out << "the limits of " << Arch
          << " are not known, so only what no known architecture allows is "
             "reported; --arch names one to take instead\n";
}

/// When most launches look unchecked, the check is likely out of sight.
void hintAtCentralCheck(const Results &Run, raw_ostream &Out) {
  constexpr size_t Flood = 20;
  const size_t Unchecked = count_if(Run.Findings, [](const Finding &F) {
    return F.Check == "cuda-unchecked-launch";
  });
  if (Unchecked >= Flood && Unchecked * 3 >= Run.Launches.size())
    Out << Unchecked
        << " launches look unchecked. If this project checks errors in one "
           "central place, put 'central-error-check: true' in "
           ".launchlint.yaml; if in functions of its own, 'error-handlers: "
           "[NAME]'\n";
}

} // namespace

void writeSummary(const Results &Run, bool Full, raw_ostream &Out) {
  if (Full)
    for (const LintedFile &File : Run.Files)
      for (const std::string &Message : File.ParseErrors)
        Out << "parse error: " << displayPath(Message) << '\n';
  listGaps(Run, Full, Out);
  listMissingHeaders(Run, Full, Out);
  listUnknownArchitectures(Run, Out);
  hintAtCentralCheck(Run, Out);
  auto Findings = [&](Severity Level) {
    return counted(std::ranges::count(Run.Findings, Level, &Finding::Level),
                   nameOf(Level));
  };
  auto Launches = [&](Coverage Status) {
    return std::ranges::count(Run.Launches, Status, &LaunchRow::Status);
  };
  if (!Run.Launches.empty())
    Out << formatv("obligations: {0} proved, {1} violated, {2} unknown{3}\n",
                   Run.count(Verdict::Proved), Run.count(Verdict::Violated),
                   Run.count(Verdict::Unknown),
                   Run.count(Verdict::Unknown) > 0
                       ? "; 'launchlint inspect FILE' says why"
                       : "");
  Out << formatv(
      "{0}, {1}, {2}; {3} in {4}: {5} analysed, {6} partial, {7} "
      "skipped\n",
      Findings(Severity::Error), Findings(Severity::Warning),
      Findings(Severity::Remark), counted(Run.Launches.size(), "launch", "es"),
      counted(Run.Files.size(), "file"), Launches(Coverage::Analysed),
      Launches(Coverage::Partial), Launches(Coverage::Skipped));
}

} // namespace launchlint
