// Variables and objects: creating, reading, writing and copying them.

#include "extract/Evaluator.h"

#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace launchlint {
namespace {

constexpr uint64_t MaxInitializedElements = 64;

Space staticSpace(const VarDecl *V) {
  if (hasAnnotation(V, "constant"))
    return Space::Constant;
  if (hasAnnotation(V, "managed"))
    return Space::Managed;
  return hasAnnotation(V, "device") ? Space::Device : Space::HostStatic;
}

} // namespace

bool hasAnnotation(const Decl *D, llvm::StringRef Name) {
  return llvm::any_of(D->specific_attrs<AnnotateAttr>(), [&](const auto *A) {
    return A->getAnnotation() == Name;
  });
}

Expr Evaluator::automatic(llvm::StringRef Name, QualType Type,
                          Content Initial) {
  std::optional<int64_t> Size = U.Types.size(Type);
  return Mem
      .create(Name, Running ? Space::Local : Space::HostStack, Initial,
              Size ? Expr(*Size) : Expr())
      .Base;
}

const FunctionDecl *Evaluator::functionAt(const Buffer *Object) const {
  return FunctionObjects.lookup(Object);
}

Expr Evaluator::addressOf(const ValueDecl *D) {
  if (auto Local = frame().Addresses.find(D); Local != frame().Addresses.end())
    return Local->second;
  if (const auto *F = dyn_cast<FunctionDecl>(D)) {
    Expr &Address = Globals[F->getCanonicalDecl()];
    if (!Address.valid()) {
      const Buffer &Object =
          Mem.create(plainName(F), Space::Function, Content::Opaque);
      FunctionObjects[&Object] = F;
      Address = Object.Base;
    }
    return Address;
  }
  const auto *V = dyn_cast<VarDecl>(D);
  if (!V || V->isInvalidDecl())
    return {};
  if (Running && hasAnnotation(V, "shared")) {
    if (V->hasExternalStorage())
      return DynamicShared->Base;
    Expr &Address = SharedVariables[V];
    if (!Address.valid()) {
      std::optional<int64_t> Size = U.Types.size(V->getType());
      Buffer &Object = Mem.create(plainName(V), Space::Shared, Content::Opaque,
                                  Size ? Expr(*Size) : Expr());
      Object.Origin = U.Sources.span(V->getSourceRange());
      kernel().StaticSharedBytes += Size.value_or(0);
      Address = Object.Base;
    }
    return Address;
  }
  if (Running && U.Sources.isSystem(V) &&
      builtinIndex(plainName(V), 0).valid()) {
    Expr Address = automatic(plainName(V), V->getType());
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      write(Address + 4 * Axis, {Element::Integer, UInt32},
            builtinIndex(plainName(V), Axis));
    return Address;
  }
  // A lambda reads an enclosing function's constants without capturing them.
  if (V->hasLocalStorage() && !Running)
    for (const Frame *Outer : llvm::reverse(Frames))
      if (Expr Address = Outer->Addresses.lookup(V); Address.valid())
        return Address;
  return addressOfGlobal(V);
}

Expr Evaluator::addressOfGlobal(const VarDecl *V) {
  if (Expr Known = Globals.lookup(V->getCanonicalDecl()); Known.valid())
    return Known;
  const Syntax *Init = V->getAnyInitializer();
  if (const VarDecl *Definition = V->getDefinition())
    V = Definition;
  const QualType Type = V->getType();
  const bool OnHost = staticSpace(V) == Space::HostStatic;
  const bool IsWarpSize = plainName(V) == "warpSize" && U.Sources.isSystem(V);
  // Only in main is it known that nothing has changed a variable yet.
  const bool Unchanged =
      Type.isConstant(U.Context) ||
      (!U.Code.isModified(V) && !Type->isPointerType()) ||
      (OnHost && Entry->isMain() && !GlobalsDisturbed && V->isFileVarDecl());
  const bool Known =
      Init && Unchanged && !Type->isReferenceType() && !isa<ParmVarDecl>(V) &&
      (V->hasGlobalStorage() || V->isUsableInConstantExpressions(U.Context));
  std::optional<int64_t> Size = U.Types.size(Type);
  Space Where = staticSpace(V);
  if (IsWarpSize || (Known && Type.isConstant(U.Context)))
    Where = Space::Constant;
  else if (Type->isReferenceType() || V->hasLocalStorage())
    Where = Space::Unknown;
  Buffer &Object = Mem.create(
      plainName(V), Where, Known ? Content::Undefined : Content::Opaque,
      Size && Where != Space::Unknown ? Expr(*Size) : Expr());
  Object.Origin = U.Sources.span(V->getSourceRange());
  Globals[V->getCanonicalDecl()] = Object.Base;
  if (!Known && !IsWarpSize)
    return Object.Base;

  llvm::SaveAndRestore Fresh(Now, State());
  llvm::SaveAndRestore OnTheHost(Running, static_cast<Launch *>(nullptr));
  llvm::SaveAndRestore Quiet(Recording, false);
  llvm::SaveAndRestore Writable(Object.Where, Space::HostStatic);
  std::optional<ScalarType> Scalar = U.Types.scalar(Type);
  if (Scalar && Scalar->Kind == Element::Integer) {
    Expr Value = IsWarpSize ? WarpSize : value(Init);
    // Clang can fold more, though it does not say how a value came about.
    if (Syntax::EvalResult Folded; !Value.constant() &&
                                   !Init->isValueDependent() &&
                                   Init->EvaluateAsInt(Folded, U.Context))
      Value = wrap(Scalar->Width, Folded.Val.getInt().getExtValue());
    write(Object.Base, *Scalar, named(Value, V, nullptr));
  } else if (Init) {
    initialize(Object.Base, Type, Init);
  }
  Mem.makeInitial(Now, Object);
  return Object.Base;
}

