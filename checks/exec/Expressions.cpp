#include "exec/Machine.h"

#include "llvm/Support/SaveAndRestore.h"

#include <bit>

namespace launchlint {

using ir::Code;
using ir::Node;

Expr Expressions::eval(const Node &N, Expr Into) {
  if (!N.Of)
    return makeOpaque();
  if (++M.Path.Steps > M.Path.StepLimit || M.Path.dead())
    return M.Data.unknownFor(N);
  const Expr Result = evalNode(N, Into);
  return Result.valid() ? Result : M.Data.unknownFor(N);
}

Expr Expressions::condition(const Node &N) {
  const Expr Value = eval(N);
  M.Status.use(Value);
  if (!N.Of || !N.Of->isScalar() || N.has(ir::IsAddress))
    return makeOpaque({0, 1});
  const Expr Holds = M.Math.convert(
      Value, *N.Of, {.Is = ir::Type::Boolean, .Width = {1, false}});
  if (!M.onDevice() && Holds.has(kind::Input))
    for (const Expr Either : {Holds, !Holds})
      for (const Expr Part : conjuncts(Either))
        M.P.Tests.try_emplace(Part, N.Where);
  return Holds;
}

void Expressions::initialize(Expr Address, const ir::Type &Type,
                             const Node &Init) {
  const bool Typeless = Init.Of->Is == ir::Type::Unknown;
  if (Type.isScalar() && !Typeless)
    return M.Data.store(Address, Type, eval(Init));
  const Expr Built = eval(Init, Address);
  if (Typeless || Init.Is == Code::Text || Init.Is == Code::Data)
    M.Data.forgetPart(Address, Type);
  else
    M.Data.copy(Address, Built, Type);
}

Expr Expressions::evalNode(const Node &N, Expr Into) {
  switch (N.Is) {
  case Code::Integer:
    return N.Of->Width.Signed ? Int(N.Value)
                              : Int(static_cast<uint64_t>(N.Value));
  case Code::Real:
    return M.Math.real(std::bit_cast<double>(N.Value));
  case Code::Text:
    return M.Statics.addressOfText(N);
  case Code::TooDeep:
    M.Path.Steps = M.Path.StepLimit + 1;
    return {};
  case Code::Local:
    return M.frame().Addresses[N.Value];
  case Code::Global:
    return M.Statics.addressOf(*N.Named);
  case Code::FunctionAddress:
    return M.Statics.addressOf(*N.Callee);
  case Code::This:
    return M.frame().This;
  case Code::Builtin:
    return M.onDevice() ? M.Device.index(N.Name, N.Value) : Expr();
  case Code::Member: {
    const Expr Object = eval(N[0]);
    M.Fields.noteUse(Object, N);
    return Object + N.Value;
  }
  case Code::Bits:
    return eval(N[0]) + N.Value / CHAR_BIT;
  case Code::Base:
    return eval(N[0]) + N.Value;
  case Code::AddressOf:
  case Code::Dereference:
    return eval(N[0]);
  case Code::Cast:
    return eval(N[0], Into);
  case Code::Load:
    return load(N);
  case Code::Store:
  case Code::Update:
    return assign(N);
  case Code::Convert: {
    const Expr Value = eval(N[0]);
    if (N.Of->Is == ir::Type::Boolean)
      M.Status.use(Value);
    return M.Math.convert(Value, *N[0].Of, *N.Of);
  }
  case Code::Subscript:
  case Code::Arithmetic:
  case Code::Compare:
  case Code::Advance:
  case Code::Distance:
    return binary(N);
  case Code::Not:
    return !condition(N[0]);
  case Code::And:
  case Code::Or:
    return logical(N);
  case Code::Choice:
    return choice(N, Into);
  case Code::Sequence:
    for (const Node &Step : llvm::drop_end(N.Operands))
      M.Run.exec(Step);
    return eval(N.Operands.back(), Into);
  case Code::Temporary:
    return temporary(N);
  case Code::FullExpression: {
    const size_t Owned = M.frame().Cleanups.size();
    const Expr Value = eval(N[0], Into);
    M.Invoke.leaveScope(Owned);
    return Value;
  }
  case Code::Aggregate:
  case Code::Zero:
    return aggregate(N, Into);
  case Code::Construct:
    return M.Invoke.construct(N, Into);
  case Code::Call:
  case Code::CallPointer:
    return M.Invoke.call(N, Into);
  case Code::New:
    return allocate(N);
  case Code::Delete: {
    const Expr Pointer = eval(N[0]);
    if (N.Callee && !Pointer.is(0))
      M.Invoke.destroy({Pointer, N.Callee, &N});
    M.Data.release(Pointer);
    return 0;
  }
  case Code::Throw:
    M.Status.use(eval(N[0]));
    M.trap(N.Where);
    return 0;
  case Code::Launch:
    M.Launches.evalLaunch(N);
    return 0;
  default:
    return {};
  }
}

/// Its bytes are touched, but its value is not followed.
Expr Expressions::useBitField(const Node &Place, bool Writes) {
  static const ir::Type Byte{
      .Is = ir::Type::Integer, .Width = {CHAR_BIT, false}, .Bytes = 1};
  const Expr First = eval(Place);
  for (int64_t At = 0; At * CHAR_BIT < Place.Value % CHAR_BIT + Place.Width;
       ++At)
    if (Writes)
      M.Data.store(First + At, Byte, makeOpaque(Byte.Width.range()), &Place);
    else
      M.Data.load(First + At, Byte, &Place);
  return {};
}

Expr Expressions::load(const Node &N) {
  const Node &Place = N[0].written();
  if (N[0].Is == Code::Bits)
    return useBitField(N[0], /*Writes=*/false);
  if (!M.onDevice())
    if (const Expr Fixed = M.Env.Known.ValueOfMember(M, Place); Fixed.valid())
      return Fixed;
  // The operand's type is the volatile one, and only its own is a reference.
  const ir::Type &Type = N.Of->Is == ir::Type::Reference ? *N.Of : *N[0].Of;
  return M.Data.load(eval(N[0]), Type, &N[0]);
}

Expr Expressions::compute(Op Operator, Expr A, Expr B, const ir::Type &Type,
                          const Node *Written) {
  M.Path.addCost(1);
  if (Type.Is == ir::Type::Real)
    return M.Math.onReals(Operator, A, B);
  // The model's integers end below 128 bits.
  if (!Type.isScalar() || Type.Bytes > int64_t{sizeof(int64_t)})
    return makeOpaque();
  const Expr Exact = Arithmetic::onIntegers(Operator, A, B);
  if (Written && Exact.op() == Operator && Exact != A && Exact != B)
    M.Names.noteOperator(Exact, *Written);
  return wrap(Type.Width, Exact);
}

Expr Expressions::assign(const Node &N) {
  const Node &Target = N[0];
  const ir::Type &Type = *Target.Of;
  Expr Value = eval(N[1]);
  if (Target.Is == Code::Bits)
    return useBitField(Target, /*Writes=*/true);
  const Expr Address = eval(Target);
  Expr Old;
  if (N.Is == Code::Update) {
    Old = M.Data.load(Address, Type, &Target);
    Value = Type.Is == ir::Type::Pointer
                ? M.Data.advance(Old, N.Operator == Op::Add ? Value : 0 - Value,
                                 *Type.Element)
                : M.Math.convert(compute(N.Operator,
                                         M.Math.convert(Old, Type, *N.Other),
                                         Value, *N.Other, nullptr),
                                 *N.Other, Type);
  }
  // The 1 of a `++` is not in the source.
  if (const ir::Variable *V = M.frame().variableAt(Target.written());
      V && !M.onDevice() && N[1].Where.valid())
    Value = M.Names.named(Value, *V, /*Declares=*/false);
  M.Data.store(Address, Type, Value, &Target);
  if (N.has(ir::IsPostfix))
    return Old;
  return N.has(ir::IsAddress) ? Address : Value;
}

Expr Expressions::binary(const Node &N) {
  const Expr A = eval(N[0]);
  const Expr B = eval(N[1]);
  const ir::Type &Left = *N[0].Of;
  if (N.Is == Code::Arithmetic)
    return compute(N.Operator, A, B, *N.Of, &N);
  if (N.Is == Code::Compare) {
    M.Status.use(A);
    M.Status.use(B);
    const auto How = static_cast<ir::Relation>(N.Value);
    if (Left.Is == ir::Type::Real)
      return Arithmetic::compareReals(How, A, B);
    const Expr Holds = M.Math.compare(How, A, B, M.Path.Now);
    if (Holds.has(kind::Varying))
      M.Names.noteOperator(Holds, N);
    return Holds;
  }
  if (!Left.Element)
    return {};
  if (N.Is == Code::Distance)
    return M.Math.distance(A, B, Left.Element->Bytes.value_or(1), M.Path.Now);
  if (N.Is == Code::Subscript)
    M.Accesses.noteIndex(N, B);
  return M.Data.advance(A, N.Operator == Op::Sub ? 0 - B : B, *Left.Element);
}

Expr Expressions::logical(const Node &N) {
  const Expr First = condition(N[0]);
  Expr Second = N.Is == Code::Or;
  const size_t Owned = M.frame().Cleanups.size();
  const llvm::SaveAndRestore Tested(M.Device.Test, &N[0]);
  M.Path.branch(
      N.Is == Code::And ? First : !First,
      [&] { return Second = condition(N[1]); }, [] { return Expr(0); });
  M.frame().Cleanups.resize(Owned);
  return N.Is == Code::And ? First && Second : First || Second;
}

/// A temporary that only one arm makes is never destroyed if the arm has a
/// value.
Expr Expressions::arm(const Node &N, Expr Into) {
  const size_t Owned = M.frame().Cleanups.size();
  Expr Value = Into;
  if (Into.valid() && N.Of->Is != ir::Type::Void)
    initialize(Into, *N.Of, N);
  else
    Value = eval(N);
  if (N.Of->Is == ir::Type::Void)
    M.Invoke.unwind(Owned);
  M.frame().Cleanups.resize(Owned);
  return Value;
}

Expr Expressions::choice(const Node &N, Expr Into) {
  if (N.Of->Is != ir::Type::Record || N.has(ir::IsAddress))
    Into = {};
  else if (!Into.valid())
    Into = M.Data.automatic("", *N.Of);
  const llvm::SaveAndRestore Tested(M.Device.Test, &N[0]);
  return M.Path.branch(
      condition(N[0]), [&] { return arm(N[1], Into); },
      [&] { return arm(N[2], Into); });
}

Expr Expressions::temporary(const Node &N) {
  if (N.Of->isScalar()) {
    const Expr Address = M.Data.automatic("", *N.Of);
    initialize(Address, *N.Of, N[0]);
    return Address;
  }
  const Expr Address = eval(N[0]);
  if (N.Callee)
    M.frame().Cleanups.push_back({Address, N.Callee, &N});
  return Address;
}

Expr Expressions::aggregate(const Node &N, Expr Into) {
  if (N.Of->isScalar() || N.Of->Is == ir::Type::Void)
    return N.Of->Is == ir::Type::Real ? ratio(0) : 0;
  // A long table is not followed.
  constexpr size_t MaxElements = 64;
  if (N.Of->Is == ir::Type::Array && N.Operands.size() > MaxElements)
    return {};
  const Expr Address = Into.valid() ? Into : M.Data.automatic("", *N.Of);
  if (N.Is == Code::Zero || N.has(ir::ZeroesFirst))
    M.Data.zero(Address, *N.Of);
  for (const Node &Part : N.Operands) {
    // Default member initialisers refer to the object under construction.
    Expr &This = M.frame().This;
    const llvm::SaveAndRestore Object(This, Part[0].has(ir::IsDefault) ? Address
                                                                       : This);
    if (Part.Width > 0)
      eval(Part[0]);
    else
      initialize(Address + Part.Value, *Part.Of, Part[0]);
  }
  return Address;
}

Expr Expressions::allocate(const Node &N) {
  const Expr Count = eval(N[0]);
  const ir::Type &Made = *N.Of->Element;
  if (!Made.Bytes || M.onDevice())
    return {};
  const Expr Address =
      M.Data.allocate(Space::HostHeap, Count * *Made.Bytes, N.Where).Base;
  if (N[1].present())
    initialize(Address, Made, N[1]);
  return Address;
}

} // namespace launchlint
