#include "run/UnitRunner.h"

#include "ir/Printer.h"
#include "run/Progress.h"
#include "run/Workers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace launchlint {
namespace {

/// What stands in for an undeclared name shows in Clang's messages and in the
/// names of instances.
std::string withoutStandIns(StringRef Text) {
  static const Regex StandIn("^__launchlint(::unknown|::numbered<[0-9]+>|"
                             "_template_[tv]+|_type_[0-9]+|_scope)");
  constexpr size_t LongestName = 32;
  std::string Clean;
  for (size_t At; (At = Text.find("__launchlint")) != StringRef::npos;) {
    SmallVector<StringRef> Match;
    const bool Found = StandIn.match(Text.substr(At, LongestName), &Match);
    Clean += Found ? Text.take_front(At).str() + "(undeclared)"
                   : Text.take_front(At + 1).str();
    Text = Text.substr(At + (Found ? Match.front().size() : 1));
  }
  return Clean + Text.str();
}

} // namespace

void UnitRunner::run(ArrayRef<Job> Jobs,
                     function_ref<void(const Job &, UnitResult)> Take) {
  std::vector<std::optional<UnitResult>> Results(Jobs.size());
  std::vector<const Job *> Pending;
  for (auto [Unit, Result] : zip(Jobs, Results)) {
    Result = Unit.Failure.empty()
                 ? cached(Unit)
                 : UnitResult{.Report = {.Failure = Unit.Failure}};
    if (!Result)
      Pending.push_back(&Unit);
  }
  size_t Taken = 0;
  auto HandOver = [&] {
    for (; Taken < Jobs.size() && Results[Taken]; ++Taken)
      Take(Jobs[Taken], std::move(*Results[Taken]));
  };
  HandOver();

  precompileFor(Pending);
  for (const Job *Unit : Pending)
    if (Pending.size() > 1 && Unit->For != Job::ParseErrors &&
        !Unit->IsEmbedded)
      Words.prepare(Words.scopeOf(Unit->File).Folder);
  inWorkers(
      Pending.size(), "linting", /*MayCancel=*/true,
      [&](size_t I) { return lint(*Pending[I]); },
      [&](size_t I, Expected<std::string> Output) {
        UnitResult &Result = Results[Pending[I] - Jobs.data()].emplace();
        if (Error E = Output ? json::parse<UnitResult>(*Output).moveInto(Result)
                             : Output.takeError())
          Result.Report.Failure = toString(std::move(E));
        HandOver();
      });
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

bool UnitRunner::awaitsPyTorch(const Job &Unit) {
  const Prelude Layers = preludeOf(Unit, Cuda);
  return !pyTorchFolder(Unit.Flags).empty() &&
         Lowered.Shared.find(Layers).Files.size() < Layers.size() &&
         !cached(Unit);
}

/// Empty for the probe: its plans depend on what it has seen, which no key
/// holds.
std::string UnitRunner::entryFor(const Job &Unit) const {
  const Configuration &Config = *Unit.Config;
  std::vector<std::string> Key = Lowered.keyOf(Unit);
  append_values(Key, Unit.Flags.Arch, join(Unit.Flags.OlderArchs, " "),
                join(Config.Checks, "\n"), join(Config.ErrorHandlers, "\n"),
                utostr(Config.Strict), utostr(Unit.For),
                utostr(Config.Inspects), utostr(Unit.IsAlone));
  for (const auto &[Name, Value] : Config.Given)
    append_values(Key, Name, itostr(Value));
  return Given.PlanExperiments ? "" : Stored.pathFor(Key, Unit.Root);
}

std::optional<UnitResult> UnitRunner::cached(const Job &Unit) {
  const std::optional<CacheEntry> Entry =
      Stored.load(entryFor(Unit), Unit.Root);
  const std::optional<json::Value> Json =
      Entry ? expectedToOptional(Entry->Moved.parse(Entry->Contents))
            : std::nullopt;
  UnitResult Result;
  json::Path::Root Where;
  if (Json && fromJSON(*Json, Result, Where) &&
      ProjectModules(Unit, Sources, Words, Lowered, Unsaved)
          .stillGives(Result.Answers))
    return Result;
  return std::nullopt;
}

std::string UnitRunner::lint(const Job &Unit) {
  ProjectModules Others(Unit, Sources, Words, Lowered, Unsaved);
  const UnitResult Result =
      lintUnit(Unit, Lowered.get(Unit, /*IsLinked=*/false), Others,
               Given.PlanExperiments, Unsaved);
  const std::string Json =
      withoutStandIns(formatv("{0}", toJSON(Result)).str());
  if (Result.Report.Failure.empty() && !Others.AnyFailure)
    Stored.store(entryFor(Unit), {Others.Inputs, Json}, Unit.Root);
  return Json;
}

Expected<std::string> UnitRunner::printModule(const Job &Unit) {
  precompileFor(&Unit);
  const LoweredUnit Own = Lowered.get(Unit, /*IsLinked=*/false);
  if (!Own.Failure.empty())
    return createStringError(displayPath(Unit.File) + ": " + Own.Failure);
  ProjectModules Others(Unit, Sources, Words, Lowered, Unsaved);
  Expected<const ir::Module *> Decoded = Others.decode(Own);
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
  Progress Shown(Given.ShowProgress ? &errs() : nullptr, Activity, Count);
  runInWorkers(Count,
               {hardware_concurrency(Given.Jobs).compute_thread_count(),
                Given.SecondsPerFile, MayCancel ? Given.IsCancelled : nullptr},
               Task, [&](size_t I, Expected<std::string> Output) {
                 Shown.erase();
                 Done(I, std::move(Output));
                 Shown.advance();
               });
}

} // namespace launchlint
