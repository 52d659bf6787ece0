#include "rules/Registry.h"

#include "analysis/Occupancy.h"
#include "rules/Rules.h"

namespace launchlint {
namespace {

/// The launch in words, for an editor to show.
std::vector<std::string> describe(const RuleContext &C) {
  const Launch &L = C.L;
  auto Text = [&](const Dim3 &Sizes) {
    auto Part = [&](Expr E) {
      return E.constant() ? toString(*E.constant()) : print(E);
    };
    return formatv("({0}, {1}, {2})", Part(Sizes[0]), Part(Sizes[1]),
                   Part(Sizes[2]))
        .str();
  };
  std::vector<std::string> Lines{"grid: " + Text(L.Grid),
                                 "block: " + Text(L.Block)};
  const Int Threads = volume(L.Block).constant().value_or(0);
  if (Threads < 1 || Threads > MaxBlockThreads)
    return Lines;
  Lines.push_back(formatv("warps: {0} a block ({1} threads)",
                          ceilDiv(Threads, WarpSize), Threads));
  if (std::optional<Int> Dynamic = L.SharedBytes.constant();
      Dynamic && L.Body) {
    Occupancy Fit =
        occupancyOf(C.arch(), Threads, *Dynamic + L.Body->StaticSharedBytes);
    Lines.push_back(formatv("occupancy: up to {0}% on sm_{1}, limited by {2}",
                            Fit.Percent, C.arch().Capability,
                            Fit.limiterName()));
  }
  return Lines;
}

/// Why the grid or the block has no value; empty if both have one.
std::string unknownSizes(const RuleContext &C) {
  if (C.A.unexplored())
    return "no inputs were found that reach this launch";
  if (C.A.scenarios().empty())
    return "";
  const Assignment &Scenario = C.A.scenarios().front();
  for (auto [Sizes, What] :
       {std::pair(&C.L.Block, "block"), std::pair(&C.L.Grid, "grid")}) {
    if (Scenario[volume(*Sizes)])
      continue;
    for (Expr Unknown : symbolsOf(*Sizes, kind::Opaque))
      if (!Scenario.lookup(Unknown) && !Unknown.symbol().Name.empty())
        return formatv(
            "the {0} depends on '{1}', whose value is not known here", What,
            Unknown.symbol().Name);
    return formatv("the {0} depends on a value that is not followed", What);
  }
  return "";
}

/// One context with known sizes is enough to call a launch analysed.
void grade(RuleContext &C, bool First, FileReport &Report) {
  LaunchRow &Row = Report.Launches[C.L.Site];
  const std::string Unknown = unknownSizes(C);
  auto Set = [&](const std::string &Reason, bool SizesUnknown) {
    Row.Status = Reason.empty() ? Coverage::Analysed : Coverage::Partial;
    Row.Reason = Reason;
    Row.SizesUnknown = SizesUnknown;
  };
  if (!Unknown.empty())
    for (const std::string &Name : C.P.Undefined)
      if (!llvm::is_contained(Report.Undefined, Name))
        Report.Undefined.push_back(Name);
  if (Row.Status == Coverage::Partial && !Row.SizesUnknown)
    return;
  if (!C.L.Gap.empty())
    Set(C.L.Gap, false);
  else if (C.A.budget().spent())
    Set("the search for witnesses used up its budget", false);
  else if (First || (Unknown.empty() && C.L.Body))
    Set(Unknown, !Unknown.empty());
  Row.Undecided |= C.A.budget().LeftUndecided;
}

/// One finding for each check and place or cause: the most certain.
void keep(Finding New, std::vector<Finding> &All) {
  auto Same = llvm::find_if(All, [&](const Finding &Old) {
    return Old.Check == New.Check &&
           (Old.Where == New.Where ||
            (!New.Cause.File.empty() && Old.Cause == New.Cause));
  });
  if (Same == All.end())
    All.push_back(std::move(New));
  else if (std::pair(New.Level, New.Sureness) <
           std::pair(Same->Level, Same->Sureness))
    *Same = std::move(New);
}

} // namespace

llvm::ArrayRef<Check> allChecks() {
  static constexpr Check Table[] = {
      {"cuda-swapped-config",
       "grid and block exchanged, or one given for the other",
       checkSwappedConfig},
      {"cuda-block-limit", "a block larger than the hardware allows",
       checkBlockLimit},
      {"cuda-grid-limit", "a grid larger than the hardware allows",
       checkGridLimit},
      {"cuda-launch-bounds",
       "a block larger than the kernel's __launch_bounds__", checkLaunchBounds},
      {"cuda-shared-memory-size",
       "more shared memory than is allowed, or less than the kernel indexes",
       checkSharedMemorySize},
      {"cuda-host-pointer",
       "host, null or freed memory that the kernel dereferences",
       checkHostPointer},
      {"cuda-pitch-misuse",
       "a byte pitch used as an element stride, or a width used as the pitch",
       checkPitchMisuse},
      {"cuda-swapped-stride",
       "a coordinate multiplied by the wrong extent, or a silent transpose",
       checkSwappedStride},
      {"cuda-index-overflow", "index or size arithmetic that wraps in 32 bits",
       checkIndexOverflow},
      {"cuda-dimension-mismatch", "grid axes that do not match the kernel's",
       checkDimensionMismatch},
      {"cuda-reduction-block-size",
       "a halving reduction with a block that is not a power of two",
       checkReductionBlockSize},
      {"cuda-missing-bounds-check", "a thread that reaches outside an array",
       checkMissingBoundsCheck},
      {"cuda-empty-launch", "a grid or block dimension of zero",
       checkEmptyLaunch},
      {"cuda-grid-coverage", "elements that no thread handles",
       checkGridCoverage},
      {"cuda-misaligned-access",
       "a wide access at an offset that is not a multiple of its alignment",
       checkMisalignedAccess},
      {"cuda-divergent-barrier",
       "a barrier that only some threads of a block reach",
       checkDivergentBarrier},
      {"cuda-missing-barrier",
       "shared memory that one thread writes and another reads with no barrier "
       "between",
       checkMissingBarrier},
      {"cuda-inter-block-wait",
       "waiting for another block without a cooperative launch",
       checkInterBlockWait},
      {"cuda-default-stream",
       "a launch that omits the stream that the work around it uses",
       checkDefaultStream},
      {"cuda-unchecked-launch",
       "a launch whose error status is never looked at", checkUncheckedLaunch},
      {"cuda-partial-warp", "a block that is not a whole number of warps",
       checkPartialWarp},
      {"cuda-uncoalesced-access",
       "a warp that touches far more memory sectors than it needs",
       checkUncoalescedAccess},
      {"cuda-bank-conflict",
       "lanes of a warp that collide in a bank of shared memory",
       checkBankConflict},
      {"cuda-low-occupancy",
       "a launch that leaves most warp slots of an SM empty", checkLowOccupancy,
       false},
      {"cuda-small-grid", "too few blocks to keep every SM busy",
       checkSmallGrid, false},
      {"cuda-warp-divergence", "a costly branch that splits every warp",
       checkWarpDivergence, false},
      {"cuda-launch-in-loop", "many tiny launches in a host loop",
       checkLaunchInLoop, false},
  };
  return Table;
}

void runRules(const Program &P, const RuleOptions &Options,
              FileReport &Report) {
  for (const Launch &L : P.Launches) {
    if (L.Bystander)
      continue;
    LaunchAnalysis A(L);
    RuleContext C(P, A, Options);
    for (const Check &Rule : allChecks()) {
      if (A.scenarios().empty() || !Options.Enabled.contains(Rule.Name) ||
          (P.OnlyStatus && Rule.Rule != checkUncheckedLaunch))
        continue;
      for (Diagnosis &D : C.run(Rule)) {
        if (Options.PlanExperiments)
          D.Found.Plan =
              planExperiment(D.Found, D.Why, A, *Options.PlanExperiments);
        if (D.NeedsInputs)
          D.Found.ExportedBy = P.ExportedAs;
        keep(D.Found, Report.Findings);
      }
    }
    if (P.OnlyStatus)
      continue;
    LaunchRow &Row = Report.Launches[L.Site];
    if (Options.PlanExperiments && L.Body && !A.scenarios().empty())
      Row.Plans.push_back(planLaunch(A, *Options.PlanExperiments));
    const bool First = Row.Shape.empty();
    if (First)
      Row.Shape = describe(C);
    grade(C, First, Report);
    const Location Where = locate(L.Syntax.Whole);
    Report.Examined.insert(Where);
    if (!A.knowsSizes())
      Report.UnknownSizes.insert(Where);
    if (!A.knowsIndices())
      Report.UnknownIndices.insert(Where);
  }
}

} // namespace launchlint