Expr Evaluator::named(Expr Value, const ValueDecl *D, const Stmt *Declaration) {
  const llvm::StringRef Name = plainName(D);
  if (Name.empty() || U.Sources.isSystem(D))
    return Value;
  if (const Buffer *Target = soleTarget(Value); Target && Target->Name.empty())
    Mem.object(Target->Id).Name = Name.str();
  if (!D->getType()->isIntegerType() || Value.has(kind::Status))
    return Value;
  if (!Running) {
    if (Value.constant() && (Value.op() != Op::Label || Declaration))
      Value = label(Name, Value);
    if (const auto *V = dyn_cast<VarDecl>(D);
        V && Value.constant() && V->getInit() && !isa<ParmVarDecl>(V) &&
        !U.Code.isModified(V))
      Written[Value] = {V->getInit(), false};
    if (!Value.constant())
      P.HostNames.try_emplace(Value, Name.str());
  } else if (const auto *V = dyn_cast<VarDecl>(D); V && Recording) {
    const bool InKernel = Frames.size() == KernelDepth;
    kernel().Variables.push_back(
        {.Name = Name.str(),
         .Value = Value,
         .Type = U.Sources.span(
             SourceRange(V->getTypeSpecStartLoc(), V->getTypeSpecEndLoc())),
         .Declaration = Declaration ? U.Sources.statement(Declaration) : Span(),
         .TopLevel =
             InKernel &&
             (!Declaration || (frame().Statement == Declaration &&
                               frame().Block == frame().Function->getBody())),
         .Reassigned = U.Code.isModified(V)});
  }
  return Value;
}

void Evaluator::declare(const VarDecl *V, const Stmt *Declaration) {
  const QualType Type = V->getType();
  const Syntax *Init = V->getInit();
  if (hasAnnotation(V, "shared") && Running)
    return static_cast<void>(addressOf(V));
  if (!V->hasLocalStorage() &&
      !(Init && Type.isConstQualified() && !Running && Type->isIntegerType()))
    return;
  Expr Address;
  if (V->isInvalidDecl() || Type->isDependentType()) {
    useStatus(Init ? eval(Init) : 0);
    Address = automatic(plainName(V), {}, Content::Opaque);
  } else if (Init &&
             (Type->isReferenceType() ||
              (Type->isRecordType() && Init->isPRValue() &&
               !isa<AbstractConditionalOperator>(Init->IgnoreImplicit())))) {
    Address = eval(Init); // A struct is built in place.
    if (const Buffer *Built = soleTarget(Address);
        Built && Type->isRecordType())
      Mem.object(Built->Id).Name = plainName(V).str();
  } else if (Init && U.Types.scalar(Type)) {
    Expr Value = named(value(Init), V, Declaration);
    Address = automatic(plainName(V), Type);
    store(Address, Type, Value, nullptr);
  } else {
    Address = automatic(plainName(V), Type);
    if (Init)
      initialize(Address, Type, Init);
  }
  if (const Buffer *Object = soleTarget(Address); Object && Type->isArrayType())
    Mem.object(Object->Id).Origin = U.Sources.span(V->getSourceRange());
  frame().Addresses[V] = Address;

  if (const auto *Bindings = dyn_cast<DecompositionDecl>(V))
    for (const BindingDecl *Binding : Bindings->bindings())
      if (const VarDecl *Holder = Binding->getHoldingVar())
        declare(Holder, nullptr);
  if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
      Class && Class->hasDefinition() && Class->getDestructor())
    frame().ChecksOnExit |= U.Code.checksErrors(Class->getDestructor());
}

