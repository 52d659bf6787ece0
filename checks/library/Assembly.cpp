// Inline PTX: its loads, stores, barriers and traps, under their predicates.

#include "library/Table.h"

#include "llvm/ADT/SmallBitVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSwitch.h"

namespace launchlint::library {
namespace {

using llvm::StringRef;

/// An address in shared memory is passed in 32 bits.
Expr widened(Expr Value) {
  if (!Value.has(kind::Address) || Value.node()->IsPointer)
    return Value;
  if (Value.op() == Op::Wrap || Value.op() == Op::Label)
    return widened(Value.operand(0));
  return Value.op() == Op::Add || Value.op() == Op::Sub
             ? apply(Value.op(), widened(Value.operand(0)), Value.operand(1))
             : Value;
}

/// The bytes that "ld.global.v4.f32" moves; 0 if it does not say.
unsigned widthOf(StringRef Opcode) {
  unsigned Count = 1, Bits = 0;
  for (StringRef Part : llvm::split(Opcode, '.')) {
    const unsigned Packed = Part.consume_back("x2") ? 2 : 1;
    const StringRef Kind = Part.take_while(llvm::isAlpha);
    unsigned Number = 0;
    if (Part.drop_front(Kind.size()).getAsInteger(10, Number))
      continue;
    if (Kind == "v")
      Count = Number;
    else if (llvm::is_contained({"b", "u", "s", "f", "bf"}, Kind))
      Bits = Number * Packed;
  }
  return Count * Bits / 8;
}

/// The predicate registers whose values are known.
using Predicates = llvm::StringMap<Expr>;

class Instruction {
public:
  Instruction(Machine &M, const ir::Node &Asm, llvm::ArrayRef<Expr> Operands,
              StringRef Text)
      : M(M), Asm(Asm), Operands(Operands) {
    std::tie(Opcode, Rest) = llvm::getToken(Text.trim(" \t\r\n{}"));
    // A label or a predicate may come first.
    while (Opcode.starts_with("@") || Opcode.ends_with(":")) {
      if (Opcode.consume_front("@"))
        Predicate = Opcode;
      std::tie(Opcode, Rest) = llvm::getToken(Rest);
    }
  }

  /// \p Seen gains the operands whose use is now known in full.
  void run(Predicates &Known, llvm::SmallBitVector &Seen) {
    const Expr Runs = condition(Known);
    const StringRef Result = Rest.split(',').first.trim();
    for (const StringRef Each : llvm::split(Result, '|'))
      Known.erase(Each.trim());
    if (const Expr Test = comparison(); Test.valid() && Predicate.empty())
      Known[Result] = Test;
    M.Path.branch(
        Runs.valid() ? Runs : makeOpaque({0, 1}),
        [&] {
          meet(Runs.valid());
          if (Runs.valid())
            move(Seen);
          return Expr(0);
        },
        [] { return Expr(0); });
  }

private:
  /// None if it is not known when the instruction runs.
  Expr condition(const Predicates &Known) const {
    // Jumps are not followed, and may pass over any instruction.
    if (StringRef(Asm.Name).contains("bra"))
      return {};
    StringRef Register = Predicate;
    const bool IsNegated = Register.consume_front("!");
    const Expr Value = Predicate.empty() ? 1 : Known.lookup(Register);
    return Value.valid() && IsNegated ? !Value : Value;
  }

  /// What "setp.lt.s32 p, %0, %1" sets; none for any other instruction.
  Expr comparison() const {
    llvm::SmallVector<StringRef> Words, Parts;
    Opcode.split(Words, '.');
    Rest.split(Parts, ',');
    if (Words.size() != 3 || Words[0] != "setp" || Parts.size() != 3)
      return {};
    const auto Bits = static_cast<uint8_t>(8 * widthOf(Opcode));
    if (Bits == 0 || Words[2].contains('f'))
      return {};
    std::optional<unsigned> Unused;
    const IntType Type{Bits, Words[2].starts_with("s")};
    const Expr Left = wrap(Type, valueOf(Parts[1], Unused)),
               Right = wrap(Type, valueOf(Parts[2], Unused));
    return llvm::StringSwitch<Expr>(Words[1])
        .Case("eq", equal(Left, Right))
        .Case("ne", !equal(Left, Right))
        .Cases({"lt", "lo"}, Left < Right)
        .Cases({"le", "ls"}, !(Right < Left))
        .Cases({"gt", "hi"}, Right < Left)
        .Cases({"ge", "hs"}, !(Left < Right))
        .Default({});
  }

  void move(llvm::SmallBitVector &Seen) {
    const StringRef Name = Opcode.split('.').first;
    const unsigned Bytes = widthOf(Opcode);
    if (Name == "ld")
      access(Seen, Access::Read, Bytes);
    else if (Name == "st")
      access(Seen, Access::Write, Bytes);
    else if (Name == "atom" || Name == "red")
      access(Seen, Access::Update, Bytes);
    // With fewer than four matrices, some lanes' addresses are not used.
    else if (Name == "ldmatrix" && Opcode.contains(".x4"))
      access(Seen, Access::Read, 16);
    else if (Opcode.starts_with("cp.async.ca") ||
             Opcode.starts_with("cp.async.cg"))
      copy(Seen);
  }

