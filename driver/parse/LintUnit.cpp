#include "parse/LintUnit.h"

#include "parse/Frontend.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace launchlint {
namespace {

constexpr size_t ErrorsKept = 10;

/// The macro whose `#ifdef` hides most of the names that were not declared, as
/// `#ifdef GPU` does in a header that C files share. Empty if there is none.
std::string missingMacro(const Parse &First) {
  static const Regex Undeclared(
      ": (use of undeclared identifier|unknown type name|no member named) "
      "'([A-Za-z0-9_]+)'");
  std::set<StringRef> Names;
  for (const std::string &Message : First.Errors)
    if (SmallVector<StringRef> Groups; Undeclared.match(Message, &Groups))
      Names.insert(Groups[2]);
  if (Names.empty())
    return "";

  std::map<StringRef, std::set<StringRef>> Hidden;
  for (const DisabledBlock &Block : First.Disabled) {
    // Reserved names describe the platform; a build does not set them.
    if (Block.Macro.empty() || Block.Macro.starts_with('_'))
      continue;
    SmallVector<StringRef> Words;
    SplitString(Block.Text, Words, " \t\r\n()[]{}<>*&,;:=");
    for (StringRef Word : Words)
      if (Names.contains(Word))
        Hidden[Block.Macro].insert(Word);
  }
  auto Best = std::ranges::max_element(
      Hidden, {}, [](const auto &Entry) { return Entry.second.size(); });
  return Best == Hidden.end() ? "" : Best->first.str();
}

bool losesLaunches(const Parse &Result) {
  return any_of(Result.Report.Launches, [](const LaunchRow &Row) {
    return Row.Status != Coverage::Analysed;
  });
}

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

/// The file with its helpers' files and its caller included at its end. All but
/// the helpers is blanked in theirs, so that every location stays true. Records
/// the real contents.
Overrides withHelpers(const Job &Unit, Overrides Texts,
                      std::map<std::string, uint64_t> &Inputs) {
  auto Read = [&](const std::string &File) {
    std::string Text = expectedToOptional(readFile(File, Texts)).value_or("");
    Inputs[File] = xxh3_64bits(Text);
    return Text;
  };
  std::map<std::string, std::vector<const Borrowed *>> ByFile;
  for (const Borrowed &Helper : Unit.Helpers)
    ByFile[Helper.File].push_back(&Helper);
  std::string Includes;
  for (const auto &[File, Helpers] : ByFile) {
    const std::string Text = Read(File);
    std::string &Kept = Texts[File] = Text;
    std::ranges::replace_if(Kept, [](char C) { return C != '\n'; }, ' ');
    for (const Borrowed *Helper : Helpers)
      if (Helper->Offset < Text.size())
        Kept.replace(Helper->Offset, Helper->Length, Text, Helper->Offset,
                     Helper->Length);
    Includes += "\n\n#include \"" + File + "\"\n";
  }
  if (!Unit.Caller.empty())
    Includes += "\n\n#include \"" + Unit.Caller + "\"\n";
  if (!Includes.empty())
    Texts[Unit.File] = Read(Unit.File) + Includes;
  return Texts;
}

} // namespace

UnitResult lintUnit(const Job &Unit, const Toolkit &Cuda, StringRef Precompiled,
                    const Planning *PlanExperiments, const Overrides &Unsaved) {
  UnitResult Result;
  const Overrides Texts = withHelpers(Unit, Unsaved, Result.Inputs);
  auto Run = [&](const Job &Variant, Side Pass) {
    Parse Done = runFrontend(Variant, Cuda, Pass,
                             Pass == Side::Device ? Precompiled : "",
                             PlanExperiments, Texts);
    Result.Inputs.merge(Done.Inputs);
    return Done;
  };
  Job Chosen = Unit;
  Parse Best = Run(Chosen, Side::Device);
  // Another run may have pruned the precompiled file meanwhile.
  if (!Best.Report.Failure.empty() && !Precompiled.empty())
    return lintUnit(Unit, Cuda, "", PlanExperiments, Unsaved);
  if (const std::string Macro = losesLaunches(Best) ? missingMacro(Best) : "";
      !Macro.empty()) {
    Job Variant = Unit;
    Variant.Flags.Macros.push_back("-D" + Macro);
    if (Parse Second = Run(Variant, Side::Device);
        Second.Errors.size() < Best.Errors.size() &&
        Second.MissingHeaders.size() <= Best.MissingHeaders.size()) {
      Result.GuessedMacros.push_back("-D" + Macro);
      Best = std::move(Second);
      Chosen = std::move(Variant);
    }
  }
  if (Best.HidesLaunchFromDevice)
    addHostLaunches(Best.Report, Run(Chosen, Side::Host).Report);
  Result.Errors = ArrayRef(Best.Errors).take_front(ErrorsKept);
  Result.Report = std::move(Best.Report);
  for (const Borrowed &Helper : Unit.Helpers)
    erase(Result.Report.Sources, Helper.File);
  for (const std::string &Header : Best.MissingHeaders)
    Result.MissingHeaders.push_back(asUtf8(Header));
  return Result;
}

json::Value toJSON(const UnitResult &Result) {
  json::Object Inputs;
  for (const auto &[Path, Hash] : Result.Inputs)
    Inputs[asUtf8(Path)] = Hash;
  return json::Object{{"report", Result.Report},
                      {"missingHeaders", Result.MissingHeaders},
                      {"errors", Result.Errors},
                      {"guessedMacros", Result.GuessedMacros},
                      {"inputs", std::move(Inputs)}};
}

bool fromJSON(const json::Value &Json, UnitResult &Result, json::Path Path) {
  json::ObjectMapper Fields(Json, Path);
  return Fields && Fields.map("report", Result.Report) &&
         Fields.map("missingHeaders", Result.MissingHeaders) &&
         Fields.map("errors", Result.Errors) &&
         Fields.map("guessedMacros", Result.GuessedMacros) &&
         Fields.map("inputs", Result.Inputs);
}

} // namespace launchlint