bool Evaluator::isTracked(const Buffer &Object) const {
  if (Object.Where == Space::Local || Object.Where == Space::Constant)
    return true;
  return !Running && (Object.isHost() || Object.Where == Space::Unknown);
}

Expr Evaluator::read(Expr Address, ScalarType Type, Memory::Namer Name) {
  Expr Value;
  const auto Targets = targetsOf(Address);
  for (const PointerTarget &T : llvm::reverse(Targets)) {
    if (!T.Target && T.Offset.is(0))
      continue;
    Expr Found = T.Target && isTracked(*T.Target)
                     ? Mem.read(Now, *T.Target, T.Offset, Type, Name)
                     : Mem.unknown(Type, Content::Opaque);
    if (Found == Mem.unknownReal())
      return Found;
    Value = Value.valid() ? select(T.When, Found, Value) : Found;
  }
  return Value.valid() ? Value : Mem.unknown(Type, Content::Opaque);
}

void Evaluator::write(Expr Address, ScalarType Type, Expr Value) {
  for (const PointerTarget &T : targetsOf(Address)) {
    if (!T.Target || !Mem.isAutomatic(T.Target->Id))
      useStatus(Value); // Stored where others can read it.
    if (!T.Target || !isTracked(*T.Target))
      continue;
    Expr Stored = Value;
    if (!T.When.is(1))
      Stored = select(T.When, Value,
                      Mem.read(Now, *T.Target, T.Offset, Type,
                               [] { return std::string(); }));
    Mem.write(Now, *T.Target, T.Offset, Type, Stored);
  }
}

Expr Evaluator::load(Expr Address, QualType Type, const Syntax *Where) {
  std::optional<ScalarType> Scalar = U.Types.scalar(Type);
  if (!Scalar) {
    Expr Temporary = automatic("", Type);
    copy(Temporary, Address, Type, nullptr, Where);
    return Temporary;
  }
  Expr Value = read(Address, *Scalar, [&] {
    std::string Text = Running || !Where ? "" : U.Sources.shortText(Where);
    const Buffer *Object = soleTarget(Address);
    // Nameless, a value is known by the variable that it goes into.
    return Text.empty() && Object && Address == Object->Base &&
                   Object->Bytes.valid() && Object->Bytes.is(Scalar->bytes())
               ? Object->Name
               : Text;
  });
  // Where branches have met, the value has no name but what it is read as.
  // The entry point's name for it is the one that its user knows.
  if (!Running && Where && Value.op() == Op::Select &&
      Scalar->Kind == Element::Integer &&
      (frame().Function == Entry || !P.HostNames.contains(Value)))
    if (std::string Text = U.Sources.shortText(Where); !Text.empty())
      P.HostNames[Value] = std::move(Text);
  record(Address, Type, Access::Read, Where, Value);
  return Value;
}

void Evaluator::store(Expr Address, QualType Type, Expr Value,
                      const Syntax *Where) {
  std::optional<ScalarType> Scalar = U.Types.scalar(Type);
  if (!Scalar)
    return copy(Address, Value, Type, Where);
  // Only after an error does an address become an integer without a cast.
  if (Scalar->Kind == Element::Integer && Scalar->Width.Bits < 64 &&
      Value.node()->IsPointer)
    Value = Mem.unknown(*Scalar, Content::Opaque);
  record(Address, Type, Access::Write, Where, Value);
  write(Address, *Scalar, Value);
}

void Evaluator::copy(Expr To, Expr From, QualType Type, const Syntax *Target,
                     const Syntax *Origin) {
  record(From, Type, Access::Read, Origin);
  record(To, Type, Access::Write, Target);
  const Leaves &Parts = U.Types.leaves(Type);
  const Buffer *Source = soleTarget(From), *Destination = soleTarget(To);
  if (Destination && !isTracked(*Destination))
    return;
  const bool Whole = Destination && To == Destination->Base &&
                     Destination->Bytes.valid() &&
                     Destination->Bytes.constant() == U.Types.size(Type);
  if (Whole && Source && !isTracked(*Source))
    return forget(To);
  if (!Parts.Complete)
    forget(To, Whole && Source && Mem.contentOf(Now, *Source) == Content::Input
                   ? Content::Input
                   : Content::Opaque);
  Steps += Parts.All.size();
  for (const Leaf &Part : Parts.All)
    write(To + Part.Offset, Part.Type, read(From + Part.Offset, Part.Type, [&] {
            return (Source ? Source->Name : "") + Part.Path;
          }));
}

