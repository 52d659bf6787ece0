#include "run/UnitRunner.h"

#include "ir/Printer.h"
#include "run/Workers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace launchlint {

std::vector<UnitResult> UnitRunner::run(ArrayRef<Job> Jobs) {
  std::vector<UnitResult> Results(Jobs.size());
  std::vector<const Job *> Pending;
  for (auto [Unit, Result] : zip(Jobs, Results))
    if (!Unit.Failure.empty())
      Result.Report.Failure = Unit.Failure;
    else if (std::optional<UnitResult> Known = cached(Unit))
      Result = std::move(*Known);
    else
      Pending.push_back(&Unit);

  precompileFor(Pending);
  for (const Job *Unit : Pending)
    if (Pending.size() > 1 && Unit->For != Job::ParseErrors &&
        !Unit->IsEmbedded)
      Words.prepare(Words.scopeOf(Unit->File).Folder);
  inWorkers(
      Pending.size(), "linting", /*MayCancel=*/true,
      [&](size_t I) { return lint(*Pending[I]); },
      [&](size_t I, Expected<std::string> Output) {
        UnitResult &Result = Results[Pending[I] - Jobs.data()];
        if (Error E = Output ? json::parse<UnitResult>(*Output).moveInto(Result)
                             : Output.takeError())
          Result.Report.Failure = toString(std::move(E));
      });
  return Results;
}

void UnitRunner::precompileFor(ArrayRef<const Job *> Jobs) {
  std::vector<Prelude> Wanted;
  for (const Job *Unit : Jobs)
    Wanted.push_back(preludeOf(*Unit, Cuda));
  auto BuildEach = [&](size_t Count, function_ref<void(size_t)> Build) {
    inWorkers(
        Count, "precompiling headers", /*MayCancel=*/false,
        [&](size_t I) { return Build(I), ""; },
        [](size_t, Expected<std::string> Output) {
          consumeError(Output.takeError());
        });
  };
  for (std::vector<Prelude> Next = Lowered.Shared.nextToBuild(Wanted);
       !Next.empty(); Next = Lowered.Shared.nextToBuild(Wanted))
    BuildEach(Next.size(), [&](size_t I) { Lowered.Shared.extend(Next[I]); });
  const std::vector<const Job *> Own = Lowered.OwnHeaders.nextToBuild(Jobs);
  BuildEach(Own.size(), [&](size_t I) { Lowered.OwnHeaders.build(*Own[I]); });
}

/// Empty for the probe: its plans depend on what it has seen, which no key
/// holds.
std::string UnitRunner::entryFor(const Job &Unit) const {
  const Configuration &Config = *Unit.Config;
  std::vector<std::string> Key = Lowered.keyOf(Unit);
  append_values(Key, Unit.Flags.Arch, join(Unit.Flags.OlderArchs, " "),
                join(Config.Checks, "\n"), join(Config.ErrorHandlers, "\n"),
                utostr(Config.Strict), utostr(Unit.For),
                utostr(Config.Inspects));
  for (const auto &[Name, Value] : Config.Given)
    append_values(Key, Name, itostr(Value));
  return Given.PlanExperiments ? "" : Stored.pathFor(Key);
}

std::optional<UnitResult> UnitRunner::cached(const Job &Unit) {
  const std::optional<CacheEntry> Entry = Stored.load(entryFor(Unit));
  std::optional<UnitResult> Result =
      Entry ? expectedToOptional(json::parse<UnitResult>(Entry->Contents))
            : std::nullopt;
  if (Result && Surroundings(Unit, Sources, Words, Lowered, Unsaved)
                    .stillGives(Result->Answers))
    return Result;
  return std::nullopt;
}

std::string UnitRunner::lint(const Job &Unit) {
  Surroundings Around(Unit, Sources, Words, Lowered, Unsaved);
  const UnitResult Result =
      lintUnit(Unit, Lowered.get(Unit, /*IsLinked=*/false), Around,
               Given.PlanExperiments, Unsaved);
  const std::string Json = formatv("{0}", toJSON(Result));
  if (Result.Report.Failure.empty() && !Around.AnyFailure)
    Stored.store(entryFor(Unit), {Around.Inputs, Json});
  return Json;
}

Expected<std::string> UnitRunner::printModule(const Job &Unit) {
  precompileFor(&Unit);
  const LoweredUnit Own = Lowered.get(Unit, /*IsLinked=*/false);
  if (!Own.Failure.empty())
    return createStringError(displayPath(Unit.File) + ": " + Own.Failure);
  Surroundings Around(Unit, Sources, Words, Lowered, Unsaved);
  Expected<const ir::Module *> Decoded = Around.decode(Own);
  if (!Decoded)
    return Decoded.takeError();
  std::string Text;
  raw_string_ostream Out(Text);
  ir::print((*Decoded)->ForDevice ? *(*Decoded)->ForDevice : **Decoded, Out);
  return Text;
}

void UnitRunner::inWorkers(
    size_t Count, StringRef Activity, bool MayCancel,
    function_ref<std::string(size_t)> Task,
    function_ref<void(size_t, Expected<std::string>)> Done) const {
  size_t Finished = 0;
  auto ShowProgress = [&] {
    if (Given.ShowProgress)
      errs()
          << "\r\033[K"
          << (Finished == Count
                  ? ""
                  : formatv("[{0}/{1}] {2}", Finished, Count, Activity).str());
  };
  ShowProgress();
  runInWorkers(Count,
               {hardware_concurrency(Given.Jobs).compute_thread_count(),
                Given.SecondsPerFile, MayCancel ? Given.IsCancelled : nullptr},
               Task, [&](size_t I, Expected<std::string> Output) {
                 Done(I, std::move(Output));
                 ++Finished;
                 ShowProgress();
               });
}

} // namespace launchlint
