#include "exec/Machine.h"

#include "model/LaunchApi.h"

#include "llvm/Support/SaveAndRestore.h"

namespace launchlint {
namespace {

using ir::Function;

constexpr size_t MaxCallDepth = 32;

/// For a host function that launches nothing and so is rarely worth more.
constexpr uint64_t HelperSteps = 9000;

/// The object's own class, before any conversion to the method's.
const ir::Type *typeOfObject(const ir::Node &Object) {
  const ir::Node *Inner = &Object;
  while (Inner->has(ir::IsImplicit) &&
         (Inner->Is == ir::Code::Base || Inner->Is == ir::Code::Cast))
    Inner = &(*Inner)[0];
  return Inner->Of->Element ? Inner->Of->Element : Inner->Of;
}

} // namespace

void Calls::runEntry() {
  const Function &F = M.Entry;
  M.Path.StepLimit = M.MaxSteps;
  // A lambda's arguments come from code that is not followed, not from a user.
  Call C = withUnknowns(F, F.Is == Function::Lambda ? Content::Opaque
                                                    : Content::Input);
  if (F.Is == Function::Constructor || F.Is == Function::Initializer)
    C.This = M.Mem.unknown(PointerScalar, Content::Opaque, "this");
  M.Fields.noteEntry(C);
  run(C);
}

Call Calls::withUnknowns(const Function &F, Content From) {
  Call C{.Callee = &F, .ThisType = F.Owner};
  if (F.takesThis())
    C.This = M.Mem.unknown(PointerScalar, From, "this");
  for (const auto [I, Type] : llvm::enumerate(F.Parameters)) {
    const std::string Name = F.hasBody() ? F.body().Locals[I].Name : "";
    const std::optional<ScalarType> Scalar = scalarOf(*Type);
    if (Scalar || Type->Is == ir::Type::Record)
      C.Values.push_back(Scalar ? M.Mem.unknown(*Scalar, From, Name)
                                : M.Data.automatic(Name, *Type, From));
    else
      C.Values.push_back(M.Data.automatic(Name, *Type, Content::Opaque));
    // Read now, its sides are named after it wherever they are first used.
    if (Type->Name == "dim3")
      M.Launches.readDim3(C.Values.back());
  }
  return C;
}

Expr Calls::call(const ir::Node &N, Expr Into) {
  Call C{.Site = &N, .Callee = N.Callee, .Arguments = N.Operands, .Into = Into};
  Expr Pointer;
  if (N.Is == ir::Code::CallPointer)
    Pointer = M.Eval.eval(C.Arguments.consume_front());
  if (N.has(ir::HasObject)) {
    C.Object = &C.Arguments.consume_front();
    C.ThisType = typeOfObject(*C.Object);
  }
  // The right side of an assignment comes first.
  const bool Assigns = C.Object && N.Callee->Name == "operator=";
  if (C.Object && !Assigns)
    C.This = M.Eval.eval(*C.Object);
  for (const ir::Node &Argument : C.Arguments)
    C.Values.push_back(M.Eval.eval(Argument));
  if (Assigns)
    C.This = M.Eval.eval(*C.Object);

  if (N.has(ir::IsVirtual))
    return callVirtual(C);
  if (!Pointer.valid())
    return dispatch(std::move(C));
  return callEach(C, Pointer, [&](const Buffer *Target) {
    return M.Statics.functionAt(Target);
  });
}

/// Calls what \p Find makes of each thing that \p Pointer may point to.
Expr Calls::callEach(const Call &C, Expr Pointer,
                     llvm::function_ref<const Function *(const Buffer *)> Find,
                     bool GuessesClass) {
  auto Targets = targetsOf(Pointer);
  // A table has null where there is nothing to call.
  if (llvm::any_of(Targets, [](const PointerTarget &T) { return T.Target; }))
    llvm::erase_if(Targets, [](const PointerTarget &T) {
      return !T.Target && T.Offset.is(0);
    });
  auto CallFrom = [&](auto &Self, size_t I) -> Expr {
    auto CallThis = [&] {
      Call Direct = C;
      Direct.Callee = Find(Targets[I].Target);
      if (GuessesClass)
        Direct.This = objectOfClass(C.This, Direct.Callee->Owner);
      const Expr Result = dispatch(std::move(Direct));
      return Result.valid() ? Result : M.Data.unknownFor(*C.Site);
    };
    return I + 1 == Targets.size()
               ? CallThis()
               : M.Path.branch(Targets[I].When, CallThis,
                               [&] { return Self(Self, I + 1); });
  };
  return CallFrom(CallFrom, 0);
}

Expr Calls::callVirtual(const Call &C) {
  const Expr Table = M.Data.pointerAt(C.This);
  auto OverriderIn = [&](const Buffer *Target) -> const Function * {
    if (const ir::Class *Class = M.Statics.classAt(Target))
      for (const Function *Each : Class->Overriders)
        if (llvm::is_contained(Each->Slots, C.Callee->Symbol))
          return Each;
    return nullptr;
  };
  if (llvm::all_of(targetsOf(Table), [&](const PointerTarget &T) {
        return OverriderIn(T.Target) != nullptr;
      }))
    return callEach(C, Table, OverriderIn);
  return callAnyOverrider(C);
}

/// What one class keeps at an offset says nothing of another. So the first that
/// is tried gets the object, and each other a stand-in.
Expr Calls::objectOfClass(Expr This, const ir::Type *Class) {
  const Buffer *Object = soleTarget(This);
  if (!Object || Object->Where != Space::Unknown)
    return This;
  const void *Definition = Class ? Class->Definition : nullptr;
  Expr &Own = M.Unknown.remembered({Object, Definition});
  if (!Own.valid())
    Own = std::exchange(M.Unknown.remembered({Object, &Undecided}), 1).valid()
              ? M.Mem.create(Object->Name, Space::Unknown, Content::Opaque).Base
              : This;
  if (soleTarget(Own) == Object)
    return This;
  M.Data.forget(This);
  return Own;
}

/// The object's class is not known, so each overrider that launches may be it.
Expr Calls::callAnyOverrider(const Call &C) {
  CallGraph &Graph = M.Env.Graph;
  Expr Choice;
  // Classes that wrap one another would be tried in every order.
  const bool IsNested = llvm::is_contained(Undecided, C.Callee);
  // Whoever passes the host's memory may well mean an overrider for the CPU.
  const bool MayMeanHost = llvm::any_of(C.Values, [](Expr Value) {
    const Buffer *Target = Value.valid() ? soleTarget(Value) : nullptr;
    return Target && Target->Where == Space::HostHeap;
  });
  for (const Function *Each : Graph.overridersOf(*C.Callee)) {
    if (!IsNested && !MayMeanHost && Graph.reachesLaunch(*Each)) {
      const Expr Address = M.Statics.addressOf(*Each);
      Choice = Choice.valid() ? select(makeOpaque({0, 1}), Address, Choice)
                              : Address;
    } else if (!M.onDevice() && Graph.checksErrors(*Each)) {
      M.Status.takeAsChecked(unknownBecause("only some overriders of '" +
                                            Each->Name + "' may check it"));
    }
  }
  if (!Choice.valid())
    return M.Unknown.call(C);
  Undecided.push_back(C.Callee);
  const Expr Result = callEach(
      C, Choice,
      [&](const Buffer *Target) { return M.Statics.functionAt(Target); },
      /*GuessesClass=*/true);
  Undecided.pop_back();
  return Result;
}

Expr Calls::construct(const ir::Node &N, Expr Into) {
  Call C{.Site = &N,
         .Callee = N.Callee,
         .ThisType = N.Of,
         .Arguments = N.Operands};
  for (const ir::Node &Argument : C.Arguments)
    C.Values.push_back(M.Eval.eval(Argument));
  if (N.Of->Name == "dim3" && !C.Values.empty())
    C.Values.front() = M.Names.firstSide(C[0], N[0]);
  const Expr Object = C.This =
      Into.valid() ? Into : M.Data.automatic("", *N.Of);
  if (N.has(ir::ZeroesFirst))
    M.Data.zero(Object, *N.Of);
  if (N.Callee->has(Function::IsTrivial) && C.Values.empty())
    return Object;
  if (!N.Of->Definition) // An array of objects.
    M.Data.forgetPart(Object, *N.Of);
  else
    dispatch(std::move(C));
  if (N.Of->Definition && !N.Of->Definition->Overriders.empty())
    M.Data.write(Object, PointerScalar, M.Statics.addressOf(*N.Of->Definition));
  return Object;
}

Meaning Calls::meaningOf(const Call &C) {
  const Function &F = *C.Callee;
  // A project's own `free` is its own.
  if (!F.has(Function::IsLibrary) && F.QualifiedName == F.Name)
    return nullptr;
  const bool OnDevice = M.onDevice();
  const auto [Entry, Added] =
      M.Env.Meanings.try_emplace({&F, C.ThisType, OnDevice}, nullptr);
  if (!Added)
    return Entry->second;
  if (C.ThisType && F.Is != Function::Constructor)
    Entry->second =
        M.Env.Known.MeaningOf(C.ThisType->Name + "::" + F.Name, OnDevice);
  if (!Entry->second)
    Entry->second =
        M.Env.Known.MeaningOf(documentedName(F.QualifiedName), OnDevice);
  return Entry->second;
}

Expr Calls::copy(const Call &C) {
  const ir::Type &Type = *C.Callee->Owner;
  // Unseen, it may copy what the object owns or count the references to it.
  if (!C.Callee->has(Function::IsTrivial) && !M.onDevice())
    for (const Leaf &Part : M.leaves(Type).All)
      if (Part.Type == PointerScalar)
        M.Data.keepAlive(M.Data.read(C[0] + Part.Offset, PointerScalar, [&] {
          return C.Arguments.front().shortText() + Part.Path;
        }));
  M.Data.copy(C.This, C[0], Type, C.Object, &C.Arguments.front());
  return C.This;
}

Expr Calls::dispatch(Call C) {
  if (M.Path.dead())
    return {};
  if (C.Site->Does.Is != ir::Operation::None)
    if (const Expr Result = M.Env.Known.RunOperation(M, C); Result.valid())
      return M.Path.addCost(2), Result;
  if (!C.Callee)
    return M.Unknown.call(C);
  M.Path.addCost(2);
  if (M.Watch && M.Path.records())
    M.Watch(C);
  if (!M.onDevice() && M.Env.Graph.isErrorHandler(*C.Callee))
    M.Status.takeAsChecked(std::nullopt);
  if (const Meaning Modelled = meaningOf(C))
    if (const Expr Result = Modelled(M, C); Result.valid())
      return Result;
  if (M.onDevice() || M.Unknown.couldBeChecker(C))
    M.Env.Link.loadDefinition(*C.Callee);
  const Function &F = M.Env.Link.resolve(*C.Callee);
  C.Callee = &F;
  if (F.has(Function::Copies) && C.This.valid() && !C.Arguments.empty() &&
      (F.has(Function::IsTrivial) || !mayRun(F)))
    return copy(C);
  if (F.has(Function::NeverReturns)) {
    for (const Expr Value : C.Values)
      M.Status.use(Value);
    M.fail(C.Site->Where);
    return {};
  }
  // Recursion on constants comes to an end, as in a constexpr power.
  const bool IsFixed = F.hasBody() && Frames.size() < MaxCallDepth &&
                       !M.FollowsOnlyLaunchers && F.Result->isInteger() &&
                       !C.This.valid() && !C.Values.empty() &&
                       llvm::all_of(
                           C.Values,
                           [](Expr Each) {
                             return Each.constant() && !Each.node()->IsPointer;
                           }) &&
                       !M.Env.TooCostly.contains(&F);
  if (!IsFixed && !mayRun(F))
    return M.Unknown.call(C);
  if (M.onDevice())
    return run(C);
  if (!M.Env.Graph.reachesLaunch(F))
    return runHelper(C);
  // A helper that was handed this launcher is worth following after all.
  if (!M.Fields.isConstructing()) {
    ++LauncherCalls;
    M.Path.StepLimit = M.MaxSteps;
  }
  return run(C);
}

bool Calls::mayRun(const Function &F) const {
  return F.hasBody() && Frames.size() < MaxCallDepth + HostFrames &&
         (!M.FollowsOnlyLaunchers || M.Env.Graph.reachesLaunch(F)) &&
         (M.onDevice() || !M.Env.TooCostly.contains(&F)) &&
         llvm::none_of(
             llvm::drop_begin(Frames, HostFrames),
             [&](const Frame *Each) { return Each->Function == &F; });
}

Expr Calls::runHelper(const Call &C) {
  Flow &Path = M.Path;
  const State Before = Path.Now;
  const size_t Events = M.P.Events.size();
  const uint64_t Own = Path.Steps + HelperSteps;
  const uint64_t Outer = Path.StepLimit, Limit = std::min(Outer, Own);
  const unsigned CallsBefore = LauncherCalls;
  Path.StepLimit = Limit;
  const Expr Result = run(C);
  if (LauncherCalls != CallsBefore)
    return Result;
  const bool Finished = !Path.exhausted();
  Path.StepLimit = Outer;
  if (Finished)
    return M.Data.carved(Result, Before, C);
  // A helper that was cut short by its caller's limit is not itself to blame.
  if (Limit == Own)
    M.Env.TooCostly.insert(C.Callee);
  Path.Steps = Limit + 1;
  Path.Now = Before;
  M.P.Events.resize(Events);
  return M.Unknown.call(C);
}

void Calls::bindParameters(const Call &C) {
  for (const auto [I, Parameter] : llvm::enumerate(C.Callee->body().Locals)) {
    if (!Parameter.IsParameter)
      break;
    const ir::Type &Type = *Parameter.Of;
    Expr Address = C[I];
    if (Type.Is == ir::Type::Unknown) {
      Address = M.Data.automatic(Parameter.Name, Type, Content::Opaque);
    } else if (Type.isScalar() && Type.Is != ir::Type::Reference) {
      Address = M.Data.automatic(Parameter.Name, Type);
      M.Data.store(Address, Type,
                   M.Names.named(C[I], Parameter, /*Declares=*/false));
    }
    frame().Addresses[I] = Address;
  }
}

Expr Calls::run(const Call &C) {
  const Function &F = *C.Callee;
  Flow &Path = M.Path;
  Frame Callee{.Function = &F,
               .Id = ++FrameCount,
               .Addresses = std::vector<Expr>(F.body().Locals.size()),
               .Inherited = Path.Now.Path.size(),
               .This = C.This};
  if (F.Result->Is == ir::Type::Record)
    Callee.Result = C.Into.valid() ? C.Into : M.Data.automatic("", *F.Result);
  const unsigned FirstObject = M.Mem.objectCount();
  const unsigned JumpsBefore = Path.Jumps, AbortsBefore = Path.Aborts;
  const ExprList PathBefore = Path.Now.Path;
  const size_t LaunchesBefore = M.P.Launches.size();
  if (Path.Recording && !F.Error.empty())
    M.Device.noteGap("the kernel has a parse error: " + F.Error);

  Frames.push_back(&Callee);
  bindParameters(C);
  M.Run.exec(F.body().Root);
  Path.jump(Callee.Exits, {});
  const size_t Exits = Callee.Exits.size();
  llvm::erase_if(Callee.Exits, std::mem_fn(&Jump::isGoto));
  const bool Lost = Callee.Exits.size() < Exits;
  for (Jump &Exit : Callee.Exits) {
    std::swap(Path.Now, Exit.From);
    M.Status.leaveFunction(Exit);
    M.Mem.release(Path.Now, FirstObject);
    std::swap(Path.Now, Exit.From);
  }
  const Expr Result = Path.resume(std::move(Callee.Exits));
  Frames.pop_back();
  if (M.P.Launches.size() > LaunchesBefore && F.Result->isInteger() &&
      Result.valid())
    M.P.Returned.push_back(Result);

  // Every path that entered has come back, however its conditions now read.
  if (Path.Aborts == AbortsBefore &&
      Path.Now.Path.size() >= PathBefore.size()) {
    Path.Now.Path = PathBefore;
    Path.Jumps = JumpsBefore;
  }
  if (Callee.Result.valid())
    return Callee.Result;
  if (F.Result->Is == ir::Type::Void)
    return 0;
  return Lost || Path.exhausted() || F.Result->Is == ir::Type::Unknown ? Expr()
                                                                       : Result;
}

void Calls::destroy(const Cleanup &Owned) {
  dispatch({.Site = Owned.Site,
            .Callee = Owned.Destructor,
            .This = Owned.Object,
            .ThisType = Owned.Destructor->Owner});
}

void Calls::unwind(size_t Kept) {
  const std::vector<Cleanup> &Owned = frame().Cleanups;
  for (size_t I = Owned.size(); I > Kept; --I)
    destroy(Owned[I - 1]);
}

void Calls::leaveScope(size_t Kept) {
  unwind(Kept);
  frame().Cleanups.resize(Kept);
}

} // namespace launchlint
