#include "fix/Edits.h"

using namespace llvm;

namespace launchlint {
namespace {

/// Two edits at one offset overlap too: their order would be a guess.
bool overlap(const Edit &A, const Edit &B) {
  return A != B && A.File == B.File &&
         (A.Offset == B.Offset ||
          (A.Offset < B.Offset + B.Length && B.Offset < A.Offset + A.Length));
}

bool fitsAmong(const Fix &Candidate, const std::set<Edit> &Edits) {
  return none_of(Candidate.Edits, [&](const Edit &New) {
    auto Next = Edits.lower_bound(New);
    return (Next != Edits.end() && overlap(New, *Next)) ||
           (Next != Edits.begin() && overlap(New, *std::prev(Next)));
  });
}

} // namespace

ChosenFixes
chooseFixes(ArrayRef<Finding> Findings,
            function_ref<bool(const Finding &, const Fix &)> IsUsable) {
  ChosenFixes Chosen;
  for (const Finding &F : Findings) {
    const Fix *&Taken = Chosen.Taken.emplace_back();
    for (const Fix &Candidate : concat<const Fix>(F.Fixes, F.Fallbacks)) {
      if (Candidate.Edits.empty() || !IsUsable(F, Candidate))
        continue;
      if (fitsAmong(Candidate, Chosen.Edits)) {
        Taken = &Candidate;
        Chosen.Edits.insert(Taken->Edits.begin(), Taken->Edits.end());
      }
      break;
    }
  }
  return Chosen;
}

Expected<Overrides> applyEdits(ArrayRef<Edit> Edits, const Overrides &Unsaved) {
  Overrides Changed;
  Changed.IsLasting = true;
  // From the end, so that the offsets still to come stay true.
  for (const Edit &E :
       std::set<Edit, std::greater<>>(Edits.begin(), Edits.end())) {
    auto [File, Added] = Changed.try_emplace(E.File);
    if (Added)
      if (Error Unread = readFile(E.File, Unsaved).moveInto(File->second))
        return Unread;
    if (E.Offset + E.Length > std::ssize(File->second))
      return createStringError(displayPath(E.File) +
                               " changed while it was being linted");
    std::string Replacement = E.Replacement;
    if (const StringRef Text = File->second;
        Text.contains('\r') && !Text.contains('\n'))
      std::ranges::replace(Replacement, '\n', '\r');
    File->second.replace(E.Offset, E.Length, Replacement);
  }
  return Changed;
}

} // namespace launchlint
