#include "lower/Assembly.h"

#include "lower/Registers.h"
#include "model/Architecture.h"

#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace launchlint {
namespace {

using ir::Code;
using ir::Format;
using ir::Formula;
using ir::Node;
using ir::Relation;
using O = ir::Operation;

constexpr int64_t MatrixRows = 8, RowBytes = 16;

/// With Clang's "$1" and "${1}" as "%1" again.
std::string textOf(const GCCAsmStmt *Asm, const ASTContext &Context) {
  llvm::SmallVector<GCCAsmStmt::AsmStringPiece> Pieces;
  unsigned Offset = 0;
  if (Asm->isSimple() || Asm->AnalyzeAsmString(Pieces, Context, Offset) != 0)
    return Asm->getAsmString();
  std::string Text;
  for (const GCCAsmStmt::AsmStringPiece &Piece : Pieces)
    Text += Piece.isString() ? Piece.getString()
                             : "%" + llvm::utostr(Piece.getOperandNo());
  // On an x86 host, Clang takes braces and bars for a choice of dialects.
  for (const auto &[Escaped, Plain] :
       {std::pair("$(", "{"), {"$)", "}"}, {"$|", "|"}, {"${:uid}", ""}})
    for (size_t At = Text.find(Escaped); At != std::string::npos;
         At = Text.find(Escaped, At))
      Text.replace(At, strlen(Escaped), Plain);
  return Text;
}

/// Lowers one instruction into a block of its own.
class InstructionLowering {
public:
  InstructionLowering(Scope &In, Registers &R, const ptx::Instruction &Own)
      : In(In), R(R), Own(Own), Formats(Own.formats()),
        Type(Formats.empty() ? In.Context.UnsignedIntTy
                             : R.typeOf(Formats.back())) {}

  /// \p Waits if the instruction stands in a loop that repeats until it holds.
  Node lower(bool Waits) {
    const O Does = Own.operation();
    switch (Does.Is) {
    case O::None:
    case O::Compute:
      if (!calculate(Does))
        invent();
      break;
    case O::Load:
    case O::Store:
    case O::Atomic:
      access(Does);
      break;
    case O::CopyAsync:
      copy(Does);
      break;
    case O::Shuffle:
      shuffle(Does);
      break;
    case O::Vote:
      vote(Does);
      break;
    case O::Converge:
      multiply(Does);
      break;
    case O::ActiveMask:
      give(R.operate(Does, Type));
      break;
    case O::InitPhases:
    case O::ArriveInPhase:
    case O::TestPhase:
      usePhaseBarrier(Waits && Does.Is == O::TestPhase
                          ? O{Does.Is, Does.By, Does.Among}
                          : Does);
      break;
    case O::Unmodelled:
      leaveOut(Does);
      break;
    default:
      plain(Does);
    }
    return std::move(Block);
  }

private:
  StringRef term(size_t I) const {
    return I < Own.Operands.size() ? Own.Operands[I].Terms.front() : "";
  }
  Node operand(size_t I, QualType As = {}) {
    return R.read(term(I), As.isNull() ? Type : As);
  }
  Node number(int64_t Value, QualType As = {}) {
    return In.integer(Value, As.isNull() ? In.Context.UnsignedIntTy : As);
  }
  Node convert(Node Value, QualType To) {
    return R.node(Code::Convert, To, operands(std::move(Value)));
  }
  void add(Node Step) { Block.Operands.push_back(std::move(Step)); }
  void give(Node Value) { add(R.write(term(0), std::move(Value))); }
  void act(O Does, std::vector<Node> Arguments = {}) {
    add(R.operate(Does, In.Context.VoidTy, std::move(Arguments)));
  }
  Node address(size_t I, QualType Element, bool IsShared) {
    return I < Own.Operands.size()
               ? R.address(Own.Operands[I], IsShared, Element)
               : R.node(Code::Unknown, In.Context.getPointerType(Element));
  }
  bool isShared() const { return Own.has("shared") || Own.has("shared::cta"); }

