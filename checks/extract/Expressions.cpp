#include "extract/Evaluator.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace launchlint {
namespace {

Expr integer(const llvm::APSInt &Value) {
  return Value.isSigned() ? Int(Value.trunc(std::min(64U, Value.getBitWidth()))
                                    .getSExtValue())
                          : Int(Value.getLimitedValue());
}

} // namespace

Expr Evaluator::eval(const Syntax *E) {
  // An error can leave an initialiser without a type.
  if (!E || E->getType().isNull())
    return makeOpaque();
  llvm::SaveAndRestore Depth(Nesting, Nesting + 1);
  if (Nesting > MaxNesting)
    Steps = StepLimit;
  if (++Steps > StepLimit || Now.Dead)
    return unknownResult(E);
  Expr Result = evalNode(E);
  return Result.valid() ? Result : unknownResult(E);
}

Expr Evaluator::value(const Syntax *E) {
  Expr Result = eval(E);
  // What an error left without a type was not read, and stands for no address.
  if (E && Result.node()->IsPointer && !E->getType().isNull() &&
      E->isTypeDependent())
    return makeOpaque();
  return E && E->isGLValue() && U.Types.scalar(E->getType())
             ? load(Result, E->getType(), E)
             : Result;
}

Expr Evaluator::condition(const Syntax *E) {
  Expr Value = value(E);
  useStatus(Value);
  if (!E || !U.Types.scalar(E->getType()))
    return makeOpaque({0, 1});
  return convert(Value, E->getType(), U.Context.BoolTy);
}

Expr Evaluator::unknownResult(const Syntax *E, Content Origin) {
  QualType Type = E->getType();
  if (!Type.isNull() && Type->isVoidType())
    return 0;
  std::optional<ScalarType> Scalar = U.Types.scalar(Type);
  if (Scalar && Scalar->Kind == Element::Real && !E->isGLValue())
    return Mem.unknownReal();
  if (U.Options.UnknownsAreInputs && !Running && Scalar &&
      Scalar->Kind == Element::Integer && !E->isGLValue())
    Origin = Content::Input;
  const std::string Name = Running ? "" : U.Sources.shortText(E);
  if (E->isGLValue())
    return Mem.unknown(PointerScalar, Origin, Name);
  return Scalar ? Mem.unknown(*Scalar, Origin, Name)
                : automatic(Name, Type, Origin);
}

