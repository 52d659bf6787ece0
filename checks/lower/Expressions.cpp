#include "lower/Expressions.h"

#include "lower/Calls.h"
#include "lower/Names.h"
#include "lower/Statements.h"
#include "model/Architecture.h"

#include "llvm/Support/SaveAndRestore.h"

#include <bit>

using namespace clang;

namespace launchlint {

using ir::Code;
using ir::Node;

namespace {

/// A longer array is not written out element by element.
constexpr int64_t MaxListedElements = 64;
constexpr size_t LongestText = 4096;

std::optional<Op> arithmeticOf(BinaryOperatorKind Operator) {
  static const llvm::SmallDenseMap<unsigned, Op, 16> Table = {
      {BO_Add, Op::Add},   {BO_Sub, Op::Sub},  {BO_Mul, Op::Mul},
      {BO_Div, Op::Div},   {BO_Rem, Op::Rem},  {BO_Shl, Op::Shl},
      {BO_Shr, Op::Shr},   {BO_Or, Op::BitOr}, {BO_And, Op::BitAnd},
      {BO_Xor, Op::BitXor}};
  const auto Found = Table.find(Operator);
  return Found == Table.end() ? std::nullopt : std::optional(Found->second);
}

Node withOperator(Node N, Op Operator) {
  N.Operator = Operator;
  return N;
}

Node withValue(Node N, int64_t Value) {
  N.Value = Value;
  return N;
}

/// As they lie in memory, if all are constant numbers.
std::optional<std::string> constantBytes(llvm::ArrayRef<clang::Expr *> Numbers,
                                         const ASTContext &Context) {
  std::string Bytes;
  for (const clang::Expr *Each : Numbers) {
    clang::Expr::EvalResult Folded;
    if (!Each || Each->isValueDependent() || Each->containsErrors() ||
        !Each->EvaluateAsRValue(Folded, Context) ||
        !(Folded.Val.isInt() || Folded.Val.isFloat()))
      return std::nullopt;
    const llvm::APInt Bits =
        (Folded.Val.isInt() ? llvm::APInt(Folded.Val.getInt())
                            : Folded.Val.getFloat().bitcastToAPInt())
            .zextOrTrunc(Context.getTypeSize(Each->getType()));
    for (unsigned At = 0; At < Bits.getBitWidth(); At += CHAR_BIT)
      Bytes += static_cast<char>(Bits.extractBitsAsZExtValue(CHAR_BIT, At));
  }
  return Numbers.empty() ? std::nullopt : std::optional(Bytes);
}

bool holdsStandIn(QualType Type) {
  return isStandIn(Type->isPointerType() ? Type->getPointeeCXXRecordDecl()
                                         : Type->getAsCXXRecordDecl());
}

/// threadIdx or one of its kin, unless a user's variable has that name.
const VarDecl *indexVariable(const clang::Expr *E, const SourceMap &Sources) {
  const auto *Reference = dyn_cast<DeclRefExpr>(E->IgnoreParens());
  const auto *V = Reference ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr;
  return V && V->isFileVarDecl() &&
                 llvm::is_contained(
                     {"threadIdx", "blockIdx", "blockDim", "gridDim"},
                     plainName(V)) &&
                 Sources.isSystem(V)
             ? V
             : nullptr;
}

/// The result of `typeid(T) == typeid(float)` or of its `!=`, by which a
/// template chooses its way.
std::optional<bool> compareTypes(const clang::Expr *E, ASTContext &Context) {
  const auto *Test = dyn_cast<CXXOperatorCallExpr>(E);
  if (!Test || (Test->getOperator() != OO_EqualEqual &&
                Test->getOperator() != OO_ExclaimEqual))
    return std::nullopt;
  std::array<QualType, 2> Types;
  for (auto [Type, Side] : llvm::zip(Types, Test->arguments())) {
    const auto *Asked = dyn_cast<CXXTypeidExpr>(Side->IgnoreParenImpCasts());
    if (!Asked || Asked->isPotentiallyEvaluated())
      return std::nullopt;
    Type = Asked->isTypeOperand() ? Asked->getTypeOperand(Context)
                                  : Asked->getExprOperand()->getType();
  }
  return ASTContext::hasSameUnqualifiedType(Types[0], Types[1]) ==
         (Test->getOperator() == OO_EqualEqual);
}

} // namespace

Node ExpressionLowering::lower(const clang::Expr *E) {
  if (!E)
    return {};
  // An error can leave an initialiser without a type.
  if (E->getType().isNull())
    return In.implicit(Code::Unknown, {}, {}, ir::IsBroken);
  const llvm::SaveAndRestore Depth(In.Nesting, In.Nesting + 1);
  if (In.Nesting > Scope::MaxNesting)
    return In.implicit(Code::TooDeep, E->getType());
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(E))
    return In.Calls->launch(Launch);
  if (E->isTypeDependent() || isa<RecoveryExpr>(E))
    return In.Calls->broken(E);
  return lowerValid(E);
}