  /// Its results are some function of its other operands.
  void invent() {
    if (Own.Operands.empty() || Own.Operands[0].IsAddress)
      return;
    const QualType Word = In.Context.UnsignedLongTy;
    for (const auto [I, Result] : llvm::enumerate(Own.Operands[0].Terms)) {
      std::vector<Node> Sources = operands(number(I));
      for (const ptx::Operand &Each : llvm::drop_begin(Own.Operands))
        Sources.push_back(R.read(Each.Terms.front(), Word));
      add(R.write(Result,
                  R.operate({O::Invent},
                            Formats.empty() ? Word : R.typeOf(Formats.front()),
                            std::move(Sources))));
    }
  }

  void leaveOut(O Does) {
    std::vector<Node> Used;
    for (const ptx::Operand &Each : Own.Operands)
      if (Each.IsAddress)
        Used.push_back(
            R.address({{Each.Terms.front()}}, isShared(), In.Context.CharTy));
      else
        for (const StringRef Term : Each.Terms)
          Used.push_back(R.read(Term, In.Context.UnsignedLongTy));
    act(Does.with(
            llvm::any_of(Own.Operands, std::mem_fn(&ptx::Operand::IsAddress))
                ? O::Writes
                : 0),
        std::move(Used));
    invent();
  }

  void plain(O Does) {
    std::vector<Node> Arguments;
    if (Own.has("wait_all")) {
      act({O::CommitCopies});
      Arguments.push_back(number(0));
    }
    if (Does.Is != O::Ignore && Does.Is != O::Barrier)
      for (size_t I = 0; I < Own.Operands.size(); ++I)
        Arguments.push_back(operand(I));
    act(Does, std::move(Arguments));
  }

  /// `mov.b64 d, {lo, hi}` and the reverse.
  void pack(bool Packs) {
    const auto &Parts = Own.Operands[Packs ? 1 : 0].Terms;
    const int64_t Bits = 8 * Formats.back().size() / Parts.size();
    const QualType Part = In.Context.getIntTypeForBitwidth(Bits, 0);
    Node Whole = number(0, Type);
    for (const auto [I, Term] : llvm::enumerate(Parts))
      if (Packs)
        Whole = R.compute(Op::BitOr, std::move(Whole),
                          R.compute(Op::Shl, convert(R.read(Term, Part), Type),
                                    number(I * Bits)));
      else
        add(R.write(
            Term,
            convert(R.compute(Op::Shr, operand(1), number(I * Bits)), Part)));
    if (Packs)
      give(std::move(Whole));
  }

  bool compare() {
    const auto How = llvm::StringSwitch<std::optional<Relation>>(Own.Words[1])
                         .Case("eq", Relation::Equal)
                         .Case("ne", Relation::Unequal)
                         .Cases({"lt", "lo"}, Relation::Less)
                         .Cases({"le", "ls"}, Relation::AtMost)
                         .Cases({"gt", "hi"}, Relation::Greater)
                         .Cases({"ge", "hs"}, Relation::AtLeast)
                         .Default(std::nullopt);
    if (!How || Own.Operands.size() != 3 || Own.Operands[0].Terms.size() != 1)
      return false;
    give(R.compare(*How, operand(1), operand(2)));
    return true;
  }

  bool arithmetic() {
    const auto Operator = llvm::StringSwitch<std::optional<Op>>(Own.name())
                              .Case("add", Op::Add)
                              .Case("sub", Op::Sub)
                              .Cases({"mul", "mad"}, Op::Mul)
                              .Case("div", Op::Div)
                              .Case("rem", Op::Rem)
                              .Case("and", Op::BitAnd)
                              .Case("or", Op::BitOr)
                              .Case("xor", Op::BitXor)
                              .Default(std::nullopt);
    if (!Operator || Own.has("hi") ||
        (Own.has("wide") && Formats[0].Bytes > sizeof(uint32_t)))
      return false;
    const QualType Result =
        Own.has("wide") ? R.typeOf({Formats[0].Is,
                                    static_cast<uint8_t>(2 * Formats[0].Bytes)})
                        : Type;
    Node Value = R.compute(*Operator, convert(operand(1), Result),
                           convert(operand(2), Result));
    give(Own.name() == "mad"
             ? R.compute(Op::Add, std::move(Value), operand(3, Result))
             : std::move(Value));
    return true;
  }