Expr Evaluator::evalNode(const Syntax *E) {
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(E))
    return evalLaunch(Launch);
  if (E->isTypeDependent())
    return evalUnmodelled(E);
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return evalCast(Cast);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return evalCall(Call);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return evalBinary(Binary);
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E))
    return evalConstruct(Construct);

  switch (E->getStmtClass()) {
  case Stmt::DeclRefExprClass:
    return evalReference(cast<DeclRefExpr>(E));
  case Stmt::MemberExprClass:
    return evalMember(cast<MemberExpr>(E));
  case Stmt::ArraySubscriptExprClass:
    return evalSubscript(cast<ArraySubscriptExpr>(E));
  case Stmt::UnaryOperatorClass:
    return evalUnary(cast<UnaryOperator>(E));
  case Stmt::IntegerLiteralClass:
    return cast<IntegerLiteral>(E)->getValue().getLimitedValue();
  case Stmt::FloatingLiteralClass:
    return realConstant(
        cast<FloatingLiteral>(E)->getValueAsApproximateDouble());
  case Stmt::CXXNullPtrLiteralExprClass:
  case Stmt::GNUNullExprClass:
    return 0;
  case Stmt::StringLiteralClass:
  case Stmt::PredefinedExprClass:
    return Mem.create("", Space::Constant, Content::Opaque).Base;
  case Stmt::ParenExprClass:
    return eval(cast<ParenExpr>(E)->getSubExpr());
  case Stmt::ConstantExprClass:
  case Stmt::ExprWithCleanupsClass:
    return eval(cast<FullExpr>(E)->getSubExpr());
  case Stmt::CXXBindTemporaryExprClass:
    return eval(cast<CXXBindTemporaryExpr>(E)->getSubExpr());
  case Stmt::CXXDefaultArgExprClass:
    return eval(cast<CXXDefaultArgExpr>(E)->getExpr());
  case Stmt::CXXDefaultInitExprClass:
    return eval(cast<CXXDefaultInitExpr>(E)->getExpr());
  case Stmt::CXXRewrittenBinaryOperatorClass:
    return eval(cast<CXXRewrittenBinaryOperator>(E)->getSemanticForm());
  case Stmt::SubstNonTypeTemplateParmExprClass:
    return eval(cast<SubstNonTypeTemplateParmExpr>(E)->getReplacement());
  case Stmt::CXXThisExprClass:
    return frame().This;
  case Stmt::LambdaExprClass:
    return evalLambda(cast<LambdaExpr>(E));
  case Stmt::CXXNewExprClass:
    return evalNew(cast<CXXNewExpr>(E));
  case Stmt::CXXDeleteExprClass:
    release(eval(cast<CXXDeleteExpr>(E)->getArgument()));
    return 0;
  case Stmt::CXXThrowExprClass:
    useStatus(eval(cast<CXXThrowExpr>(E)->getSubExpr()));
    abortPath();
    return 0;
  case Stmt::OpaqueValueExprClass:
    return OpaqueValues.lookup(cast<OpaqueValueExpr>(E));
  case Stmt::MaterializeTemporaryExprClass: {
    const Syntax *Inner = cast<MaterializeTemporaryExpr>(E)->getSubExpr();
    if (!U.Types.scalar(Inner->getType()))
      return eval(Inner);
    Expr Address = automatic("", Inner->getType());
    initialize(Address, Inner->getType(), Inner);
    return Address;
  }
  case Stmt::CompoundLiteralExprClass:
    return U.Types.scalar(E->getType()) && E->isGLValue()
               ? Expr()
               : eval(cast<CompoundLiteralExpr>(E)->getInitializer());
  case Stmt::InitListExprClass:
    if (const auto *List = cast<InitListExpr>(E); List->isTransparent())
      return eval(List->getInit(0));
    [[fallthrough]];
  case Stmt::CXXParenListInitExprClass:
  case Stmt::CXXScalarValueInitExprClass:
  case Stmt::ImplicitValueInitExprClass: {
    Expr Address = automatic("", E->getType());
    initialize(Address, E->getType(), E);
    return U.Types.scalar(E->getType()) ? load(Address, E->getType(), E)
                                        : Address;
  }
  case Stmt::BinaryConditionalOperatorClass: {
    const auto *Choice = cast<BinaryConditionalOperator>(E);
    Expr Common = eval(Choice->getCommon());
    OpaqueValues[Choice->getOpaqueValue()] = Common;
    [[fallthrough]];
  }
  case Stmt::ConditionalOperatorClass: {
    const auto *Choice = cast<AbstractConditionalOperator>(E);
    return branch(
        condition(Choice->getCond()),
        [&] { return eval(Choice->getTrueExpr()); },
        [&] { return eval(Choice->getFalseExpr()); });
  }
  case Stmt::StmtExprClass: {
    const CompoundStmt *Block = cast<StmtExpr>(E)->getSubStmt();
    for (const Stmt *S : Block->body()) {
      if (S == Block->body_back() && isa<Syntax>(S))
        return eval(cast<Syntax>(S));
      exec(S);
    }
    return {};
  }
  default:
    return evalUnmodelled(E);
  }
}

Expr Evaluator::evalUnmodelled(const Syntax *E) {
  if (Syntax::EvalResult Constant;
      !E->isValueDependent() && !E->containsErrors() && E->isPRValue() &&
      E->getType()->isIntegralOrEnumerationType() &&
      E->EvaluateAsInt(Constant, U.Context))
    return integer(Constant.Val.getInt());
  if (isa<UnaryExprOrTypeTraitExpr, CXXTypeidExpr, CXXNoexceptExpr>(E))
    return {};
  // It may be a call of something undeclared, and may do what any call does.
  Call C{.Site = E};
  for (const Stmt *Child : E->children())
    if (const auto *Argument = dyn_cast_or_null<Syntax>(Child);
        Argument && !isa<OverloadExpr>(Argument) &&
        !Argument->getType().isNull()) {
      C.Arguments.push_back(Argument);
      C.Values.push_back(eval(Argument));
    }
  return callUnknown(C);
}

