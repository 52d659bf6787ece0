#include "gate/Fingerprint.h"

#include "project/SourceTree.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;

namespace launchlint {
namespace {

constexpr size_t LineDigits = 3;

std::string hashOf(llvm::ArrayRef<StringRef> Parts) {
  return llvm::utohexstr(llvm::xxh3_64bits(llvm::join(Parts, "\n")),
                         /*LowerCase=*/true, /*Width=*/16);
}

/// \p Code without blanks, comments and line continuations.
std::string essence(StringRef Code) {
  std::string Kept;
  while (!Code.empty()) {
    if (Code.consume_front("//")) {
      Code = Code.split('\n').second;
    } else if (Code.consume_front("/*")) {
      Code = Code.split("*/").second;
    } else {
      if (!llvm::isSpace(Code.front()) && Code.front() != '\\')
        Kept += Code.front();
      Code = Code.drop_front();
    }
  }
  return Kept;
}

/// Hashes the nearest lines of code, from \p Line on in the direction \p Step.
std::string hashLinesFrom(const IndexedText &Source, int64_t Line, int Step) {
  std::string Hashes;
  for (; Hashes.size() < ContextLines / 2 * LineDigits; Line += Step) {
    const bool Inside = Line >= 1 && Line <= Source.lineCount();
    const std::string Code = Inside ? essence(Source.line(Line)) : "";
    if (!Inside || !Code.empty())
      Hashes += hashOf({Code}).substr(0, LineDigits);
  }
  return Hashes;
}

bool startsWithin(const Location &Inner, const Location &Outer) {
  return Inner.File == Outer.File && Outer.Line <= Inner.Line &&
         Inner.Line <= Outer.EndLine;
}

} // namespace

std::string faultHash(const Finding &F, TextCache &Texts) {
  // Which kernel reaches a shared helper first, and which instance of a
  // template, depends on the files that are linted together.
  const bool OwnCode =
      startsWithin(F.Where, F.Launch) || startsWithin(F.Where, F.KernelBody);
  const StringRef Kernel = OwnCode ? StringRef(F.Kernel).split('<').first : "";
  return hashOf({F.Check, Kernel, essence(Texts[F.Where.File].text(F.Where))});
}

std::string contextHash(const Finding &F, TextCache &Texts) {
  const IndexedText &Source = Texts[F.Where.File];
  return hashLinesFrom(Source, F.Where.Line, -1) +
         hashLinesFrom(Source, F.Where.Line + 1, +1);
}

unsigned linesInCommon(StringRef Context, StringRef Other) {
  unsigned Common = 0;
  for (size_t At = 0; At < Context.size(); At += LineDigits)
    Common += Context.substr(At, LineDigits) == Other.substr(At, LineDigits);
  return Common;
}

void assignFingerprints(llvm::MutableArrayRef<Finding> Findings,
                        TextCache &Texts) {
  llvm::StringMap<unsigned> Copies;
  for (Finding &F : Findings) {
    const StringRef File =
        StringRef(F.Where.File).substr(projectRoot(F.Where.File).size());
    const std::string Hash = hashOf({File, faultHash(F, Texts)});
    F.Fingerprint = Hash + ":" + std::to_string(++Copies[Hash]);
  }
}

} // namespace launchlint
