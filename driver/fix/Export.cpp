#include "fix/FixFiles.h"

#include "support/IndexedText.h"

#include "clang/Tooling/DiagnosticsYaml.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
namespace tooling = clang::tooling;

namespace launchlint {

Error checkExportTarget(StringRef Path) {
  if (Path == "-" || Path == "/dev/null" || !sys::fs::exists(Path))
    return Error::success();
  Expected<std::string> Old = readFile(Path);
  if (!Old)
    return Old.takeError();
  if (StringRef Text = *Old;
      Text.empty() || (Text.consume_front("---") &&
                       Text.ltrim().starts_with("MainSourceFile:")))
    return Error::success();
  return createStringError("'" + Path +
                           "' holds something other than exported fixes; "
                           "remove it or choose another name");
}

Error exportFixes(const Results &Run, ChosenFixes Chosen, StringRef Path) {

  TextCache Texts;
  auto MessageAt = [&](const Location &Where, StringRef Text) {
    tooling::DiagnosticMessage Message(Text);
    Message.FilePath = Where.File;
    Message.FileOffset = Texts[Where.File].offset(Where.Line, Where.Column);
    return Message;
  };
  tooling::TranslationUnitDiagnostics Document;
  for (auto [F, Taken] : zip(Run.Findings, Chosen.Taken)) {
    using Level = tooling::Diagnostic::Level;
    constexpr Level Levels[] = {Level::Error, Level::Warning, Level::Remark};
    tooling::Diagnostic &Entry = Document.Diagnostics.emplace_back(
        F.Check, Levels[static_cast<int>(F.Level)], canonicalPath("."));
    Entry.Message = MessageAt(F.Where, F.Message);
    for (const Note &N : F.Notes)
      Entry.Notes.push_back(MessageAt(N.Where, N.Message));
    for (const Edit &E : Taken ? ArrayRef(Taken->Edits) : ArrayRef<Edit>())
      // An edit that findings share goes with the first of them.
      if (Chosen.Edits.erase(E))
        if (Error Clash = Entry.Message.Fix[E.File].add(
                {E.File, unsigned(E.Offset), unsigned(E.Length),
                 E.Replacement}))
          return Clash;
  }
  std::string Text;
  raw_string_ostream Buffer(Text);
  yaml::Output Yaml(Path == "-" ? static_cast<raw_ostream &>(outs()) : Buffer);
  Yaml << Document;
  return Path == "-" ? Error::success() : writeFile(canonicalPath(Path), Text);
}

} // namespace launchlint
