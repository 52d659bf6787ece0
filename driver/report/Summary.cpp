#include "report/Reports.h"

#include "model/Architecture.h"
#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include "llvm/Support/FileSystem.h"
#include <set>

using namespace llvm;

namespace launchlint {
namespace {

constexpr size_t FewItems = 8;

std::string counted(size_t Count, StringRef Noun, StringRef Plural = "s") {
  return formatv("{0} {1}{2}", Count, Noun, Count == 1 ? "" : Plural);
}

std::string shortList(std::vector<std::string> Items, bool Full) {
  if (Items.size() > FewItems && !Full) {
    Items.resize(FewItems);
    Items.emplace_back("...");
  }
  return join(Items, ", ");
}

void listGaps(const Results &Run, bool Full, raw_ostream &Out) {
  size_t Count = 0;
  for (const LaunchRow &Row : Run.Launches)
    if (Row.Status != Coverage::Analysed && (Row.Unused.empty() || Full) &&
        (++Count <= FewItems || Full))
      Out << formatv("{0}:{1}: {2}{3}: {4}\n", displayPath(Row.Where.File),
                     Row.Where.Line, nameOf(Row.Status),
                     Row.Kernel.empty() ? "" : " '" + Row.Kernel + "'",
                     Row.Reason);
  if (Count > FewItems && !Full)
    Out << "... and " << Count - FewItems << " more; --verbose lists them\n";
}

void listMissingHeaders(const Results &Run, bool Full, raw_ostream &Out) {
  std::map<std::string, std::set<std::string>> ByRemedy;
  for (const LintedFile &File : Run.Files)
    for (const std::string &Header : File.MissingHeaders) {
      const auto Known = File.Remedies.find(Header);
      ByRemedy[Known == File.Remedies.end() ? "" : Known->second].insert(
          Header);
    }
  for (const auto &[Remedy, Missing] : ByRemedy) {

    Out << counted(Missing.size(), "header") << " not found ("
        << shortList({Missing.begin(), Missing.end()}, Full) << "); "
        << (Remedy.empty() ? "give their folders as '-- -IFOLDER'" : Remedy)
        << '\n';
  }
}

void listGuessedHeaders(const Results &Run, bool Full, raw_ostream &Out) {
  std::set<std::string> Taken;
  for (const LintedFile &File : Run.Files)
    for (const std::string &Header : make_second_range(File.GuessedHeaders))
      Taken.insert(displayPath(Header));
  if (!Taken.empty())
    Out << counted(Taken.size(), "header")
        << " guessed among several of one name ("
        << shortList({Taken.begin(), Taken.end()}, Full)
        << "); give the right folders as '-- -IFOLDER'\n";
}

void listUnread(const Results &Run, bool Full, raw_ostream &Out) {
  std::vector<std::string> Files, Folders;
  for (const std::string &Path : Run.Unread)
    (sys::fs::is_directory(Path) ? Folders : Files)
        .push_back(displayPath(Path));
  if (!Files.empty())
    Out << counted(Files.size(), "file") << " with kernels not read ("
        << shortList(Files, Full)
        << "); only CUDA C++, Python and notebooks are, and a file with "
           "another suffix only if you name it\n";
  if (!Folders.empty())
    Out << counted(Folders.size(), "linked folder")
        << " that may hold kernels not read (" << shortList(Folders, Full)
        << "); name a folder to lint it\n";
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

void writeGaps(const Results &Run, bool Full, raw_ostream &Out) {
  if (Full)
    for (const LintedFile &File : Run.Files)
      for (const std::string &Message : File.ParseErrors)
        Out << "parse error: " << displayPath(Message) << '\n';
  listGaps(Run, Full, Out);
  listMissingHeaders(Run, Full, Out);
  listGuessedHeaders(Run, Full, Out);
  listUnread(Run, Full, Out);
  listUnknownArchitectures(Run, Out);
  hintAtCentralCheck(Run, Out);
}

std::string describeObligations(const Results &Run) {
  if (Run.Launches.empty())
    return "";
  return "obligations: " +
         tally([&](Verdict Each) { return Run.count(Each); }) +
         (Run.count(Verdict::Unknown) + Run.count(Verdict::Assumed) > 0
              ? "; 'launchlint inspect FILE' says why"
              : "");
}

std::string describeTotals(const Results &Run) {
  auto Findings = [&](Severity Level) {
    return counted(std::ranges::count(Run.Findings, Level, &Finding::Level),
                   nameOf(Level));
  };
  auto Launches = [&](Coverage Status) {
    return std::ranges::count(Run.Launches, Status, &LaunchRow::Status);
  };
  std::set<StringRef> Paths;
  for (const LintedFile &File : Run.Files)
    Paths.insert(File.Path);
  std::map<StringRef, size_t> Unused;
  for (const LaunchRow &Row : Run.Launches)
    if (!Row.Unused.empty())
      ++Unused[Row.Unused];
  std::vector<std::string> Kinds;
  Kinds.reserve(Unused.size());
  for (const auto &[Why, Count] : Unused)
    Kinds.push_back(formatv("{0} {1}", Count, Why));
  return formatv(
      "{0}, {1}, {2}; {3} in {4}: {5} analysed, {6} partial, {7} "
      "skipped{8}",
      Findings(Severity::Error), Findings(Severity::Warning),
      Findings(Severity::Remark), counted(Run.Launches.size(), "launch", "es"),
      counted(Paths.size(), "file"), Launches(Coverage::Analysed),
      Launches(Coverage::Partial), Launches(Coverage::Skipped),
      Kinds.empty() ? "" : " (never run: " + join(Kinds, ", ") + ")");
}

} // namespace launchlint