void Evaluator::zero(Expr Address, QualType Type) {
  const Leaves &Parts = U.Types.leaves(Type);
  if (!Parts.Complete)
    forget(Address);
  for (const Leaf &Part : Parts.All)
    write(Address + Part.Offset, Part.Type,
          Part.Type.Kind == Element::Real ? realConstant(0) : 0);
}

void Evaluator::initialize(Expr Address, QualType Type, const Syntax *Init) {
  if (const auto *Full = dyn_cast<FullExpr>(Init))
    Init = Full->getSubExpr();
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(Init))
    return zero(Address, Type);
  if (const auto *List = dyn_cast<InitListExpr>(Init);
      List && !List->isTransparent())
    return initializeList(Address, Type, List->inits());
  if (const auto *List = dyn_cast<CXXParenListInitExpr>(Init))
    return initializeList(Address, Type, List->getInitExprs());
  if (Type->isReferenceType())
    return write(Address, PointerScalar, eval(Init));
  if (const auto *Loop = dyn_cast<ArrayInitLoopExpr>(Init))
    return copy(Address, eval(Loop->getCommonExpr()->getSourceExpr()), Type);
  const auto *Construct = dyn_cast<CXXConstructExpr>(Init);
  if (Type->isArrayType() && Construct &&
      Construct->getConstructor()->isTrivial())
    return;
  if (Init->isTypeDependent() || Type->isArrayType()) {
    eval(Init);
    return forget(Address);
  }
  store(Address, Type, value(Init), nullptr);
}

void Evaluator::initializeList(Expr Address, QualType Type,
                               llvm::ArrayRef<Syntax *> Inits) {
  if (const ConstantArrayType *Array = U.Context.getAsConstantArrayType(Type)) {
    const QualType ElementType = Array->getElementType();
    std::optional<int64_t> Step = U.Types.size(ElementType);
    if (!Step || Array->getZExtSize() > MaxInitializedElements)
      return forget(Address);
    for (size_t I = 0; I < Array->getZExtSize(); ++I) {
      if (I < Inits.size() && Inits[I])
        initialize(Address + I * *Step, ElementType, Inits[I]);
      else
        zero(Address + I * *Step, ElementType);
    }
    return;
  }
  if (U.Types.scalar(Type))
    return Inits.empty() ? zero(Address, Type)
                         : initialize(Address, Type, Inits.front());
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!U.Types.size(Type) || !Class || Class->isUnion())
    return forget(Address);
  auto Next = [&](std::optional<int64_t> Offset, QualType Part) {
    if (Inits.empty())
      return;
    const Syntax *Init = Inits.consume_front();
    if (!Offset || !Init)
      return;
    // Default member initialisers refer to the object under construction.
    llvm::SaveAndRestore Object(
        frame().This, isa<CXXDefaultInitExpr>(Init) ? Address : frame().This);
    initialize(Address + *Offset, Part, Init);
  };
  for (const CXXBaseSpecifier &Base : Class->bases())
    Next(U.Types.baseOffset(Class, Base.getType()->getAsCXXRecordDecl()),
         Base.getType());
  for (const FieldDecl *Member : Class->fields())
    if (!Member->isUnnamedBitField())
      Next(U.Types.offset(Member), Member->getType());
}

void Evaluator::forget(Expr Address, Content Becomes) {
  for (const PointerTarget &T : targetsOf(Address))
    if (T.Target && isTracked(*T.Target) && T.Target->Where != Space::Constant)
      Mem.forget(Now, *T.Target, Becomes);
}

Expr Evaluator::evalLambda(const LambdaExpr *E) {
  Expr Closure = automatic("", E->getType());
  for (auto [Member, Init] :
       llvm::zip(E->getLambdaClass()->fields(), E->capture_inits()))
    if (std::optional<int64_t> Offset = U.Types.offset(Member); Offset && Init)
      initialize(Closure + *Offset, Member->getType(), Init);
  return Closure;
}

Expr Evaluator::evalNew(const CXXNewExpr *E) {
  std::optional<const Syntax *> Count = E->getArraySize();
  Expr Elements = Count && *Count ? value(*Count) : 1;
  std::optional<int64_t> Size = U.Types.size(E->getAllocatedType());
  // Another operator new may hand out managed or device memory.
  const FunctionDecl *Operator = E->getOperatorNew();
  if (!Size || E->getNumPlacementArgs() > 0 || Running || !Operator ||
      !(Operator->isImplicit() || U.Sources.isSystem(Operator)))
    return {};
  Expr Address = allocate(Space::HostHeap, Elements * *Size, E).Base;
  if (E->getInitializer() && !E->isArray())
    initialize(Address, E->getAllocatedType(), E->getInitializer());
  return Address;
}

} // namespace launchlint
