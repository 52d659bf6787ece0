#include "operations/Intrinsics.h"
#include "simulate/Compiler.h"
#include "simulate/Numbers.h"

#include "llvm/Support/SaveAndRestore.h"

namespace launchlint::simulate {
namespace {

using ir::Code;
using O = ir::Operation;

Opcode opcodeOf(Op Operator, Opcode First) {
  return static_cast<Opcode>(static_cast<int>(First) +
                             static_cast<int>(Operator) -
                             static_cast<int>(Op::Add));
}

Format formatOrWord(const ir::Type &Type) {
  return formatOf(Type).value_or(Format());
}

bool changesVariable(const ir::Node &Root) {
  bool Changes = false;
  ir::walk(Root, [&](const ir::Node &N) {
    Changes |= N.Is == Code::Store || N.Is == Code::Update;
    return !Changes;
  });
  return Changes;
}

/// The bytes that hold a bit-field.
Format unitOf(unsigned Shift, unsigned Width) {
  return {Format::Unsigned,
          static_cast<uint8_t>(std::min(8U, (Shift + Width + 7) / 8))};
}

} // namespace

Operand Compiler::value(const Node &N) {
  if (!N.Of || N.has(ir::IsBroken) || N.Of->Is == ir::Type::Unknown)
    if (N.Is != Code::FunctionAddress && N.Is != Code::Cast) {
      locate(N.Where);
      return stop(N.has(ir::IsBroken) ? "it has a parse error"
                                      : "an expression is not modelled");
    }
  if (N.has(ir::IsAddress)) {
    const Place Found = place(N, /*IsAccessed=*/false);
    return Found.Held == Zero && Found.Width == 0
               ? Found.Address
               : stop("an expression is not modelled");
  }
  if (N.Of->Is != ir::Type::Record && N.Of->Is != ir::Type::Array)
    return scalar(N);
  const Operand Made = allocate(*N.Of);
  build(N, Made);
  return Made;
}

Operand Compiler::number(const Node &N, Format As) {
  if (isSmall(*N.Of))
    return N.has(ir::IsAddress) ? load(N) : value(N);
  const Operand Address =
      N.has(ir::IsAddress) ? place(N, /*IsAccessed=*/true).Address : value(N);
  const Register To = fresh();
  locate(N.Where);
  emit({.Code = Opcode::Load,
        .As = As,
        .To = To,
        .B = Address.In,
        .Flags = N.written().Of->Volatile ? uint8_t{Instruction::Volatile}
                                          : uint8_t{0},
        .Plus = Address.Plus});
  return {To};
}

void Compiler::discard(const Node &N) {
  if (N.Is == Code::FullExpression) {
    const size_t Kept = Own->Cleanups.size();
    discard(N[0]);
    unwind(Kept);
    Own->Cleanups.resize(Kept);
  } else if (N.Is == Code::Choice) {
    choose(N, [&](const Node &Arm) { return discard(Arm), Operand(); });
  } else if (N.Is == Code::Sequence) {
    for (const Node &Step : N.Operands)
      statement(Step);
  } else if (N.Is == Code::Cast) {
    discard(N[0]);
  } else if ((N.Is == Code::Store || N.Is == Code::Update) &&
             !N.has(ir::IsBroken)) {
    assign(N);
  } else if (N.Is != Code::Local && N.Is != Code::FunctionAddress) {
    value(N);
  }
}

void Compiler::initialize(Operand At, const ir::Type &Type, const Node &Init) {
  if (Type.isScalar()) {
    const Operand Value = value(Init);
    locate(Init.Where);
    return store({At}, Type, Value);
  }
  if (!Init.has(ir::IsAddress) && Init.Is != Code::Text)
    return build(Init, At);
  if (Init.Is != Code::Text || std::ssize(Init.Name) != Init.Value)
    return copy(At, value(Init), Type);
  invoke({.Does = {O::CopyBytes},
          .Arguments = {{At}, {}, {{Zero, Type.Bytes.value_or(0)}}},
          .Bytes = {Init.Name.c_str(), Init.Name.size() + 1}});
}

void Compiler::build(const Node &N, Operand Into) {
  switch (N.has(ir::IsBroken) ? Code::Unknown : N.Is) {
  case Code::Cast:
  case Code::Temporary:
    return initialize(Into, *N.Of, N[0]);
  case Code::FullExpression: {
    const size_t Kept = Own->Cleanups.size();
    initialize(Into, *N.Of, N[0]);
    unwind(Kept);
    return Own->Cleanups.resize(Kept);
  }
  case Code::Load:
  case Code::Store: {
    const Operand From = N.Is == Code::Load
                             ? place(N[0], /*IsAccessed=*/true).Address
                             : assign(N).first.Address;
    locate(N.Where);
    return copy(Into, From, *N.Of);
  }
  case Code::Sequence:
    for (const Node &Step : llvm::drop_end(N.Operands))
      statement(Step);
    return initialize(Into, *N.Of, N.Operands.back());
  case Code::Choice:
    choose(N, [&](const Node &Arm) {
      return initialize(Into, *N.Of, Arm), Operand();
    });
    return;
  case Code::Data:
    invoke({.Does = {O::CopyBytes},
            .Arguments = {{Into}, {}, {{Zero, N.Of->Bytes.value_or(0)}}},
            .Bytes = N.Name});
    return;
  case Code::Zero:
  case Code::Aggregate:
    return aggregate(N, Into);
  case Code::Construct:
    return construct(N, Into);
  case Code::Call:
  case Code::CallPointer:
    call(N, Into);
    return;
  default:
    locate(N.Where);
    stop(N.has(ir::IsBroken) ? "it has a parse error"
                             : "an expression is not modelled");
  }
}

void Compiler::aggregate(const Node &N, Operand Into) {
  if ((N.Is == Code::Zero || N.has(ir::ZeroesFirst)) &&
      !(N.Of->Definition && isEmpty(*N.Of->Definition)))
    fill(Into, N.Of->Bytes.value_or(0));
  for (const Node &Part : N.Operands) {
    // Default member initialisers refer to the object under construction.
    Operand &This = Own->Made.This;
    const llvm::SaveAndRestore Object(This,
                                      Part[0].has(ir::IsDefault) ? Into : This);
    if (Part.Width == 0)
      initialize(Into + Part.Value, *Part.Of, Part[0]);
    else
      store({Into + Part.Value / 8, Zero, static_cast<uint8_t>(Part.Value % 8),
             Part.Width},
            *Part.Of, value(Part[0]));
  }
}

Operand Compiler::advance(Operand Pointer, Operand Count,
                          const ir::Type &Pointee, bool Backwards) {
  if (!Pointee.Bytes && Pointee.Is != ir::Type::Void)
    return stop("the size of a type is not known");
  const int64_t Step = Pointee.Bytes.value_or(1) * (Backwards ? -1 : 1);
  const auto Fixed =
      static_cast<int64_t>(static_cast<uint64_t>(Count.Plus) * Step);
  if (Count.isConstant())
    return Pointer + Fixed;
  const Register To = fresh();
  emit({.Code = Opcode::Scale,
        .To = To,
        .A = Pointer.In,
        .B = Count.In,
        .Plus = Step});
  return Operand{To, Pointer.Plus} + Fixed;
}

/// A row may run into the next, as code that flattens an array means it to. An
/// array that is a member, and no mere header of a longer one, may not.
Compiler::Place Compiler::subscript(const Node &N, bool IsAccessed) {
  const Node &Array = N[0].written();
  const Operand Start =
      Array.Of->Is == ir::Type::Array && Array.has(ir::IsAddress)
          ? place(Array, IsAccessed).Address
          : value(N[0]);
  if (!isSmall(*N[1].Of))
    return {stop("an index of 128 bits is not modelled")};
  const Operand Index = value(N[1]);
  Operand Address = advance(Start, Index, *N.Of, /*Backwards=*/false);
  if (IsAccessed && Array.Is == Code::Member && N.Value > 1 &&
      !(Index.isConstant() && Index.Plus >= 0 && Index.Plus < N.Value)) {
    Address = copyOf(Address);
    const Register Checked = inRegister(Index);
    locate(N.Where, Array.Name);
    emit({.Code = Opcode::CheckIndex,
          .To = Address.In,
          .A = Checked,
          .Target = static_cast<uint32_t>(N.Value)});
  }
  return {Address};
}

Compiler::Place Compiler::place(const Node &N, bool IsAccessed) {
  auto ObjectOf = [&](const Node &Whole) {
    return Whole.has(ir::IsAddress) ? place(Whole, IsAccessed).Address
                                    : value(Whole);
  };
  if (!N.has(ir::IsAddress))
    return {value(N)};
  switch (N.has(ir::IsBroken) ? Code::Unknown : N.Is) {
  case Code::Local:
    if (const std::optional<Operand> &Fixed = Own->Fixed[N.Value])
      return {.Held = copyOf(*Fixed).In};
    if (const std::optional<Place> &Held = Own->Locals[N.Value])
      return *Held;
    break;
  case Code::Global:
    return {global(*N.Named)};
  case Code::FunctionAddress:
    return {codeObject(N.Callee, nullptr)};
  case Code::Text:
    return {text(N)};
  case Code::Member:
  case Code::Base:
    return {ObjectOf(N[0]) + N.Value};
  case Code::Bits:
    return {ObjectOf(N[0]) + N.Value / 8, Zero,
            static_cast<uint8_t>(N.Value % 8), N.Width};
  case Code::Subscript:
    return subscript(N, IsAccessed);
  case Code::Dereference:
    return {value(N[0])};
  case Code::Cast:
    return place(N[0], IsAccessed);
  case Code::FullExpression: {
    const size_t Kept = Own->Cleanups.size();
    const Place Inner = place(N[0], IsAccessed);
    unwind(Kept);
    Own->Cleanups.resize(Kept);
    return Inner;
  }
  case Code::Store:
  case Code::Update:
    return assign(N).first;
  case Code::Sequence:
    for (const Node &Step : llvm::drop_end(N.Operands))
      statement(Step);
    return place(N.Operands.back(), IsAccessed);
  case Code::Choice:
    return {choose(N, [&](const Node &Arm) { return value(Arm); })};
  case Code::Temporary: {
    const Operand Made = allocate(*N.Of);
    initialize(Made, *N.Of, N[0]);
    if (N.Callee)
      Own->Cleanups.push_back({Made, N.Callee});
    return {Made};
  }
  case Code::Call:
  case Code::CallPointer:
    return {call(N, {})};
  default:
    break;
  }
  locate(N.Where);
  return {stop(N.has(ir::IsBroken) ? "it has a parse error"
                                   : "an expression is not modelled")};
}

Operand Compiler::load(const Node &Lvalue) {
  const Node *N = &Lvalue;
  while (N->Is == Code::Cast && (*N)[0].has(ir::IsAddress) &&
         (*N)[0].Of->Is == N->Of->Is && (*N)[0].Of->Width == N->Of->Width &&
         (*N)[0].Of->Volatile == N->Of->Volatile)
    N = &(*N)[0];
  if (N->Is == Code::Local && Own->Fixed[N->Value])
    return *Own->Fixed[N->Value];
  if (N->Is == Code::Global && N->Named->Folded && isSmall(*N->Of))
    return {Zero, static_cast<int64_t>(
                      wrapped(*N->Named->Folded, formatOrWord(*N->Of)))};
  if (N->Is == Code::Choice)
    return choose(*N, [&](const Node &Arm) {
      return Arm.has(ir::IsAddress) ? load(Arm) : value(Arm);
    });
  if (N->Is == Code::Sequence) {
    for (const Node &Step : llvm::drop_end(N->Operands))
      statement(Step);
    return load(N->Operands.back());
  }
  if (N->Is == Code::Temporary)
    return value((*N)[0]);
  const Place From = place(*N, /*IsAccessed=*/true);
  if (From.Held == Zero)
    locate(N->Where);
  return load(From, *N->Of);
}

Operand Compiler::load(const Place &From, const ir::Type &Type) {
  if (From.Held != Zero)
    return {From.Held};
  if (!isSmall(Type)) {
    const Operand Copy = allocate(Type);
    copy(Copy, From.Address, Type);
    return Copy;
  }
  const Format As = formatOrWord(Type);
  const Register To = fresh();
  emit({.Code = Opcode::Load,
        .As = From.Width > 0 ? unitOf(From.Shift, From.Width) : As,
        .To = To,
        .B = From.Address.In,
        .Flags = static_cast<uint8_t>(
            (Type.Volatile ? Instruction::Volatile : 0) |
            (Type.Is == ir::Type::Pointer ? Instruction::IsPointer : 0)),
        .Plus = From.Address.Plus});
  if (From.Width == 0)
    return {To};
  const Format Word{As.Is == Format::Signed ? As.Is : Format::Unsigned};
  return binary(
      Opcode::Shr, Word,
      binary(Opcode::Shl, Word, {To}, {Zero, 64 - From.Shift - From.Width}),
      {Zero, 64 - From.Width});
}

void Compiler::store(const Place &To, const ir::Type &Type, Operand Value) {
  if (To.Held != Zero) {
    emit({.Code = Opcode::Assign,
          .To = To.Held,
          .B = Value.In,
          .Plus = Value.Plus});
    return;
  }
  if (!isSmall(Type))
    return copy(To.Address, Value, Type);
  Format As = formatOrWord(Type);
  if (To.Width > 0) {
    As = unitOf(To.Shift, To.Width);
    const auto Mask = static_cast<int64_t>(
        llvm::maskTrailingOnes<uint64_t>(std::min<unsigned>(To.Width, 64))
        << To.Shift);
    const Register Around = fresh();
    emit({.Code = Opcode::Load,
          .As = As,
          .To = Around,
          .B = To.Address.In,
          .Flags = Instruction::MayBeUnset,
          .Plus = To.Address.Plus});
    const Operand Kept = binary(Opcode::And, {}, {Around}, {Zero, ~Mask});
    Value = binary(Opcode::Or, {}, Kept,
                   binary(Opcode::And, {},
                          binary(Opcode::Shl, {}, Value, {Zero, To.Shift}),
                          {Zero, Mask}));
  }
  const Register From = inRegister(Value);
  emit({.Code = Opcode::Store,
        .As = As,
        .A = From,
        .B = To.Address.In,
        .Flags = Type.Volatile ? uint8_t{Instruction::Volatile} : uint8_t{0},
        .Plus = To.Address.Plus});
}

/// Gives the target, and the value of the expression.
std::pair<Compiler::Place, Operand> Compiler::assign(const Node &N) {
  const ir::Type &Type = *N[0].Of;
  Operand Value = value(N[1]), Old;
  if (!Value.isConstant() && changesVariable(N[0]))
    Value = copyOf(Value);
  const Place Target = place(N[0], /*IsAccessed=*/true);
  if (Target.Held == Zero)
    locate(N[0].Where);
  if (N.Is == Code::Update) {
    Old = load(Target, Type);
    if (N.has(ir::IsPostfix) && Target.Held != Zero)
      Old = copyOf(Old);
    if (Type.Is == ir::Type::Pointer) {
      Value = advance(Old, Value, *Type.Element, N.Operator == Op::Sub);
    } else {
      const Operand Left = convert(Old, Type, *N.Other);
      Value = convert(arithmetic(N.Operator, Left,
                                 convert(Value, *N[1].Of, *N.Other), *N.Other),
                      *N.Other, Type);
    }
  }
  store(Target, Type, Value);
  return {Target, N.has(ir::IsPostfix) ? Old : Value};
}

Operand Compiler::convert(Operand Value, const ir::Type &From,
                          const ir::Type &To) {
  if (!From.isScalar() || !To.isScalar())
    return stop("a conversion is not modelled");
  if (!isSmall(From) || !isSmall(To))
    return convertWide(Value, From, To);
  return convert(Value, formatOrWord(From), formatOrWord(To));
}

Operand Compiler::convert(Operand Value, Format From, Format To) {
  const O Converts{O::Compute, ir::Formula::Convert};
  if (From == To)
    return Value;
  if (Value.isConstant())
    return {Zero,
            static_cast<int64_t>(simulate::calculate(
                Converts, {{static_cast<uint64_t>(Value.Plus), From}}, To))};
  if (From.isReal() || To.isReal())
    return invoke({Converts, To, {{Value, From}}});
  if (To.Is == Format::Boolean)
    return binary(Opcode::Unequal, {}, Value, {});
  if (To.Bytes == sizeof(uint64_t) || From.Is == Format::Boolean ||
      (To.Bytes > From.Bytes &&
       (From.Is == Format::Unsigned || To.Is == Format::Signed)))
    return Value;
  const Register Cut = fresh();
  emit({.Code = Opcode::Wrap,
        .As = To,
        .To = Cut,
        .B = Value.In,
        .Plus = Value.Plus});
  return {Cut};
}

Operand Compiler::arithmetic(Op Operator, Operand Left, Operand Right,
                             const ir::Type &Type) {
  if (!Type.isScalar())
    return stop("arithmetic on '" + Type.Name + "' is not modelled");
  if (!isSmall(Type))
    return wide(opcodeOf(Operator, Opcode::Add), Left, Right, Type);
  const Format As = formatOrWord(Type);
  return binary(opcodeOf(Operator, As.isReal() ? Opcode::RealAdd : Opcode::Add),
                As, Left, Right);
}

Operand Compiler::compare(const Node &N) {
  const ir::Type &Type = *N[0].Of;
  const Operand Left = value(N[0]), Right = value(N[1]);
  const auto Code =
      static_cast<Opcode>(static_cast<int>(Opcode::Less) + N.Value);
  if (!isSmall(Type))
    return convert(wide(Code, Left, Right, Type), Type, *N.Of);
  if (Type.Is != ir::Type::Real)
    return binary(Code, formatOrWord(Type), Left, Right);
  const Operand Truth =
      binary(Opcode::RealCompare, formatOrWord(Type), Left, Right);
  P.Code.back().Target = N.Value;
  return Truth;
}

Operand Compiler::condition(const Node &N) {
  static const ir::Type Truth{.Is = ir::Type::Boolean, .Bytes = 1};
  const Operand Value = value(N);
  return N.Of ? convert(Value, *N.Of, Truth) : Value;
}

Operand Compiler::logical(const Node &N) {
  const bool IsAnd = N.Is == Code::And;
  const Operand First = condition(N[0]);
  if (First.isConstant())
    return (First.Plus != 0) == IsAnd ? condition(N[1]) : First;
  const Format Truth{Format::Boolean, 1};
  const Operand Result = copyOf(First);
  const uint32_t Skip =
      branch(IsAnd ? Result : binary(Opcode::Xor, Truth, Result, {Zero, 1}),
             N[0].Where, Discard, Instruction::OnlyTests);
  const size_t Kept = Own->Cleanups.size();
  const Operand Second = condition(N[1]);
  Own->Cleanups.resize(Kept);
  emit({.Code = IsAnd ? Opcode::And : Opcode::Or,
        .As = Truth,
        .To = Result.In,
        .A = Result.In,
        .B = Second.In,
        .Plus = Second.Plus});
  land(Skip);
  return Result;
}

/// A temporary that only one arm makes is never destroyed.
Operand Compiler::choose(const Node &N,
                         llvm::function_ref<Operand(const Node &)> Arm) {
  const Operand Truth = condition(N[0]);
  if (Truth.isConstant())
    return Arm(N[Truth.Plus != 0 ? 1 : 2]);
  const Register Result = fresh(), Saved = fresh();
  const llvm::SaveAndRestore Outer(Now.Condition);
  auto Take = [&](const Node &Each) {
    const size_t Kept = Own->Cleanups.size();
    const Operand Value = Arm(Each);
    Own->Cleanups.resize(Kept);
    emit({.Code = Opcode::Assign,
          .To = Result,
          .B = Value.In,
          .Plus = Value.Plus});
  };
  const uint32_t Else = branch(Truth, N[0].Where, Saved, 0);
  Take(N[1]);
  const uint32_t End = emit({Opcode::Jump});
  land(Else);
  Take(N[2]);
  land(End);
  emit({.Code = Opcode::Join, .A = Saved});
  return {Result};
}

Operand Compiler::scalar(const Node &N) {
  static const ir::Type Long{.Is = ir::Type::Integer, .Bytes = 8};
  switch (N.Is) {
  case Code::Integer:
    return N.Of->isInteger() && !isSmall(*N.Of)
               ? convert({Zero, N.Value}, Long, *N.Of)
               : Operand{Zero, static_cast<int64_t>(
                                   wrapped(N.Value, formatOrWord(*N.Of)))};
  case Code::Real:
    return {Zero, static_cast<int64_t>(bitsOf(std::bit_cast<double>(N.Value),
                                              formatOrWord(*N.Of)))};
  case Code::Zero:
    return N.Of->isInteger() ? convert({}, Long, *N.Of) : Operand();
  case Code::FunctionAddress:
    return codeObject(N.Callee, nullptr);
  case Code::This:
    return Own->Made.This;
  case Code::Builtin: {
    const Register To = fresh();
    const int64_t Variable =
        llvm::find(IndexVariables, N.Name) - IndexVariables.begin();
    emit({.Code = Opcode::Index,
          .To = To,
          .Target = static_cast<uint32_t>(3 * Variable + N.Value)});
    return {To};
  }
  case Code::Base:
    return value(N[0]) + N.Value;
  case Code::AddressOf:
  case Code::Cast:
    return value(N[0]);
  case Code::FullExpression: {
    const size_t Kept = Own->Cleanups.size();
    const Operand Result = value(N[0]);
    unwind(Kept);
    Own->Cleanups.resize(Kept);
    return Result;
  }
  case Code::Load:
    // Only the load itself tells that a member is a reference.
    if (N.Of->Is == ir::Type::Reference)
      return load(place(N[0], /*IsAccessed=*/true), *N.Of);
    return load(N[0]);
  case Code::Store:
  case Code::Update:
    return assign(N).second;
  case Code::Convert: {
    const Operand Given = value(N[0]);
    // An index that is cut short is reported here.
    if (N.Of->isInteger() && N.Of->Bytes < N[0].Of->Bytes && N.Where.valid())
      locate(N.Where);
    return convert(Given, *N[0].Of, *N.Of);
  }
  case Code::Arithmetic: {
    // A shift's operands, and the 0 of a negation, keep their own types.
    auto Widened = [&](const Node &Each) {
      return isSmall(*N.Of) == isSmall(*Each.Of)
                 ? value(Each)
                 : convert(value(Each), *Each.Of, *N.Of);
    };
    const Operand Left = Widened(N[0]);
    return arithmetic(N.Operator, Left, Widened(N[1]), *N.Of);
  }
  case Code::Compare:
    return compare(N);
  case Code::Advance: {
    const Operand Pointer = value(N[0]);
    return advance(Pointer, value(N[1]), *N.Of->Element, N.Operator == Op::Sub);
  }
  case Code::Distance: {
    const Operand Left = value(N[0]);
    return binary(Opcode::Div, {Format::Signed},
                  binary(Opcode::Sub, {}, Left, value(N[1])),
                  {Zero, N[0].Of->Element->Bytes.value_or(1)});
  }
  case Code::Not:
    return binary(Opcode::Xor, {Format::Boolean, 1}, condition(N[0]),
                  {Zero, 1});
  case Code::And:
  case Code::Or:
    return logical(N);
  case Code::Choice:
    return choose(N, [&](const Node &Arm) { return value(Arm); });
  case Code::Sequence:
    for (const Node &Step : llvm::drop_end(N.Operands))
      statement(Step);
    return N.Of->Is == ir::Type::Void && N.Operands.back().Is == Code::Unknown
               ? Operand()
               : value(N.Operands.back());
  case Code::Call:
  case Code::CallPointer:
    return call(N, {});
  // A child grid runs apart, and is judged where it is launched.
  case Code::Launch:
    return {};
  default:
    locate(N.Where);
    return stop(N.Is == Code::New || N.Is == Code::Delete
                    ? "the device's heap is not modelled"
                    : "an expression is not modelled");
  }
}

} // namespace launchlint::simulate
