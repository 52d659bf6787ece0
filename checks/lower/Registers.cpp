#include "lower/Registers.h"

#include "lower/Expressions.h"
#include "model/Architecture.h"

#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace launchlint {
namespace {

using ir::Code;
using ir::Node;
using O = ir::Operation;

constexpr unsigned MaxNumbered = 256;

std::string operandName(unsigned Number) { return "%" + llvm::utostr(Number); }

bool onlyReads(const Node &Value) {
  bool Changes = false;
  ir::walk(Value, [&](const Node &Part) {
    Changes |= llvm::is_contained({Code::Store, Code::Update, Code::Call,
                                   Code::CallPointer, Code::Construct},
                                  Part.Is);
    return !Changes;
  });
  return !Changes;
}

} // namespace

Registers::Registers(Scope &In, const GCCAsmStmt *Asm, Node &Block)
    : In(In), Block(Block), Where(In.Sources.span(Asm)),
      Outputs(Asm->getNumOutputs()) {
  for (unsigned I = 0; I < Outputs + Asm->getNumInputs(); ++I) {
    const bool IsOutput = I < Outputs;
    const clang::Expr *Given =
        IsOutput ? Asm->getOutputExpr(I) : Asm->getInputExpr(I - Outputs);
    const QualType Type = Given->getType().getUnqualifiedType();
    const Node &Own = Written[operandName(I)] =
        IsOutput ? In.Expressions->lower(Given) : In.Expressions->value(Given);
    if (!Own.Of->isScalar())
      continue;
    // "0" ties an input to that output.
    unsigned Tied = I;
    if (!IsOutput)
      StringRef(Asm->getInputConstraint(I - Outputs)).getAsInteger(10, Tied);
    if (Tied != I && Places.contains(operandName(Tied))) {
      Block.Operands.push_back(write(operandName(Tied), Own));
      Places[operandName(I)] = Node(Places[operandName(Tied)]);
      continue;
    }
    Places[operandName(I)] = temporary(Type, !IsOutput ? Own
                                             : Asm->isOutputPlusConstraint(I)
                                                 ? load(Own)
                                                 : operate({O::Invent}, Type));
  }
}

void Registers::storeOutputs() {
  for (unsigned I = 0; I < Outputs; ++I) {
    const auto Held = Places.find(operandName(I));
    const Node &Target = Written[operandName(I)];
    Block.Operands.push_back(
        Held == Places.end()
            ? operate({O::Unmodelled}, In.Context.VoidTy,
                      operands(Node(Target)))
            : Node{.Is = Code::Store,
                   .Flags = ir::IsAddress,
                   .Of = Target.Of,
                   .Where = Target.Where,
                   .Operands = operands(Node(Target), load(Held->second))});
  }
}

QualType Registers::typeOf(ir::Format Format) const {
  switch (Format.Is) {
  case ir::Format::Boolean:
    return In.Context.BoolTy;
  case ir::Format::Float:
    return Format.Count == 1 ? In.Context.FloatTy : In.Context.UnsignedLongTy;
  case ir::Format::Double:
    return In.Context.DoubleTy;
  default:
    return In.Context.getIntTypeForBitwidth(8 * Format.size(),
                                            Format.Is == ir::Format::Signed);
  }
}

Node Registers::node(Code Is, QualType Type, std::vector<Node> Operands,
                     uint16_t Flags) {
  Node Made = In.implicit(Is, Type, std::move(Operands), Flags);
  if (!Made.Where.valid() || Is == Code::Call)
    Made.Where = Where;
  return Made;
}

Node Registers::operate(O Does, QualType Result, std::vector<Node> Arguments) {
  Node Call = node(Code::Call, Result, std::move(Arguments));
  Call.Does = Does;
  Call.Name = "inline PTX";
  return Call;
}

Node Registers::compute(Op Operator, Node Left, Node Right) {
  Node Made =
      node(Code::Arithmetic, {}, operands(std::move(Left), std::move(Right)));
  Made.Operator = Operator;
  Made.Of = Made[0].Of;
  Made.Where = {};
  return Made;
}

Node Registers::compare(ir::Relation How, Node Left, Node Right) {
  Node Made = node(Code::Compare, In.Context.BoolTy,
                   operands(std::move(Left), std::move(Right)));
  Made.Value = static_cast<int64_t>(How);
  Made.Where = {Where.File, Where.Begin, Where.End};
  return Made;
}

Node Registers::load(Node Place) {
  Node Value = node(Code::Load, {}, operands(std::move(Place)));
  Value.Of = Value[0].Of;
  return Value;
}

Node Registers::view(Node Value, const ir::Type *As) {
  const ir::Type &From = *Value.Of;
  if (From.Is == As->Is && From.Width == As->Width)
    return Value;
  const bool IsReal = From.Is == ir::Type::Real || As->Is == ir::Type::Real;
  Node Seen =
      IsReal ? operate({O::Reinterpret}, {}, operands(std::move(Value)))
             : node(As->Is == ir::Type::Pointer ? Code::Cast : Code::Convert,
                    {}, operands(std::move(Value)));
  Seen.Of = As;
  return Seen;
}

Node Registers::temporary(QualType Type, Node Init) {
  Node Place = In.newLocal(Type);
  Block.Operands.push_back(
      {.Is = Code::Declare,
       .Operands = operands(Node(Place), std::move(Init))});
  return Place;
}

