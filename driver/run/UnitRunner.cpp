#include "run/UnitRunner.h"

#include "parse/Frontend.h"
#include "run/Workers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Threading.h"

using namespace llvm;

namespace launchlint {

std::vector<UnitResult> UnitRunner::run(ArrayRef<Job> Jobs) {
  std::vector<UnitResult> Results(Jobs.size());
  std::vector<const Job *> Pending;
  // Plans depend on what the probe has seen, which no key holds.
  const bool Cacheable = !Given.PlanExperiments;
  for (auto [Unit, Result] : zip(Jobs, Results))
    if (!Unit.Failure.empty())
      Result.Report.Failure = Unit.Failure;
    else if (std::optional<UnitResult> Known =
                 Cacheable ? Stored.load(entryFor(Unit)) : std::nullopt)
      Result = std::move(*Known);
    else
      Pending.push_back(&Unit);

  precompile(Pending);
  std::vector<UnitResult> Fresh =
      inWorkers(Pending.size(), "linting", [&](size_t I) {
        const Job &Unit = *Pending[I];
        const Arguments Args = preludeArguments(Unit, Cuda, Side::Device);
        Prelude &Shared =
            Preludes[Preludes.contains(Args) ? Args : basicPrelude(Args)];
        UnitResult Result =
            lintUnit(Unit, Cuda, Shared.File, Given.PlanExperiments, Unsaved);
        Result.Inputs.merge(Shared.Inputs);
        if (Cacheable &&
            none_of(make_first_range(Unsaved), [&](const std::string &File) {
              return Unit.Reads.Files.contains(File);
            }))
          Stored.store(entryFor(Unit), Result);
        Result.Inputs.clear();
        return Result;
      });
  for (auto [Unit, Result] : zip(Pending, Fresh))
    Results[Unit - Jobs.data()] = std::move(Result);
  return Results;
}

/// The key holds all that decides a result but for the contents of files,
/// which the entry lists. The names of headers are in it so that a header that
/// newly exists, or newly hides another, is a miss.
std::string UnitRunner::entryFor(const Job &Unit) const {
  const Configuration &Config = *Unit.Config;
  Arguments Key = preludeArguments(Unit, Cuda, Side::Device);
  append_range(Key, folderArguments(Unit.Flags, Cuda));
  append_values(Key, Unit.File, Unit.Caller, Unit.Root, Unit.Flags.Arch,
                filePreamble(Unit.Flags), join(Unit.Flags.LateFolders, "\n"),
                join(Unit.Reads.Files, "\n"), join(Unit.Reads.Unresolved, "\n"),
                join(Config.Checks, "\n"), join(Config.ErrorHandlers, "\n"),
                join(Config.AssertMacros, "\n"), utostr(Config.Strict),
                utostr(Unit.UnknownsAreInputs));
  for (const Borrowed &Helper : Unit.Helpers)
    append_values(Key, Helper.File, utostr(Helper.Offset),
                  utostr(Helper.Length));
  return Stored.pathFor(Key);
}

void UnitRunner::precompile(ArrayRef<const Job *> Jobs) {
  std::map<Arguments, unsigned> Users;
  for (const Job *Unit : Jobs)
    ++Users[preludeArguments(*Unit, Cuda, Side::Device)];

  // A few files are better served by the basic prelude than by one of their
  // own. A single file is likely to be linted again and again.
  constexpr unsigned WorthItsOwn = 3;
  if (Jobs.size() > 1)
    for (const auto &[Args, Count] : std::exchange(Users, {}))
      Users[Count < WorthItsOwn ? basicPrelude(Args) : Args] += Count;

  std::vector<Arguments> Missing;
  auto Adopt = [&](const Arguments &Args, UnitResult Built) {
    const std::string File = Stored.pathFor(Args) + ".pch";
    if (Built.Report.Failure.empty() && Built.Inputs.erase(File))
      Preludes[Args] = {File, std::move(Built.Inputs)};
  };
  for (const auto &[Args, Count] : Users) {
    const std::string Entry = Stored.pathFor(Args);
    if (Entry.empty() || Preludes.contains(Args))
      continue;
    if (std::optional<UnitResult> Known = Stored.load(Entry))
      Adopt(Args, std::move(*Known));
    else if (Count > 1 || !Stored.isTemporary())
      Missing.push_back(Args);
  }

  std::vector<UnitResult> Built =
      inWorkers(Missing.size(), "reading CUDA's headers", [&](size_t I) {
        const std::string Entry = Stored.pathFor(Missing[I]);
        const std::string File = Entry + ".pch";
        Parse Done = precompilePrelude(Missing[I], File);
        // Listed as an input, the file is checked for damage like any other.
        Done.Inputs[File] = hashOfFile(File);
        UnitResult Result{.Report = Done.Report, .Inputs = Done.Inputs};
        Stored.store(Entry, Result);
        return Result;
      });
  for (auto [Args, Result] : zip(Missing, Built))
    Adopt(Args, std::move(Result));
}

std::vector<UnitResult>
UnitRunner::inWorkers(size_t Count, StringRef Activity,
                      function_ref<UnitResult(size_t)> Task) const {
  std::vector<UnitResult> Results(Count);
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
  runInWorkers(
      Count,
      {hardware_concurrency(Given.Jobs).compute_thread_count(),
       Given.SecondsPerFile},
      [&](size_t I) { return formatv("{0}", toJSON(Task(I))).str(); },
      [&](size_t I, Expected<std::string> Output) {
        if (Error E =
                Output ? json::parse<UnitResult>(*Output).moveInto(Results[I])
                       : Output.takeError())
          Results[I].Report.Failure = toString(std::move(E));
        ++Finished;
        ShowProgress();
      });
  return Results;
}

} // namespace launchlint
