#include "lsp/Capabilities.h"

using namespace llvm;

namespace launchlint {

bool fromJSON(const json::Value &Params, Capabilities &Editor,
              json::Path /*At*/) {
  auto Section = [&](StringRef Name) {
    const json::Object *Found = Params.getAsObject();
    for (const StringRef Key :
         {StringRef("capabilities"), {"textDocument"}, Name})
      Found = Found ? Found->getObject(Key) : nullptr;
    return Found;
  };
  if (const json::Object *Hover = Section("hover"))
    if (const json::Array *Preferred = Hover->getArray("contentFormat"))
      Editor.MarkdownHover =
          !Preferred->empty() && Preferred->front() == "markdown";
  if (const json::Object *Shown = Section("publishDiagnostics")) {
    Editor.RelatedPlaces = Shown->getBoolean("relatedInformation") == true;
    Editor.LinksToPages = Shown->getBoolean("codeDescriptionSupport") == true;
    Editor.Versions = Shown->getBoolean("versionSupport") == true;
  }
  if (const json::Object *Actions = Section("codeAction")) {
    Editor.CodeActions =
        Actions->getObject("codeActionLiteralSupport") != nullptr;
    Editor.PreferredActions = Actions->getBoolean("isPreferredSupport") == true;
  }
  return true;
}

} // namespace launchlint
