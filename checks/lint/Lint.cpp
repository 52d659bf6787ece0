#include "lint/Lint.h"

#include "exec/Execution.h"
#include "library/Libraries.h"
#include "lint/CallerValues.h"
#include "lint/ContextBudget.h"
#include "lint/EntryPoints.h"
#include "solve/Smt.h"

#include "judge/Runs.h"
#include "lint/GivenValues.h"
#include "lint/Handovers.h"
#include "lint/ToleratedFailures.h"
#include "model/Bytes.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

namespace launchlint {
namespace {

/// How often a launch's limits on contexts start afresh.
constexpr unsigned MaxFreshStarts = 3;
constexpr int64_t SearchWorkPerStep = 15;

/// A launch that the program checks on one occasion, as before a timing loop,
/// is trusted on the others.
bool isCheckedOnce(const Launch &L, const Program &P) {
  return llvm::any_of(P.Launches, [&](const Launch &Other) {
    return Other.Site == L.Site && Other.Unchecked.empty() &&
           Other.KernelName == L.KernelName;
  });
}

/// The paths without a check are no evidence, but nor is a check shown.
void leaveCheckOpen(Launch &L, Caveat Limit) {
  L.Unchecked.clear();
  if (!L.CheckCaveat || L.CheckCaveat->Leaves < Limit.Leaves)
    L.CheckCaveat = std::move(Limit);
}

class Linter {
public:
  Linter(const ir::Module &Own, ModuleSource &Others,
         const LintOptions &Options)
      : Options(Options), Link(Own, Others), Graph(Link, Options.ErrorHandlers),
        Env(Link, Graph, knownLibraries(),
            Options.Rules.Arch ? *Options.Rules.Arch : defaultArchitecture()),
        Results(Own), Entries(Env, Results) {
    Env.Given = Options.Rules.Given;
    Env.Capabilities = Options.Capabilities;
  }

  FileReport run() {
    const std::vector<Ancestor> Ancestors = findAncestors(
        Link, Graph,
        [&](unsigned Site) {
          return Options.Settled.empty() || !Options.Settled.contains(locate(
                                                Link.own().Sites[Site].Where));
        },
        Entries);
    std::vector<EntryReasons> Judged;
    for (const Ancestor &Each : Ancestors) {
      EntryReasons &Wanted = Judged.emplace_back(), ForStatus;
      for (const auto [Site, Why] : Entries.reasonsFor(Each))
        (Each.Sites.at(Site).Asked == Question::Everything ? Wanted : ForStatus)
            .emplace(Site, Why);
      if (!ForStatus.empty())
        judgeStatus(Each, ForStatus);
      if (!Wanted.empty())
        judge(Each, Wanted);
    }
    for (const auto [Each, Wanted] : llvm::zip(Ancestors, Judged))
      judgeUntraced(Each, Wanted);
    for (const auto [Site, MayStartKernel] : Env.UnreadLaunches)
      if (MayStartKernel)
        Results.noteUnread(Site);
      else if (!Results.wasReached(Site))
        Results.dismiss(Site);
    FileReport Report = Results.report();
    llvm::append_range(Report.Launches, findHandovers(Link));
    llvm::erase_if(Report.Launches, [&](const LaunchRow &Row) {
      return Options.Settled.contains(Row.Where);
    });
    return Report;
  }

private:
  using EntryReasons = std::map<unsigned, EntryReason>;

  /// Launches of other sites are only neighbours here, and count for nothing.
  std::unique_ptr<Execution> execute(const Ancestor &Entry,
                                     const EntryReasons &Wanted) {
    const auto Sites = llvm::make_first_range(Wanted);
    for (const unsigned Site : Sites)
      if (!Results.through(Site, *Entry.Function).empty() &&
          ++FreshStarts[Site] <= MaxFreshStarts)
        Env.Effort.erase(Site);
    std::map<unsigned, SiteEffort> Effort = Env.Effort;
    std::unique_ptr<Execution> Run =
        launchlint::execute(Env, *Entry.Function, Depth::WithKernels);
    for (const unsigned Site : Sites) {
      Results.noteDropped(Site, Env.Effort[Site].Contexts -
                                    Effort[Site].Contexts -
                                    std::ranges::count(Run->Model.Launches,
                                                       Site, &Launch::Site));
      if (Run->RanOutOfSteps)
        Results.noteCutShort(Site);
      Effort[Site] = Env.Effort[Site];
    }
    Env.Effort = std::move(Effort);
    AnyCutShort |= Run->RanOutOfSteps;
    return Run;
  }

