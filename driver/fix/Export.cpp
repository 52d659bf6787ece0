#include "fix/FixFiles.h"

#include "clang/Tooling/DiagnosticsYaml.h"

using namespace llvm;
namespace tooling = clang::tooling;

namespace launchlint {
namespace {

unsigned offsetOf(const Location &Where) {
  const std::string Text =
      expectedToOptional(readFile(Where.File)).value_or("");
  StringRef Rest = Text;
  Rest.consume_front("\xEF\xBB\xBF");
  for (int64_t Line = 1; Line < Where.Line; ++Line)
    Rest = Rest.split('\n').second;
  return Text.size() - Rest.size() + Where.Column - 1;
}

tooling::DiagnosticMessage messageAt(const Location &Where, StringRef Text) {
  tooling::DiagnosticMessage Message(Text);
  Message.FilePath = Where.File;
  Message.FileOffset = offsetOf(Where);
  return Message;
}

} // namespace

Error exportFixes(const Results &Run, bool AllowUnsafe, StringRef Path) {
  ChosenFixes Chosen = chooseFixes(Run.Findings, AllowUnsafe);
  tooling::TranslationUnitDiagnostics Document;
  for (auto [F, Taken] : zip(Run.Findings, Chosen.Taken)) {
    using Level = tooling::Diagnostic::Level;
    constexpr Level Levels[] = {Level::Error, Level::Warning, Level::Remark};
    tooling::Diagnostic &Entry = Document.Diagnostics.emplace_back(
        F.Check, Levels[static_cast<int>(F.Level)], canonicalPath("."));
    Entry.Message = messageAt(F.Where, F.Message);
    for (const Note &N : F.Notes)
      Entry.Notes.push_back(messageAt(N.Where, N.Message));
    for (const Edit &E : Taken ? ArrayRef(Taken->Edits) : ArrayRef<Edit>())
      // An edit that findings share goes with the first of them.
      if (Chosen.Edits.erase(E))
        if (Error Clash = Entry.Message.Fix[E.File].add(
                {E.File, unsigned(E.Offset), unsigned(E.Length),
                 E.Replacement}))
          return Clash;
  }
  return writeToOutput(Path, [&](raw_ostream &Out) {
    yaml::Output Yaml(Out);
    Yaml << Document;
    return Error::success();
  });
}

} // namespace launchlint