Expr Evaluator::evalReference(const DeclRefExpr *E) {
  const ValueDecl *D = E->getDecl();
  if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(D))
    return integer(Enumerator->getInitVal());
  if (const auto *Binding = dyn_cast<BindingDecl>(D);
      Binding && !frame().Addresses.contains(D))
    return eval(Binding->getBinding());
  return addressOf(D);
}

Expr Evaluator::evalMember(const MemberExpr *E) {
  const auto *Member = dyn_cast<FieldDecl>(E->getMemberDecl());
  if (!Member)
    return isa<VarDecl>(E->getMemberDecl()) ? addressOf(E->getMemberDecl())
                                            : Expr();
  Expr Base = eval(E->getBase());
  std::optional<int64_t> Offset = U.Types.offset(Member);
  if (!Offset)
    return {};
  Expr Address = Base + *Offset;
  if (Member->getType()->isReferenceType())
    return load(Address, Member->getType(), E);
  // What the class computes for itself is not for its caller to choose.
  const Buffer *Object = soleTarget(Base);
  std::optional<ScalarType> Scalar = U.Types.scalar(Member->getType());
  if (!Running && Object && Scalar && Scalar->Kind == Element::Integer &&
      U.Code.isComputed(Member) &&
      Mem.contentOf(Now, *Object) == Content::Input)
    Mem.hideInitial(Now, *Object, targetsOf(Address).front().Offset, *Scalar,
                    plainName(Member));
  return Address;
}

Expr Evaluator::evalSubscript(const ArraySubscriptExpr *E) {
  if (!E->getBase()->getType()->isPointerType())
    return evalUnmodelled(E);
  Expr Base = eval(E->getBase());
  Expr Index = eval(E->getIdx());
  Indices[E] = Index;
  return advance(Base, Index, E->getBase()->getType());
}

Expr Evaluator::evalCast(const CastExpr *E) {
  const Syntax *Inner = E->getSubExpr();
  if (E->getCastKind() == CK_LValueToRValue) {
    // threadIdx.x and its kin are values, not memory.
    const auto *Member = dyn_cast<MemberExpr>(Inner->IgnoreParens());
    const auto *Base =
        Member ? dyn_cast<DeclRefExpr>(Member->getBase()->IgnoreParens())
               : nullptr;
    if (Base && Running && isa<FieldDecl>(Member->getMemberDecl()) &&
        U.Sources.isSystem(Base->getDecl()))
      if (Expr Index = builtinIndex(
              plainName(Base->getDecl()),
              cast<FieldDecl>(Member->getMemberDecl())->getFieldIndex());
          Index.valid())
        return Index;
    // A device's properties are the same wherever they were asked for.
    if (Member && !Running &&
        plainName(dyn_cast<NamedDecl>(
            Member->getMemberDecl()->getDeclContext())) == "cudaDeviceProp")
      if (Expr Property = deviceProperty(plainName(Member->getMemberDecl()));
          Property.valid())
        return Property;
    return load(eval(Inner), Inner->getType(), Inner);
  }
  Expr Value = eval(Inner);
  switch (E->getCastKind()) {
  case CK_NoOp:
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
  case CK_BitCast:
  case CK_LValueBitCast:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
  case CK_AddressSpaceConversion:
  case CK_IntegralToPointer:
    return Value;
  case CK_ToVoid:
  case CK_NullToPointer:
    return 0;
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase: {
    QualType Type = Inner->getType();
    const CXXRecordDecl *Class = Type->isPointerType()
                                     ? Type->getPointeeCXXRecordDecl()
                                     : Type->getAsCXXRecordDecl();
    for (const CXXBaseSpecifier *Step : E->path()) {
      const CXXRecordDecl *Base = Step->getType()->getAsCXXRecordDecl();
      std::optional<int64_t> Offset = U.Types.baseOffset(Class, Base);
      if (!Offset)
        return {};
      Value = Value + *Offset;
      Class = Base;
    }
    return Value;
  }
  case CK_IntegralToBoolean:
    useStatus(Value);
    [[fallthrough]];
  case CK_IntegralCast:
  case CK_PointerToBoolean:
  case CK_PointerToIntegral:
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_FloatingToBoolean:
  case CK_FloatingCast:
    return convert(Value, Inner->getType(), E->getType());
  default:
    return {};
  }
}