  /// What it does to the flow of its thread and to other threads.
  void meet(bool IsKnownToRun) {
    const StringRef Name = Opcode.split('.').first;
    if (Name == "trap")
      return M.trap(Asm.Where);
    if (Name == "exit")
      return M.Path.abort();
    if (Name == "bar" && Opcode.contains(".warp"))
      return M.Device.mayWaitInWarp(Asm);
    // Without a count of threads, it is the whole block's.
    if ((Name == "bar" || Name == "barrier") && Opcode.contains(".sync") &&
        !Rest.contains(',') && !Rest.contains('%') && IsKnownToRun)
      return M.Device.passBarrier(Asm.Where);
    if (Name.contains("bar") && Name != "membar")
      return M.Device.mayWait(Asm);
    if (Name == "wgmma" || Name == "tcgen05")
      return M.Device.mayWait(Asm);
    if (Opcode.contains(".sync") || Name == "shfl" || Name == "vote")
      M.Device.mayWaitInWarp(Asm);
  }

  /// "%2" or "16".
  Expr valueOf(StringRef Text, std::optional<unsigned> &Operand) const {
    Text = Text.trim();
    unsigned Number = 0;
    const bool IsOperand = Text.consume_front("%");
    if (Text.getAsInteger(0, Number) ||
        (IsOperand && (Number < Asm.Value || Number >= Operands.size())))
      return makeOpaque();
    if (IsOperand && !Operand)
      Operand = Number;
    return IsOperand ? widened(Operands[Number]) : Number;
  }

  /// Takes the next "[%1]" or "[%1 + 16]".
  void access(llvm::SmallBitVector &Seen, Access::Action Does, Int Bytes,
              bool IsAsynchronous = false) {
    const auto [Inside, After] = Rest.split('[').second.split(']');
    Rest = After;
    const auto [Base, Offset] = Inside.split('+');
    std::optional<unsigned> Operand;
    Expr Address = valueOf(Base, Operand);
    if (!Offset.empty())
      Address = Address + valueOf(Offset, Operand);
    if (!Operand || Bytes <= 0 || !Address.node()->IsPointer)
      return;
    Seen.set(*Operand);
    for (Access &Made : M.Accesses.recordBytes(Address, Bytes, Does,
                                               Asm[*Operand], Asm, Bytes)) {
      Made.Atomic = Does == Access::Update || Opcode.contains(".acquire") ||
                    Opcode.contains(".release") || Opcode.contains(".relaxed");
      Made.HasBlockScope =
          Opcode.contains(".cta") || Opcode.contains(".cluster");
      Made.Volatile = Opcode.contains(".volatile");
    }
    if (IsAsynchronous)
      M.Device.escape(Address, Asm, Does != Access::Read, Escape::LoggedBytes);
    if (Does != Access::Read)
      M.Data.forget(Address);
  }

  /// "[to], [from], size". A fourth operand may say that less is read.
  void copy(llvm::SmallBitVector &Seen) {
    llvm::SmallVector<StringRef> Parts;
    Rest.split(Parts, ',');
    std::optional<unsigned> Unused;
    const Int Bytes =
        Parts.size() < 3 ? 0 : valueOf(Parts[2], Unused).constant().value_or(0);
    access(Seen, Access::Write, Bytes, /*IsAsynchronous=*/true);
    if (Parts.size() == 3)
      access(Seen, Access::Read, Bytes, /*IsAsynchronous=*/true);
  }

  Machine &M;
  const ir::Node &Asm;
  llvm::ArrayRef<Expr> Operands;
  StringRef Predicate, Opcode, Rest;
};

} // namespace

void runAssembly(Machine &M, const ir::Node &Asm,
                 llvm::ArrayRef<Expr> Operands) {
  if (!M.onDevice())
    return;
  const StringRef Text = Asm.Name;
  M.Device.kernel().HasSideEffects = true;
  llvm::SmallBitVector Seen(Operands.size());
  Predicates Known;
  for (const StringRef Each : llvm::split(Text, ';'))
    Instruction(M, Asm, Operands, Each).run(Known, Seen);
  bool NamesBuffer = Seen.any();
  for (size_t I = 0; I < Operands.size(); ++I) {
    // An output that is also an input may hold an address.
    const bool IsOutput = I < static_cast<size_t>(Asm.Value);
    if (Seen[I] || (IsOutput && Asm[I].Of->Is != ir::Type::Pointer))
      continue;
    for (const Expr Address :
         symbolsOf(IsOutput ? M.Data.pointerAt(Operands[I]) : Operands[I],
                   kind::Address | kind::Opaque)) {
      NamesBuffer |= Address.node()->IsPointer;
      M.Device.escape(Address, Asm);
    }
  }
  if (Text.contains('[') && !NamesBuffer && M.Path.records())
    M.Device.kernel().LostAccesses.push_back(Asm.Where);
}

} // namespace launchlint::library
