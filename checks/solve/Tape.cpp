#include "solve/Tape.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"

namespace launchlint {
namespace {

constexpr int NarrowingRounds = 4;

Int floorOver(Int A, Int B) {
  Int Quotient = A / B;
  return Quotient - (A < Quotient * B ? 1 : 0);
}
Int ceilOver(Int A, Int B) { return -floorOver(-A, B); }

Range on(Op Operator, const Range &A, const Range &B) {
  return applyToRanges(Operator, {}, A, B, {});
}

/// The values that give a product in \p Result with a factor from \p Other.
Range otherFactor(const Range &Result, const Range &Other) {
  if (Other.Hi < 0)
    return otherFactor({-Result.Hi, -Result.Lo}, {-Other.Hi, -Other.Lo});
  if (Other.Lo <= 0)
    return {};
  Range Factor;
  if (Result.Lo > -Infinity)
    Factor.Lo = ceilOver(Result.Lo, Result.Lo < 0 ? Other.Lo : Other.Hi);
  if (Result.Hi < Infinity)
    Factor.Hi = floorOver(Result.Hi, Result.Hi < 0 ? Other.Hi : Other.Lo);
  return Factor;
}

/// \p A, without the ends that do not leave \p Remainder.
Range withRemainder(const Range &A, Int Divisor, Int Remainder) {
  return {ceilOver(A.Lo - Remainder, Divisor) * Divisor + Remainder,
          floorOver(A.Hi - Remainder, Divisor) * Divisor + Remainder};
}

Range without(const Range &A, const Range &Excluded) {
  if (!Excluded.isPoint())
    return A;
  return {A.Lo + (A.Lo == Excluded.Lo ? 1 : 0),
          A.Hi - (A.Hi == Excluded.Lo ? 1 : 0)};
}

} // namespace

unsigned Tape::add(Expr E) {
  if (auto Found = Slots.find(E); Found != Slots.end())
    return Found->second;
  auto Alias = [&](Expr Same) {
    unsigned Slot = add(Same);
    return Slots[E] = Slot;
  };
  Step S;
  Range Start;
  if (std::optional<Int> Value = Known[E]) {
    Start = Range::point(*Value);
  } else if (E.op() == Op::Label) {
    return Alias(E.operand(0));
  } else if (E.op() == Op::Select && Known[E.operand(0)]) {
    return Alias(E.operand(Known.holds(E.operand(0)) ? 1 : 2));
  } else if (E.op() == Op::Symbol) {
    S.Operator = Op::Symbol;
    S.Operands[0] = Variables.size();
    Variables.push_back(E);
  } else {
    S.Operator = E.op();
    S.Type = E.node()->Type;
    for (unsigned I = 0; I < 3; ++I)
      S.Operands[I] = E.operand(I).valid() ? add(E.operand(I)) : S.Operands[0];
  }
  Steps.push_back(S);
  Plain.push_back(Start);
  return Slots[E] = Steps.size() - 1;
}

Tape::Key Tape::key(llvm::ArrayRef<Int> Numbers) const {
  std::vector<Int> Parts{static_cast<Int>(Numbers.size()),
                         static_cast<Int>(Conditions.size())};
  llvm::append_range(Parts, Numbers);
  llvm::append_range(Parts, Conditions);
  for (const auto [S, Start] : llvm::zip(Steps, Plain))
    Parts.insert(Parts.end(),
                 {static_cast<Int>(S.Operator) << 16 | S.Type.Bits << 1 |
                      Int{S.Type.Signed},
                  S.Operator == Op::Literal
                      ? Start.Lo
                      : Int{S.Operands[0]} << 64 | Int{S.Operands[1]} << 32 |
                            S.Operands[2]});
  const llvm::XXH128_hash_t Hash =
      llvm::xxh3_128bits({reinterpret_cast<const uint8_t *>(Parts.data()),
                          Parts.size() * sizeof(Int)});
  return {Hash.low64, Hash.high64};
}

Range Tape::image(const Step &S, llvm::ArrayRef<Range> Of) {
  return applyToRanges(S.Operator, S.Type, Of[S.Operands[0]], Of[S.Operands[1]],
                       Of[S.Operands[2]]);
}

bool Tape::hasChangedOperand(const Step &S) const {
  return S.Operator != Op::Symbol && S.Operator != Op::Literal &&
         ((Marks[S.Operands[0]] | Marks[S.Operands[1]] | Marks[S.Operands[2]]) &
          Changed) != 0;
}

void Tape::evaluate(const Box &B) {
  const bool IsFirst = std::exchange(Evaluated, Steps.size()) != Steps.size();
  Marks.assign(Steps.size(), 0);
  for (size_t I = 0; I < Steps.size(); ++I) {
    const Step &S = Steps[I];
    if (S.Operator == Op::Literal ||
        (S.Operator != Op::Symbol && !IsFirst && !hasChangedOperand(S)))
      continue;
    const Range R =
        S.Operator == Op::Symbol ? B[S.Operands[0]] : image(S, Plain);
    if (std::exchange(Plain[I], R) != R)
      Marks[I] = Changed;
  }
  Values = Plain;
  llvm::fill(Marks, 0);
}

void Tape::limit(unsigned Slot, const Range &R, uint8_t Mark) {
  if (!R.contains(Values[Slot])) {
    Values[Slot] = Values[Slot].meet(R);
    Marks[Slot] |= Mark;
  }
}

bool Tape::forward() {
  for (size_t I = 0; I < Steps.size(); ++I)
    if (hasChangedOperand(Steps[I])) {
      limit(I, image(Steps[I], Values), Changed);
      if (Values[I].empty())
        return false;
    }
  for (uint8_t &Mark : Marks)
    Mark &= Constrained;
  return true;
}

void Tape::narrowOperands(const Step &S, Range Result) {
  const Range A = Values[S.Operands[0]], B = Values[S.Operands[1]];
  if (A.empty() || B.empty())
    return;
  auto Limit = [&](unsigned Operand, const Range &R) {
    limit(S.Operands[Operand], R, Changed | Constrained);
  };
  const Range True = Range::point(1), False = Range::point(0);
  switch (S.Operator) {
  case Op::Wrap:
    // Undone only where all of the operand is shifted by the same amount.
    if (Range Wrapped = applyToRanges(Op::Wrap, S.Type, A, {}, {});
        Wrapped == A ||
        (Wrapped.Hi - Wrapped.Lo == A.Hi - A.Lo && Wrapped != S.Type.range()))
      Limit(0, on(Op::Add, Result, Range::point(A.Lo - Wrapped.Lo)));
    break;
  case Op::Add:
    Limit(0, on(Op::Sub, Result, B));
    Limit(1, on(Op::Sub, Result, A));
    break;
  case Op::Sub:
    Limit(0, on(Op::Add, Result, B));
    Limit(1, on(Op::Sub, A, Result));
    break;
  case Op::Mul:
    Limit(0, otherFactor(Result, B));
    Limit(1, otherFactor(Result, A));
    break;
  case Op::Shl:
    Limit(0, otherFactor(Result, on(Op::Shl, True, B)));
    break;
  case Op::Div:
  case Op::Shr:
    if (Range By = S.Operator == Op::Div ? B : on(Op::Shl, True, B);
        A.Lo >= 0 && By.Lo > 0) {
      Range Scaled = on(Op::Mul, {Result.Lo, Result.Hi + 1}, By);
      Limit(0, {Scaled.Lo, Scaled.Hi - 1});
    }
    break;
  case Op::Rem:
    if (A.Lo >= 0 && B.isPoint() && B.Lo > 0 && Result.isPoint())
      Limit(0, withRemainder(A, B.Lo, Result.Lo));
    break;
  case Op::BitAnd:
    if (A.Lo >= 0 && B.isPoint() && isPowerOfTwo(B.Lo + 1) && Result.isPoint())
      Limit(0, withRemainder(A, B.Lo + 1, Result.Lo));
    break;
  case Op::Min:
    Limit(0, {Result.Lo, B.Lo > Result.Hi ? Result.Hi : Infinity});
    Limit(1, {Result.Lo, A.Lo > Result.Hi ? Result.Hi : Infinity});
    break;
  case Op::Max:
    Limit(0, {B.Hi < Result.Lo ? Result.Lo : -Infinity, Result.Hi});
    Limit(1, {A.Hi < Result.Lo ? Result.Lo : -Infinity, Result.Hi});
    break;
  case Op::Less:
    if (Result == True) {
      Limit(0, {-Infinity, B.Hi - 1});
      Limit(1, {A.Lo + 1, Infinity});
    } else if (Result == False) {
      Limit(0, {B.Lo, Infinity});
      Limit(1, {-Infinity, A.Hi});
    }
    break;
  case Op::Equal:
    if (Result.isPoint()) {
      Limit(0, Result == True ? B : without(A, B));
      Limit(1, Result == True ? A : without(B, A));
    }
    break;
  case Op::Not:
    Limit(0, {1 - Result.Hi, 1 - Result.Lo});
    break;
  case Op::And:
  case Op::Or:
    if (Range Neutral = S.Operator == Op::And ? True : False;
        Result.isPoint()) {
      if (Result == Neutral || B == Neutral)
        Limit(0, Result);
      if (Result == Neutral || A == Neutral)
        Limit(1, Result);
    }
    break;
  case Op::Select:
    if (B.meet(Result).empty())
      Limit(0, False);
    if (Values[S.Operands[2]].meet(Result).empty())
      Limit(0, True);
    if (Range Condition = Values[S.Operands[0]]; Condition.isPoint())
      Limit(Condition == True ? 1 : 2, Result);
    break;
  default:
    break;
  }
}

bool Tape::backward(Box &B) {
  for (unsigned Slot : Conditions)
    limit(Slot, Range::point(1), Changed | Constrained);
  for (size_t I = Steps.size(); I-- > 0;) {
    const Step &S = Steps[I];
    if ((Marks[I] & Constrained) == 0)
      continue;
    if (Values[I].empty())
      return false;
    if (S.Operator == Op::Symbol)
      B[S.Operands[0]] = Values[I];
    else if (S.Operator != Op::Literal)
      narrowOperands(S, Values[I]);
  }
  return true;
}

Tape::Outcome Tape::narrow(Box &B) {
  // Only this first pass assumes nothing, so only it can show that they hold.
  if (llvm::any_of(B, std::mem_fn(&Range::empty)))
    return Outcome::Fails;
  evaluate(B);
  Open.clear();
  for (unsigned Slot : Conditions) {
    if (Values[Slot].Hi == 0)
      return Outcome::Fails;
    if (Values[Slot].Lo == 0)
      Open.push_back(Slot);
  }
  if (Open.empty())
    return Outcome::Holds;
  for (int Round = 0; Round < NarrowingRounds; ++Round) {
    Box Before = B;
    if (!backward(B) || !forward())
      return Outcome::Fails;
    if (Round > 0 && B == Before)
      break;
  }
  return Outcome::Open;
}

llvm::SmallVector<unsigned> Tape::openVariables(const Box &B) {
  llvm::SmallVector<unsigned> Fewest, Unsettled, Pending;
  LastNeededBy.assign(Steps.size(), 0);
  for (const unsigned Condition : Open) {
    auto Need = [&](unsigned Slot) {
      if (std::exchange(LastNeededBy[Slot], Condition + 1) != Condition + 1)
        Pending.push_back(Slot);
    };
    auto MayHaveFewest = [&] {
      return Fewest.empty() || Unsettled.size() < Fewest.size();
    };
    Unsettled.clear();
    Pending.clear();
    for (Need(Condition); !Pending.empty() && MayHaveFewest();) {
      const Step &S = Steps[Pending.pop_back_val()];
      if (S.Operator == Op::Symbol && !B[S.Operands[0]].isPoint())
        Unsettled.push_back(S.Operands[0]);
      if (S.Operator == Op::Select) {
        // An arm matters only once it is taken.
        const Range Taken = Values[S.Operands[0]];
        Need(S.Operands[0]);
        if (Taken.isPoint())
          Need(S.Operands[Taken.Lo != 0 ? 1 : 2]);
      } else if (S.Operator != Op::Symbol && S.Operator != Op::Literal) {
        llvm::for_each(S.Operands, Need);
      }
    }
    if (!Unsettled.empty() && MayHaveFewest())
      Fewest = Unsettled;
    if (Fewest.size() == 1)
      break;
  }
  return Fewest;
}

} // namespace launchlint
