#include "exec/Machine.h"

#include "llvm/Support/SaveAndRestore.h"

namespace launchlint {
namespace {

using ir::Function;
using ir::Node;

constexpr uint64_t KernelSteps = 500'000;
constexpr unsigned MaxBodiesPerSite = 16, MaxBodiesPerKernel = 6;
constexpr uint64_t StepsPerSite = 40'000;

Dim3 indexSymbols(llvm::StringRef Variable, Kinds (*KindOf)(unsigned),
                  const std::array<int, 3> &Limits) {
  Dim3 Symbols;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Symbols[Axis] = makeSymbol({.Kind = KindOf(Axis),
                                .Name = Variable.str() + "." + axisName(Axis),
                                .Domain = {0, Limits[Axis] - 1}});
  return Symbols;
}

/// Past the limit, a context is still worth a look if its block is a new one.
bool admits(SiteEffort &Whole, const Function *Kernel, const Dim3 &Block) {
  ++Whole.Contexts;
  SiteEffort::OfKernel &Effort =
      Whole.Kernels[Kernel ? Kernel->Name : llvm::StringRef()];
  const bool IsNew = Effort.Blocks.size() < SiteEffort::MaxContexts &&
                     Effort.Blocks
                         .insert({Block[0].constant(), Block[1].constant(),
                                  Block[2].constant()})
                         .second;
  return ++Effort.Contexts <= SiteEffort::MaxContexts || IsNew;
}

/// Data of no stated type is taken to have the type that the kernel gives it,
/// unless that is a byte. Of the kernels of several branches, the widest
/// counts.
void measureBy(const ir::Type &Element, Buffer &Untyped, int64_t &Widest) {
  if (Untyped.Elements.valid() && Untyped.ElementBytes == 0 &&
      Element.Bytes > 1) {
    Widest = std::max(Widest, *Element.Bytes);
    Untyped.Bytes = Untyped.Elements * Widest;
    Untyped.Assumes =
        "the elements of '" + Untyped.Name + "' have the kernel's type";
  }
}

/// __block_size__ sets the block. With a cluster too, the grid counts clusters.
void applyFixedShape(const Function &Kernel, Launch &L) {
  const std::vector<int64_t> &Shape = Kernel.FixedShape;
  for (unsigned Axis = 0; Axis < 3 && Shape.size() >= 3; ++Axis) {
    L.Block[Axis] = Shape[Axis];
    if (Shape.size() >= 6)
      L.Grid[Axis] = L.Grid[Axis] * Shape[3 + Axis];
  }
  if (!Kernel.ClusterShape.empty()) {
    L.Cluster = Dim3{1, 1, 1};
    for (auto [Side, Given] : llvm::zip(*L.Cluster, Kernel.ClusterShape))
      Side = Given;
  }
}

} // namespace

Dim3 Launcher::readDim3(Expr Address) {
  const Buffer *Object = soleTarget(Address);
  Dim3 Sizes;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Sizes[Axis] = M.Data.read(Address + 4 * Axis, UnsignedScalar, [&] {
      return (Object ? Object->Name : "") + "." + axisName(Axis);
    });
  return Sizes;
}

void Launcher::evalLaunch(const Node &N) {
  const auto Arguments = llvm::drop_begin(N.Operands, 5);
  // A kernel that launches is examined later, as an entry point of its own.
  if (M.onDevice()) {
    for (const Node &Argument : Arguments)
      M.Device.escape(M.Eval.eval(Argument), N);
    M.Device.kernel().HasSideEffects = true;
    if (M.Path.records())
      M.Device.kernel().Children.push_back({N.Where, M.Path.condition()});
    return;
  }
  auto Sizes = [&](const Node &Part) {
    const Expr Value = M.Eval.eval(Part);
    // An error can leave it unconverted.
    if (Part.Of->Is == ir::Type::Unknown)
      return readDim3(
          M.Data.automatic(Part.shortText(), *Part.Of, Content::Opaque));
    return Part.Of->isInteger() ? Dim3{Value, 1, 1} : readDim3(Value);
  };
  auto Written = [](const Node &Part) {
    return Part.has(ir::IsDefault) ? Span() : Part.Where;
  };
  Launch L;
  L.Grid = Sizes(N[1]);
  L.Block = Sizes(N[2]);
  L.SharedBytes = M.Eval.eval(N[3]);
  L.Stream = M.Eval.eval(N[4]);
  L.Syntax.Grid = Written(N[1]);
  L.Syntax.Block = Written(N[2]);
  L.Syntax.SharedBytes = Written(N[3]);
  L.Syntax.Stream = Written(N[4]);
  L.Syntax.OmitsStream = N[4].has(ir::IsDefault);
  const Expr Kernel = orCandidates(M.Eval.eval(N[0]), N);
  ExprList Values;
  for (const Node &Argument : Arguments)
    Values.push_back(M.Eval.eval(Argument));
  launch(std::move(L), Kernel, N, [&](const Function &F, Launch & /*L*/) {
    if (Values.size() >= F.Parameters.size())
      return Values;
    ExprList Passed = M.Invoke.withUnknowns(F, Content::Opaque).Values;
    llvm::copy(Values, Passed.begin());
    return Passed;
  });
}

/// A pointer that was stored earlier may hold any kernel of this type whose
/// address the file takes, or another.
Expr Launcher::orCandidates(Expr Pointer, const Node &Site) {
  const Buffer *Target = soleTarget(Pointer);
  if (!Target || Target->Where != Space::Unknown ||
      !Target->Base.symbol().HeldIn)
    return Pointer;
  auto IsAlike = [](const ir::Type *Taken, const Node &Passed) {
    return Taken->Is == Passed.Of->Is && Taken->Bytes == Passed.Of->Bytes &&
           Taken->Definition == Passed.Of->Definition;
  };
  llvm::SetVector<const Function *> Fitting;
  for (const Function &User : M.frame().Function->In->Functions)
    for (const ir::Use &Use : User.Uses)
      if (User.Sites.empty() && Use.How == ir::Use::TakesAddress &&
          Use.Of->has(Function::IsKernel) &&
          llvm::equal(Use.Of->Parameters, llvm::drop_begin(Site.Operands, 5),
                      IsAlike))
        Fitting.insert(Use.Of);
  for (size_t I = 0; I < Fitting.size();
       I += 1 + Fitting.size() / MaxBodiesPerKernel)
    Pointer =
        select(makeOpaque({0, 1}), M.Statics.addressOf(*Fitting[I]), Pointer);
  return Pointer;
}

std::string Launcher::streamInScope() {
  const Frame &Own = M.frame();
  for (const auto [V, Address] :
       llvm::zip(Own.Function->body().Locals, Own.Addresses)) {
    const ir::Type &Type =
        V.Of->Is == ir::Type::Reference ? *V.Of->Element : *V.Of;
    if (V.IsParameter && isStream(Type) &&
        !M.Data.read(Address, PointerScalar, [&] { return V.Name; }).is(0))
      return V.Name;
  }
  return "";
}

void Launcher::noteVariablesInScope(Launch &L) {
  const Frame &Own = M.frame();
  for (const auto [V, Address] :
       llvm::zip(Own.Function->body().Locals, Own.Addresses)) {
    const Buffer *Object = V.IsOutermost && V.Of->isInteger() && Address.valid()
                               ? soleTarget(Address)
                               : nullptr;
    if (const Cell *Held = Object ? M.Path.Now.find(Object->Id, 0) : nullptr)
      L.InScope.emplace_back(V.Name, Held->Value);
  }
}

void Launcher::describeSite(Launch &L, const Node &Site) {
  // Within `case 64:`, the value that was switched on is known after all.
  Substitution Settled;
  for (const Expr Part : M.Path.Now.Path)
    if (Part.op() == Op::Equal && Part.operand(0).has(kind::Opaque) &&
        Part.operand(1).constant())
      Settled.replace(Part.operand(0), Part.operand(1));
  for (Expr &Size : llvm::concat<Expr>(L.Grid, L.Block))
    Size = Settled(Size);
  L.Site = *Site.Site;
  L.Call = M.frame().Id;
  L.Syntax.Whole = Site.Where;
  L.Syntax.Function = M.frame().Function->Where;
  if (Site.has(ir::IsStatement))
    L.Syntax.Statement = Site.Where.withSemicolon();
  L.Syntax.InBlock = Site.has(ir::IsInBlock);
  L.FromDevice = M.startsOnDevice();
  L.HostLoop = M.Host.InLoop;
  L.StreamInScope = streamInScope();
  noteVariablesInScope(L);
  L.ThreadIdx = indexSymbols("threadIdx", kind::threadIdx, MaxBlockDim);
  L.BlockIdx = indexSymbols("blockIdx", kind::blockIdx, MaxGridDim);
}

/// Another file's launch is examined with that file. Here it is only work that
/// may change its buffers.
void Launcher::launchElsewhere(const Launch &Configured, Expr KernelPointer,
                               const Node &Site, Passer Pass) {
  const Function *F = M.Statics.functionAt(soleTarget(KernelPointer));
  Launch Unused;
  M.Host.add({.Does = HostEvent::RunsUnseen}, Site.Where);
  for (const Expr Value : F ? Pass(*F, Unused) : ExprList())
    if (const Buffer *Target = soleTarget(Value)) {
      M.Host.add({.Does = HostEvent::Overwrites, .Target = Target}, Site.Where);
      M.Host.add({.Does = HostEvent::Enqueues,
                  .Target = Target,
                  .Stream = Configured.Stream},
                 Site.Where);
    }
}

void Launcher::launch(Launch Configured, Expr KernelPointer, const Node &Site,
                      Passer Pass) {
  if (!M.Path.records() || !Site.Site)
    return;
  if (M.frame().Function->In != &M.Env.Link.own())
    return launchElsewhere(Configured, KernelPointer, Site, Pass);
  describeSite(Configured, Site);
  const auto Kernels = targetsOf(KernelPointer);
  const size_t Before = M.P.Launches.size();
  for (const PointerTarget &Kernel : Kernels)
    if ((Kernel.Target || !Kernel.Offset.is(0) ||
         Configured.Syntax.IsDriverCall) &&
        admits(M.Env.Effort[Configured.Site],
               M.Statics.functionAt(Kernel.Target), Configured.Block))
      addLaunch(Configured, Kernel, Site, Pass);
  if (M.P.Launches.size() == Before)
    M.Host.add({.Does = HostEvent::RunsUnseen}, Site.Where);
}

void Launcher::noteUnread(const Node &Site, bool MayStartKernel) {
  if (Site.Site && M.Path.records() &&
      M.frame().Function->In == &M.Env.Link.own())
    M.Env.UnreadLaunches[*Site.Site] |= MayStartKernel;
}

/// What cudaFuncSetAttribute has set. The null object stands for every kernel
/// that could not be told.
void Launcher::applySettings(Launch &L, const Buffer *Kernel,
                             const Function *F) {
  const State &Now = M.Path.Now;
  auto Own = [&](Fact Which) { return F ? Now.fact(*Kernel, Which) : 0; };
  auto MayBeSetElsewhere = [&] {
    return !F || M.Env.Graph.mayOptInElsewhere(M.Entry, *F);
  };
  const Expr OfAny = Now.fact(M.Null, Fact::SharedOptIn);
  L.SharedOptIn = maximum(OfAny, Own(Fact::SharedOptIn));
  L.OwnOptIn = OfAny.is(0) ? Own(Fact::SharedOptIn) : 0;
  L.OptInIsPresumed =
      !OfAny.is(0) || (F && M.Mem.isPresumed(*Kernel, Fact::SharedOptIn));
  if (L.SharedOptIn.is(0) && L.SharedBytes.range().Hi > 0 &&
      MayBeSetElsewhere())
    L.SharedOptIn = makeOpaque(UInt32.range());
  L.AllowsLargeClusters =
      L.Cluster &&
      (!(Own(Fact::LargeClusters) + Now.fact(M.Null, Fact::LargeClusters))
            .is(0) ||
       MayBeSetElsewhere());
}

void Launcher::addLaunch(const Launch &Configured, const PointerTarget &Kernel,
                         const Node &Site, Passer Pass) {
  const State &Now = M.Path.Now;
  const Function *F = M.Statics.functionAt(Kernel.Target);
  // A C++ file may declare it as a plain function, only to take its address.
  if (F && !F->hasBody()) {
    M.Env.Link.loadDefinition(*F);
    F = &M.Env.Link.resolve(*F);
  }
  Launch &L = M.P.Launches.emplace_back(Configured);
  LaunchOrigin &Origin = Origins.emplace_back();
  for (const Frame *Each : M.Invoke.frames()) {
    Origin.Stack.push_back(Each->Function);
    Origin.Ensured.push_back(
        allOf(llvm::ArrayRef(Now.Path).take_front(Each->Inherited)));
  }
  Origin.Kernel = F;
  L.IsOneOfSeveral = Kernel.When.has(kind::Opaque);
  if (F) {
    F = &Linker::forDevice(*F);
    Origin.DeviceCode = F;
    applyFixedShape(*F, L);
  }
  L.Condition = M.Path.condition() && Kernel.When && M.Fields.assumed() &&
                M.Host.ensured();
  applySettings(L, Kernel.Target, Origin.Kernel);
  L.Event = M.P.Events.size();
  M.Host.add({.Does = HostEvent::Launches,
              .Index = M.P.Launches.size() - 1,
              .Stream = L.Stream,
              .StreamName = L.Syntax.Stream.text().str()},
             Site.Where);
  M.Status.follow(L);
  M.Names.attach(L, {L.Grid[0], L.Grid[1], L.Grid[2], L.Block[0], L.Block[1],
                     L.Block[2], L.SharedBytes});
  if (Site.has(ir::IsBroken))
    L.Gap = "the launch has a parse error: " +
            M.Env.Link.own().Sites[L.Site].NearestError;
  if (!F) {
    if (L.Gap.empty())
      L.Gap =
          L.Syntax.IsDriverCall
              ? "the kernel is loaded at run time, so only the "
                "configuration is checked"
              : "the kernel is a function pointer whose target is not known";
    return;
  }
  L.KernelName = F->DisplayName.empty() ? F->Name : F->DisplayName;
  L.MaxThreads = F->MaxThreads;
  const ExprList Passed = Pass(*F, L);
  describeArguments(L, *F, Passed);
  SiteEffort::OfKernel &Effort = M.Env.Effort[L.Site].Kernels[F->Name];
  if (!F->hasBody())
    L.Gap = F->Error.empty() ? "the kernel's body " + M.Missing.whyNoBody(*F)
                             : "the kernel has a parse error: " + F->Error;
  else if (!FollowsKernels || ++Effort.OfInstance[F] > MaxBodiesPerKernel ||
           ++Effort.WithBody > MaxBodiesPerSite || Effort.Steps > StepsPerSite)
    L.Sampled = true;
  else
    runKernel(L, *F, Passed);
}

void Launcher::describeArguments(Launch &L, const Function &F,
                                 llvm::ArrayRef<Expr> Values) {
  const State &Now = M.Path.Now;
  for (const auto [I, Type] : llvm::enumerate(F.Parameters)) {
    Argument &Described = L.Arguments.emplace_back();
    Described.Bytes = Type->Bytes.value_or(0);
    if (const auto Cut = M.Host.Narrowed.find(Type->Definition);
        Cut != M.Host.Narrowed.end())
      L.NarrowedSizes.push_back(Cut->second);
    for (const Leaf &Part : M.Data.partsOf(*Type, Values[I])) {
      std::string Name =
          (F.hasBody() ? F.body().Locals[I].Name : "") + Part.Path;
      const Expr Held = Type->isScalar()
                            ? Values[I]
                            : M.Data.read(Values[I] + Part.Offset, Part.Type,
                                          [&] { return Name; });
      Described.Fields.push_back({Name, static_cast<unsigned>(Part.Offset),
                                  Part.Type.bytes(), Part.Type.Kind, Held});
      for (const PointerTarget &T : targetsOf(Held)) {
        if (!T.Target)
          continue;
        if (Type->Is == ir::Type::Pointer)
          measureBy(*Type->Element, M.Mem.object(T.Target->Id),
                    WidestElement[T.Target]);
        if (T.Target->Name.empty())
          M.Mem.object(T.Target->Id).Name = Name;
        L.Buffers.push_back(
            {T.Target, Now.fact(*T.Target, Fact::Freed),
             Now.fact(*T.Target, Fact::Registered),
             M.Mem.isPresumed(*T.Target, Fact::Freed) ||
                 M.Mem.isPresumed(*T.Target, Fact::Registered)});
      }
    }
  }
}

void Launcher::runKernel(Launch &L, const Function &F,
                         llvm::ArrayRef<Expr> Values) {
  Flow &Path = M.Path;
  Kernel &K = L.Body.emplace();
  K.MangledName = F.MangledName;
  K.Where = F.Where;

  // Of the host's state, the kernel sees constant memory and its arguments.
  State Device;
  for (const Cell &Each : Path.Now.Cells)
    if (M.Mem.object(Each.Object).Where == Space::Constant)
      Device.Cells.push_back(Each);
  Call C{.Callee = &F};
  for (const auto [Parameter, Value, Described] :
       llvm::zip(F.body().Locals, Values, L.Arguments)) {
    if (Parameter.Of->isScalar()) {
      C.Values.push_back(Value);
      continue;
    }
    const Buffer &Copy = M.Mem.create(Parameter.Name, Space::Local,
                                      Content::Opaque, Described.Bytes);
    for (const auto [Part, Held] :
         llvm::zip(M.Data.partsOf(*Parameter.Of, Value), Described.Fields)) {
      M.Mem.write(Device, Copy, Part.Offset, Part.Type, Held.Value);
      K.Variables.push_back({.Name = Held.Name,
                             .Value = Held.Value,
                             .Type = {},
                             .Declaration = {},
                             .TopLevel = true,
                             .Reassigned = Parameter.IsModified});
    }
    C.Values.push_back(Copy.Base);
  }
  {
    const llvm::SaveAndRestore OnTheHost(M.Device.Running);
    const llvm::SaveAndRestore Fresh(Path.Now, std::move(Device));
    const llvm::SaveAndRestore OwnSteps(Path.Steps, uint64_t{0});
    const llvm::SaveAndRestore OwnLimit(Path.StepLimit, KernelSteps);
    const llvm::SaveAndRestore OwnCost(Path.Cost, 0U);
    const llvm::SaveAndRestore OwnJumps(Path.Jumps), OwnAborts(Path.Aborts);
    const llvm::SaveAndRestore Depth(M.Invoke.HostFrames,
                                     M.Invoke.frames().size());
    M.Device.begin(L);
    M.Invoke.run(C);
    M.Device.end();
    K.Cost = Path.Cost;
    M.Env.Effort[L.Site].Kernels[F.Name].Steps += Path.Steps;
    if (Path.exhausted())
      M.Device.noteGap("the kernel is too large to follow to its end");
  }
  ExprList Indexing;
  for (const Access &Use : K.Accesses)
    Indexing.append({Use.Offset, Use.Guard, Use.Target->Bytes});
  M.Names.attach(L, Indexing);
}

} // namespace launchlint
