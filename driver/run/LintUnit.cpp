#include "run/LintUnit.h"

#include "lint/Callees.h"
#include "project/Handlers.h"
#include "run/Variants.h"

using namespace llvm;

namespace launchlint {
namespace {

/// PTX names the least device, so only what no later one offers is too much.
const Architecture *deviceFor(StringRef Arch) {
  const Architecture *Roomiest = findArchitecture(Arch);
  // Of an unknown device, nothing is refused that any known one can do.
  if (!Roomiest && !Arch.empty())
    return deviceFor("compute_50");
  if (Roomiest && Arch.starts_with("compute_"))
    for (const unsigned Least = Roomiest->Capability;
         const Architecture &Later : architectures())
      if (Later.Capability > Least && Later.OptInKiB > Roomiest->OptInKiB)
        Roomiest = &Later;
  return Roomiest;
}

} // namespace

UnitResult lintUnit(const Job &Unit, LoweredUnit Own, ProjectModules &Others,
                    const Planning *PlanExperiments, const Overrides &Unsaved) {
  const Configuration &Config = *Unit.Config;
  const bool UsesPyTorch =
      any_of(concat<const std::string>(Unit.Reads.SystemHeaders,
                                       Unit.Reads.Unresolved),
             [](StringRef Header) {
               // These keep to the stable ABI, which has none of the macros.
               return isPyTorchHeader(Header) &&
                      !Header.starts_with("torch/csrc/stable/") &&
                      !Header.starts_with("torch/headeronly/") &&
                      !Header.contains("/aoti_torch/c/");
             });
  const bool HasPerThreadStreams =
      any_of(Unit.Flags.Macros, [](StringRef Macro) {
        return Macro.starts_with("-DCUDA_API_PER_THREAD_DEFAULT_STREAM");
      });
  const LintOptions Options{
      {Config.Checks, Config.Strict, deviceFor(Unit.Flags.Arch),
       PlanExperiments, UsesPyTorch, HasPerThreadStreams,
       findArchitecture(Unit.Flags.OlderArchs.empty()
                            ? Unit.Flags.Arch
                            : Unit.Flags.OlderArchs.front()),
       launchCheckFor(Unit, Unsaved), Config.Inspects, Config.Given},
      Config.ErrorHandlers};
  Others.Inputs.merge(Own.Inputs);
  UnitResult Result{.Parsed = Own.Notes};
  if (!Own.Module.empty() && Unit.For == Job::Findings) {
    Result.Report = lintVariants(Unit, Own, Others, Options);
  } else if (const auto Decoded = Unit.For == Job::Launchers
                                      ? expectedToOptional(Others.decode(Own))
                                      : std::nullopt) {
    Others.GuessedMacros = Own.Notes.GuessedMacros;
    Result.Launchers = launchersCalledBy(**Decoded, Others);
  }
  if (!Own.Failure.empty())
    Result.Report.Failure = Own.Failure;
  Result.Linked = Others.Linked;
  Result.Answers = Others.Given;
  Result.LinkFailures = Others.Failures;
  for (const std::string &File : make_first_range(Others.Failures))
    Result.Report.qualify(
        unknownBecause(displayPath(File) + " could not be read"));
  return Result;
}

static json::Value toJSON(const LinkedUnit &Other) {
  return json::Object{{"file", packed(Other.File)},
                      {"sources", packed(Other.Sources)},
                      {"guessedMacros", Other.GuessedMacros}};
}

static bool fromJSON(const json::Value &Json, LinkedUnit &Other,
                     json::Path Path) {
  json::ObjectMapper Fields(Json, Path);
  return Fields && mapPacked(Fields, "file", Other.File) &&
         mapPacked(Fields, "sources", Other.Sources) &&
         Fields.map("guessedMacros", Other.GuessedMacros);
}

json::Value toJSON(const UnitResult &Result) {
  json::Object Answers;
  for (const auto &[Question, Hash] : Result.Answers)
    Answers[asUtf8(Question)] = Hash;
  json::Object Failures;
  for (const auto &[File, Why] : Result.LinkFailures)
    Failures[asUtf8(File)] = asUtf8(Why);
  return json::Object{{"report", Result.Report},
                      {"linkFailures", std::move(Failures)},
                      {"launchers", packed(Result.Launchers)},
                      {"parsed", Result.Parsed},
                      {"linked", Result.Linked},
                      {"answers", std::move(Answers)}};
}

bool fromJSON(const json::Value &Json, UnitResult &Result, json::Path Path) {
  json::ObjectMapper Fields(Json, Path);
  return Fields && Fields.map("report", Result.Report) &&
         Fields.map("parsed", Result.Parsed) &&
         mapPacked(Fields, "launchers", Result.Launchers) &&
         Fields.map("linked", Result.Linked) &&
         Fields.map("linkFailures", Result.LinkFailures) &&
         Fields.map("answers", Result.Answers);
}

} // namespace launchlint