Node ExpressionLowering::value(const clang::Expr *E) {
  Node Lowered = lower(E);
  if (!Lowered.has(ir::IsAddress) || !Lowered.Of->isScalar())
    return Lowered;
  return In.implicit(Code::Load, E->getType(), operands(std::move(Lowered)));
}

Node ExpressionLowering::transparent(const clang::Expr *Outer,
                                     const clang::Expr *Inner) {
  Node Same = In.node(Code::Cast, Outer, operands(lower(Inner)));
  Same.Flags |= ir::IsImplicit;
  return Same;
}

Node ExpressionLowering::defaulted(const clang::Expr *Inner) {
  Node Lowered = lower(Inner);
  Lowered.Flags |= ir::IsDefault;
  return Lowered;
}

Node ExpressionLowering::lowerValid(const clang::Expr *E) {
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return cast(Cast);
  if (const std::optional<bool> Holds = compareTypes(E, In.Context))
    return withValue(In.node(Code::Integer, E), *Holds);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return In.Calls->call(Call);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return binary(Binary);
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E))
    return In.Calls->construct(Construct);
  if (const auto *Short = dyn_cast<BinaryConditionalOperator>(E))
    return choiceOfFirst(Short);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(E))
    return In.node(Code::Choice, E,
                   operands(value(Choice->getCond()),
                            lower(Choice->getTrueExpr()),
                            lower(Choice->getFalseExpr())));

  switch (E->getStmtClass()) {
  case Stmt::DeclRefExprClass:
    return reference(llvm::cast<DeclRefExpr>(E));
  case Stmt::MemberExprClass:
    return member(llvm::cast<MemberExpr>(E));
  case Stmt::ArraySubscriptExprClass:
    return subscript(llvm::cast<ArraySubscriptExpr>(E));
  case Stmt::UnaryOperatorClass:
    return unary(llvm::cast<UnaryOperator>(E));
  case Stmt::IntegerLiteralClass:
    return withValue(
        In.node(Code::Integer, E),
        llvm::cast<IntegerLiteral>(E)->getValue().getLimitedValue());
  case Stmt::FloatingLiteralClass:
    return withValue(
        In.node(Code::Real, E),
        std::bit_cast<int64_t>(
            llvm::cast<FloatingLiteral>(E)->getValueAsApproximateDouble()));
  case Stmt::CXXNullPtrLiteralExprClass:
  case Stmt::GNUNullExprClass:
    return In.node(Code::Integer, E);
  case Stmt::PredefinedExprClass:
    return withValue(In.node(Code::Text, E), 1);
  case Stmt::StringLiteralClass: {
    const auto *Literal = llvm::cast<StringLiteral>(E);
    Node Text = withValue(In.node(Code::Text, E), Literal->getLength());
    if (Literal->isOrdinary() && Literal->getLength() <= LongestText)
      Text.Name = Literal->getString();
    return Text;
  }
  case Stmt::ParenExprClass:
    return transparent(E, llvm::cast<ParenExpr>(E)->getSubExpr());
  case Stmt::SubstNonTypeTemplateParmExprClass:
    return transparent(
        E, llvm::cast<SubstNonTypeTemplateParmExpr>(E)->getReplacement());
  case Stmt::ConstantExprClass:
    return lower(llvm::cast<ConstantExpr>(E)->getSubExpr());
  case Stmt::ExprWithCleanupsClass: {
    Node Full = transparent(E, llvm::cast<ExprWithCleanups>(E)->getSubExpr());
    Full.Is = Code::FullExpression;
    return Full;
  }
  case Stmt::CXXBindTemporaryExprClass:
    return lower(llvm::cast<CXXBindTemporaryExpr>(E)->getSubExpr());
  case Stmt::CXXDefaultArgExprClass:
    return defaulted(llvm::cast<CXXDefaultArgExpr>(E)->getExpr());
  case Stmt::CXXDefaultInitExprClass: {
    const llvm::SaveAndRestore Own(In.InMemberDefault, true);
    return defaulted(llvm::cast<CXXDefaultInitExpr>(E)->getExpr());
  }
  case Stmt::CXXRewrittenBinaryOperatorClass:
    return lower(llvm::cast<CXXRewrittenBinaryOperator>(E)->getSemanticForm());
  case Stmt::CXXInheritedCtorInitExprClass:
    return In.Calls->inherited(llvm::cast<CXXInheritedCtorInitExpr>(E));
  case Stmt::CXXThisExprClass: {
    Node This = In.thisPointer();
    This.Of = In.Types.of(E->getType());
    return This;
  }
  case Stmt::LambdaExprClass:
    return lambda(llvm::cast<LambdaExpr>(E));
  case Stmt::CXXNewExprClass:
    return allocation(llvm::cast<CXXNewExpr>(E));
  case Stmt::CXXDeleteExprClass: {
    const auto *Delete = llvm::cast<CXXDeleteExpr>(E);
    Node Freed =
        In.node(Code::Delete, E, operands(value(Delete->getArgument())));
    if (const ir::Class *Class =
            In.Types.of(Delete->getDestroyedType())->Definition;
        Class && !Delete->isArrayForm())
      Freed.Callee = Class->Destructor;
    return Freed;
  }
  case Stmt::CXXThrowExprClass:
    return In.node(Code::Throw, E,
                   operands(value(llvm::cast<CXXThrowExpr>(E)->getSubExpr())));
  case Stmt::OpaqueValueExprClass:
    if (const auto Known = In.Bound.find(E); Known != In.Bound.end())
      return Known->second;
    if (const clang::Expr *Source =
            llvm::cast<OpaqueValueExpr>(E)->getSourceExpr())
      return lower(Source);
    return In.node(Code::Unknown, E);
  case Stmt::ArrayInitLoopExprClass:
    return In.node(
        Code::Load, E,
        operands(lower(llvm::cast<ArrayInitLoopExpr>(E)->getCommonExpr())));
  case Stmt::MaterializeTemporaryExprClass:
    return temporary(llvm::cast<MaterializeTemporaryExpr>(E));
  case Stmt::CompoundLiteralExprClass: {
    Node Made = lower(llvm::cast<CompoundLiteralExpr>(E)->getInitializer());
    if (!E->isGLValue())
      return Made;
    return In.node(Code::Temporary, E, operands(std::move(Made)));
  }
  case Stmt::InitListExprClass: {
    const auto *List = llvm::cast<InitListExpr>(E);
    if (List->isSemanticForm() && List->isTransparent())
      return lower(List->getInit(0));
    return list(E, List->inits());
  }
  case Stmt::CXXParenListInitExprClass:
    return list(E, llvm::cast<CXXParenListInitExpr>(E)->getInitExprs());
  case Stmt::CXXStdInitializerListExprClass: {
    // The first element's address, then the count, in libstdc++ and libc++.
    const clang::Expr *Elements =
        llvm::cast<CXXStdInitializerListExpr>(E)->getSubExpr();
    const QualType Size = In.Context.getSizeType();
    Node First = In.implicit(Code::Cast, In.Context.VoidPtrTy,
                             operands(lower(Elements)));
    Node Count = In.integer(In.Types.of(Elements->getType())->Count, Size);
    return In.node(Code::Aggregate, E,
                   operands(In.implicit(Code::Part, In.Context.VoidPtrTy,
                                        operands(std::move(First))),
                            withValue(In.implicit(Code::Part, Size,
                                                  operands(std::move(Count))),
                                      sizeof(uint64_t))));
  }
  case Stmt::CXXScalarValueInitExprClass:
  case Stmt::ImplicitValueInitExprClass:
    return In.node(Code::Zero, E);
  case Stmt::StmtExprClass: {
    Node Steps = In.node(Code::Sequence, E);
    for (const Stmt *Step : llvm::cast<StmtExpr>(E)->getSubStmt()->body())
      Steps.Operands.push_back(In.Statements->lower(Step));
    if (Steps.Operands.empty() || !Steps.Operands.back().Of)
      Steps.Operands.push_back(In.node(Code::Unknown, E));
    return Steps;
  }
  default:
    return constantOrUnknown(E);
  }
}

