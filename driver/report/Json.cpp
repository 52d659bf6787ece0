#include "report/Reports.h"

#include "support/Files.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace launchlint {
namespace {

void makeReadable(json::Value &Node, bool IsPath = false) {
  if (const std::optional<StringRef> Packed = Node.getAsString()) {
    const std::string Text = unpackBytes(*Packed);
    Node = asUtf8(IsPath ? displayPath(Text) : Text);
  } else if (json::Array *Items = Node.getAsArray()) {
    for (json::Value &Item : *Items)
      makeReadable(Item);
  } else if (json::Object *Fields = Node.getAsObject()) {
    for (auto &[Key, Value] : *Fields)
      makeReadable(Value, Key == "file");
  }
}

} // namespace

void writeJson(const Results &Run, raw_ostream &Out) {
  auto Named = [](const auto &Paths) {
    return json::Array(
        map_range(Paths, [](const std::string &Path) -> json::Value {
          return json::Object{{"file", packed(Path)}};
        }));
  };
  json::Array Files;
  for (const LintedFile &File : Run.Files)
    Files.push_back(json::Object{
        {"file", packed(File.Path)},
        {"failure", asUtf8(File.Failure)},
        {"parseErrors", File.ParseErrors},
        {"missingHeaders", File.MissingHeaders},
        {"guessedHeaders", Named(make_second_range(File.GuessedHeaders))}});
  json::Value Report = json::Object{{"version", 1},
                                    {"findings", Run.Findings},
                                    {"launches", Run.Launches},
                                    {"files", std::move(Files)},
                                    {"unread", Named(Run.Unread)}};
  makeReadable(Report);
  Out << formatv("{0:2}\n", Report);
}

} // namespace launchlint
