// Calls whose body cannot be followed: what they may change, and whether their
// result is an input or opaque.

#include "extract/Evaluator.h"

#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace launchlint {
namespace {

bool isStatusType(QualType Type) {
  llvm::StringRef Name = plainName(Type->getAsEnumDecl());
  if (const EnumDecl *Enum = Type->getAsEnumDecl(); Enum && Name.empty())
    Name = plainName(Enum->getTypedefNameForAnonDecl());
  return Name.starts_with_insensitive("cu") &&
         (Name.contains_insensitive("error") || Name.contains("Status") ||
          Name.contains_insensitive("result"));
}

/// What an argument gives the callee access to; null for a plain value.
QualType exposedType(const clang::Expr *Argument) {
  const QualType Type = Argument->getType();
  if (Argument->isGLValue())
    return Type;
  return Type->isPointerType() ? Type->getPointeeType() : QualType();
}

/// Nothing but text, constants and a stream: all that a checker would need.
bool couldBeChecker(llvm::ArrayRef<const clang::Expr *> Arguments,
                    llvm::ArrayRef<Expr> Values) {
  return llvm::all_of(llvm::zip(Arguments, Values), [](const auto &Pair) {
    const auto [Argument, Value] = Pair;
    const QualType Type = Argument->IgnoreImpCasts()->getType();
    const clang::Type *Pointee = Type->getPointeeOrArrayElementType();
    return isStream(Type) ||
           (Pointee != Type.getTypePtr() && Pointee->isCharType()) ||
           (Type->isIntegerType() && Value.op() == Op::Literal);
  });
}

} // namespace

bool isStream(QualType Type) {
  return !Type.isNull() && Type->isPointerType() &&
         plainName(Type->getPointeeCXXRecordDecl()) == "CUstream_st";
}

Expr Evaluator::callUnknown(const Call &C) {
  const FunctionDecl *F = C.Callee;
  const bool Library = F && (F->isImplicit() || U.Sources.isSystem(F));
  const QualType Type = C.Site->getType();
  const bool GivesNothing =
      Type.isNull() || Type->isVoidType() || Type->isDependentType();
  // require(n % 4 == 0, "...") can only be meant as an assertion.
  if (GivesNothing && !Library && !C.Arguments.empty() &&
      C.Site == frame().Statement)
    if (const auto *Test = dyn_cast<BinaryOperator>(
            C.Arguments.front()->IgnoreParenImpCasts());
        Test && (Test->isComparisonOp() || Test->isLogicalOp()) &&
        !Test->isTypeDependent())
      branch(
          isTrue(C[0]), [] { return Expr(0); },
          [&] { return abortPath(), Expr(0); });

  Expr Result = accessorResult(C);
  if (C.This.valid() && !isa_and_nonnull<CXXConstructorDecl>(F) && C.Object)
    disturbArgument(C, C.This, C.Object);
  else if (C.This.valid())
    forget(C.This);
  for (auto [Value, Argument] : llvm::zip(C.Values, C.Arguments))
    disturbArgument(C, Value, Argument);

  if (Running) {
    // A library's collective, such as a block reduction, is a method.
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(F);
    if (F ? !Library || (Method && !C.Name.empty() && !Method->isConst())
          : !C.Site->containsErrors() || GivesNothing)
      passBarrier(C.Site, /*Certain=*/false);
    if (F && !Library && !isa<CXXMethodDecl>(F))
      noteGap("the kernel calls '" + F->getNameAsString() + "', " +
              (F->hasBody() ? "which is recursive or nested too deeply"
                            : "whose body is not in this file"));
  } else if (!Library) {
    const bool Visible = F && F->hasBody();
    if (Visible
            ? U.Code.checksErrors(F)
            : (GivesNothing || isStatusType(Type) || Type->isIntegerType()) &&
                  !C.This.valid() && couldBeChecker(C.Arguments, C.Values) &&
                  (F || isa<RecoveryExpr, CallExpr>(C.Site)))
      assumeChecked();
    if (F && !Result.valid())
      disturbGlobals(Visible);
  }
  if (!Type.isNull() && isStatusType(Type) && !C.Site->isGLValue())
    return 0;
  if (!Type.isNull() && C.Site->isGLValue() && C.This.valid() && F &&
      F->isOverloadedOperator() &&
      U.Context.hasSameUnqualifiedType(Type, C.ThisType))
    return C.This;
  return Result;
}

