#include "tidy/ToolRun.h"

#include "support/Capture.h"
#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <dlfcn.h>

using namespace llvm;

namespace launchlint {
namespace {

std::string findProgram() {
  Dl_info Plugin{};
  dladdr(reinterpret_cast<void *>(&findProgram), &Plugin);
  return canonicalPath("../../bin/launchlint",
                       sys::path::parent_path(canonicalPath(Plugin.dli_fname)));
}

/// Found on loading: `-load` may be relative, and clang-tidy changes folder.
const std::string Program = findProgram();

Expected<FileReport> readReport(const ToolRun &Run) {
  const std::string Checks = "--checks=-*," + join(Run.Checks, ",");
  SmallVector<StringRef> Command{Program, "--format=json", "--quiet",
                                 Checks,  Run.File,        "--"};
  append_range(Command, Run.Flags);
  Expected<std::string> Output = outputOf(Command, /*WorstStatus=*/1);
  if (!Output)
    return Output.takeError();
  Expected<json::Value> Json = json::parse(*Output);
  if (!Json)
    return Json.takeError();
  // The printed report is a unit's, less the fields for merging.
  FileReport Report;
  json::Value Empty = toJSON(Report);
  if (json::Object *Fields = Json->getAsObject())
    for (const auto &[Key, Default] : *Empty.getAsObject())
      Fields->try_emplace(Key, Default);
  if (json::Path::Root Root("report"); !fromJSON(*Json, Report, Root))
    return Root.getError();
  return Report;
}

} // namespace

FileReport runTool(const ToolRun &Run) {
  FileReport Report;
  if (Error E = readReport(Run).moveInto(Report))
    Report.Failure = toString(std::move(E));
  return Report;
}

} // namespace launchlint