  /// PTX shifts everything out where C++ leaves the result undefined.
  Node shifted(Op Operator, Node Value, const Node &Distance) {
    const Node Last = number(8 * Formats.back().size() - 1);
    Node AllOut = Formats.back().Is == Format::Signed && Operator == Op::Shr
                      ? R.compute(Op::Shr, Value, Last)
                      : number(0, Type);
    return R.node(Code::Choice, Type,
                  operands(R.compare(Relation::Greater, Distance, Last),
                           std::move(AllOut),
                           R.compute(Operator, std::move(Value), Distance)));
  }

  /// False for what is not computed, such as arithmetic on halves.
  bool calculate(O Does) {
    const StringRef Name = Own.name();
    const QualType Word = In.Context.UnsignedIntTy;
    if (Formats.empty() || Own.Operands.size() < 2 || Own.has("sat") ||
        Own.has("cc") || llvm::any_of(Formats, [](Format Each) {
          return Each.Count > 1 || (Each.isReal() && Each.Bytes == 2);
        }))
      return false;
    if (Does.Is == O::Compute) {
      std::vector<Node> Arguments;
      for (size_t I = 1; I < Own.Operands.size(); ++I)
        Arguments.push_back(operand(I));
      // Unlike __byte_perm, the instruction can spread a byte's sign.
      Does.Count = Does.By == Formula::PermuteBytes ? 1 : 0;
      give(R.operate(Does, Type, std::move(Arguments)));
    } else if (Name == "mov" &&
               (Own.Operands[0].IsVector || Own.Operands[1].IsVector)) {
      const bool Packs = Own.Operands[1].IsVector;
      const size_t Parts = Own.Operands[Packs ? 1 : 0].Terms.size();
      if (Formats[0].isReal() || Parts > Formats[0].Bytes ||
          !llvm::has_single_bit(Parts))
        return false;
      pack(Packs);
    } else if (Name == "mov" || (Name == "cvta" && !isShared())) {
      give(operand(1));
    } else if (Name == "cvta") {
      give(R.operate({Own.has("to") ? O::ToShared : O::FromShared}, Type,
                     operands(operand(1))));
    } else if (Name == "cvt" && Formats.size() == 2) {
      const Formula By = Own.has("rni")   ? Formula::ConvertNearest
                         : Own.has("rmi") ? Formula::ConvertDown
                         : Own.has("rpi") ? Formula::ConvertUp
                         : Own.has("rzi") ? Formula::Trunc
                                          : Formula::Convert;
      give(R.operate({O::Compute, By}, R.typeOf(Formats[0]),
                     operands(operand(1))));
    } else if (Name == "selp") {
      give(R.node(
          Code::Choice, Type,
          operands(operand(3, In.Context.BoolTy), operand(1), operand(2))));
    } else if (Name == "not") {
      give(R.compute(Op::BitXor, operand(1),
                     Type->isBooleanType()
                         ? number(1, Type)
                         : convert(number(-1, In.Context.LongTy), Type)));
    } else if (Name == "shl" || Name == "shr") {
      give(shifted(Name == "shl" ? Op::Shl : Op::Shr, operand(1),
                   operand(2, Word)));
    } else if (Name == "bfe" && Formats[0].Is == Format::Unsigned) {
      give(R.compute(
          Op::BitAnd, shifted(Op::Shr, operand(1), operand(2, Word)),
          R.compute(Op::Sub,
                    shifted(Op::Shl, number(1, Type), operand(3, Word)),
                    number(1, Type))));
    } else {
      return Name == "setp" ? compare() : arithmetic();
    }
    return true;
  }

  Node array(QualType Element, uint64_t Count) {
    return R.node(Code::Cast, In.Context.getPointerType(Element),
                  operands(R.temporary(In.Context.getConstantArrayType(
                      Element, llvm::APInt(64, Count), nullptr,
                      ArraySizeModifier::Normal, 0))));
  }