  void judge(const Ancestor &Entry, const EntryReasons &Wanted) {
    const ir::Function &F = *Entry.Function;
    const bool IsElsewhere = F.In != &Link.own();
    if (Env.isOutOfWork()) {
      AnyCutShort = true;
      for (const unsigned Site : llvm::make_first_range(Wanted))
        Results.noteOutOfWork(Site);
      return;
    }
    if (IsElsewhere && !Env.mayRunElsewhere()) {
      AnyCutShort = true;
      for (const unsigned Site : llvm::make_first_range(Wanted))
        Results.noteDropped(Site, 1);
      return;
    }
    const std::unique_ptr<Execution> Run = execute(Entry, Wanted);
    Run->Model.StartsAtMain = F.has(ir::Function::IsMain);
    const Program &P = Run->Model;
    allowForCallers(Entry, Wanted, *Run);
    for (const auto [L, Origin] :
         llvm::zip(Run->Model.Launches, Run->Origins)) {
      if (!Wanted.contains(L.Site))
        continue;
      const std::string Unnamed = pinValues(Options.Rules.Given, P, L);
      if (!Contexts.admits(L, Origin) ||
          (IsElsewhere && !Env.mayRunElsewhere())) {
        Results.noteDropped(L.Site, 1);
      } else {
        Solver.turnTo(L.Site, L.templateName());
        std::optional<Simulation> Runs;
        if (L.Body && Unnamed.empty())
          Runs.emplace(Engine, *Origin.DeviceCode,
                       RunEfforts[L.Site][L.templateName()],
                       Options.Rules.Inspects, !Options.Rules.Given.empty(),
                       Options.Rules.PlanExperiments != nullptr);
        Examination Shown =
            examine(P, L, Origin, Options.Rules, Runs ? &*Runs : nullptr);
        if (Options.Rules.Given.empty() &&
            (Options.Rules.Inspects || restsOnInputs(Shown)))
          allowForKept(P, L, Origin, Callers.keptFor(L, Origin), Options.Rules,
                       Runs ? &*Runs : nullptr, Shown);
        Contexts.charge(L, Shown);
        Env.Steps += Shown.SearchWork / SearchWorkPerStep;
        // It tells nothing, and must not keep the launch from being judged.
        if (Shown.IsImpossible && Options.Rules.Given.empty()) {
          if (!Results.wasReached(L.Site))
            Env.Effort.erase(L.Site);
          continue;
        }
        if (!Unnamed.empty())
          Shown.Runs.Reason = "it has no value named '" + asUtf8(Unnamed) + "'";
        if (Shown.IsConfigured && !Origin.HandedIn.empty() &&
            (Entry.Sites.at(L.Site).mayGetOtherValues() ||
             Wanted.at(L.Site) == EntryReason::UnknownValues))
          Shown.InventedSizes =
              llvm::formatv("the grid or block comes from '{0}', and the "
                            "callers of '{1}' that set it were not followed",
                            Origin.HandedIn, F.Name);
        Shown.SharesKernel = !Shown.SafeEdits.empty() && Origin.Kernel &&
                             Link.isKnownElsewhere(*Origin.Kernel);
        Shown.LacksKernel = !Origin.Kernel && !L.Syntax.IsDriverCall;
        Shown.AwaitsCaller =
            (!Origin.Kernel || !Origin.HandedIn.empty()) && F.Error.empty() &&
            Origin.Stack.size() == 1 && !F.has(ir::Function::IsMain) &&
            Graph.callersOf(F).empty() && !Link.isKnownElsewhere(F);
        Env.StepsElsewhere +=
            IsElsewhere ? Shown.SearchWork / SearchWorkPerStep : 0;
        Results.supersede(L.Site, F);
        Results.add(L.Site, allowForEarlierErrors(std::move(Shown)));
      }
    }
  }

  /// A size that no caller and no other file has explained is an input.
  void judgeUntraced(const Ancestor &Entry, EntryReasons &Wanted) {
    const llvm::SaveAndRestore Names(Env.Untraced);
    std::erase_if(Wanted, [&](const auto &Each) {
      const Examination *Lacking = Results.lacksSizes(Each.first);
      if (!Lacking || Lacking->Stack.front() != Entry.Function)
        return true;
      Env.Untraced.insert_range(Lacking->Untraced);
      return false;
    });
    if (Wanted.empty())
      return;
    const llvm::SaveAndRestore Afresh(Env.StepsElsewhere, uint64_t{0});
    for (const unsigned Site : llvm::make_first_range(Wanted)) {
      Results.forget(Site, *Entry.Function);
      Env.Effort.erase(Site);
      RunEfforts.erase(Site);
      Contexts.forget(Site);
    }
    judge(Entry, Wanted);
  }

