// GitLab's code quality report.
#include "gate/Formats.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace launchlint {
namespace {

json::Object issue(StringRef Check, StringRef Level, StringRef Description,
                   StringRef Fingerprint, const Location &Where) {
  return json::Object{
      {"check_name", Check},
      {"severity", Level},
      {"description", asUtf8(Description)},
      {"fingerprint", asUtf8(Fingerprint)},
      {"location",
       json::Object{{"path", asUtf8(checkoutPath(Where.File))},
                    {"lines", json::Object{{"begin", Where.Line},
                                           {"end", Where.EndLine}}}}}};
}

StringRef severityOf(const Finding &F) {
  return std::array{"critical", "major", "info"}[static_cast<int>(F.Level)];
}

} // namespace

void writeGitLab(const Results &Run, raw_ostream &Out) {
  json::Array Issues;
  for (const Finding &F : Run.Findings)
    Issues.push_back(issue(F.Check, severityOf(F), describeFully(F),
                           F.Fingerprint, F.Where));
  for (const LintedFile &Unit : Run.Files)
    if (!Unit.Failure.empty())
      Issues.push_back(issue("not-linted", "blocker", Unit.Failure,
                             "not-linted:" + checkoutPath(Unit.Path),
                             {.File = Unit.Path, .Line = 1, .EndLine = 1}));
  Out << formatv("{0:2}\n", json::Value(std::move(Issues)));
}

} // namespace launchlint
