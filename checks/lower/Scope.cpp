#include "lower/Scope.h"

#include "lower/Calls.h"
#include "lower/Expressions.h"
#include "lower/Names.h"
#include "lower/Statements.h"

#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace launchlint {

using ir::Code;
using ir::Node;

Scope::Scope(Declarations &Named, const FunctionDecl *Function)
    : Named(Named), Types(Named.Types), Sources(Named.Sources),
      Context(Named.Context), Function(Function),
      Expressions(std::make_unique<ExpressionLowering>(*this)),
      Calls(std::make_unique<CallLowering>(*this)),
      Statements(std::make_unique<StatementLowering>(*this)) {
  if (!Function)
    return;
  for (const ParmVarDecl *Parameter : Function->parameters())
    addLocal(Parameter).IsOutermost = true;
  if (isLambdaCallOperator(Function))
    cast<CXXMethodDecl>(Function)->getParent()->getCaptureFields(Captures,
                                                                 CapturedThis);
}

Scope::~Scope() = default;

Node Scope::node(Code Is, const clang::Expr *E, std::vector<Node> Operands) {
  const int Flags = (E->isGLValue() ? ir::IsAddress : 0) |
                    (E->isXValue() ? ir::IsExpiring : 0) |
                    (E->containsErrors() ? ir::IsBroken : 0);
  return {.Is = Is,
          .Flags = static_cast<uint16_t>(Flags),
          .Of = Types.of(E->getType()),
          .Where = Sources.span(E),
          .Operands = std::move(Operands)};
}

Node Scope::implicit(Code Is, QualType Type, std::vector<Node> Operands,
                     uint16_t Flags) {
  const Span Where = Operands.empty() ? Span() : Operands.front().Where;
  return {.Is = Is,
          .Flags = static_cast<uint16_t>(Flags | ir::IsImplicit),
          .Of = Types.of(Type),
          .Where = Where,
          .Operands = std::move(Operands)};
}

Node Scope::integer(int64_t Value, QualType Type) {
  Node Number = implicit(Code::Integer, Type);
  Number.Value = Value;
  return Number;
}

ir::Variable &Scope::addLocal(const VarDecl *V) {
  Locals[V] = Lowered.Locals.size();
  ir::Variable &Local = Lowered.Locals.emplace_back();
  Named.describe(V, Local);
  Local.IsResult = V->isNRVOVariable();
  return Local;
}

Node Scope::newLocal(QualType Type) {
  Node Place = implicit(Code::Local, Type, {}, ir::IsAddress);
  Place.Value = Lowered.Locals.size();
  Lowered.Locals.push_back({.Of = Place.Of});
  return Place;
}

Node Scope::self() { return implicit(Code::This, Context.VoidPtrTy); }

Node Scope::thisPointer() {
  if (!CapturedThis || InMemberDefault)
    return self();
  Node Held = member(self(), CapturedThis);
  const QualType Type = CapturedThis->getType();
  return implicit(Type->isPointerType() ? Code::Load : Code::AddressOf,
                  Context.VoidPtrTy, operands(std::move(Held)));
}

Node Scope::member(Node Object, const FieldDecl *Field) {
  const std::optional<int64_t> Offset = Types.offset(Field);
  if (const std::optional<int64_t> Bit = Types.bitOffset(Field)) {
    Node Bits = implicit(Code::Bits, Field->getType(),
                         operands(std::move(Object)), ir::IsAddress);
    Bits.Value = *Bit;
    Bits.Width = Field->getBitWidthValue();
    return Bits;
  }
  if (!Offset) {
    const QualType Type = Field->getType().getNonReferenceType();
    return implicit(Code::Sequence, Type,
                    operands(std::move(Object),
                             implicit(Code::Unknown, Type, {}, ir::IsAddress)),
                    ir::IsAddress);
  }
  Node Part = implicit(Code::Member, Field->getType(),
                       operands(std::move(Object)), ir::IsAddress);
  Part.Value = *Offset;
  Part.Name = plainName(Field);
  Part.Other = Types.of(Field->getParent());
  return Part;
}

Node Scope::variable(const ValueDecl *D) {
  const QualType Type = D->getType().getNonReferenceType();
  if (const FieldDecl *Capture = Captures.lookup(D)) {
    Node Held = member(self(), Capture);
    if (!Capture->getType()->isReferenceType())
      return Held;
    return implicit(Code::Dereference, Type,
                    operands(implicit(Code::Load, Capture->getType(),
                                      operands(std::move(Held)))),
                    ir::IsAddress);
  }
  Node Place = implicit(Code::Unknown, Type, {}, ir::IsAddress);
  if (const auto Local = Locals.find(D); Local != Locals.end()) {
    Place.Is = Code::Local;
    Place.Value = Local->second;
  } else if (const auto *V = dyn_cast<VarDecl>(D); V && !V->isInvalidDecl()) {
    // Also an enclosing function's constant, which a lambda need not capture.
    Place.Is = Code::Global;
    Place.Named = Named.global(V);
  }
  return Place;
}

} // namespace launchlint