  /// A vector is one wide access, to or from a temporary array.
  void accessVector(O Does, size_t At) {
    const auto &Terms = Own.Operands[1 - At].Terms;
    const Node Staged = array(Type, Terms.size());
    const auto Bytes =
        static_cast<uint8_t>(Terms.size() * Formats.back().size());
    auto Element = [&](size_t I) {
      return R.node(Code::Subscript, Type, operands(Node(Staged), number(I)),
                    ir::IsAddress);
    };
    for (size_t I = 0; At == 0 && I < Terms.size(); ++I)
      add(R.node(Code::Store, Type,
                 operands(Element(I), R.read(Terms[I], Type)), ir::IsAddress));
    std::vector<Node> Arguments =
        operands(Node(Staged), address(At, Type, isShared()), number(Bytes));
    if (At == 0)
      std::swap(Arguments[0], Arguments[1]);
    act({.Is = O::CopyBytes, .Count = Bytes, .Flags = Does.Flags},
        std::move(Arguments));
    for (size_t I = 0; At == 1 && I < Terms.size(); ++I)
      add(R.write(Terms[I], R.load(Element(I))));
  }

  void access(O Does) {
    if (Own.Operands.size() < 2)
      return leaveOut({O::Unmodelled});
    const size_t At = Own.Operands[0].IsAddress ? 0 : 1;
    if (llvm::any_of(Own.Operands, [](const auto &Each) {
          return Each.IsVector && Each.Terms.size() > 1;
        }))
      return Does.Is == O::Atomic ? leaveOut({O::Unmodelled})
                                  : accessVector(Does, At);
    std::vector<Node> Arguments = operands(address(At, Type, isShared()));
    for (size_t I = At + 1; I < Own.Operands.size() && Does.Is != O::Load; ++I)
      Arguments.push_back(operand(I));
    if (At == 0)
      return act(Does, std::move(Arguments));
    give(R.operate(Does, Type, std::move(Arguments)));
  }

  /// "[to], [from], size[, the size that is read]".
  void copy(O Does) {
    const QualType Word = In.Context.UnsignedIntTy;
    std::vector<Node> Arguments =
        operands(address(0, Word, true), address(1, Word, false), operand(2));
    if (Own.Operands.size() > (Own.has("L2::cache_hint") ? 4U : 3U))
      Arguments.push_back(R.compute(Op::Sub, operand(2), operand(3)));
    Does.Count = 1;
    act(Does, std::move(Arguments));
  }

  /// "d[|p], value, lane, bounds[, mask]". The bounds hold 32 less the width
  /// in their second byte, and the last lane that may be read in their first.
  void shuffle(O Does) {
    if (Own.Operands.size() < 4)
      return leaveOut({O::Unmodelled, Formula::None, ir::Scope::Warp});
    auto Bits = [&](int64_t From) {
      return R.compute(Op::BitAnd, R.compute(Op::Shr, operand(3), number(From)),
                       number(WarpSize - 1));
    };
    const Node Width = R.compute(Op::Sub, number(WarpSize), Bits(8));
    std::vector<Node> Arguments = operands(operand(1), operand(2), Node(Width));
    if (!Does.has(O::Unmasked))
      Arguments.insert(Arguments.begin(), operand(4));
    const Node Lane = R.compute(Op::Rem, R.lane(), Width);
    const Node IsInRange =
        Does.By == Formula::Up
            ? R.compare(Relation::AtLeast, Lane, operand(2))
            : R.compare(Relation::AtMost,
                        Does.By == Formula::None
                            ? R.compute(Op::Rem, operand(2), Width)
                            : R.compute(Does.By == Formula::Down ? Op::Add
                                                                 : Op::BitXor,
                                        Lane, operand(2)),
                        R.compute(Op::Rem, Bits(0), Width));
    const Node Got = R.temporary(Type);
    add(R.node(Code::Store, Type,
               operands(Node(Got), R.operate(Does, Type, std::move(Arguments))),
               ir::IsAddress));
    if (Own.Operands[0].Terms.size() > 1)
      add(R.write(Own.Operands[0].Terms[1], IsInRange));
    give(R.node(Code::Choice, Type,
                operands(Node(IsInRange), R.load(Got), operand(1))));
  }

