// Calls whose callee is known: modelled by name if it is the toolkit's or the
// standard library's, else run in place.

#include "extract/Evaluator.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace launchlint {
namespace {

constexpr size_t MaxCallDepth = 24;
constexpr uint64_t EntrySteps = 3'000'000;
/// For a host function that launches nothing and so is rarely worth more.
constexpr uint64_t HelperSteps = 6000;

bool isCopy(const FunctionDecl *F) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
    return Constructor->isCopyOrMoveConstructor();
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  return Method && (Method->isCopyAssignmentOperator() ||
                    Method->isMoveAssignmentOperator());
}

bool passesArgumentOn(const FunctionDecl *F) {
  return llvm::is_contained(
      {Builtin::BImove, Builtin::BIforward, Builtin::BIaddressof,
       Builtin::BI__addressof, Builtin::BI__builtin_addressof,
       Builtin::BIas_const, Builtin::BI__builtin_assume_aligned},
      F->getBuiltinID());
}

} // namespace

Evaluator::Evaluator(Unit &U, Program &P)
    : U(U), P(P), Mem(P, U.Options.UnknownsAreInputs) {
  Null = &Mem.create("", Space::Null, Content::Opaque);
}

void Evaluator::run(const FunctionDecl *Function) {
  Entry = Function;
  StepLimit = EntrySteps;
  Frame Outside{.Function = Function};
  Frames.push_back(&Outside);
  // A lambda's arguments come from code that is not followed, not from a user.
  inlineCall(callWithUnknowns(Function, isLambdaCallOperator(Function)
                                            ? Content::Opaque
                                            : Content::Input));
  Frames.pop_back();
  if (ranOutOfSteps())
    for (Launch &L : P.Launches)
      if (L.Gap.empty())
        L.Gap = "the code after the launch is too large to follow";
}

Evaluator::Call Evaluator::callWithUnknowns(const FunctionDecl *F,
                                            Content Origin) {
  Call C{.Callee = F};
  if (const auto *Method = dyn_cast<CXXMethodDecl>(F);
      Method && Method->isInstance())
    C.This = Mem.unknown(PointerScalar, Origin, "this");
  for (const ParmVarDecl *Parameter : F->parameters()) {
    const QualType Type = Parameter->getType();
    // After an error the type is a stand-in, and so would the value be.
    const Content Own = Parameter->isInvalidDecl() ? Content::Opaque : Origin;
    std::optional<ScalarType> Scalar = U.Types.scalar(Type);
    C.Values.push_back(Scalar ? Mem.unknown(*Scalar, Own, plainName(Parameter))
                              : automatic(plainName(Parameter), Type, Own));
    // Read now, its sides are named after it wherever they are first used.
    if (plainName(Type->getAsCXXRecordDecl()) == "dim3")
      readDim3(C.Values.back());
  }
  return C;
}

Expr Evaluator::evalCall(const CallExpr *E) {
  Call C{.Site = E, .Callee = E->getDirectCallee()};
  llvm::ArrayRef<const Syntax *> Arguments(E->getArgs(), E->getNumArgs());
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(C.Callee);
  const Syntax *Object = nullptr;
  if (const auto *Member =
          dyn_cast<MemberExpr>(E->getCallee()->IgnoreParenImpCasts());
      Member && Method)
    Object = Member->getBase();
  else if (isa<CXXOperatorCallExpr>(E) && Method && !Arguments.empty())
    Object = Arguments.consume_front();
  if (C.Callee && C.Callee->getBuiltinID() != 0 &&
      U.Context.BuiltinInfo.isUnevaluated(C.Callee->getBuiltinID()))
    return {};

  // The right side of an assignment comes first.
  auto EvaluateObject = [&] {
    C.This = eval(Object);
    C.ThisType = Object->IgnoreParenImpCasts()->getType();
    if (C.ThisType->isPointerType())
      C.ThisType = C.ThisType->getPointeeType();
    C.Object = Object;
  };
  const bool Assigns = Method && Method->getOverloadedOperator() == OO_Equal;
  if (Object && !Assigns)
    EvaluateObject();
  Expr Pointer =
      C.Callee || isa<CXXMemberCallExpr>(E) ? Expr() : eval(E->getCallee());
  for (const Syntax *Argument : Arguments) {
    C.Arguments.push_back(Argument);
    C.Values.push_back(eval(Argument));
  }
  if (Object && Assigns)
    EvaluateObject();

  if (Method && Method->isVirtual() && Object)
    C.Callee = Method->getDevirtualizedMethod(Object, /*IsAppleKext=*/false);
  if (!Pointer.valid())
    return dispatch(C);
  auto Targets = targetsOf(Pointer);
  auto CallFrom = [&](auto &Self, size_t I) -> Expr {
    auto CallThis = [&] {
      C.Callee = functionAt(Targets[I].Target);
      Expr Result = dispatch(C);
      return Result.valid() ? Result : unknownResult(E);
    };
    return I + 1 == Targets.size() ? CallThis()
                                   : branch(Targets[I].When, CallThis,
                                            [&] { return Self(Self, I + 1); });
  };
  return CallFrom(CallFrom, 0);
}