/// `a ?: b` evaluates `a` once.
Node ExpressionLowering::choiceOfFirst(const BinaryConditionalOperator *E) {
  const clang::Expr *First = E->getCommon();
  const QualType Type = First->getType();
  const bool IsValue = First->isPRValue() && Type->isScalarType();
  Node Held =
      In.newLocal(IsValue ? Type : In.Context.getLValueReferenceType(Type));
  Held.Of = In.Types.of(Type);
  Node Declare{.Is = Code::Declare,
               .Operands = operands(Node(Held), lower(First))};
  In.Bound[E->getOpaqueValue()] =
      IsValue ? In.implicit(Code::Load, Type, operands(std::move(Held)))
              : std::move(Held);
  return In.node(
      Code::Sequence, E,
      operands(std::move(Declare),
               In.node(Code::Choice, E,
                       operands(value(E->getCond()), lower(E->getTrueExpr()),
                                lower(E->getFalseExpr())))));
}

Node ExpressionLowering::constantOrUnknown(const clang::Expr *E) {
  if (clang::Expr::EvalResult Constant;
      !E->isValueDependent() && !E->containsErrors() && E->isPRValue() &&
      E->getType()->isIntegralOrEnumerationType() &&
      E->EvaluateAsInt(Constant, In.Context))
    return withValue(In.node(Code::Integer, E),
                     Constant.Val.getInt().extOrTrunc(64).getSExtValue());
  if (isa<UnaryExprOrTypeTraitExpr, CXXTypeidExpr, CXXNoexceptExpr>(E))
    return In.node(Code::Unknown, E);
  return In.Calls->unknown(E);
}

