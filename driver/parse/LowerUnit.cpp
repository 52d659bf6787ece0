#include "parse/LowerUnit.h"

#include "model/Finding.h"
#include "parse/BuildMacros.h"
#include "parse/Frontend.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace launchlint {
namespace {

constexpr size_t ErrorsKept = 10, MaxGuesses = 3, LargeModule = 4 << 20;

class Passes {
public:
  Passes(const Job &Unit, ArrayRef<Layer> Layers, const Toolkit &Cuda,
         Precompiled Ready, const Overrides &Unsaved)
      : Chosen(Unit), Layers(Layers), Cuda(Cuda), Ready(Ready),
        Unsaved(Unsaved) {}

  /// Only the first pass has the macros and the prelude that \p Start has.
  LoweredUnit run(const std::optional<Preamble> &Start) {
    Best = parse(Chosen, Side::Device, Start ? &*Start : nullptr);
    // Another run may have pruned a precompiled file meanwhile.
    if (!Best.Failure.empty() && !std::exchange(Ready, {}).empty())
      Best = parse(Chosen);
    // In a large file of callers, a few errors are not worth another parse.
    const bool MayRetry =
        !Chosen.IsHostOnly || Best.Module.size() < LargeModule;
    if (MayRetry && Best.ClashesWithLibrary && !Best.Errors.empty() &&
        Layers.size() > 1)
      tryWithoutLibraries();
    while (MayRetry && Result.Notes.GuessedMacros.size() < MaxGuesses &&
           tryAnotherMacro())
      continue;
    if (MayRetry && !Best.Undeclared.empty())
      tryMacrosOfBuild();
    if (Best.HostCodeDiffers) {
      Parse Host = parse(Chosen, Side::Host);
      if (Host.Failure.empty())
        Result.HostModule = std::move(Host.Module);
    }
    Result.Module = std::move(Best.Module);
    Result.Failure = asUtf8(Best.Failure);
    Result.Hidden = hiddenWords(Best.Inactive.Blocks);
    Result.Inactive = std::move(Best.Inactive.Launches);
    Result.Notes.Errors = ArrayRef(Best.Errors).take_front(ErrorsKept);
    Result.Notes.ErrorCount = static_cast<int64_t>(Best.Errors.size());
    Result.Notes.LibraryErrorCount = Best.LibraryErrorCount;
    append_range(Result.Notes.MissingHeaders,
                 map_range(Best.MissingHeaders, asUtf8));
    return std::move(Result);
  }

private:
  Parse parse(const Job &Variant, Side Pass = Side::Device,
              const Preamble *Start = nullptr) {
    Parse Done = runFrontend(Variant, Cuda, Pass, Layers,
                             Ready.take_front(Layers.size()), Unsaved, Start);
    Result.Inputs.merge(Done.Inputs);
    return Done;
  }

  /// A layer may hold more than the file includes, or come too early for it.
  void tryWithoutLibraries() {
    const ArrayRef<Layer> All = std::exchange(Layers, Layers.take_front());
    if (Parse Bare = parse(Chosen);
        Bare.Failure.empty() && Bare.Errors.size() < Best.Errors.size())
      Best = std::move(Bare);
    else
      Layers = All;
  }

  void tryMacrosOfBuild() {
    std::vector<std::string> Flags =
        macrosFromBuildFiles(Chosen, Best.Undeclared, Unsaved, Result.Inputs);
    erase_if(Flags, [&](StringRef Flag) {
      return is_contained(Chosen.Flags.Macros,
                          "-U" + Flag.drop_front(2).split('=').first.str());
    });
    if (Flags.empty())
      return;
    Job Variant = Chosen;
    append_range(Variant.Flags.Macros, Flags);
    Parse Next = parse(Variant);
    if (!Next.Failure.empty() || Next.Errors.size() >= Best.Errors.size())
      return;
    append_range(Result.Notes.GuessedMacros, Flags);
    Best = std::move(Next);
    Chosen = std::move(Variant);
  }

