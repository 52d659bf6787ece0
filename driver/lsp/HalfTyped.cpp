#include "lsp/HalfTyped.h"

namespace launchlint {

static int64_t errorsIn(const Results &Run) {
  int64_t Count = 0;
  for (const LintedFile &File : Run.Files)
    Count += File.ErrorCount;
  return Count;
}

bool isHalfTyped(const Results &Now, const Results &Before) {
  return !Before.Launches.empty() && errorsIn(Now) > errorsIn(Before);
}

Results followEdit(Results Run, llvm::StringRef File, llvm::StringRef OldText,
                   llvm::StringRef NewText) {
  auto LinesIn = [](llvm::StringRef Text) {
    return static_cast<int64_t>(Text.count('\n'));
  };
  const int64_t Added = LinesIn(NewText) - LinesIn(OldText);
  // The lines of the text's unchanged end move; those before stay.
  const auto Differs = std::mismatch(OldText.rbegin(), OldText.rend(),
                                     NewText.rbegin(), NewText.rend());
  const llvm::StringRef Head =
      OldText.take_front(OldText.rend() - Differs.first);
  const int64_t FirstMoved =
      LinesIn(Head) + (Head.empty() || Head.back() == '\n' ? 1 : 2);
  const int64_t LastBefore =
      1 + LinesIn(OldText.take_front(
              std::ranges::mismatch(OldText, NewText).in1 - OldText.begin()));
  auto Move = [&](Location &Where) {
    for (int64_t *Line : {&Where.Line, &Where.EndLine})
      if (Where.File == File && *Line >= std::max(FirstMoved, LastBefore))
        *Line += Added;
  };
  for (Finding &F : Run.Findings) {
    Move(F.Where);
    Move(F.Launch);
    for (Note &N : F.Notes)
      Move(N.Where);
    for (Fix &Remedy : F.Fixes) {
      Move(Remedy.Where);
      Remedy.Edits.clear();
    }
  }
  for (LaunchRow &Row : Run.Launches) {
    Move(Row.Where);
    Move(Row.Extent);
  }
  return Run;
}

} // namespace launchlint
