#include "exec/Machine.h"

#include "llvm/ADT/StringExtras.h"

namespace launchlint {
namespace {

using ir::Function;
using ir::Node;

bool isStatusType(const ir::Type &Type) {
  const llvm::StringRef Name = Type.Name;
  return Type.IsEnum && Name.starts_with_insensitive("cu") &&
         (Name.contains_insensitive("error") || Name.contains("Status") ||
          Name.contains_insensitive("result"));
}

bool givesNothing(const Call &C) {
  return C.resultType().Is == ir::Type::Void ||
         C.resultType().Is == ir::Type::Unknown;
}

bool isLibrary(const Call &C) {
  return C.Callee && C.Callee->has(Function::IsLibrary);
}

/// What an argument gives the callee access to; null for a plain value.
const ir::Type *exposedType(const Node &Argument) {
  return Argument.has(ir::IsAddress)            ? Argument.Of
         : Argument.Of->Is == ir::Type::Pointer ? Argument.Of->Element
                                                : nullptr;
}

/// A missing header leaves `TORCH_CHECK(n % 4 == 0, "...")` as a call of an
/// undeclared name. No witness may rest on its not being a check.
bool mayBeMissingMacro(const Call &C) {
  if (C.Callee || !C.Site->has(ir::IsBroken) || C.Arguments.empty() ||
      !C.Site->has(ir::IsStatement))
    return false;
  const ir::Code Test = C.Arguments.front().written().Is;
  return Test == ir::Code::Compare || Test == ir::Code::And ||
         Test == ir::Code::Or;
}

/// For a call in a kernel. An operation says for itself whether it waits.
bool mayWait(const Call &C) {
  const Function *F = C.Callee;
  if (C.Site->Does.Is != ir::Operation::None)
    return false;
  if (!F || !isLibrary(C))
    return F || !C.Site->has(ir::IsBroken) || givesNothing(C);
  const llvm::StringRef Name = F->QualifiedName;
  const bool OnlyComputes =
      !Name.contains("::") || F->has(Function::IsOperator) ||
      llvm::any_of(
          std::array{"std::", "cuda::std::", "c10::", "at::", "thrust::", "__"},
          [&](const char *Prefix) { return Name.starts_with(Prefix); });
  const bool GivesOutputs = llvm::any_of(C.Arguments, [](const Node &Argument) {
    return exposedType(Argument) != nullptr;
  });
  return !OnlyComputes &&
         (givesNothing(C) ||
          (F->Owner ? !F->has(Function::IsConst) : GivesOutputs));
}

/// Whether the callee may start work on the device or wait for it.
bool mayUseDevice(const Call &C, bool IsAccessor) {
  if (!C.Callee)
    return true;
  const llvm::StringRef Name = C.Callee->QualifiedName;
  const bool GivesNumber = C.resultType().isScalar() && C.This.valid();
  if (!isLibrary(C))
    return !IsAccessor || !GivesNumber;
  // What is left of CUDA's runtime only asks for or sets properties.
  if (Name.starts_with("cuda") && !Name.contains("::"))
    return Name.starts_with("cudaMem") && !Name.starts_with("cudaMemset") &&
           !Name.starts_with("cudaMemGet");
  if (Name.starts_with("at::") || Name.starts_with("torch::"))
    return C.Callee->Is != Function::Constructor &&
           !Name.starts_with("at::cuda::") &&
           (llvm::is_contained({"at::Tensor", "at::TensorBase"},
                               C.resultType().Name) ||
            llvm::is_contained({"item", "synchronize"}, C.Callee->Name) ||
            Name.contains("_out") || C.resultType().Name == "std::tuple");
  return C.Callee->Name == "synchronize" ||
         llvm::any_of(std::array{"thrust::", "cu", "npp", "nccl", "nvshmem",
                                 "MPI_", "cv::cuda::"},
                      [&](const char *Prefix) {
                        return Name.starts_with(Prefix) &&
                               !Name.starts_with("cuda::");
                      });
}

} // namespace

bool isStream(const ir::Type &Type) { return Type.pointsTo("CUstream_st"); }

bool UnknownCalls::couldBeChecker(const Call &C) const {
  const ir::Type &Result = C.resultType();
  if (C.This.valid() || isLibrary(C) || C.Site->has(ir::IsImplicit) ||
      !(givesNothing(C) || Result.isInteger()) || !M.Status.anyUnchecked())
    return false;
  // What is left of an expression after a parse error may not even be a call.
  if (!C.Callee && C.Site->has(ir::IsBroken) && !C.Site->has(ir::IsStatement))
    return false;
  return llvm::all_of(llvm::zip(C.Arguments, C.Values), [](const auto &Pair) {
    const auto &[Argument, Value] = Pair;
    const ir::Type &Type = *Argument.written().Of;
    return isStream(Type) || (Type.Element && Type.Element->Name == "char") ||
           (Type.isInteger() && Value.op() == Op::Literal);
  });
}

Expr UnknownCalls::call(const Call &C) {
  const Function *F = C.Callee;
  const uint32_t FirstId = ExprArena::nextId();
  if (F && F->Is == Function::Destructor) {
    if (!M.onDevice() && !isLibrary(C)) {
      M.Missing.noteDestructor(C);
      affectHost(C, /*IsAccessor=*/true);
    }
    return 0;
  }
  M.Launches.noteUnread(*C.Site, /*MayStartKernel=*/true);
  if (mayBeMissingMacro(C))
    M.require(isTrue(C[0]), C.Arguments.front());

  Expr Result = accessorResult(C);
  disturbOperands(C);
  if (M.onDevice())
    affectKernel(C);
  else if (!isLibrary(C))
    affectHost(C, Result.valid());
  if (!M.onDevice() && mayUseDevice(C, Result.valid()))
    M.Host.add({.Does = HostEvent::RunsUnseen}, C.Site->Where);

  const bool IsAddress = C.Site->has(ir::IsAddress);
  const bool GivesItself =
      F && (F->Is == Function::Constructor ||
            (IsAddress && C.ThisType && F->has(Function::IsOperator) &&
             C.resultType().Definition == C.ThisType->Definition));
  if (GivesItself)
    Result = C.This;
  else if (isStatusType(C.resultType()) && !IsAddress)
    Result = 0;
  else if (!Result.valid())
    Result = M.Data.unknownFor(*C.Site);
  // A pool or an allocator gives raw memory for a size.
  if (!M.onDevice() && C.resultType().Is == ir::Type::Pointer &&
      C.resultType().Element->Is == ir::Type::Void)
    for (const auto [Value, Argument] : llvm::zip(C.Values, C.Arguments))
      if (Argument.Of->isInteger() && Argument.Of->Width == UInt64 &&
          !Argument.has(ir::IsAddress))
        M.Data.showLength(Result, Value, C.Site->Where);
  if (F && !M.onDevice() && !isLibrary(C) && !F->hasBody())
    M.Missing.noteCall(C, Result, FirstId);
  return Result;
}

void UnknownCalls::affectKernel(const Call &C) {
  const Function *F = C.Callee;
  if (mayWait(C))
    M.Device.mayWait(*C.Site);
  if (F && !isLibrary(C) && !F->Owner)
    M.Device.noteGap("the kernel calls '" + F->Name + "', " +
                     (F->hasBody() ? "which is recursive or nested too deeply"
                                   : "whose body " + M.Missing.whyNoBody(*F)));
}

void UnknownCalls::affectHost(const Call &C, bool IsAccessor) {
  const Function *F = C.Callee;
  const bool Visible = F && F->hasBody();
  if (Visible ? M.Env.Graph.checksErrors(*F) : couldBeChecker(C))
    M.Status.takeAsChecked(unknownBecause(
        (F ? "'" + F->Name + "'" : "a call") + " may check it, but " +
        (Visible ? "was not followed" : "its body was not found")));
  else if (F && !Visible)
    M.Status.noteUnseen(*F);
  if (F && !IsAccessor)
    M.Statics.disturb(Visible);
}

Expr UnknownCalls::accessorResult(const Call &C) {
  const Function *F = C.Callee;
  if (M.onDevice() || !F || C.resultType().Is == ir::Type::Void ||
      (F->takesThis() && !F->has(Function::IsConst)))
    return {};
  std::vector<const void *> Key{F};
  ExprList Numbers;
  bool OfInput = false, OfObject = false;
  auto Describe = [&](Expr Value, const ir::Type &Of) {
    const bool IsRecord = Of.Is == ir::Type::Record;
    // A handle such as a tensor is known by the pointer that it holds.
    if (const std::vector<Leaf> &Parts = M.leaves(Of).All;
        IsRecord && !Parts.empty() && Parts.front().Type == PointerScalar)
      Value = M.Data.pointerAt(Value + Parts.front().Offset);
    const Buffer *Object = soleTarget(Value);
    const Content Holds =
        Object ? M.Mem.contentOf(M.Path.Now, *Object) : Content::Opaque;
    if (IsRecord && Holds == Content::Undefined &&
        M.Mem.isAutomatic(Object->Id))
      return; // A default argument, such as a memory format.
    Key.push_back(Value.constant() && !Object ? Expr(*Value.constant()).node()
                                              : Value.node());
    OfObject |= Value.node()->IsPointer;
    OfInput |= Holds == Content::Input;
    if (!Value.node()->IsPointer && !Value.constant())
      Numbers.push_back(Value);
  };
  if (C.This.valid() && C.ThisType)
    Describe(C.This, *C.ThisType);
  for (const auto [Value, Argument] : llvm::zip(C.Values, C.Arguments)) {
    if (const ir::Type *Exposed = exposedType(Argument);
        Exposed && !Exposed->Const)
      return {};
    Describe(Argument.has(ir::IsAddress) && Argument.Of->isScalar()
                 ? M.Data.load(Value, *Argument.Of)
                 : Value,
             *Argument.Of);
  }
  if (const auto Known = Remembered.find(Key); Known != Remembered.end())
    return Known->second;
  // A size that is asked of an object, or of a function with no body, is free.
  const bool IsSize = !F->hasBody() && (OfObject || !isLibrary(C)) &&
                      C.resultType().Is == ir::Type::Integer &&
                      !C.resultType().IsEnum;
  const Expr Result = M.Data.unknownFor(
      *C.Site, (OfInput || IsSize) && Numbers.empty() ? Content::Input
                                                      : Content::Opaque);
  if (Result.op() == Op::Symbol && Result != M.Mem.unknownReal()) {
    const llvm::StringRef Name = F->Name;
    Symbol &Described = *Result.node()->Sym;
    Described.TellsEmptiness =
        OfObject && (Name.contains_insensitive("empty") || Name == "numel" ||
                     Name.contains_insensitive("elements"));
    if (!OfObject && !isLibrary(C))
      Described.Sources.assign(Numbers.begin(), Numbers.end());
    if (llvm::all_of(Numbers,
                     [](Expr N) { return N.node()->NewestUnknown == 0; }))
      backdate(Result);
  }
  // A struct result is an object of its own, which the caller may change.
  if ((C.resultType().isScalar() || C.Site->has(ir::IsAddress)) &&
      (Key.size() > 1 || !isLibrary(C)))
    Remembered[Key] = Result;
  return Result;
}

void UnknownCalls::disturbOperands(const Call &C) {
  if (C.This.valid())
    disturbObject(C);
  for (const auto [Value, Argument] : llvm::zip(C.Values, C.Arguments))
    disturbArgument(C, Value, Argument);
}

void UnknownCalls::disturbObject(const Call &C) {
  if (C.Object)
    disturbArgument(C, C.This, *C.Object);
  else if (C.ThisType)
    M.Data.forgetPart(C.This, *C.ThisType);
}

void UnknownCalls::touchOnDevice(const Call &C, Expr Value,
                                 const Node &Argument, const ir::Type &Exposed,
                                 bool Changes) {
  const bool IsAddress = Argument.has(ir::IsAddress);
  const bool TouchesOne =
      isLibrary(C) && IsAddress &&
      (C.Callee->has(Function::IsOperator)
           ? !Changes || C.Callee->Is != Function::Constructor
           : !Changes && Exposed.isScalar() && Exposed.Is != ir::Type::Pointer);
  if (!TouchesOne) {
    const bool IsPointer = IsAddress && Exposed.Is == ir::Type::Pointer;
    return M.Device.escape(IsPointer ? M.Data.load(Value, Exposed) : Value,
                           *C.Site,
                           IsPointer ? !Exposed.Element->Const : Changes);
  }
  // A library's operator touches just the value that it is given, and so does
  // any function that takes a number by reference.
  const bool Assigned = &Argument == C.Object && C.Callee->Name == "operator=";
  M.Accesses.record(Value, Exposed,
                    !Changes   ? Access::Read
                    : Assigned ? Access::Write
                               : Access::Update,
                    &Argument);
}

/// An iterator or a struct hands over the arrays that it points to. Only the
/// cells of the state are looked at, as others hold no pointer that is known.
void UnknownCalls::exposeArrays(const Call &C, Expr Value,
                                const ir::Type &Holder) {
  const Buffer *Object = Holder.Definition ? soleTarget(Value) : nullptr;
  if (!Object || (isLibrary(C) && (C.Callee->has(Function::IsOperator) ||
                                   C.Callee->has(Function::IsConst))))
    return;
  for (const Leaf &Part : M.leaves(Holder).All) {
    const Int At = targetsOf(Value).front().Offset.constant().value_or(-1);
    const Cell *Held = Part.Type == PointerScalar && At >= 0
                           ? M.Path.Now.find(Object->Id, At + Part.Offset)
                           : nullptr;
    for (const PointerTarget &To : targetsOf(Held ? Held->Value : 0))
      if (To.Target)
        M.Mem.expose(*To.Target);
  }
}

void UnknownCalls::disturbArgument(const Call &C, Expr Value,
                                   const Node &Argument) {
  const ir::Type &Type = *Argument.Of;
  const bool IsVariable = Argument.has(ir::IsAddress) && Type.isInteger();
  const Expr Held = IsVariable ? M.Data.load(Value, Type) : Value;
  M.Status.use(Held);
  // With no declaration to tell, `advance(i)` takes a value. A variable that is
  // there to be filled holds nothing yet, or a constant.
  if (IsVariable && !C.Callee && C.Site->has(ir::IsBroken) &&
      Held.has(kind::Varying | kind::Input))
    return;
  if (Type.Definition && Type.Definition->IsLambda)
    return runCallback(Value, *Type.Definition, *C.Site);
  if (M.onDevice() && Type.Definition)
    for (const Leaf &Part : M.leaves(Type).All) {
      if (Part.Type != PointerScalar)
        continue;
      // A library's own objects point to what is none of the kernel's.
      const Expr Inner = M.Data.pointerAt(Value + Part.Offset);
      if (const Buffer *Target = soleTarget(Inner);
          !isLibrary(C) || !Target || Target->Where != Space::Unknown ||
          M.Device.launch().isGiven(Target))
        M.Device.escape(Inner, *C.Site);
    }
  const ir::Type *Exposed = exposedType(Argument);
  if (!M.onDevice())
    exposeArrays(C, Value, Exposed ? *Exposed : Type);
  if (!Exposed)
    return;
  const bool IsObject = &Argument == C.Object;
  const bool Changes = IsObject && C.Callee ? !C.Callee->has(Function::IsConst)
                                            : !Exposed->Const;
  if (M.onDevice())
    touchOnDevice(C, Value, Argument, *Exposed, Changes);
  if (!Changes)
    return;
  // A plain pointer may stand for any number of elements.
  const bool One = Argument.has(ir::IsAddress) ||
                   (Argument.written().Is == ir::Code::AddressOf &&
                    pointee(Argument).Is != ir::Code::Subscript);
  for (const PointerTarget &T : targetsOf(Value)) {
    if (!T.Target)
      continue;
    M.Host.add({.Does = HostEvent::Overwrites, .Target = T.Target},
               C.Site->Where);
    // What a caller passed in is as free after the call as before it.
    if (M.Mem.contentOf(M.Path.Now, *T.Target) == Content::Input)
      continue;
    const Expr Address = T.Target->Base + T.Offset;
    if (IsObject && C.Callee && C.Callee->hasBody() && C.ThisType->Definition &&
        !isLibrary(C))
      M.Fields.forgetChangeable(Address, *C.Callee->Owner);
    else if (One && !IsObject)
      M.Data.forgetPart(Address, *Exposed);
    else if (IsObject && C.ThisType->Definition && Argument.has(ir::IsAddress))
      M.Data.forgetPart(Address, *C.ThisType);
    else
      M.Data.forget(Address);
  }
}

void UnknownCalls::runCallback(Expr Closure, const ir::Class &Lambda,
                               const Node &By) {
  const Function *Operator = Lambda.CallOperator;
  const bool Launches = Operator && M.Env.Graph.reachesLaunch(*Operator);
  auto Run = [&] {
    Call Callback = M.Invoke.withUnknowns(*Operator, Content::Opaque);
    Callback.This = Closure;
    M.Invoke.run(Callback);
    return Expr(0);
  };
  // Any thread may be made to call it, or none.
  if (Operator && M.onDevice() && M.Invoke.mayRun(*Operator))
    M.Path.branch(makeOpaque({0, 1}), Run, [] { return Expr(0); });
  else if (Launches && !M.onDevice() && M.Invoke.mayRun(*Operator))
    Run();
  for (const ir::Member &Capture : Lambda.Members) {
    if (scalarOf(*Capture.Of) != PointerScalar)
      continue;
    const Expr Target = M.Data.pointerAt(Closure + Capture.Offset);
    M.Device.escape(Target, By);
    if (!Capture.Of->Element->Const && !Launches)
      M.Data.forget(Target);
  }
}

} // namespace launchlint