Expr Evaluator::evalUnary(const UnaryOperator *E) {
  const Syntax *Inner = E->getSubExpr();
  const QualType Type = E->getType();
  if (E->getOpcode() == UO_LNot)
    return !condition(Inner);
  Expr Operand = eval(Inner);
  std::optional<ScalarType> Scalar = U.Types.scalar(Type);
  const bool Real = Scalar && Scalar->Kind == Element::Real;
  switch (E->getOpcode()) {
  case UO_AddrOf:
  case UO_Deref:
  case UO_Plus:
  case UO_Extension:
    return Operand;
  case UO_Minus:
    return arithmetic(BO_Sub, Real ? realConstant(0) : 0, Operand, Type,
                      nullptr);
  case UO_Not:
    return Scalar ? wrap(Scalar->Width, Expr(-1) - Operand) : Expr();
  default:
    break;
  }
  if (!E->isIncrementDecrementOp() || !Scalar)
    return {};
  const int Step = E->isIncrementOp() ? 1 : -1;
  Expr Old = load(Operand, Inner->getType(), Inner);
  store(Operand, Inner->getType(),
        Type->isPointerType()
            ? advance(Old, Step, Type)
            : arithmetic(BO_Add, Old, Real ? realConstant(Step) : Step, Type,
                         nullptr),
        Inner);
  return E->isPrefix() ? Operand : Old;
}

Expr Evaluator::evalBinary(const BinaryOperator *E) {
  const Syntax *Left = E->getLHS(), *Right = E->getRHS();
  const BinaryOperatorKind Operator = E->getOpcode();
  if (E->isAssignmentOp())
    return evalAssignment(E);
  if (E->isLogicalOp()) {
    Expr First = condition(Left), Second = Operator == BO_LOr;
    branch(
        Operator == BO_LAnd ? First : !First,
        [&] { return Second = condition(Right); }, [] { return Expr(0); });
    return Operator == BO_LAnd ? First && Second : First || Second;
  }
  Expr A = eval(Left);
  Expr B = eval(Right);
  if (Operator == BO_Comma)
    return B;
  if (E->isComparisonOp() && Operator != BO_Cmp)
    return compare(Operator, A, B, Left->getType());
  const bool LeftPointer = Left->getType()->isPointerType();
  const bool RightPointer = Right->getType()->isPointerType();
  if (E->isAdditiveOp() && LeftPointer && RightPointer)
    return distance(A, B, Left->getType());
  if (E->isAdditiveOp() && LeftPointer)
    return advance(A, Operator == BO_Add ? B : 0 - B, Left->getType());
  if (E->isAdditiveOp() && RightPointer)
    return advance(B, A, Right->getType());
  return E->isPtrMemOp() ? Expr() : arithmetic(Operator, A, B, E->getType(), E);
}

Expr Evaluator::evalAssignment(const BinaryOperator *E) {
  const Syntax *Left = E->getLHS();
  const QualType Type = Left->getType();
  Expr Value = eval(E->getRHS());
  Expr Address = eval(Left);
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(E)) {
    BinaryOperatorKind Operator =
        BinaryOperator::getOpForCompoundAssignment(E->getOpcode());
    Expr Old = load(Address, Type, Left);
    QualType Computed = Compound->getComputationResultType();
    Value = Type->isPointerType()
                ? advance(Old, Operator == BO_Add ? Value : 0 - Value, Type)
                : convert(arithmetic(Operator, convert(Old, Type, Computed),
                                     Value, Computed, nullptr),
                          Computed, Type);
  }
  if (const auto *Variable = dyn_cast<DeclRefExpr>(Left->IgnoreParens());
      Variable && !Running)
    Value = named(Value, Variable->getDecl(), nullptr);
  store(Address, Type, Value, Left);
  return Address;
}

} // namespace launchlint