void Registers::declare(const ptx::Instruction &Declaration) {
  const auto Formats = Declaration.formats();
  if (Formats.empty())
    return;
  const QualType Type = typeOf(Formats.front());
  auto Add = [&](const std::string &Name) {
    Places[Name] = temporary(Type, operate({O::Invent}, Type));
  };
  for (const ptx::Operand &Each : Declaration.Operands) {
    const auto [Name, Count] = Each.Terms.front().split('<');
    unsigned Numbered = 0;
    if (Count.rtrim('>').getAsInteger(10, Numbered))
      Add(Name.str());
    for (unsigned I = 0; I < std::min(Numbered, MaxNumbered); ++I)
      Add(Name.str() + llvm::utostr(I));
  }
}

Node Registers::index(StringRef Variable, unsigned Axis) {
  Node Index = node(Code::Builtin, In.Context.UnsignedIntTy);
  Index.Name = Variable;
  Index.Value = Axis;
  return Index;
}

Node Registers::rank() {
  Node Rank = index("threadIdx", 2);
  for (const unsigned Axis : {1, 0})
    Rank = compute(Op::Add,
                   compute(Op::Mul, std::move(Rank), index("blockDim", Axis)),
                   index("threadIdx", Axis));
  return Rank;
}

Node Registers::lane() {
  return compute(Op::Rem, rank(),
                 In.integer(WarpSize, In.Context.UnsignedIntTy));
}

Node Registers::special(StringRef Name) {
  auto Number = [&](int64_t Value) {
    return In.integer(Value, In.Context.UnsignedIntTy);
  };
  const auto [Vector, Axis] = Name.split('.');
  const StringRef Variable = llvm::StringSwitch<StringRef>(Vector)
                                 .Case("%tid", "threadIdx")
                                 .Case("%ntid", "blockDim")
                                 .Case("%ctaid", "blockIdx")
                                 .Case("%nctaid", "gridDim")
                                 .Default("");
  if (!Variable.empty() && llvm::is_contained({"x", "y", "z"}, Axis))
    return index(Variable, Axis[0] - 'x');
  if (Name == "%laneid")
    return lane();
  if (Name == "WARP_SZ")
    return Number(WarpSize);
  if (!Name.consume_front("%lanemask_"))
    return {};
  const Node Own = compute(Op::Shl, Number(1), lane());
  Node Mask = compute(Op::Sub, Own, Number(1));
  if (Name == "le" || Name == "gt")
    Mask = compute(Op::BitOr, std::move(Mask), Own);
  if (Name.starts_with("g"))
    Mask = compute(Op::BitXor, std::move(Mask), Number(UINT32_MAX));
  return Name == "eq" ? Own : Mask;
}

Node Registers::literal(StringRef Term, QualType As) {
  const bool IsNegative = Term.consume_front("-");
  uint64_t Bits = 0;
  double Real = 0;
  if (Term.consume_front_insensitive("0f") && !Term.getAsInteger(16, Bits))
    return In.integer(Bits, In.Context.UnsignedIntTy);
  if ((Term.consume_front_insensitive("0d") && !Term.getAsInteger(16, Bits)) ||
      (!As->isRealFloatingType() && !Term.rtrim("uU").getAsInteger(0, Bits)))
    return In.integer(IsNegative ? -Bits : Bits, In.Context.LongTy);
  if (!As->isRealFloatingType() || Term.getAsDouble(Real))
    return {};
  Node Number = node(Code::Real, As);
  Number.Value = std::bit_cast<int64_t>(IsNegative ? -Real : Real);
  return Number;
}

Node Registers::read(StringRef Term, QualType As) {
  if (Term.consume_front("!"))
    return node(Code::Not, In.Context.BoolTy,
                operands(read(Term, In.Context.BoolTy)));
  Node Value = Places.contains(Term) ? load(Places[Term]) : special(Term);
  if (const auto Given = Written.find(Term); Given != Written.end())
    Value.Where = Given->second.Where;
  if (!Value.present())
    Value = literal(Term, As);
  return Value.present() ? view(std::move(Value), In.Types.of(As))
                         : operate({O::Invent}, As);
}

Node Registers::write(StringRef Term, Node Value) {
  const auto Found = Places.find(Term);
  if (Found == Places.end())
    return Value;
  const Node &Place = Found->second;
  return {.Is = Code::Store,
          .Flags = ir::IsAddress,
          .Of = Place.Of,
          .Operands = operands(Node(Place), view(std::move(Value), Place.Of))};
}

Node Registers::address(const ptx::Operand &Terms, bool IsShared,
                        QualType Element) {
  const QualType Bytes = In.Context.getPointerType(In.Context.CharTy);
  const StringRef Base = Terms.Terms.front();
  const auto Given = Written.find(Base);
  Node Pointer;
  // A pointer keeps its own text, which findings quote.
  if (Given != Written.end() && Given->second.Of->Is == ir::Type::Pointer &&
      !Given->second.has(ir::IsAddress) && onlyReads(Given->second))
    Pointer = node(Code::Cast, Bytes, operands(Node(Given->second)));
  else
    Pointer = read(Base, IsShared ? In.Context.UnsignedLongTy : Bytes);
  if (IsShared && Pointer.Of->Is != ir::Type::Pointer) {
    const Span Text = Pointer.Where;
    Pointer = operate({O::FromShared}, Bytes, operands(std::move(Pointer)));
    Pointer.Where = Text;
  }
  for (const StringRef Offset : llvm::drop_begin(Terms.Terms)) {
    Pointer =
        node(Code::Advance, Bytes,
             operands(std::move(Pointer), read(Offset, In.Context.LongTy)));
    Pointer.Operator = Op::Add;
  }
  return node(Code::Cast, In.Context.getPointerType(Element),
              operands(std::move(Pointer)));
}

} // namespace launchlint
