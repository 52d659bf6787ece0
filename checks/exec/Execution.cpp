#include "exec/Execution.h"

#include "exec/Machine.h"

#include "llvm/Support/SaveAndRestore.h"

namespace launchlint {
namespace {

/// Each round follows the calls one file further.
constexpr unsigned MaxRounds = 8;

/// Kernels and constructors count their steps apart, and show in their objects.
constexpr uint64_t StepsPerObject = 5;
/// Of what a larger caller in another file passes, little can be followed.
constexpr uint64_t TrialStepsElsewhere = 100'000;

constexpr const char *TooLargeAfter =
    "the code after the launch is too large to follow";

constexpr Kinds Unsettled = kind::Input | kind::Opaque | kind::Address;

/// The symbols in what the host decides about a launch.
ExprSet symbolsIn(const Launch &L) {
  std::vector<Expr> Roots = L.numbers();
  for (const Argument &Passed : L.Arguments)
    for (const Field &Part : Passed.Fields)
      if (Part.Type == Element::Pointer)
        Roots.push_back(Part.Value);
  const bool ChoosesBuffer = llvm::any_of(Roots, [](Expr Root) {
    return Root.op() == Op::Select && Root.node()->IsPointer;
  });
  for (const BufferState &State : L.Buffers)
    Roots.push_back(State.Target->Bytes);
  // The flag that has chosen a buffer may choose the kernel too.
  for (const Expr Flag : ChoosesBuffer ? inputsOf(L.Condition) : ExprSet())
    if (Flag.range().Hi == 1)
      Roots.push_back(Flag);
  return symbolsOf(Roots, Unsettled);
}

bool learnCheckers(Machine &M) {
  bool Learned = false;
  for (const ir::Function *Checker : M.Status.unseenCheckers())
    Learned |= M.Env.Graph.anyFileChecksErrors() &&
               M.Env.Link.loadDefinition(*Checker);
  return Learned;
}

/// False if there is nothing more to learn by running again.
bool learnMore(Machine &M) {
  bool Learned = false;
  for (const Launch &L : M.P.Launches) {
    ExprSet Symbols = symbolsIn(L);
    // A kernel may read a constant that another file defines.
    if (L.Body)
      for (const Access &Use : L.Body->Accesses)
        if (Use.Offset.has(kind::Opaque) || Use.Guard.has(kind::Opaque))
          Symbols.insert_range(
              symbolsOf({Use.Offset, Use.Guard}, kind::Opaque));
    Learned |= M.Missing.loadFor(L, Symbols);
    Learned |= M.Fields.want(Symbols);
  }
  return learnCheckers(M) || Learned;
}

void describeInputs(const Machine &M, const Launch &L, LaunchOrigin &Origin) {
  Origin.UsesParameters = llvm::any_of(
      symbolsIn(L), [&](Expr Sym) { return M.Fields.comesFromParameter(Sym); });
  for (const Expr Input : inputsOf(L.numbers()))
    if (const std::optional<Slot> From = M.Fields.slotOf(Input))
      Origin.Passed.emplace_back(Input, *From);
  auto IsPassedWhole = [&](const Dim3 &Sides) {
    auto IsParameter = [&](Expr Side) {
      return Side.bare().op() == Op::Symbol &&
             M.Fields.comesFromParameter(Side.bare());
    };
    return IsParameter(Sides[0]) && llvm::all_of(Sides, [&](Expr Side) {
             return Side.is(1) || IsParameter(Side);
           });
  };
  // As in <<<rows, columns>>>, they may be the sizes of the data instead.
  const ExprSet Configuration = inputsOf(volume(L.Grid) * volume(L.Block));
  Origin.TakesConfiguration =
      IsPassedWhole(L.Grid) && IsPassedWhole(L.Block) &&
      llvm::all_of(L.Arguments, [&](const Argument &Passed) {
        return llvm::none_of(Passed.Fields, [&](const Field &Part) {
          return Configuration.contains(Part.Value.bare());
        });
      });
  for (const Expr Sym : inputsOf(volume(L.Grid) * volume(L.Block)))
    if (Origin.HandedIn.empty() &&
        (M.Fields.isInParameterStruct(Sym) ||
         (Sym == L.Block[0].bare() && M.Fields.comesFromParameter(Sym))))
      Origin.HandedIn = Sym.symbol().Name.empty() ? "?" : Sym.symbol().Name;
}

} // namespace

std::unique_ptr<Execution> execute(Environment &Env, const ir::Function &Entry,
                                   Depth Wanted) {
  const std::map<unsigned, SiteEffort> Before = Env.Effort;
  uint64_t Spent = 0;
  for (unsigned Round = 1;; ++Round) {
    auto Run = std::make_unique<Execution>();
    Env.Effort = Wanted == Depth::HostOnly ? decltype(Before)() : Before;
    Run->Model.ErrorHandler = Env.Link.own().ErrorHandler;
    Run->Model.AssertionMacro = Env.Link.own().AssertionMacro;
    Machine M(Env, Run->Model, Entry, Wanted == Depth::WithKernels);
    const bool IsElsewhere = Entry.In != &Env.Link.own();
    const bool IsOptional = IsElsewhere && Wanted == Depth::HostOnly;
    if (IsElsewhere)
      M.MaxSteps =
          IsOptional ? 2 * TrialStepsElsewhere : 10 * TrialStepsElsewhere;
    M.Invoke.runEntry();
    const uint64_t Taken = M.Path.Steps + M.Mem.objectCount() * StepsPerObject;
    Env.Steps += Taken;
    Env.StepsElsewhere += IsElsewhere ? Taken : 0;
    Spent += Taken;
    const bool IsGivenUp =
        IsOptional && (M.Path.exhausted() ||
                       (!Env.Link.isProgram() && M.Path.Steps > CostlySteps));
    if (Round < MaxRounds && Spent < M.MaxSteps && !IsGivenUp && learnMore(M))
      continue;
    if (Wanted == Depth::HostOnly)
      Env.Effort = Before;
    Run->Steps = M.Path.Steps;
    Run->RanOutOfSteps = M.Path.exhausted();
    Run->Origins = std::move(M.Launches.Origins);
    for (auto [L, Origin] : llvm::zip(Run->Model.Launches, Run->Origins)) {
      describeInputs(M, L, Origin);
      if (Run->RanOutOfSteps)
        L.CheckCaveat = unknownBecause(TooLargeAfter);
      if (Run->RanOutOfSteps && L.Gap.empty())
        L.Gap = TooLargeAfter;
    }
    return Run;
  }
}

bool isTooLarge(Environment &Env, const ir::Function &Entry) {
  const llvm::SaveAndRestore Uncounted(Env.Effort, {});
  Execution Run;
  Machine M(Env, Run.Model, Entry, /*FollowsKernels=*/false);
  M.MaxSteps = TrialStepsElsewhere;
  M.Invoke.runEntry();
  Env.Steps += M.Path.Steps;
  return M.Path.exhausted();
}

std::unique_ptr<Execution> executeForStatus(Environment &Env,
                                            const ir::Function &Entry) {
  const llvm::SaveAndRestore Uncounted(Env.Effort);
  for (unsigned Round = 1;; ++Round) {
    auto Run = std::make_unique<Execution>();
    Env.Effort.clear();
    Run->Model.ErrorHandler = Env.Link.own().ErrorHandler;
    Machine M(Env, Run->Model, Entry, /*FollowsKernels=*/false);
    M.FollowsOnlyLaunchers = true;
    M.MaxSteps = 3 * TrialStepsElsewhere;
    M.Invoke.runEntry();
    Env.Steps += M.Path.Steps;
    Run->Origins = std::move(M.Launches.Origins);
    for (Launch &L : Run->Model.Launches)
      if (M.Path.exhausted())
        L.CheckCaveat = unknownBecause(TooLargeAfter);
    if (M.Path.exhausted() || Round == MaxRounds || !learnCheckers(M))
      return Run;
  }
}

} // namespace launchlint