Expr Evaluator::evalConstruct(const CXXConstructExpr *E) {
  const CXXConstructorDecl *Constructor = E->getConstructor();
  if (E->isElidable() && E->getNumArgs() > 0)
    return eval(E->getArg(0));
  Call C{.Site = E, .Callee = Constructor, .ThisType = E->getType()};
  for (const Syntax *Argument : E->arguments()) {
    C.Arguments.push_back(Argument);
    C.Values.push_back(eval(Argument));
  }
  C.This = automatic("", E->getType());
  if (E->requiresZeroInitialization())
    zero(C.This, E->getType());
  if (!Constructor->isTrivial() || C.Values.size() == 1)
    dispatch(C);
  return C.This;
}

Expr Evaluator::dispatch(const Call &Given) {
  if (!Given.Callee || Now.Dead)
    return Now.Dead ? Expr() : callUnknown(Given);
  Call C = Given;
  const FunctionDecl *F = C.Callee;
  C.Name = plainName(F);
  Cost += Recording ? 2 : 0;
  if (passesArgumentOn(F))
    return C[0];
  if (!Running && llvm::is_contained(U.Options.ErrorHandlers, C.Name))
    assumeChecked();
  if (F->isImplicit() || U.Sources.isSystem(F->getCanonicalDecl())) {
    C.Name.consume_back("_ptsz");
    C.Name.consume_back("_ptds");
    C.Name.consume_back("_v2");
    Expr Result = callMath(C);
    if (!Result.valid())
      Result = Running ? callDeviceLibrary(C) : callHostLibrary(C);
    if (Result.valid())
      return Result;
  }
  if (isCopy(F) && C.This.valid() && (F->isTrivial() || !mayInline(F))) {
    copy(C.This, C[0],
         U.Context.getCanonicalTagType(cast<CXXMethodDecl>(F)->getParent()),
         C.Object, C.Arguments.empty() ? nullptr : C.Arguments.front());
    return C.This;
  }
  if (F->isNoReturn()) {
    for (Expr Value : C.Values)
      useStatus(Value);
    abortPath();
    return {};
  }
  if (!mayInline(F))
    return callUnknown(C);
  return Running || U.Code.reachesLaunch(F) ? inlineCall(C) : tryInlineCall(C);
}

bool Evaluator::mayInline(const FunctionDecl *F) const {
  F = F->getDefinition();
  if (!F || !F->getBody() || F->isDependentContext() ||
      Frames.size() >= MaxCallDepth + KernelDepth ||
      (!Running && U.TooCostly.contains(F)) ||
      llvm::any_of(
          llvm::drop_begin(Frames, std::max<size_t>(KernelDepth, 2) - 1),
          [&](const Frame *Active) { return Active->Function == F; }))
    return false;
  if (!U.Sources.isSystem(F))
    return true;
  // Of a library, only the small value-like parts are worth following.
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  return F->isConstexpr() &&
         (!Method || Method->getParent()->hasTrivialDestructor());
}

Expr Evaluator::tryInlineCall(const Call &C) {
  const State Before = Now;
  const size_t Events = P.Events.size();
  const uint64_t Limit = std::min(StepLimit, Steps + HelperSteps);
  const uint64_t Started = Steps;
  {
    llvm::SaveAndRestore Tighter(StepLimit, Limit);
    Expr Result = inlineCall(C);
    if (!ranOutOfSteps())
      return Result;
  }
  // A helper that was cut short by its caller's limit is not itself to blame.
  if (Limit == Started + HelperSteps)
    U.TooCostly.insert(C.Callee->getDefinition());
  Steps = Limit + 1;
  Now = Before;
  P.Events.resize(Events);
  return callUnknown(C);
}

