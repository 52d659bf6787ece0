#include "parse/LowerUnit.h"

#include "model/Finding.h"
#include "parse/Frontend.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace launchlint {
namespace {

constexpr size_t ErrorsKept = 10, MaxGuesses = 3;

} // namespace

LoweredUnit lowerUnit(const Job &Unit, const Toolkit &Cuda,
                      StringRef Precompiled, const Overrides &Unsaved) {
  LoweredUnit Result;
  auto Run = [&](const Job &Variant, Side Pass) {
    Parse Done = runFrontend(Variant, Cuda, Pass,
                             Pass == Side::Device ? Precompiled : "", Unsaved);
    Result.Inputs.merge(Done.Inputs);
    return Done;
  };
  Job Chosen = Unit;
  Parse Best = Run(Chosen, Side::Device);
  // Another run may have pruned the precompiled file meanwhile.
  if (!Best.Failure.empty() && !Precompiled.empty())
    return lowerUnit(Unit, Cuda, "", Unsaved);
  while (Result.Notes.GuessedMacros.size() < MaxGuesses) {
    std::string Macro = missingMacro(Best.Errors, Best.Disabled);
    // A file whose launches are all switched off is built with that switch.
    const bool HidesAll = Macro.empty() && Best.Launches == 0;
    if (HidesAll)
      Macro = macroForLaunches(Best.Disabled);
    if (Macro.empty())
      break;
    Job Variant = Chosen;
    Variant.Flags.Macros.push_back("-D" + Macro);
    Parse Next = Run(Variant, Side::Device);
    const bool IsBetter =
        HidesAll ? Next.Launches > 0
                 : Next.Errors.size() < Best.Errors.size() &&
                       Next.MissingHeaders.size() <= Best.MissingHeaders.size();
    if (!Next.Failure.empty() || !IsBetter)
      break;
    Result.Notes.GuessedMacros.push_back("-D" + Macro);
    Best = std::move(Next);
    Chosen = std::move(Variant);
  }
  if (Best.HidesLaunchFromDevice)
    Result.HostModule = Run(Chosen, Side::Host).Module;
  Result.Module = std::move(Best.Module);
  Result.Failure = asUtf8(Best.Failure);
  Result.Hidden = hiddenWords(Best.Disabled);
  Result.Notes.Errors = ArrayRef(Best.Errors).take_front(ErrorsKept);
  append_range(Result.Notes.MissingHeaders,
               map_range(Best.MissingHeaders, asUtf8));
  return Result;
}

json::Value toJSON(const ParseNotes &Notes) {
  return json::Object{{"missingHeaders", Notes.MissingHeaders},
                      {"errors", Notes.Errors},
                      {"guessedMacros", Notes.GuessedMacros}};
}

bool fromJSON(const json::Value &Json, ParseNotes &Notes, json::Path Path) {
  json::ObjectMapper Fields(Json, Path);
  return Fields && Fields.map("missingHeaders", Notes.MissingHeaders) &&
         Fields.map("errors", Notes.Errors) &&
         Fields.map("guessedMacros", Notes.GuessedMacros);
}

std::string pack(const LoweredUnit &Unit) {
  json::Object Hidden;
  for (const auto &[Macro, Words] : Unit.Hidden)
    Hidden[Macro] = Words;
  const json::Value Head = json::Object{{"failure", Unit.Failure},
                                        {"notes", Unit.Notes},
                                        {"hidden", std::move(Hidden)},
                                        {"bytes", Unit.Module.size()}};
  return formatv("{0}\n", Head).str() + Unit.Module + Unit.HostModule;
}

Expected<LoweredUnit> unpack(StringRef Bytes) {
  const auto [Line, Modules] = Bytes.split('\n');
  Expected<json::Value> Head = json::parse(Line);
  if (!Head)
    return Head.takeError();
  LoweredUnit Unit;
  uint64_t Length = 0;
  json::Path::Root Where;
  json::ObjectMapper Fields(*Head, Where);
  if (!Fields || !Fields.map("failure", Unit.Failure) ||
      !Fields.map("notes", Unit.Notes) || !Fields.map("hidden", Unit.Hidden) ||
      !Fields.map("bytes", Length))
    return Where.getError();
  Unit.Module = Modules.take_front(Length);
  Unit.HostModule = Modules.substr(Length);
  return Unit;
}

} // namespace launchlint
