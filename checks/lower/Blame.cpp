#include "lower/Blame.h"

#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace launchlint {
namespace {

constexpr size_t MaxNamed = 3;

/// `ncclComm_t` and "nccl.h" share a word, as do `Pcg32` and "pcg32/pcg32.h".
bool shareWord(llvm::StringRef Name, llvm::StringRef Header) {
  llvm::SmallVector<llvm::StringRef> Words;
  llvm::SplitString(Header.rsplit('.').first, Words, "/_-");
  return llvm::any_of(Words, [&](llvm::StringRef Word) {
    return Word.size() > 2 && Name.contains_insensitive(Word);
  });
}

/// Another error on a line that names something undeclared follows from that.
llvm::StringRef undeclaredAt(const SourceError &Error, const SourceFacts &Facts,
                             const SourceManager &SM) {
  auto LineOf = [&](SourceLocation At) {
    return std::pair(SM.getFileID(At), SM.getSpellingLineNumber(At));
  };
  if (!Error.Undeclared.empty())
    return Error.Undeclared;
  for (const SourceError &Other : Facts.Errors)
    if (!Other.Undeclared.empty() && LineOf(Other.At) == LineOf(Error.At))
      return Other.Undeclared;
  return "";
}

} // namespace

std::string blameFor(const SourceError &Error, const SourceFacts &Facts,
                     const SourceManager &SM) {
  const llvm::StringRef Name =
      Facts.MissingHeaders.empty() ? "" : undeclaredAt(Error, Facts, SM);
  if (Name.empty())
    return "";
  llvm::SetVector<llvm::StringRef> Suspects;
  std::pair<bool, bool> Likeliest;
  for (const MissingHeader &Each : Facts.MissingHeaders) {
    const std::pair Rank(shareWord(Name, Each.Name),
                         SM.isWrittenInSameFile(Each.IncludedAt, Error.At));
    if (Rank < Likeliest ||
        !SM.isBeforeInTranslationUnit(Each.IncludedAt, Error.At))
      continue;
    if (Rank > Likeliest)
      Suspects.clear();
    Likeliest = Rank;
    Suspects.insert(Each.Name);
  }
  if (Suspects.empty())
    return "";
  const auto Remedy = Facts.Remedies.find(Suspects.front().str());
  return llvm::formatv(
      "{0} '{1}'{2} not found; {3}",
      Suspects.size() == 1 ? "header" : "headers",
      llvm::join(Suspects.getArrayRef().take_front(MaxNamed), "', '"),
      Suspects.size() == 1 ? " was" : " were",
      Remedy == Facts.Remedies.end() || Remedy->second.empty()
          ? "install it, or add its folder with --extra-arg=-I<folder>"
          : Remedy->second);
}

} // namespace launchlint