  void judgeStatus(const Ancestor &Entry, const EntryReasons &Wanted) {
    const std::unique_ptr<Execution> Run =
        executeForStatus(Env, *Entry.Function);
    allowForCallers(Entry, Wanted, *Run);
    for (const auto [L, Origin] : llvm::zip(Run->Model.Launches, Run->Origins))
      if (Wanted.contains(L.Site))
        Results.addStatus(L.Site, allowForEarlierErrors(examineStatus(
                                      Run->Model, L, Origin, Options.Rules)));
  }

  Examination allowForEarlierErrors(Examination Shown) {
    for (Finding &F : Shown.Findings) {
      if (F.Check != "cuda-unchecked-launch")
        continue;
      for (const ir::Function *Caller : Shown.Stack) {
        const auto [Known, IsNew] = Tolerated.try_emplace(Caller->In);
        if (IsNew)
          Known->second = locate(findToleratedFailure(*Caller->In));
        const Location &Place = Known->second;
        for (Fix &Remedy : F.Fixes)
          Remedy.require(
              Place.File.empty(),
              llvm::formatv("the program goes on after a CUDA call fails at "
                            "{0}:{1}, and the check would stop at that error",
                            llvm::sys::path::filename(Place.File), Place.Line));
      }
    }
    return Shown;
  }

  void allowForCallers(const Ancestor &Entry, const EntryReasons &Wanted,
                       Execution &Run) {
    Program &P = Run.Model;
    for (Launch &L : P.Launches)
      if (!L.Unchecked.empty() && isCheckedOnce(L, P))
        leaveCheckOpen(
            L, assuming("it fares as it does on the occasion that is checked"));
    for (const auto [L, Origin] : llvm::zip(P.Launches, Run.Origins))
      if (Wanted.contains(L.Site))
        allowForCallers(Entry.Sites.at(L.Site), Wanted.at(L.Site), L, Origin);
  }

  /// Keeps what a function's callers may prevent from counting as evidence.
  void allowForCallers(const Ancestor::Inquiry &About, EntryReason Why,
                       Launch &L, const LaunchOrigin &Origin) {
    L.CallersUnknown = Why == EntryReason::UnknownValues ||
                       Why == EntryReason::Unreached ||
                       (Why == EntryReason::OtherCallers &&
                        !About.Callers.empty() && !Origin.HandedIn.empty());
    if (Why != EntryReason::NoCallers && Link.isProgram())
      L.Expects = Why == EntryReason::Unreached && !AnyCutShort
                      ? Expectation::NoInput
                      : Expectation::OrdinaryInput;
    if (L.Unchecked.empty())
      return;
    // Above another file's function, the search may have stopped short of a
    // check.
    const ir::Function &F = *Origin.Stack.front();
    if (Results.wasCalled(L.Site, F)) {
      leaveCheckOpen(L, assuming("callers outside the project check it"));
    } else if (llvm::any_of(F.In == &Link.own() ? About.Callers
                                                : Graph.callersOf(F),
                            [&](const CallGraph::Caller &Each) {
                              return Graph.checksErrorsAtOrAbove(*Each.From);
                            })) {
      leaveCheckOpen(
          L, unknownBecause(
                 "its callers check errors, but were not followed that far"));
    } else if ((About.HasOtherCallers || isHandedOut(About) ||
                Origin.TakesConfiguration) &&
               Graph.anyFileChecksErrors()) {
      // Whoever chooses the grid and the block is the one to check them.
      leaveCheckOpen(
          L, unknownBecause("that is left to callers that were not seen"));
      Results.noteUnreadCheckers(L.Site);
    }
  }

  const LintOptions &Options;
  SmtSession Solver;
  Linker Link;
  CallGraph Graph;
  Environment Env;
  LaunchResults Results;
  EntryPoints Entries;
  CallerValues Callers{Link};
  ContextBudget Contexts;
  simulate::Simulator Engine{Link};
  std::map<unsigned, llvm::StringMap<RunEffort>> RunEfforts;
  std::map<unsigned, unsigned> FreshStarts;
  std::map<const ir::Module *, Location> Tolerated;
  bool AnyCutShort = false;
};

} // namespace

FileReport lint(const ir::Module &Own, ModuleSource &Others,
                const LintOptions &Options) {
  return Linter(Own, Others, Options).run();
}

} // namespace launchlint