  bool tryAnotherMacro() {
    std::string Macro = missingMacro(Best.Undeclared, Best.Inactive.Blocks);
    // Without its header's `extern "C"`, no caller would be linked to it.
    const bool HidesHeader = Macro.empty() && Best.Launches > 0;
    if (HidesHeader) {
      std::vector<DisabledBlock> InHeaders;
      copy_if(Best.Inactive.Blocks, std::back_inserter(InHeaders),
              std::mem_fn(&DisabledBlock::IsInHeader));
      Macro = missingMacro(Best.Unannounced, InHeaders);
    }
    // A file whose launches are all switched off is built with that switch.
    const bool HidesAll = Macro.empty() && Best.Launches == 0;
    if (HidesAll)
      Macro = macroForLaunches(Best.Inactive.Blocks);
    if (Macro.empty() || is_contained(Chosen.Flags.Macros, "-U" + Macro))
      return false;
    Job Variant = Chosen;
    Variant.Flags.Macros.push_back("-D" + Macro);
    Parse Next = parse(Variant);
    // Most of the errors are worth a header that is not found.
    const bool IsBetter =
        HidesAll ? Next.Launches > 0
        : 4 * Next.Errors.size() < Best.Errors.size() &&
                Next.Launches >= Best.Launches
            ? true
            : (HidesHeader
                   ? Next.Unannounced.size() < Best.Unannounced.size() &&
                         Next.Errors.size() <= Best.Errors.size()
                   : Next.Errors.size() < Best.Errors.size()) &&
                  Next.MissingHeaders.size() <= Best.MissingHeaders.size();
    if (!Next.Failure.empty() || !IsBetter)
      return false;
    Result.Notes.GuessedMacros.push_back("-D" + Macro);
    Best = std::move(Next);
    Chosen = std::move(Variant);
    return true;
  }

  Job Chosen;
  ArrayRef<Layer> Layers;
  const Toolkit &Cuda;
  Precompiled Ready;
  const Overrides &Unsaved;
  Parse Best;
  LoweredUnit Result;
};

} // namespace

LoweredUnit lowerUnit(const Job &Unit, ArrayRef<Layer> Layers,
                      const Toolkit &Cuda, Precompiled Ready,
                      const std::optional<Preamble> &Start,
                      const Overrides &Unsaved) {
  return Passes(Unit, Layers, Cuda, Ready, Unsaved).run(Start);
}

std::string pack(const LoweredUnit &Unit) {
  json::Object Hidden;
  for (const auto &[Macro, Words] : Unit.Hidden)
    Hidden[Macro] = Words;
  const json::Value Head = json::Object{{"failure", Unit.Failure},
                                        {"notes", Unit.Notes},
                                        {"inactive", Unit.Inactive},
                                        {"hidden", std::move(Hidden)},
                                        {"bytes", Unit.Module.size()}};
  return formatv("{0}\n", Head).str() + Unit.Module + Unit.HostModule;
}

Expected<LoweredUnit> unpack(StringRef Bytes, const Relocation &Moved) {
  const auto [Line, Modules] = Bytes.split('\n');
  Expected<json::Value> Head = Moved.parse(Line);
  if (!Head)
    return Head.takeError();
  LoweredUnit Unit{.Moved = Moved};
  uint64_t Length = 0;
  json::Path::Root Where;
  json::ObjectMapper Fields(*Head, Where);
  if (!Fields || !Fields.map("failure", Unit.Failure) ||
      !Fields.map("notes", Unit.Notes) || !Fields.map("hidden", Unit.Hidden) ||
      !Fields.map("inactive", Unit.Inactive) || !Fields.map("bytes", Length))
    return Where.getError();
  Unit.Module = Modules.take_front(Length);
  Unit.HostModule = Modules.substr(Length);
  return Unit;
}

} // namespace launchlint