  /// "[result,] [mbarrier][, number]".
  void usePhaseBarrier(O Does) {
    const size_t At = Own.Operands.empty() || Own.Operands[0].IsAddress ? 0 : 1;
    std::vector<Node> Arguments = operands(address(At, Type, isShared()));
    if (At + 1 < Own.Operands.size())
      Arguments.push_back(operand(At + 1, In.Context.UnsignedLongTy));
    if (At == 0 || term(0) == "_")
      return act(Does, std::move(Arguments));
    give(R.operate(Does, In.Context.UnsignedLongTy, std::move(Arguments)));
  }

  void vote(O Does) {
    std::vector<Node> Arguments =
        operands(operand(1, Does.has(O::OfTruth) ? In.Context.BoolTy : Type));
    if (!Does.has(O::Unmasked))
      Arguments.insert(Arguments.begin(), operand(2, In.Context.UnsignedIntTy));
    give(R.operate(Does, Type, std::move(Arguments)));
  }

  /// Eight lanes give the rows of each matrix that `ldmatrix` loads.
  void multiply(O Does) {
    act(Does);
    if (Own.name() == "ldmatrix") {
      const QualType Word = In.Context.UnsignedIntTy;
      const int64_t Lanes = MatrixRows * (Own.has("x4")   ? 4
                                          : Own.has("x2") ? 2
                                                          : 1);
      Node Read =
          R.operate({.Is = O::CopyBytes, .Count = RowBytes}, In.Context.VoidTy,
                    operands(array(Word, RowBytes / sizeof(uint32_t)),
                             address(1, Word, true), number(RowBytes)));
      add(Lanes == WarpSize
              ? std::move(Read)
              : Node{.Is = Code::If,
                     .Operands = operands(
                         R.compare(Relation::Less, R.lane(), number(Lanes)),
                         std::move(Read), Node())});
    }
    invent();
  }

  Scope &In;
  Registers &R;
  const ptx::Instruction &Own;
  const llvm::SmallVector<Format, 2> Formats;
  const QualType Type;
  Node Block{.Is = Code::Block};
};

} // namespace

Node lowerAssembly(Scope &In, const GCCAsmStmt *Asm) {
  Node Block{.Is = Code::Block};
  Registers R(In, Asm, Block);
  std::string Text = textOf(Asm, In.Context);
  const std::vector<ptx::Instruction> All = ptx::parse(Text);
  // A loop around such a wait, as for an mbarrier, says no more than the wait.
  const bool Waits =
      std::ranges::count(All, "bra", &ptx::Instruction::name) > 0 &&
      llvm::any_of(All, [](const ptx::Instruction &Each) {
        return Each.operation().Among == ir::Scope::Block &&
               (Each.operation().Is == O::Unmodelled ||
                Each.operation().Is == O::TestPhase);
      });
  auto Target = [&](StringRef Label) {
    return llvm::find_if(All,
                         [&](const auto &Each) { return Each.Label == Label; });
  };
  // The labels of C++ are numbered by their places, which are positive.
  auto Number = [&](const ptx::Instruction *Labelled) {
    return -(int64_t{Asm->getAsmLoc().getRawEncoding()} << 16) -
           (Labelled - All.data());
  };
  for (const ptx::Instruction &Each : All) {
    if (!Each.Label.empty())
      Block.Operands.push_back({.Is = Code::Label, .Value = Number(&Each)});
    Node Step;
    if (Each.name() == "reg") {
      R.declare(Each);
    } else if (Each.name() == "bra" && !Each.Operands.empty()) {
      const auto To = Target(Each.Operands[0].Terms[0]);
      if (To == All.end())
        Step = R.operate({O::Unmodelled, Formula::None, ir::Scope::Block},
                         In.Context.VoidTy);
      else if (!Waits)
        Step = {.Is = Code::Goto,
                .Flags =
                    static_cast<uint16_t>(&*To <= &Each ? ir::GoesBack : 0),
                .Value = Number(&*To)};
    } else if (!Each.Words.empty()) {
      Step = InstructionLowering(In, R, Each).lower(Waits);
    }
    if (Step.present() && !Each.Predicate.empty())
      Step = {.Is = Code::If,
              .Operands = operands(R.read(Each.Predicate, In.Context.BoolTy),
                                   std::move(Step), Node())};
    if (Step.present())
      Block.Operands.push_back(std::move(Step));
  }
  R.storeOutputs();
  return Block;
}

} // namespace launchlint
