#include "Lint.h"

namespace launchlint {

FileReport lint(clang::Sema &Sema, const SourceFacts &Facts,
                const LintOptions &Options) {
  const Architecture *Arch = Options.Rules.Arch;
  return extract(Sema, Facts,
                 {Arch ? Arch : &defaultArchitecture(), Options.ErrorHandlers,
                  Options.UnknownsAreInputs},
                 [&](const Program &P, FileReport &Report) {
                   runRules(P, Options.Rules, Report);
                 });
}

} // namespace launchlint