Expr Evaluator::accessorResult(const Call &C) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(C.Callee);
  const QualType Type = C.Site->getType();
  if (Running || !C.Callee || Type->isVoidType() ||
      (Method && Method->isInstance() && !Method->isConst()))
    return {};
  std::vector<const void *> Key{C.Callee->getCanonicalDecl()};
  ExprList Numbers;
  bool OfInput = false, OfObject = false;
  auto Describe = [&](Expr Value, QualType Of) {
    // A handle such as a tensor is known by the pointer that it holds.
    if (Of->isRecordType() && !U.Types.leaves(Of).All.empty() &&
        U.Types.leaves(Of).All.front().Type == PointerScalar)
      Value = heldPointer(Value + U.Types.leaves(Of).All.front().Offset);
    const Buffer *Object = soleTarget(Value);
    if (Object && Mem.isAutomatic(Object->Id) &&
        Mem.contentOf(Now, *Object) == Content::Undefined && Of->isRecordType())
      return; // A default argument, such as a memory format.
    Key.push_back(Value.constant() && !Object ? Expr(*Value.constant()).node()
                                              : Value.node());
    OfObject |= Value.node()->IsPointer;
    OfInput |= Object && Mem.contentOf(Now, *Object) == Content::Input;
    if (!Value.node()->IsPointer && !Value.constant())
      Numbers.push_back(Value);
  };
  if (C.This.valid())
    Describe(C.This, C.ThisType);
  for (auto [Value, Argument] : llvm::zip(C.Values, C.Arguments)) {
    QualType Exposed = exposedType(Argument);
    if (!Exposed.isNull() && !Exposed.isConstQualified())
      return {};
    Describe(Argument->isGLValue() && U.Types.scalar(Exposed)
                 ? load(Value, Exposed, nullptr)
                 : Value,
             Argument->getType());
  }
  // A struct result is an object of its own, which the caller may change.
  const bool Repeatable = U.Types.scalar(Type) || C.Site->isGLValue();
  if (auto Known = PureResults.find(Key); Known != PureResults.end())
    return Known->second;
  Expr Result = unknownResult(
      C.Site, OfInput && Numbers.empty() ? Content::Input : Content::Opaque);
  if (!OfObject && !Method && !C.Callee->hasBody() &&
      !U.Sources.isSystem(C.Callee))
    P.Undefined.push_back(C.Name.str());
  if (Result.op() == Op::Symbol && Result != Mem.unknownReal()) {
    Result.node()->Sym->TellsEmptiness =
        OfObject &&
        (C.Name.contains_insensitive("empty") || C.Name == "numel" ||
         C.Name.contains_insensitive("elements"));
    if (!OfObject && !U.Sources.isSystem(C.Callee))
      Result.node()->Sym->Sources.assign(Numbers.begin(), Numbers.end());
    if (llvm::all_of(Numbers,
                     [](Expr N) { return N.node()->NewestUnknown == 0; }))
      backdate(Result);
  }
  if (Repeatable && (Key.size() > 1 || !U.Sources.isSystem(C.Callee)))
    PureResults[Key] = Result;
  return Result;
}

void Evaluator::disturbArgument(const Call &C, Expr Value,
                                const Syntax *Argument) {
  const QualType Type = Argument->getType();
  if (Type.isNull())
    return;
  useStatus(Argument->isGLValue() && Type->isEnumeralType()
                ? load(Value, Type, nullptr)
                : Value);
  if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
      Class && Class->hasDefinition() && Class->isLambda())
    return runCallback(Value, Class);
  const QualType Exposed = exposedType(Argument);
  const bool Library = C.Callee && U.Sources.isSystem(C.Callee);
  if (Running && Type->isRecordType() && !Library)
    for (const Leaf &Part : U.Types.leaves(Type).All)
      if (Part.Type == PointerScalar)
        escape(heldPointer(Value + Part.Offset));
  if (Exposed.isNull())
    return;
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(C.Callee);
  const bool Changes = Argument == C.Object && Method
                           ? !Method->isConst()
                           : !Exposed.isConstQualified();
  if (Running) {
    // A library's operator or conversion touches just the value it is given.
    const bool Assigned = Argument == C.Object && Method &&
                          Method->getOverloadedOperator() == OO_Equal;
    if (Library && Argument->isGLValue() && C.Name.empty())
      record(Value, Exposed,
             !Changes   ? Access::Read
             : Assigned ? Access::Write
                        : Access::Update,
             Argument);
    else
      escape(Argument->isGLValue() && Type->isPointerType()
                 ? load(Value, Type, nullptr)
                 : Value);
  }
  if (!Changes)
    return;
  for (const PointerTarget &T : targetsOf(Value)) {
    if (!T.Target)
      continue;
    addEvent({.Does = HostEvent::Overwrites, .Target = T.Target}, C.Site);
    // What a caller passed in is as free after the call as before it.
    if (Mem.contentOf(Now, *T.Target) != Content::Input)
      forget(T.Target->Base);
  }
}

void Evaluator::runCallback(Expr Closure, const CXXRecordDecl *Class) {
  const CXXMethodDecl *Operator = Class->getLambdaCallOperator();
  if (Operator && !Running && U.Code.reachesLaunch(Operator) &&
      mayInline(Operator)) {
    Call Callback = callWithUnknowns(Operator, Content::Opaque);
    Callback.This = Closure;
    inlineCall(Callback);
  }
  for (const FieldDecl *Capture : Class->fields()) {
    std::optional<int64_t> Offset = U.Types.offset(Capture);
    const QualType Type = Capture->getType();
    if (!Offset || U.Types.scalar(Type) != PointerScalar)
      continue;
    Expr Target = load(Closure + *Offset, Type, nullptr);
    escape(Target);
    if (!Type->getPointeeType().isConstQualified() &&
        !U.Code.reachesLaunch(Operator))
      forget(Target);
  }
}

void Evaluator::disturbGlobals(bool AlsoStatic) {
  GlobalsDisturbed = true;
  for (auto [D, Address] : Globals)
    if (const auto *V = dyn_cast<VarDecl>(D);
        V && U.Code.isModified(V) && (AlsoStatic || V->isExternallyVisible()))
      forget(Address);
}

} // namespace launchlint
