#include "run/LintUnit.h"

#include "lint/Lint.h"

using namespace llvm;

namespace launchlint {
namespace {

/// Kernels are judged as the device sees them, so the host's pass adds only
/// the launches that the device's pass did not have.
void addHostLaunches(FileReport &Device, FileReport Host) {
  std::set<Location> Known;
  for (const LaunchRow &Row : Device.Launches)
    Known.insert(Row.Where);
  std::set<std::pair<std::string, int64_t>> AddedLines;
  for (LaunchRow &Row : Host.Launches)
    if (!Known.contains(Row.Where)) {
      AddedLines.emplace(Row.Where.File, Row.Where.Line);
      Device.Launches.push_back(std::move(Row));
    }
  for (Finding &F : Host.Findings) {
    auto Line = AddedLines.lower_bound({F.Launch.File, F.Launch.Line});
    if (Line != AddedLines.end() && Line->first == F.Launch.File &&
        Line->second <= F.Launch.EndLine)
      Device.Findings.push_back(std::move(F));
  }
  append_range(Device.Sources, Host.Sources);
}

/// PTX names the least device, so only what no later one offers is too much.
const Architecture *deviceFor(StringRef Arch) {
  const Architecture *Roomiest = findArchitecture(Arch);
  if (Roomiest && Arch.starts_with("compute_"))
    for (const unsigned Least = Roomiest->Capability;
         const Architecture &Later : architectures())
      if (Later.Capability > Least && Later.OptInKiB > Roomiest->OptInKiB)
        Roomiest = &Later;
  return Roomiest;
}

} // namespace

UnitResult lintUnit(const Job &Unit, LoweredUnit Own, Surroundings &Around,
                    const Planning *PlanExperiments) {
  const Configuration &Config = *Unit.Config;
  const LintOptions Options{{Config.Checks, Config.Strict,
                             deviceFor(Unit.Flags.Arch), PlanExperiments},
                            Config.ErrorHandlers};
  auto Lint = [&](StringRef Bytes) -> FileReport {
    Expected<const ir::Module *> Decoded = Around.decode(Bytes);
    if (!Decoded)
      return {.Failure = toString(Decoded.takeError())};
    return lint(**Decoded, Around, Options);
  };
  Around.GuessedMacros = Own.Notes.GuessedMacros;
  Around.Inputs.merge(Own.Inputs);
  UnitResult Result{.Parsed = std::move(Own.Notes)};
  if (!Own.Module.empty())
    Result.Report = Lint(Own.Module);
  if (!Own.HostModule.empty())
    addHostLaunches(Result.Report, Lint(Own.HostModule));
  if (!Own.Failure.empty())
    Result.Report.Failure = Own.Failure;
  Result.Linked = Around.Linked;
  Result.Answers = Around.Given;
  return Result;
}

static json::Value toJSON(const LinkedUnit &Other) {
  return json::Object{
      {"file", asUtf8(Other.File)},
      {"sources", json::Array(map_range(Other.Sources, asUtf8))},
      {"guessedMacros", Other.GuessedMacros}};
}

static bool fromJSON(const json::Value &Json, LinkedUnit &Other,
                     json::Path Path) {
  json::ObjectMapper Fields(Json, Path);
  return Fields && Fields.map("file", Other.File) &&
         Fields.map("sources", Other.Sources) &&
         Fields.map("guessedMacros", Other.GuessedMacros);
}

json::Value toJSON(const UnitResult &Result) {
  json::Object Answers;
  for (const auto &[Question, Hash] : Result.Answers)
    Answers[asUtf8(Question)] = Hash;
  return json::Object{{"report", Result.Report},
                      {"parsed", Result.Parsed},
                      {"linked", Result.Linked},
                      {"answers", std::move(Answers)}};
}

bool fromJSON(const json::Value &Json, UnitResult &Result, json::Path Path) {
  json::ObjectMapper Fields(Json, Path);
  return Fields && Fields.map("report", Result.Report) &&
         Fields.map("parsed", Result.Parsed) &&
         Fields.map("linked", Result.Linked) &&
         Fields.map("answers", Result.Answers);
}

} // namespace launchlint
