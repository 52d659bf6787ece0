#include "report/Reports.h"

#include "support/Files.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace launchlint {
namespace {

void shortenPaths(json::Value &Node) {
  if (json::Array *Items = Node.getAsArray())
    for_each(*Items, shortenPaths);
  if (json::Object *Fields = Node.getAsObject())
    for (auto &[Key, Value] : *Fields) {
      if (auto Path = Value.getAsString(); Path && Key == "file")
        Value = displayPath(*Path);
      shortenPaths(Value);
    }
}

} // namespace

void writeJson(const Results &Run, raw_ostream &Out) {
  json::Array Files;
  for (const LintedFile &File : Run.Files)
    Files.push_back(json::Object{{"file", asUtf8(File.Path)},
                                 {"failure", asUtf8(File.Failure)},
                                 {"parseErrors", File.ParseErrors},
                                 {"missingHeaders", File.MissingHeaders}});
  json::Value Report = json::Object{{"version", 1},
                                    {"findings", Run.Findings},
                                    {"launches", Run.Launches},
                                    {"files", std::move(Files)}};
  shortenPaths(Report);
  Out << formatv("{0:2}\n", Report);
}

} // namespace launchlint
