#include "gate/Suppressions.h"

#include "rules/Registry.h"

#include "project/Words.h"
#include "python/Script.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"

using llvm::StringRef;

namespace launchlint {
namespace {

bool matches(StringRef Glob, StringRef Check) {
  const std::optional<llvm::GlobPattern> Pattern =
      llvm::expectedToOptional(llvm::GlobPattern::create(Glob));
  return Pattern && Pattern->match(Check);
}

/// The patterns in the parentheses that \p Rest starts with, if it does.
std::vector<Directive::Pattern> parsePatterns(StringRef Rest) {
  const size_t Close = Rest.find_first_of(")\n");
  if (!Rest.starts_with("(") || Close == StringRef::npos || Rest[Close] != ')')
    return {{"*"}};
  std::vector<Directive::Pattern> Patterns;
  for (const StringRef Glob : llvm::split(Rest.slice(1, Close), ','))
    Patterns.push_back({Glob.trim().str()});
  return Patterns;
}

/// Ends the innermost open block that lists the same checks as \p End.
bool closeBlock(std::vector<Directive> &All, std::vector<size_t> &Open,
                const Directive &End) {
  for (size_t Depth = Open.size(); Depth-- > 0;) {
    Directive &Block = All[Open[Depth]];
    if (std::ranges::equal(Block.Patterns, End.Patterns, {},
                           &Directive::Pattern::Glob,
                           &Directive::Pattern::Glob)) {
      Block.End = End.Begin;
      Block.Unmatched = false;
      Open.erase(Open.begin() + static_cast<ptrdiff_t>(Depth));
      return true;
    }
  }
  return false;
}

Finding findingAt(const Directive &D, Severity Level, std::string Message) {
  return {.Check = NoLintCheck.str(),
          .Level = Level,
          .Sureness = Certainty::Definite,
          .Where = D.Where,
          .Message = std::move(Message)};
}

std::vector<StringRef> checksMatching(StringRef Glob) {
  std::vector<StringRef> Names;
  for (const Check &C : allChecks())
    if (matches(Glob, C.Name))
      Names.push_back(C.Name);
  return Names;
}

/// Where one of \p Comments, which are parts of \p Text, says NOLINT.
std::vector<size_t> findDirectives(StringRef Text,
                                   llvm::ArrayRef<StringRef> Comments) {
  std::vector<size_t> Offsets;
  for (const StringRef Comment : Comments)
    for (size_t At = Comment.find("NOLINT"); At != StringRef::npos;
         At = Comment.find("NOLINT", At + 1))
      Offsets.push_back(Comment.data() - Text.data() + At);
  return Offsets;
}

/// Its own, and those of the CUDA in its strings.
std::vector<StringRef> commentsInPython(StringRef Text) {
  std::vector<StringRef> Comments;
  const python::Tree Parsed(Text);
  Parsed.root().walk([&](python::Node Each) {
    if (Each.kind() == "comment")
      Comments.push_back(Each.text());
    else if (Each.kind() == "string_content")
      llvm::append_range(Comments, commentsIn(Each.text()));
    return Each.text().contains("NOLINT");
  });
  return Comments;
}

Location startOf(const Location &Where) {
  return {Where.File, Where.Line, Where.Column, Where.Line, Where.Column};
}

std::vector<Directive>
parseDirectives(StringRef File, const IndexedText &Source, bool IsPython) {
  const StringRef Text = Source.text();
  std::vector<Directive> All;
  std::vector<size_t> Open;
  for (const size_t At : findDirectives(Text, IsPython ? commentsInPython(Text)
                                                       : commentsIn(Text))) {
    const StringRef Word = Text.substr(At).take_while(llvm::isAlpha);
    const int64_t Line = Source.lineAt(At);
    const auto Column = static_cast<int64_t>(At - Source.offset(Line, 1)) + 1;
    Directive D{{File.str(), Line, Column, Line, Column + std::ssize(Word)},
                parsePatterns(Text.substr(At + Word.size())),
                At,
                At};

    if (Word == "NOLINT" || Word == "NOLINTNEXTLINE") {
      const int64_t Covered = Word == "NOLINT" ? Line : Line + 1;
      D.Begin = Source.offset(Covered, 1);
      D.End = Source.offset(Covered + 1, 1);
    } else if (Word == "NOLINTBEGIN") {
      D.Unmatched = true;
      Open.push_back(All.size());
    } else if (Word == "NOLINTEND" && !closeBlock(All, Open, D)) {
      D.Unmatched = true;
    } else {
      continue;
    }
    All.push_back(std::move(D));
  }
  return All;
}

/// A line is one of a cell, however the JSON is laid out.
std::vector<Directive> parseNotebook(StringRef File, StringRef Text) {
  const SourceFile Notebook{File.str(), Text};
  std::vector<Directive> All;
  for (const python::Cell &Each :
       python::readCells(Notebook).value_or(std::vector<python::Cell>())) {
    const IndexedText Source(Each.Source.text().str());
    for (Directive &D : parseDirectives(
             File, Source, !Source.text().ltrim().starts_with("%%"))) {
      const size_t At = Source.offset(D.Where.Line, D.Where.Column);
      const python::Origin Word = Each.Source.originOf(
                               At, At + D.Where.EndColumn - D.Where.Column),
                           Covered = Each.Source.originOf(D.Begin, D.End);
      D.Where = locate(Span{&Notebook, Word.Begin, Word.End});
      D.Begin = Covered.Begin;
      D.End = Covered.End;
      All.push_back(std::move(D));
    }
  }
  return All;
}

} // namespace

std::vector<Directive> parseDirectives(StringRef File,
                                       const IndexedText &Source) {
  if (!Source.text().contains("NOLINT"))
    return {};
  return python::isNotebook(File)
             ? parseNotebook(File, Source.text())
             : parseDirectives(File, Source, python::isScript(File));
}

std::vector<Directive> &Suppressions::directivesIn(StringRef File) {
  auto [Entry, IsNew] = Files.try_emplace(File);
  if (IsNew)
    Entry->second = parseDirectives(File, Texts[File]);
  return Entry->second;
}

bool Suppressions::use(const Location &Where, StringRef Check,
                       bool MustBeNamed) {
  const IndexedText &Source = Texts[Where.File];
  const size_t First = Source.offset(Where.Line, Where.Column);
  const size_t Last = Source.offset(Where.EndLine, Where.EndColumn);
  bool Used = false;
  for (Directive &D : directivesIn(Where.File)) {
    if (D.Unmatched || Last < D.Begin || D.End <= First)
      continue;
    for (Directive::Pattern &P : D.Patterns)
      if (matches(P.Glob, Check) && (!MustBeNamed || P.Glob != "*"))
        Used = P.Used = true;
  }
  return Used;
}

bool Suppressions::silences(const Finding &F) {
  // Every place is tried, so that each comment that applies counts as used.
  bool Silenced = use(startOf(F.Where), F.Check, /*MustBeNamed=*/false);
  Silenced |= use(F.Launch, F.Check, /*MustBeNamed=*/false);
  for (const Location &Place : F.AlsoAt)
    Silenced |= use(startOf(Place), F.Check, /*MustBeNamed=*/false);
  for (const Location &Place : F.InMacros)
    Silenced |= use(Place, F.Check, /*MustBeNamed=*/false);
  // A bare NOLINT this far from the finding was written for something else.
  Silenced |= use(startOf(F.KernelBody), F.Check, /*MustBeNamed=*/true);
  for (const Note &N : F.Notes)
    Silenced |= use(startOf(N.Where), F.Check, /*MustBeNamed=*/true);
  return Silenced;
}

std::vector<Finding> Suppressions::unmatched(StringRef File) {
  auto ConcernsUs = [](const Directive::Pattern &P) {
    return !checksMatching(P.Glob).empty();
  };
  std::vector<Finding> Errors;
  for (const Directive &D : directivesIn(File))
    if (D.Unmatched && llvm::any_of(D.Patterns, ConcernsUs))
      Errors.push_back(findingAt(
          D, Severity::Error,
          Texts[File].text(D.Where) == "NOLINTEND"
              ? "'NOLINTEND' follows no 'NOLINTBEGIN' for the same checks"
              : "'NOLINTBEGIN' has no 'NOLINTEND' for the same checks, so it "
                "silences nothing"));
  return Errors;
}

std::vector<Finding> Suppressions::unused(StringRef File,
                                          const CheckSet &Enabled) {
  std::vector<Finding> Warnings;
  for (const Directive &D : directivesIn(File))
    for (const Directive::Pattern &P : D.Patterns) {
      if (P.Used || D.Unmatched || !P.Glob.starts_with("cuda-"))
        continue;
      const std::vector<StringRef> Checks = checksMatching(P.Glob);
      if (Checks.empty())
        Warnings.push_back(findingAt(D, Severity::Warning,
                                     llvm::toString(unknownCheck(P.Glob))));
      else if (llvm::any_of(Checks, [&](StringRef Name) {
                 return Enabled.contains(Name);
               }))
        Warnings.push_back(
            findingAt(D, Severity::Warning,
                      "there is no '" + P.Glob + "' finding to silence here"));
    }
  return Warnings;
}

} // namespace launchlint
