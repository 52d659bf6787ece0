// Carries out one thread's instructions.

#include "simulate/Block.h"

#include "model/Finding.h"
#include "simulate/Numbers.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <cstring>

namespace launchlint::simulate {
namespace {

/// What an access to other than a local costs, in steps.
constexpr int64_t AccessSteps = 6;

template <typename Real, typename Bits>
[[gnu::always_inline]] inline uint64_t onReals(Opcode Code, uint32_t Relation,
                                               uint64_t Left, uint64_t Right) {
  const auto A = std::bit_cast<Real>(static_cast<Bits>(Left)),
             B = std::bit_cast<Real>(static_cast<Bits>(Right));
  switch (Code) {
  case Opcode::RealAdd:
    return std::bit_cast<Bits>(A + B);
  case Opcode::RealSub:
    return std::bit_cast<Bits>(A - B);
  case Opcode::RealMul:
    return std::bit_cast<Bits>(A * B);
  case Opcode::RealDiv:
    return std::bit_cast<Bits>(A / B);
  default:
    return std::array{A<B, A> B, A <= B, A >= B, A == B, A != B}[Relation];
  }
}

[[gnu::always_inline]] inline uint64_t
onReals(Opcode Code, const Instruction &I, uint64_t A, uint64_t B) {
  if (I.As.Is == Format::Float)
    return onReals<float, uint32_t>(Code, I.Target, A, B);
  if (I.As.Is == Format::Double)
    return onReals<double, uint64_t>(Code, I.Target, A, B);
  const uint64_t Wide = onReals<double, uint64_t>(
      Code, I.Target, std::bit_cast<uint64_t>(realOf({A, I.As})),
      std::bit_cast<uint64_t>(realOf({B, I.As})));
  return Code == Opcode::RealCompare
             ? Wide
             : bitsOf(std::bit_cast<double>(Wide), I.As);
}

/// An operand that settles the result by itself makes the other's poison moot.
Mark markUnless(uint64_t Settles, Value A, Value B) {
  const Mark Most = std::max(A.Marked, B.Marked);
  if (Most < mark::Poison)
    return Most;
  const Value &Sound = A.Marked < B.Marked ? A : B;
  return Sound.Bits == Settles ? Sound.Marked : Most;
}

/// A hash is cut short on purpose, and then reduced to its range.
Mark reduced(Mark Marked) {
  return Marked == mark::Wrapped ? Mark{mark::Own} : Marked;
}

/// A test against zero picks a mode, and bounds no index.
bool picksMode(Value A, Value B) {
  const auto [Least, Most] =
      std::minmax(A, B, [](Value X, Value Y) { return X.Marked < Y.Marked; });
  return Most.Marked == mark::Invented && Least.Marked == mark::Known &&
         Least.Bits == 0;
}

Mark markOfOrder(Value A, Value B) {
  return picksMode(A, B) ? Mark{mark::Steered}
                         : reduced(std::max(A.Marked, B.Marked));
}

/// An input that is tested for a value may have only a few.
Mark markOfEquality(Value A, Value B) {
  const Mark Most = std::max(A.Marked, B.Marked);
  return Most == mark::Chosen || picksMode(A, B) ? Mark{mark::Steered} : Most;
}

/// A made-up factor or epsilon leaves a block's total what it is.
Mark markOfReals(Value A, Value B) {
  const auto [Least, Most] = std::minmax(A.Marked, B.Marked);
  return Least == mark::OfBlock && Most == mark::Invented ? Least : Most;
}

Mark controlOf(Mark Condition, bool Counts) {
  if (mark::isData(Condition))
    return Counts ? mark::Invented : mark::Steered;
  return Condition == mark::Counted ? Mark{mark::Invented} : Condition;
}

template <unsigned Bytes> Value loadLocal(const Cells &Stack, size_t At) {
  Value Held;
  std::memcpy(&Held.Bits, &Stack.Bits[At], Bytes);
  const Mark *Marks = &Stack.Marks[At];
  Held.Marked = Marks[0] == Marks[Bytes - 1] && Marks[0] == Marks[Bytes / 2]
                    ? Marks[0]
                    : markOfBytes(Marks, Bytes);
  return Held;
}

template <unsigned Bytes> void storeLocal(Cells &Stack, size_t At, Value Held) {
  std::memcpy(&Stack.Bits[At], &Held.Bits, Bytes);
  std::fill_n(&Stack.Marks[At], Bytes, Held.Marked);
}

} // namespace

void Block::fit(Thread &T) {
  if (T.Own.Registers.empty() && !Spare.empty()) {
    T.Own = std::move(Spare.back());
    Spare.pop_back();
  }
  if (T.Own.Registers.size() < P.Registers)
    T.Own.Registers.resize(P.Registers);
  T.Own.Stack.grow(P.StackBytes, mark::Invented);
  if (T.Outcomes.size() < P.Conditions.size())
    T.Outcomes.resize(P.Conditions.size());
}

void Block::lose(Thread &T, const std::string &Why, uint32_t Site) {
  T.Is = Thread::Lost;
  if (!Reason.empty())
    return;
  const Location At = locate(P.Sites[Site].Where);
  Reason = At.File.empty()
               ? Why
               : llvm::formatv("{0} ({1}:{2})", Why,
                               llvm::sys::path::filename(At.File), At.Line);
}

void Block::notePoll(Thread &T, const Access &Made, Value Read) {
  const std::tuple Poll(Made.Site, Made.Address.Bits, Read.Bits);
  T.Polls = std::exchange(T.LastPoll, Poll) == Poll ? T.Polls + 1 : 0;
}

/// Lanes give way before each volatile access, and so keep in step as the code
/// that uses them expects.
bool Block::access(Thread &T, const Instruction &I) {
  const Access Made{.Site = I.Site,
                    .Address = T[{I.B, I.Plus}],
                    .Bytes = I.As.size(),
                    .Writes = I.Code == Opcode::Store,
                    .IsVolatile = (I.Flags & Instruction::Volatile) != 0};
  T.HasYielded ^= Made.IsVolatile;
  if (Made.IsVolatile && T.HasYielded)
    return false;
  if (Made.Address.Marked == mark::Wrapped && T.LastWrap.first != 0) {
    Fault Cut = Seen.faultAt(Fault::Wrapped, T, Made);
    Cut.Other =
        std::exchange(Cut.Own, {P.Sites[T.LastWrap.first].Where, T.Rank});
    Cut.Length = T.LastWrap.second;
    Seen.report(std::move(Cut));
  }
  if (Made.Writes)
    Data.store(T, Made, T[{I.A}]);
  else
    T.Own.Registers[I.To] = Data.load(T, Made, I.As, I.Flags);
  for (const auto &[Where, Bits] : Whole.Seen.GivenReads)
    if (!Made.Writes && Where == P.Sites[I.Site].Where)
      T.Own.Registers[I.To].Bits = Data.give(Made, Bits);
  if (Made.IsVolatile)
    signal(T, Made, !Made.Writes, /*IsOrdered=*/false);
  if (Made.IsVolatile && !Made.Writes)
    notePoll(T, Made, T[{I.To}]);
  StepsLeft -= AccessSteps;
  return true;
}

void Block::computeWide(Thread &T, const Instruction &I) {
  using Wide = unsigned __int128;
  Mark Marked = mark::Known;
  auto Read = [&](Operand From) {
    Wide Whole = 0;
    Data.read(T, {I.Site, T[From], sizeof Whole}, nullptr, Staged);
    std::memcpy(&Whole, Staged.Bits.data(), sizeof Whole);
    Marked = std::max(Marked, markOfBytes(Staged.Marks.data(), sizeof Whole));
    return Whole;
  };
  const Wide Left = Read({I.A});
  const Wide Result =
      onWideIntegers(static_cast<Opcode>(I.Target), I.As.Is == Format::Signed,
                     Left, Read({I.B, I.Plus}));
  std::memcpy(Staged.Bits.data(), &Result, sizeof Result);
  llvm::fill(Staged.Marks, Marked);
  Data.write(T, {I.Site, T[{I.To}], sizeof Result}, nullptr, Staged);
}

void Block::resume(Thread &T) {
  fit(T);
  const Instruction *Start = P.Code.data(), *Next = Start + T.Next;
  Value *R = T.Own.Registers.data();
  const bool HasGivenReads = !Whole.Seen.GivenReads.empty();
  // Steps are counted at each jump.
  const Instruction *Counted = Next;
  auto JumpTo = [&](uint32_t Target) {
    StepsLeft -= Next - Counted;
    Counted = Next = Start + Target;
  };
  auto Pause = [&](const Instruction *At) {
    StepsLeft -= Next - Counted + 2;
    T.Next = At - Start;
  };
  for (;;) {
    const Instruction &I = *Next++;
    const Value A = R[I.A], B{R[I.B].Bits + I.Plus, R[I.B].Marked};
    const Mark Both = std::max(A.Marked, B.Marked);
    switch (I.Code) {
#define INTEGER(Name, Marked)                                                  \
  case Opcode::Name:                                                           \
    R[I.To] = {onIntegers(Opcode::Name, I.As, A.Bits, B.Bits), (Marked)};      \
    break
#define REAL(Name)                                                             \
  case Opcode::Name:                                                           \
    R[I.To] = {onReals(Opcode::Name, I, A.Bits, B.Bits), markOfReals(A, B)};   \
    break
      INTEGER(Add, Both);
      INTEGER(Sub, Both);
      INTEGER(Mul, markUnless(0, A, B));

      INTEGER(Shl, Both);
      INTEGER(Shr, reduced(Both));
      INTEGER(And, reduced(markUnless(0, A, B)));
      INTEGER(Or,
              I.As.Is == Format::Boolean ? markUnless(1, A, B) : reduced(Both));
      INTEGER(Xor, reduced(Both));
      INTEGER(Less, markOfOrder(A, B));
      INTEGER(Greater, markOfOrder(A, B));
      INTEGER(AtMost, markOfOrder(A, B));
      INTEGER(AtLeast, markOfOrder(A, B));
      INTEGER(Equal, markOfEquality(A, B));
      INTEGER(Unequal, markOfEquality(A, B));
      REAL(RealAdd);
      REAL(RealSub);
      REAL(RealMul);
      REAL(RealDiv);
      REAL(RealCompare);
#undef INTEGER
#undef REAL
    case Opcode::Div:
    case Opcode::Rem:
      // No caller passes such sizes, and all that follows would be nonsense.
      if (B.Bits == 0 && B.Marked == mark::Chosen)
        return lose(T, "it divides by a size of zero", I.Site);
      R[I.To] = {I.Code == Opcode::Div
                     ? onIntegers(Opcode::Div, I.As, A.Bits, B.Bits)
                     : onIntegers(Opcode::Rem, I.As, A.Bits, B.Bits),
                 reduced(Both)};
      break;
    case Opcode::Move:
      R[I.To] = B;
      break;
    case Opcode::Assign:
      R[I.To] = {B.Bits, std::max<Mark>(B.Marked, T.Control == mark::Invented
                                                      ? mark::Counted
                                                      : T.Control)};
      break;
    case Opcode::Unset:
      R[I.To] = {0, Data.poison(I.Site, 0, [&] {
                   return Fault{.Is = Fault::Unset,
                                .Own = {P.Sites[I.Site].Where},
                                .Name = P.Sites[I.Site].Name.str()};
                 })};
      break;
    case Opcode::Index: {
      const unsigned Axis = I.Target % 3;
      R[I.To] =
          I.Target < 3
              ? Value{static_cast<uint64_t>(Config.Block.indexOf(T.Rank)[Axis]),
                      mark::Own}
              : Value{static_cast<uint64_t>((I.Target < 6 ? Index
                                             : I.Target < 9
                                                 ? Config.Block
                                                 : Config.Grid)[Axis])};
      break;
    }
    case Opcode::Wrap:
      R[I.To] = {wrapped(B.Bits, I.As), B.Marked};
      if (I.As.Bytes == 4 && B.Marked <= mark::Own && B.Bits > UINT32_MAX &&
          B.Bits < OffsetBias) {
        R[I.To].Marked = mark::Wrapped;
        T.LastWrap = {I.Site, B.Bits};
      }
      break;
    case Opcode::Scale:
      R[I.To] = {A.Bits + R[I.B].Bits * I.Plus, Both};
      break;
    case Opcode::Wide:
      computeWide(T, I);
      break;
    case Opcode::Load:
    case Opcode::Store: {
      const unsigned Bytes = I.As.size();
      const std::optional<size_t> At =
          (Bytes == 4 || Bytes == 8) && B.Marked < mark::Steered &&
                  (I.Flags & Instruction::MayBeUnset) == 0 && !HasGivenReads
              ? Data.localAt(B.Bits, Bytes)
              : std::nullopt;
      if (At && I.Code == Opcode::Load) {
        const Value Held =
            (Bytes == 4 ? loadLocal<4> : loadLocal<8>)(T.Own.Stack, *At);
        R[I.To] = {wrapped(Held.Bits, I.As), std::max(Held.Marked, B.Marked)};
      } else if (At) {
        (Bytes == 4 ? storeLocal<4>
                    : storeLocal<8>)(T.Own.Stack, *At,
                                     {A.Bits, std::max(A.Marked, T.Control)});
      } else if (!access(T, I)) {
        return Pause(&I);
      } else if (!Data.Failure.empty()) {
        return lose(T, std::exchange(Data.Failure, {}), I.Site);
      }
      break;
    }
    case Opcode::CheckIndex:
      if (A.Bits >= I.Target)
        R[I.To] = Data.stray(T, I.Site, A, I.Target);
      break;
    case Opcode::Repeat:
      ++R[I.To].Bits;
      [[fallthrough]];
    case Opcode::Jump:
      JumpTo(I.Target);
      if (StepsLeft <= 0)
        return Pause(Next);
      break;
    case Opcode::Branch:
      R[I.To].Marked = T.Control;
      T.Outcomes[I.Plus] = A.Bits != 0 ? 2 : 1;
      if (A.Marked >= mark::Steered) {
        T.HasGuessed |= A.Marked < mark::Poison;
        // A length, and how often a loop runs, are as good as a value.
        if ((I.Flags & Instruction::OnlyTests) == 0)
          T.Control = std::max(
              T.Control,
              controlOf(A.Marked, (I.Flags & Instruction::Counts) != 0));
      }
      if (A.Bits == 0)
        JumpTo(I.Target);
      break;
    case Opcode::Save:
      R[I.To].Marked = T.Control;
      break;
    case Opcode::Join:
      T.Control = A.Marked;
      break;
    case Opcode::Once:
      if (Data.initialize(B.Bits))
        R[I.To].Marked = std::exchange(T.Control, mark::Known);
      else
        JumpTo(I.Target);
      break;
    case Opcode::Call:
      Pause(&I);
      // The code and the registers may move as they grow.
      T.Next = Code.expand(T.Next, A.Bits);
      Data.addObjects();
      fit(T);
      Start = P.Code.data();
      Counted = Next = Start + T.Next;
      R = T.Own.Registers.data();
      break;
    case Opcode::Operate:
      Pause(&I);
      Counted = Next;
      if (!invoke(T, I) || T.Is != Thread::Ready)
        return;
      if (!Data.Failure.empty())
        return lose(T, std::exchange(Data.Failure, {}), I.Site);
      break;
    case Opcode::Stop:
      return lose(T, P.Reasons[I.Target], I.Site);
    case Opcode::Exit:
      Pause(&I);
      T.Is = Thread::Ended;
      return Spare.push_back(std::exchange(T.Own, {}));
    }
  }
}

} // namespace launchlint::simulate