Node ExpressionLowering::builtinIndex(const VarDecl *V, unsigned Axis) {
  Node Index =
      withValue(In.implicit(Code::Builtin, In.Context.UnsignedIntTy), Axis);
  Index.Name = plainName(V);
  return Index;
}

Node ExpressionLowering::reference(const DeclRefExpr *E) {
  const ValueDecl *D = E->getDecl();
  if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(D))
    return withValue(In.node(Code::Integer, E),
                     Enumerator->getInitVal().extOrTrunc(64).getSExtValue());
  if (const auto *F = dyn_cast<FunctionDecl>(D)) {
    Node Address = In.node(Code::FunctionAddress, E);
    Address.Callee = In.Named.function(F);
    return Address;
  }
  if (const auto *Binding = dyn_cast<BindingDecl>(D);
      Binding && Binding->getBinding() && !In.captures(D))
    return transparent(E, Binding->getBinding());
  if (plainName(D) == "warpSize" && In.Sources.isSystem(D) && E->isGLValue())
    return In.node(Code::Temporary, E,
                   operands(In.integer(WarpSize, In.Context.IntTy)));
  if (const VarDecl *V = indexVariable(E, In.Sources)) {
    Node Axes = In.implicit(Code::Aggregate, E->getType());
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      Axes.Operands.push_back(
          withValue(In.implicit(Code::Part, In.Context.UnsignedIntTy,
                                operands(builtinIndex(V, Axis))),
                    4 * Axis));
    return In.node(Code::Temporary, E, operands(std::move(Axes)));
  }
  Node Place = In.variable(D);
  Place.Where = In.Sources.span(E);
  Place.Flags &= ~ir::IsImplicit;
  return Place;
}

Node ExpressionLowering::member(const MemberExpr *E) {
  const ValueDecl *D = E->getMemberDecl();
  const auto *Field = dyn_cast<FieldDecl>(D);
  if (const VarDecl *V = indexVariable(E->getBase(), In.Sources); V && Field)
    return In.node(Code::Temporary, E,
                   operands(builtinIndex(V, Field->getFieldIndex())));
  if (const auto *Enumerator = dyn_cast<EnumConstantDecl>(D))
    return withValue(In.node(Code::Integer, E),
                     Enumerator->getInitVal().extOrTrunc(64).getSExtValue());
  if (!Field && !isa<VarDecl>(D))
    return In.node(Code::Unknown, E);
  Node Part = Field ? In.member(lower(E->getBase()), Field) : In.variable(D);
  Part.Where = In.Sources.span(E);
  Part.Flags &= ~ir::IsImplicit;
  if (Part.Is == Code::Member && Field->getType()->isReferenceType())
    return In.node(Code::Dereference, E,
                   operands(In.implicit(Code::Load, Field->getType(),
                                        operands(std::move(Part)))));
  Part.Of = In.Types.of(E->getType());
  if (E->isGLValue())
    return Part;
  // In C, a member of a returned struct is no lvalue.
  return In.implicit(Code::Load, E->getType(), operands(std::move(Part)));
}

