#include "gate/Fingerprint.h"

#include "project/SourceTree.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/xxhash.h"

using llvm::StringRef;

namespace launchlint {
namespace {

constexpr size_t LineDigits = 3, ShortDigits = 8;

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

/// The essence, with one letter for every name.
std::string outline(StringRef Code) {
  static const llvm::Regex Name("[A-Za-z_][A-Za-z0-9_]*");
  const std::string Bare = essence(Code);
  std::string Kept;
  StringRef Rest = Bare;
  for (llvm::SmallVector<StringRef, 1> Found; Name.match(Rest, &Found);
       Rest = Rest.substr(Found[0].end() - Rest.begin()))
    Kept += Rest.take_front(Found[0].begin() - Rest.begin()).str() + "x";
  return Kept + Rest.str();
}

/// Hashes the nearest lines of code, from \p Line on in the direction \p Step.
std::string hashLinesFrom(const IndexedText &Source, int64_t Line, int Step,
                          std::string (*Reduce)(StringRef) = essence) {
  std::string Hashes;
  for (; Hashes.size() < ContextLines / 2 * LineDigits; Line += Step) {
    const bool Inside = Line >= 1 && Line <= Source.lineCount();
    const std::string Code = Inside ? Reduce(Source.line(Line)) : "";
    if (!Inside || !Code.empty())
      Hashes += hashOf({Code}).substr(0, LineDigits);
  }
  return Hashes;
}

std::string contextAt(const IndexedText &Source, int64_t Line,
                      std::string (*Reduce)(StringRef) = essence) {
  return hashLinesFrom(Source, Line, -1, Reduce) +
         hashLinesFrom(Source, Line + 1, +1, Reduce);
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
  return contextAt(Texts[F.Where.File], F.Where.Line);
}

bool holdsContext(const IndexedText &Source, StringRef Context) {
  return llvm::any_of(
      llvm::seq_inclusive<int64_t>(1, std::max<int64_t>(1, Source.lineCount())),
      [&](int64_t Line) {
        return !Source.text().empty() &&
               Context.starts_with(hashOf({essence(Source.line(Line))})
                                       .substr(0, LineDigits)) &&
               linesInCommon(contextAt(Source, Line), Context) >=
                   ContextLines / 2;
      });
}

std::string claimHash(const Finding &F) {
  return hashOf({F.Message}).substr(0, ShortDigits);
}

std::string siteHash(const Finding &F, TextCache &Texts) {
  const IndexedText &Source = Texts[F.Launch.File];
  return hashOf({F.Message, essence(Source.text(F.Launch)),
                 contextAt(Source, F.Launch.Line)})
      .substr(0, ShortDigits);
}

std::string outlineHash(const Finding &F, TextCache &Texts) {
  const IndexedText &Source = Texts[F.Where.File];
  const Location LineSoFar{F.Where.File, F.Where.Line, 1, F.Where.Line,
                           F.Where.Column};
  return hashOf({outline(Source.text(LineSoFar)), outline(Source.text(F.Where)),
                 contextAt(Source, F.Where.Line, outline)})
      .substr(0, ShortDigits);
}

unsigned linesInCommon(StringRef Context, StringRef Other) {
  unsigned Common = 0;
  for (size_t At = 0; At < Context.size(); At += LineDigits)
    Common += Context.substr(At, LineDigits) == Other.substr(At, LineDigits);
  return Common;
}

void assignFingerprints(llvm::MutableArrayRef<Finding> Findings,
                        TextCache &Texts) {
  llvm::StringMap<std::set<std::pair<int64_t, int64_t>>> Copies;
  for (Finding &F : Findings) {
    const StringRef File =
        StringRef(F.Where.File).substr(projectRoot(F.Where.File).size());
    const std::string Hash = hashOf({File, faultHash(F, Texts)});
    Copies[Hash].emplace(F.Where.Line, F.Where.Column);
    F.Fingerprint = Hash + ":" + std::to_string(Copies[Hash].size());
  }
}

} // namespace launchlint