void Evaluator::bindParameters(const Call &C) {
  for (auto [I, Parameter] : llvm::enumerate(frame().Function->parameters())) {
    const QualType Type = Parameter->getType();
    Expr Address = C[I];
    if (!Type->isReferenceType() && U.Types.scalar(Type)) {
      Address = automatic(plainName(Parameter), Type);
      store(Address, Type, named(C[I], Parameter, nullptr), nullptr);
    }
    frame().Addresses[Parameter] = Address;
  }
}

void Evaluator::bindCaptures(const CXXMethodDecl *Operator) {
  llvm::DenseMap<const ValueDecl *, FieldDecl *> Captures;
  FieldDecl *CapturedThis = nullptr;
  Operator->getParent()->getCaptureFields(Captures, CapturedThis);
  const Expr Closure = frame().This;
  auto AddressIn = [&](const FieldDecl *Member, bool Indirect) {
    std::optional<int64_t> Offset = U.Types.offset(Member);
    if (!Offset || !Closure.valid())
      return Mem.unknown(PointerScalar, Content::Opaque);
    return Indirect ? load(Closure + *Offset, Member->getType(), nullptr)
                    : Closure + *Offset;
  };
  for (const LambdaCapture &Capture : Operator->getParent()->captures())
    if (const FieldDecl *Member =
            Capture.capturesVariable()
                ? Captures.lookup(Capture.getCapturedVar())
                : nullptr)
      frame().Addresses[Capture.getCapturedVar()] =
          AddressIn(Member, Member->getType()->isReferenceType());
  if (CapturedThis)
    frame().This =
        AddressIn(CapturedThis, CapturedThis->getType()->isPointerType());
}

void Evaluator::runInitializers(const CXXConstructorDecl *Constructor) {
  for (const CXXCtorInitializer *Init : Constructor->inits()) {
    std::optional<int64_t> Offset;
    QualType Type = Init->getInit()->getType();
    if (Init->isMemberInitializer()) {
      Offset = U.Types.offset(Init->getMember());
      Type = Init->getMember()->getType();
    } else if (Init->isBaseInitializer()) {
      Offset = U.Types.baseOffset(Constructor->getParent(),
                                  Init->getBaseClass()->getAsCXXRecordDecl());
    } else if (Init->isDelegatingInitializer()) {
      Offset = 0;
    }
    if (Offset)
      initialize(frame().This + *Offset, Type, Init->getInit());
    else
      forget(frame().This);
  }
}

Expr Evaluator::inlineCall(const Call &C) {
  const FunctionDecl *F = C.Callee->getDefinition();
  const QualType Returns = F->getReturnType();
  Frame Callee{.Function = F, .Id = ++FrameCount, .This = C.This};
  if (Returns->isRecordType())
    Callee.Result = automatic("", Returns);
  const unsigned FirstObject = Mem.objectCount(), AbortsBefore = Aborts;
  const unsigned JumpsBefore = Jumps;
  const size_t Depth = Now.Path.size();
  const ExprList PathBefore = Now.Path;
  if (Running && Recording)
    if (std::string Error = U.Sources.errorWithin(F->getSourceRange());
        !Error.empty())
      noteGap("the kernel has a parse error: " + Error);

  U.Inlined.insert(F);
  Frames.push_back(&Callee);
  bindParameters(C);
  if (isLambdaCallOperator(F))
    bindCaptures(cast<CXXMethodDecl>(F));
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(F))
    runInitializers(Constructor);
  exec(F->getBody());
  jump(Callee.Exits, {});
  const bool Lost =
      llvm::any_of(Callee.Exits, [](const Jump &J) { return J.Label; });
  llvm::erase_if(Callee.Exits, [](const Jump &J) { return J.Label; });
  for (Jump &Exit : Callee.Exits) {
    std::swap(Now, Exit.From);
    leaveFunction(Exit);
    Mem.release(Now, FirstObject);
    std::swap(Now, Exit.From);
  }
  Expr Result = resume(std::move(Callee.Exits));
  Frames.pop_back();

  // Every path that entered has come back, however its conditions now read.
  if (Aborts == AbortsBefore && Now.Path.size() >= Depth) {
    Now.Path = PathBefore;
    Jumps = JumpsBefore;
  }
  if (Callee.Result.valid())
    return Callee.Result;
  if (Returns->isVoidType())
    return 0;
  return Lost || ranOutOfSteps() ? Expr() : Result;
}

} // namespace launchlint