Node ExpressionLowering::subscript(const ArraySubscriptExpr *E) {
  if (!E->getBase()->getType()->isPointerType())
    return In.Calls->unknown(E);
  return withValue(
      In.node(Code::Subscript, E,
              operands(lower(E->getBase()), lower(E->getIdx()))),
      In.Types.of(E->getBase()->IgnoreParenImpCasts()->getType())->Count);
}

Node ExpressionLowering::toBase(const CastExpr *E, Node Object) {
  const bool Upward = E->getCastKind() != CK_BaseToDerived;
  const QualType Derived = (Upward ? E->getSubExpr() : E)->getType();
  const CXXRecordDecl *Class = Derived->isPointerType()
                                   ? Derived->getPointeeCXXRecordDecl()
                                   : Derived->getAsCXXRecordDecl();
  int64_t Total = 0;
  for (const CXXBaseSpecifier *Step : E->path()) {
    const CXXRecordDecl *Base = Step->getType()->getAsCXXRecordDecl();
    const std::optional<int64_t> Offset = In.Types.baseOffset(Class, Base);
    if (!Offset)
      return In.node(Code::Sequence, E,
                     operands(std::move(Object), In.node(Code::Unknown, E)));
    Total += *Offset;
    Class = Base;
  }
  return withValue(In.node(Code::Base, E, operands(std::move(Object))),
                   Upward ? Total : -Total);
}

Node ExpressionLowering::cast(const CastExpr *E) {
  Node Inner = lower(E->getSubExpr());
  const uint16_t Unwritten = isa<ImplicitCastExpr>(E) ? ir::IsImplicit : 0;
  Code Is = Code::Cast;
  switch (E->getCastKind()) {
  case CK_LValueToRValue:
    if (Inner.Is == Code::Temporary && Inner.Of->isScalar()) {
      Inner.Operands.front().Where = Inner.Where;
      return std::move(Inner.Operands.front());
    }
    Is = Code::Load;
    break;
  case CK_LValueToRValueBitCast:
    Inner = In.implicit(Code::Cast, E->getType(), operands(std::move(Inner)),
                        ir::IsAddress);
    Is = Code::Load;
    break;
  case CK_ToVoid:
    return In.node(Code::Sequence, E,
                   operands(std::move(Inner), In.node(Code::Zero, E)));
  case CK_BitCast:
  case CK_LValueBitCast:
    // How many of the one make up the other is not known.
    if (holdsStandIn(E->getType()) !=
            holdsStandIn(E->getSubExpr()->getType()) &&
        !E->getType()->isVoidPointerType())
      return In.node(Code::Sequence, E,
                     operands(std::move(Inner), In.node(Code::Unknown, E)));
    break;
  case CK_NoOp:
  case CK_ArrayToPointerDecay:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
  case CK_AddressSpaceConversion:
  case CK_IntegralToPointer:
    break;
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived: {
    Node Based = toBase(E, std::move(Inner));
    Based.Flags |= Unwritten;
    return Based;
  }
  case CK_IntegralToBoolean:
  case CK_IntegralCast:
  case CK_PointerToBoolean:
  case CK_PointerToIntegral:
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_FloatingToBoolean:
  case CK_FloatingCast:
    Is = Code::Convert;
    break;
  case CK_NullToPointer:
    return In.node(Code::Integer, E);
  default:
    return In.node(Code::Sequence, E,
                   operands(std::move(Inner), In.node(Code::Unknown, E)));
  }
  Node Outer = In.node(Is, E, operands(std::move(Inner)));
  Outer.Flags |= Unwritten;
  return Outer;
}

