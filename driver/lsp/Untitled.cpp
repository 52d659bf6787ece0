#include "lsp/Untitled.h"

#include "support/Files.h"

using namespace llvm;

namespace launchlint {

constexpr StringLiteral Scheme = "untitled:", BeforeName = "/./";

bool giveUntitledAPath(json::Object &Message) {
  json::Object *Params = Message.getObject("params");
  json::Object *Document = Params ? Params->getObject("textDocument") : nullptr;
  StringRef Name = Document ? Document->getString("uri").value_or("") : "";
  if (!Name.consume_front(Scheme) || Name.starts_with("/"))
    return false;
  const lsp::URIForFile Here =
      cantFail(lsp::URIForFile::fromFile(canonicalPath(".")));
  (*Document)["uri"] =
      (Scheme + Here.uri().split("//").second + BeforeName + Name).str();
  return true;
}

std::string editorsName(const lsp::URIForFile &Uri) {
  const StringRef Name = Uri.uri().split(BeforeName).second;
  return Uri.uri().starts_with(Scheme) && !Name.empty() ? (Scheme + Name).str()
                                                        : Uri.uri().str();
}

} // namespace launchlint
