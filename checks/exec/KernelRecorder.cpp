#include "exec/Machine.h"
#include "model/Linear.h"
#include "solve/Search.h"

namespace launchlint {
namespace {

std::string describe(const ir::Node &Operation) {
  if (!Operation.Name.empty())
    return Operation.Name;
  if (Operation.Is == ir::Code::Launch)
    return "a launch from the device";
  return Operation.Callee ? "'" + Operation.Callee->Name + "'"
                          : "a call that is not followed";
}

/// Not if it is made of literals and template arguments.
bool readsValues(const ir::Node &Test) {
  bool Reads = false;
  ir::walk(Test, [&](const ir::Node &Part) {
    Reads |= Part.Is == ir::Code::Builtin || Part.Is == ir::Code::Local ||
             Part.Is == ir::Code::This;
    return !Reads;
  });
  return Reads;
}

} // namespace

void KernelRecorder::begin(Launch &L) {
  Running = &L;
  Facts = &M.Mem.create("", Space::Function, Content::Opaque);
  DynamicShared = &M.Mem.create("dynamic shared memory", Space::DynamicShared,
                                Content::Opaque, L.SharedBytes);
  SharedVariables.clear();
  Test = nullptr;
}

/// Data that is used for more than a branch may be a length, an index or the
/// end of a loop, and then only the caller knows what it can be.
void KernelRecorder::end() {
  const Kernel &K = kernel();
  ExprList Guards, Computed;
  for (const Access &Use : K.Accesses) {
    Guards.push_back(Use.Guard);
    Computed.append({Use.Offset, Use.Phase});
  }
  for (const Barrier &Waits : K.Barriers)
    Guards.push_back(Waits.Guard);
  for (const WarpOperation &Exchange : K.WarpOperations)
    Guards.push_back(Exchange.Guard);
  for (const Loop &Each : K.Loops)
    Computed.push_back(Each.Repeats);
  ExprSet Data;
  walk(Guards, [&](Expr E) {
    if (E.op() == Op::Symbol && E.symbol().IsData)
      Data.insert(E);
    else if (E.op() == Op::Less && E.has(kind::Varying))
      Computed.push_back(E);
    return E.has(kind::Opaque);
  });
  // A witness reads one value at one address. A proof allows for a write
  // between.
  llvm::DenseMap<Expr, Expr> FirstAt;
  const ExprSet Used = symbolsOf(Computed, kind::Opaque);
  for (const Expr Read : Data)
    if (const std::vector<Expr> &Address = Read.symbol().Sources;
        !Address.empty())
      if (const auto [First, IsNew] = FirstAt.try_emplace(Address[0], Read);
          !IsNew && !Used.contains(Read))
        constrain(Read, equal(Read, First->second) || makeOpaque({0, 1}));
  Data.set_subtract(Used);
  for (const Expr Tested : Data)
    Tested.node()->Sym->IsOnlyTested = true;
}

Expr KernelRecorder::index(llvm::StringRef Variable, unsigned Axis) {
  auto Size = [&](const Dim3 &Sizes, Kinds Role) {
    kernel().Reads |= Role;
    return label(Variable.str() + "." + axisName(Axis), Sizes[Axis], Role);
  };
  if (Variable == "blockDim")
    return Size(Running->Block, kind::blockDim(Axis));
  if (Variable == "gridDim")
    return Size(Running->Grid, kind::gridDim(Axis));
  const Expr Index =
      (Variable == "threadIdx" ? Running->ThreadIdx : Running->BlockIdx)[Axis];
  kernel().Reads |= Index.symbol().Kind;
  return Index;
}

Expr KernelRecorder::sharedAddress(const ir::Variable &V) {
  if (V.Lives == ir::Storage::DynamicShared)
    return DynamicShared->Base;
  Expr &Address = SharedVariables[&V];
  if (Address.valid())
    return Address;
  Buffer &Object =
      M.Mem.create(V.Name, Space::Shared,
                   V.Of->isScalar() && !V.Of->Volatile ? Content::Undefined
                                                       : Content::Opaque,
                   V.Of->Bytes ? Expr(*V.Of->Bytes) : Expr());
  Object.Origin = V.Where;
  kernel().StaticSharedBytes += V.Of->Bytes.value_or(0);
  return Address = Object.Base;
}

void KernelRecorder::stamp(Access &Use) const {
  const State &Now = M.Path.Now;
  Use.Barriers = Now.fact(*Facts, Fact::Barriers);
  Use.WarpBarriers = Now.fact(*Facts, Fact::WarpBarriers);
  Use.ClusterBarriers = Now.fact(*Facts, Fact::ClusterBarriers);
  Use.GridBarriers = Now.fact(*Facts, Fact::GridBarriers);
  Use.Phase = Use.Barriers + Now.fact(*Facts, Fact::Waits);
  Use.WarpPhase = Use.WarpBarriers + Now.fact(*Facts, Fact::WarpWaits);
}

void KernelRecorder::count(Fact Which) {
  M.Path.Now.setFact(*Facts, Which, M.Path.Now.fact(*Facts, Which) + 1);
}

Meeting KernelRecorder::meetingAt(const Span &Where) const {
  Expr Returned = 0;
  for (const Frame *Each : M.Invoke.frames())
    if (Each->Function->has(ir::Function::IsKernel))
      for (const Jump &Exit : Each->Exits)
        if (!Exit.isGoto())
          Returned = Returned || allOf(Exit.From.Path);
  return {M.Path.condition(), Where, Returned, Counters};
}

void KernelRecorder::passBarrier(const Span &Where) {
  count(Fact::Barriers);
  if (M.Path.records())
    kernel().Barriers.push_back({meetingAt(Where)});
}

void KernelRecorder::passCollective(const Span &Where) {
  count(Fact::Waits);
  if (M.Path.records())
    kernel().Barriers.push_back({meetingAt(Where)});
}

void KernelRecorder::passClusterBarrier(const Span &Where) {
  passBarrier(Where);
  count(Fact::ClusterBarriers);
}

void KernelRecorder::passGridBarrier(const Span &Where) {
  passBarrier(Where);
  count(Fact::GridBarriers);
  if (M.Path.Recording && !kernel().GridBarrier.valid())
    kernel().GridBarrier = Where;
}

void KernelRecorder::passWarpBarrier() {
  count(Fact::WarpBarriers);
  kernel().SynchronizesWarps = true;
}

void KernelRecorder::mayOrderLanes() {
  count(Fact::WarpWaits);
  kernel().SynchronizesWarps = true;
}

void KernelRecorder::mayWait(const ir::Node &By) {
  count(Fact::Waits);
  if (M.Path.records())
    kernel().UnknownWaits.push_back({describe(By), By.Where});
}

void KernelRecorder::mayWaitInWarp(const ir::Node &By) {
  mayOrderLanes();
  if (M.Path.records())
    kernel().UnknownWaits.push_back(
        {describe(By), By.Where, /*IsInWarp=*/true});
}

void KernelRecorder::noteVariable(const ir::Variable &V, Expr Value) {
  if (M.Path.Recording)
    kernel().Variables.push_back(
        {.Name = V.Name,
         .Value = Value,
         .Type = V.TypeSpelling,
         .Declaration = V.Declaration,
         .TopLevel =
             V.IsOutermost && M.frame().Function->has(ir::Function::IsKernel),
         .Reassigned = V.IsModified});
}

void KernelRecorder::noteUse(const Buffer &Local, const ir::Node &Where) {
  if (const Expr Unset = M.Path.Now.settle(M.Path.Now.fact(Local, Fact::Unset));
      !Unset.is(0) && M.Path.records())
    kernel().UnsetLocals.push_back(
        {Local.Name, M.Path.condition() && Unset, Where.Where});
}

/// \p Fails has the tests on the path that are the same for every thread.
bool KernelRecorder::isDecidedByLaunch(Expr Fails) const {
  constexpr Kinds Unknowable =
      kind::Input | kind::Hardware | kind::Opaque | kind::Address;
  const ExprList &Path = M.Path.Now.Path;
  if (Path.empty())
    return true;
  // An input that only picks one of the launcher's own values is no operand.
  const ExprSet Open = operandsIn(Path.back(), Unknowable);
  if (Open.empty())
    return true;
  // As in `assert(i < n)`, where the grid is made from `n`.
  if (Path.back().has(kind::Varying))
    return isSubset(Open,
                    inputsOf(volume(Running->Grid) * volume(Running->Block)));
  return boundWhere(1, Running->Condition && kernel().Requires && !Fails, {})
      .empty();
}

bool KernelRecorder::noteAssertion(const Span &Where) {
  const ExprList &Path = M.Path.Now.Path;
  Expr Fails = 1;
  for (const Expr Part : Path)
    if (!Part.has(kind::Varying))
      Fails = Fails && Part;
  const bool IsPremise = !isDecidedByLaunch(Fails);
  if (!M.Path.records())
    return IsPremise;
  kernel().Assertions.push_back(
      {.Fails = M.Path.condition(),
       .Where = Where,
       .IsPremise = IsPremise,
       .IsUnconditional = !Test || !readsValues(*Test),
       .NextAccess = kernel().Accesses.size()});
  // Behind a test of data, it may never be reached whatever the arguments are.
  if (IsPremise && !Path.back().has(kind::Varying) &&
      !M.Path.condition().has(kind::Opaque))
    kernel().Requires = kernel().Requires && !Fails;
  return IsPremise;
}

void KernelRecorder::escape(Expr Address, const ir::Node &By, bool MayWrite,
                            Escape::Reach Touches) {
  if (!Running || !M.Path.Recording)
    return;
  for (const PointerTarget &T : targetsOf(Address))
    if (T.Target && T.Target->Where != Space::Local &&
        T.Target->Where != Space::Function && !M.Statics.textAt(T.Target))
      kernel().Escapes.push_back(
          {T.Target, describe(By), By.Where, MayWrite, Touches});
}

void KernelRecorder::noteGap(const std::string &Reason) {
  if (!Running)
    return;
  for (std::string *Gap : {&Running->Gap, &kernel().Gap})
    if (Gap->empty())
      *Gap = Reason;
}

} // namespace launchlint
