#include "rules/Rules.h"

#include "model/Occupancy.h"
#include "rules/Fixes.h"

namespace launchlint {
namespace {

/// More than any device has.
constexpr Int MostSms = 256;

/// Registers and shared memory can only lower how many blocks fit.
void checkResidency(RuleContext &C) {
  const char *Claim =
      "all blocks of the cooperative grid fit on the device at once";
  const Expr Blocks = volume(C.L.Grid);
  const Int Threads = std::clamp<Int>(volume(C.L.Block).range().Lo, 1,
                                      MaxBlockThreads),
            PerSm = occupancyOf(C.arch(), Threads, 0).BlocksPerSm;
  const Expr Fault = Blocks > PerSm * MostSms;
  std::optional<Witness> Found = C.check(
      {.Claim = Claim,
       .Where = C.L.Syntax.Grid,
       .Fault = Fault,
       .About = Obligation::SizeLimit,
       .Provisos =
           {{unknownBecause(
                 "that depends on the device and on the kernel's registers"),
             Blocks > 1}},
       .OnlyProof =
           Blocks.has(kind::Hardware) ? "that depends on the device" : ""});
  if (!Found)
    return;
  const Int Count = Found->Values.at(Blocks);
  C.report(C.L.Syntax.Grid,
           formatv("the cooperative grid has {0} blocks, but at most {1} fit "
                   "at once on the {2}",
                   Count, PerSm * C.arch().SmCount, C.arch().Device),
           std::move(*Found), Fault)
      .note(C.L.Syntax.Whole, "the launch is rejected")
      .advise(C.L.Syntax.Grid, "cap the grid at the SMs times "
                               "cudaOccupancyMaxActiveBlocksPerMultiprocessor, "
                               "and loop over the rest in the kernel");
}

/// Among the first threads of the grid, up to \p Most.
Int countLaunching(const Launch &L, Expr Guard, const Assignment &Scenario,
                   Int Most) {
  const Int Threads =
      std::min(Scenario.at(volume(L.Grid) * volume(L.Block)), 64 * Most);
  Int Count = 0;
  for (Int Rank = 0; Rank < Threads && Count < Most; ++Rank) {
    Assignment Thread = Scenario.fork();
    Int Rest = Rank;
    for (const auto &[Indices, Sizes] :
         {std::pair(L.ThreadIdx, L.Block), std::pair(L.BlockIdx, L.Grid)})
      for (unsigned Axis = 0; Axis < 3; ++Axis) {
        Thread.set(Indices[Axis], Rest % Scenario.at(Sizes[Axis]));
        Rest /= Scenario.at(Sizes[Axis]);
      }
    Count += Thread.holds(Guard) ? 1 : 0;
  }
  return Count;
}

/// Threads launch far faster than their children end, so nearly all are pending
/// at once.
void checkPendingLaunches(RuleContext &C, const ChildLaunch &Child) {
  constexpr Int DefaultLimit = 2048, HighestCounted = 1 << 14;
  const Expr Set = C.P.PendingLaunchLimit,
             Limit = Set.valid() ? Set : DefaultLimit;
  auto Confirm = [&](const Assignment &S) -> std::optional<Assignment> {
    const Int Most = S[Limit].value_or(HighestCounted) + 1;
    if (Most > HighestCounted ||
        countLaunching(C.L, Child.Guard, S, Most) < Most)
      return std::nullopt;
    return S.fork();
  };
  std::optional<Witness> Found =
      C.check({.Claim = "its threads' launches fit in the pool of pending ones",
               .Where = Child.Where,
               .Fault = volume(C.L.Grid) * volume(C.L.Block) > Limit,
               .Confirm = Confirm,
               .Provisos = {{unknownBecause("a thread may launch many times"),
                             Child.Guard.has(kind::Counter | kind::Opaque)}},
               .OnlyProof = Set.valid() || C.P.StartsAtMain
                                ? ""
                                : "the program may raise the limit elsewhere",
               .Does = Obligation::Inferred});
  if (!Found)
    return;
  const Int Allowed = Found->Values.at(Limit);
  const std::string Started = "this launch starts " + C.shape(Found->Values);
  C.report(Child.Where,
           formatv("more than {0} threads make this launch, but only {0} "
                   "launches may be pending; the others fail",
                   Allowed),
           std::move(*Found))
      .note(C.L.Syntax.Whole, Started)
      .advise(Child.Where,
              "launch from fewer threads, or raise "
              "cudaLimitDevRuntimePendingLaunchCount with cudaDeviceSetLimit");
}

} // namespace

void checkGridLimit(RuleContext &C) {
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    const Expr Blocks = C.L.Grid[Axis];
    const Expr Fault = Blocks > MaxGridDim[Axis];
    std::optional<Witness> Found = C.check(
        {.Claim = "the grid is within the limits",
         .Where = C.L.Syntax.Grid,
         .Fault = Fault,
         .About = Axis > 0 ? Obligation::GridHeight : Obligation::SizeLimit});
    if (!Found)
      continue;
    const std::string Rejected = formatv(
        "{0}the grid is {1}, so the launch is rejected and {2} never runs",
        C.with(Found->Values, Blocks), dimsText(C.L.Grid, Found->Values),
        C.kernelName());
    const std::string Message =
        formatv("gridDim.{0} {1} {2}; the limit is {3}", axisName(Axis),
                Found->Sureness == Certainty::Definite ? "is" : "can be",
                Found->Values.at(Blocks), MaxGridDim[Axis]);
    C.report(C.L.Syntax.Grid, Message, std::move(*Found), Fault)
        .causedAt(declarationOf(C.L.Syntax.Grid, C.L.Syntax))
        .note(C.L.Syntax.Whole, Rejected)
        .advise(C.L.Syntax.Grid,
                Axis == 0 ? "cap the grid and loop over the rest in the kernel"
                          : "put this dimension on x, or cap it and loop over "
                            "the rest in the kernel");
  }
  if (C.L.Cooperative)
    checkResidency(C);
  if (C.L.Body)
    for (const ChildLaunch &Child : C.L.Body->Children)
      checkPendingLaunches(C, Child);
}

} // namespace launchlint