Node ExpressionLowering::unary(const UnaryOperator *E) {
  Node Inner = lower(E->getSubExpr());
  auto Number = [&](double Value) {
    if (!E->getType()->isRealFloatingType())
      return In.integer(static_cast<int>(Value), In.Context.IntTy);
    return withValue(In.implicit(Code::Real, E->getType()),
                     std::bit_cast<int64_t>(Value));
  };
  switch (E->getOpcode()) {
  case UO_LNot:
    return In.node(Code::Not, E, operands(std::move(Inner)));
  case UO_AddrOf:
    return In.node(Code::AddressOf, E, operands(std::move(Inner)));
  case UO_Deref:
    return In.node(Code::Dereference, E, operands(std::move(Inner)));
  case UO_Plus:
  case UO_Extension:
    return In.node(Code::Cast, E, operands(std::move(Inner)));
  case UO_Minus:
  case UO_Not: {
    Node Negated =
        In.node(Code::Arithmetic, E,
                operands(Number(E->getOpcode() == UO_Not ? -1 : -0.0),
                         std::move(Inner)));
    Negated.Flags |= ir::IsImplicit;
    return withOperator(std::move(Negated), Op::Sub);
  }
  default:
    break;
  }
  if (!E->isIncrementDecrementOp())
    return In.node(Code::Unknown, E);
  Node Step =
      In.node(Code::Update, E,
              operands(std::move(Inner), Number(E->isIncrementOp() ? 1 : -1)));
  Step.Other = Step.Of;
  Step.Flags |= E->isPostfix() ? ir::IsPostfix : 0;
  return withOperator(std::move(Step), Op::Add);
}

Node ExpressionLowering::binary(const BinaryOperator *E) {
  const BinaryOperatorKind Operator = E->getOpcode();
  if (E->isPtrMemOp() || Operator == BO_Cmp)
    return In.Calls->unknown(E);
  Node Left = lower(E->getLHS());
  Node Both =
      In.node(Code::Sequence, E, operands(std::move(Left), lower(E->getRHS())));
  const bool LeftPointer = E->getLHS()->getType()->isPointerType();
  const bool RightPointer = E->getRHS()->getType()->isPointerType();
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(E)) {
    Both.Is = Code::Update;
    Both.Other = In.Types.of(Compound->getComputationResultType());
    Both.Operator =
        *arithmeticOf(BinaryOperator::getOpForCompoundAssignment(Operator));
  } else if (Operator == BO_Assign) {
    Both.Is = Code::Store;
  } else if (E->isLogicalOp()) {
    Both.Is = Operator == BO_LAnd ? Code::And : Code::Or;
  } else if (E->isComparisonOp()) {
    Both.Is = Code::Compare;
    Both.Value = Operator - BO_LT; // Relation has Clang's order.
  } else if (LeftPointer && RightPointer && Operator == BO_Sub) {
    Both.Is = Code::Distance;
  } else if (Operator != BO_Comma) {
    Both.Is = LeftPointer || RightPointer ? Code::Advance : Code::Arithmetic;
    Both.Operator = *arithmeticOf(Operator);
    if (RightPointer)
      std::swap(Both.Operands[0], Both.Operands[1]);
  }
  return Both;
}

Node ExpressionLowering::temporary(const MaterializeTemporaryExpr *E) {
  Node Made = In.node(Code::Temporary, E, operands(lower(E->getSubExpr())));
  Made.Flags |= ir::IsImplicit;
  if (Made.Of->Definition && E->getStorageDuration() == SD_FullExpression)
    Made.Callee = Made.Of->Definition->Destructor;
  return Made;
}

Node ExpressionLowering::part(int64_t Offset, QualType Type,
                              const clang::Expr *Init) {
  Node Part =
      In.implicit(Code::Part, Type,
                  operands(Init ? lower(Init) : In.implicit(Code::Zero, Type)));
  return withValue(std::move(Part), Offset);
}

/// Nothing if the member has no place.
Node ExpressionLowering::part(const FieldDecl *Member,
                              const clang::Expr *Init) {
  const std::optional<int64_t> Bit = In.Types.bitOffset(Member),
                               Offset = Bit ? Bit : In.Types.offset(Member);
  if (!Offset || !Init)
    return {};
  Node Part = part(*Offset, Member->getType(), Init);
  Part.Width = Bit ? Member->getBitWidthValue() : 0;
  return Part;
}

