// Workflow commands, which GitHub Actions shows as annotations.
#include "gate/Formats.h"
#include "support/IndexedText.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace launchlint {
namespace {

/// Source text must not end a command or start another.
std::string escape(StringRef Text, StringRef Special) {
  std::string Escaped;
  for (const char C : asUtf8(Text))
    Escaped += Special.contains(C) ? formatv("%{0:X-2}", int{C}).str()
                                   : std::string(1, C);
  return Escaped;
}
std::string property(StringRef Text) { return escape(Text, "%\r\n:,"); }
std::string message(StringRef Text) { return escape(Text, "%\r\n"); }

StringRef commandFor(Severity Level) {
  return Level == Severity::Remark ? "notice" : nameOf(Level);
}

} // namespace

// GitHub shows only the first ten of each kind.
void writeGitHub(const Results &Run, const Outline &Order, raw_ostream &Out) {
  TextCache Texts;
  auto Annotate = [&](const Finding &F, StringRef Text) {
    const auto [Begin, End] = Texts.wideRange(F.Where);
    Out << formatv("::{0} file={1},line={2},endLine={3}", commandFor(F.Level),
                   property(checkoutPath(F.Where.File)), Begin.Line, End.Line);
    // GitHub takes columns only within one line.
    if (Begin.Line == End.Line)
      Out << formatv(",col={0},endColumn={1}", Begin.Column, End.Column);
    Out << formatv(",title={0}::{1}\n", property(F.Check), message(Text));
  };
  for (const Finding *F : Order.Faults)
    Annotate(*F, describeFully(*F));
  for (const LintedFile &Unit : Run.Files)
    if (!Unit.Failure.empty())
      Out << formatv("::error file={0},title=not linted::{1}\n",
                     property(checkoutPath(Unit.Path)), message(Unit.Failure));
  for (const Habit &Usual : Order.Habits)
    Annotate(*Usual.Findings.front(), Usual.Summary + "\n" + Usual.Remedy);
  for (const Finding *F : Order.Remarks)
    Annotate(*F, describeFully(*F));
}

} // namespace launchlint
