#include "exec/Machine.h"

namespace launchlint {

void KernelRecorder::begin(Launch &L) {
  Running = &L;
  Facts = &M.Mem.create("", Space::Function, Content::Opaque);
  DynamicShared = &M.Mem.create("dynamic shared memory", Space::DynamicShared,
                                Content::Opaque, L.SharedBytes);
  SharedVariables.clear();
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

Expr KernelRecorder::phase() const {
  return M.Path.Now.fact(*Facts, Fact::Phase);
}

Expr KernelRecorder::warpPhase() const {
  return M.Path.Now.fact(*Facts, Fact::WarpPhase);
}

void KernelRecorder::passWarpBarrier() {
  M.Path.Now.setFact(*Facts, Fact::WarpPhase, warpPhase() + 1);
  kernel().SynchronizesWarps = true;
}

void KernelRecorder::passBarrier(const Span &Where) {
  M.Path.Now.setFact(*Facts, Fact::Phase, phase() + 1);
  if (!M.Path.records())
    return;
  Expr Returned = 0;
  for (const Frame *Each : M.Invoke.frames())
    if (Each->Function->has(ir::Function::IsKernel))
      for (const Jump &Exit : Each->Exits)
        if (!Exit.isGoto())
          Returned = Returned || allOf(Exit.From.Path);
  kernel().Barriers.push_back({M.Path.condition(), Where, Returned});
}

void KernelRecorder::mayWait() {
  M.Path.Now.setFact(*Facts, Fact::Phase, phase() + 1);
  kernel().MayWait |= M.Path.records();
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

void KernelRecorder::noteTrap() {
  const ExprList &Path = M.Path.Now.Path;
  // Behind a test of data, it may never be reached whatever the arguments are.
  if (!Running || !M.Path.records() || Path.empty() ||
      Path.back().has(kind::Varying) ||
      llvm::any_of(Path, [](Expr Part) { return Part.has(kind::Opaque); }))
    return;
  Expr Fails = 1;
  for (const Expr Part : Path)
    if (!Part.has(kind::Varying))
      Fails = Fails && Part;
  kernel().Requires = kernel().Requires && !Fails;
}

void KernelRecorder::escape(Expr Address) {
  if (!Running || !M.Path.Recording)
    return;
  for (const PointerTarget &T : targetsOf(Address))
    if (T.Target && T.Target->Where != Space::Local)
      kernel().Escaped.push_back(T.Target);
}

void KernelRecorder::noteGap(const std::string &Reason) {
  if (Running && Running->Gap.empty())
    Running->Gap = Reason;
}

} // namespace launchlint