Node ExpressionLowering::array(const clang::Expr *E,
                               llvm::ArrayRef<clang::Expr *> Inits) {
  Node Whole = In.node(Code::Aggregate, E);
  const QualType Element =
      In.Context.getAsArrayType(E->getType())->getElementType();
  const auto *List = dyn_cast<InitListExpr>(E);
  const clang::Expr *Filler = List ? List->getArrayFiller() : nullptr;
  auto Count = static_cast<size_t>(Whole.Of->Count);
  if (Whole.Of->Count > MaxListedElements) {
    if (std::optional<std::string> Bytes = constantBytes(Inits, In.Context)) {
      Whole.Is = Code::Data;
      Whole.Name = std::move(*Bytes);
      return Whole;
    }
    Whole.Flags |= ir::ZeroesFirst;
    if (Filler && !isa<ImplicitValueInitExpr>(Filler) &&
        !Element.isTrivialType(In.Context))
      return In.node(Code::Unknown, E);
    Count = Inits.size();
  }
  for (size_t I = 0; I < Count; ++I)
    Whole.Operands.push_back(part(I * *Whole.Of->Element->Bytes, Element,
                                  I < Inits.size() ? Inits[I] : Filler));
  return Whole;
}

Node ExpressionLowering::list(const clang::Expr *E,
                              llvm::ArrayRef<clang::Expr *> Inits) {
  Node Whole = In.node(Code::Aggregate, E);
  const ir::Type &Type = *Whole.Of;
  if (Type.isScalar())
    return Inits.empty() ? In.node(Code::Zero, E) : lower(Inits.front());
  if (Type.Is == ir::Type::Array && Type.Element->Bytes)
    return array(E, Inits);
  const RecordDecl *Record = E->getType()->getAsRecordDecl();
  if (!Type.Bytes || !Record)
    return In.node(Code::Unknown, E);
  auto Next = [&] { return Inits.empty() ? nullptr : Inits.consume_front(); };
  if (Record->isUnion()) {
    const auto *List = dyn_cast<InitListExpr>(E);
    Whole.Flags |= ir::ZeroesFirst;
    if (const FieldDecl *Chosen = List ? List->getInitializedFieldInUnion()
                                       : llvm::cast<CXXParenListInitExpr>(E)
                                             ->getInitializedFieldInUnion())
      Whole.Operands.push_back(part(Chosen, Next()));
  } else {
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
      for (const CXXBaseSpecifier &Base : Class->bases())
        if (const clang::Expr *Init = Next())
          if (const auto Offset = In.Types.baseOffset(
                  Class, Base.getType()->getAsCXXRecordDecl()))
            Whole.Operands.push_back(part(*Offset, Base.getType(), Init));
    for (const FieldDecl *Member : Record->fields())
      if (!Member->isUnnamedBitField())
        Whole.Operands.push_back(part(Member, Next()));
  }
  std::erase_if(Whole.Operands, std::not_fn(&Node::present));
  return Whole;
}

Node ExpressionLowering::lambda(const LambdaExpr *E) {
  Node Closure = In.node(Code::Aggregate, E);
  for (auto [Member, Init] :
       llvm::zip(E->getLambdaClass()->fields(), E->capture_inits()))
    if (const std::optional<int64_t> Offset = In.Types.offset(Member);
        Offset && Init)
      Closure.Operands.push_back(part(*Offset, Member->getType(), Init));
  // Whoever gets the closure may call it. A generic one has an operator for
  // each kind of call.
  llvm::SmallVector<const FunctionDecl *> Operators;
  if (const FunctionTemplateDecl *Generic = E->getDependentCallOperator())
    llvm::append_range(Operators, Generic->specializations());
  else
    Operators.push_back(E->getCallOperator());
  Node Steps = In.node(Code::Sequence, E);
  for (const FunctionDecl *Operator : Operators) {
    Steps.Operands.push_back(In.implicit(Code::FunctionAddress, {}));
    Steps.Operands.back().Callee = In.Named.function(Operator);
  }
  Steps.Operands.push_back(std::move(Closure));
  return Steps;
}

Node ExpressionLowering::allocation(const CXXNewExpr *E) {
  // Another operator new may hand out managed or device memory.
  const FunctionDecl *Operator = E->getOperatorNew();
  if (E->getNumPlacementArgs() > 0 || !Operator ||
      !(Operator->isImplicit() || In.Sources.isSystem(Operator)))
    return In.Calls->unknown(E);
  const clang::Expr *Count = E->getArraySize().value_or(nullptr);
  Node Elements = Count ? value(Count) : In.integer(1, In.Context.IntTy);
  return In.node(Code::New, E,
                 operands(std::move(Elements),
                          lower(E->isArray() ? nullptr : E->getInitializer())));
}

} // namespace launchlint
