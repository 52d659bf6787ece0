#include "exec/Recurrence.h"

#include "model/Linear.h"

#include "llvm/ADT/STLExtras.h"

namespace launchlint {
namespace {

constexpr Int MaxTrips = Int(1) << 40;
/// Enough for any value to be halved or doubled out of its type.
constexpr int MaxGeometricTrips = 64;
constexpr size_t MaxAlternatives = 8;

std::optional<int> exactLog2(Expr Factor) {
  Int Value = Factor.constant().value_or(0);
  if (Value < 2 || Value > INT64_MAX || !isPowerOfTwo(Value))
    return std::nullopt;
  return llvm::Log2_64(static_cast<uint64_t>(Value));
}

/// What \p Value may be, under tests that are not followed.
ExprSet alternativesOf(Expr Value) {
  ExprSet Seen, All;
  Seen.insert(Value.bare());
  for (size_t Done = 0; Done < Seen.size(); ++Done)
    if (const Expr Next = Seen[Done];
        Next.op() == Op::Select && Next.operand(0).has(kind::Opaque)) {
      Seen.insert(Next.operand(1).bare());
      Seen.insert(Next.operand(2).bare());
    } else {
      All.insert(Next);
    }
  return All;
}

} // namespace

Expr Carried::at(Expr Iteration) const {
  if (Rule->Changes == Induction::Adds)
    return Rule->Start + Iteration * Rule->Step;
  return apply(Rule->Changes == Induction::Doubles ? Op::Shl : Op::Shr,
               Rule->Start, Iteration * Rule->Step);
}

Cell Carried::holding(Expr Value) const {
  return {Start.Object, Start.Offset, Within ? Within->Base + Value : Value,
          Start.Type};
}

Expr Carried::valueIn(const State &In) const {
  const Cell *Found = In.find(Start.Object, Start.Offset);
  if (!Found || !Within)
    return Found ? Found->Value : Expr();
  return soleTarget(Found->Value) == Within
             ? targetsOf(Found->Value).front().Offset
             : Expr();
}

void Recurrence::findRule(Carried &C, const State &Backedge,
                          llvm::StringRef Name) const {
  auto Becomes = [&](const Carried &One, const Carried &Other) {
    const Cell *After = Backedge.find(One.Start.Object, One.Start.Offset);
    return After && After->Value.bare() == Other.holding(Other.Head).Value;
  };
  for (const Carried &Other : Changing)
    if (&Other != &C && Becomes(C, Other) && Becomes(Other, C))
      C.Exchanged = Other.Start.Value;
  if (C.Exchanged.valid())
    return;
  const Expr Next = C.valueIn(Backedge);
  if (!Next.valid())
    C.Within = nullptr;
  if (!Next.valid() || C.Start.Type.Kind == Element::Real ||
      (C.Start.Type.Kind == Element::Pointer && !C.Within))
    return;
  Induction Rule{.Name = Name.str(),
                 .Start = C.Within ? targetsOf(C.Start.Value).front().Offset
                                   : C.Start.Value,
                 .Step = {},
                 .Value = {},
                 .Type = C.Within ? Int64 : C.Start.Type.Width};
  // The variable's name belongs to its value now, not to where it started.
  if (Rule.Start.op() == Op::Label && Rule.Start.node()->Name == Rule.Name)
    Rule.Start = Rule.Start.operand(0);
  Linear Form = linearize(Next, [&](Expr Part) { return isFresh(Part); });
  if (Form.Terms.size() != 1)
    return;
  const Term &Only = Form.Terms.front();
  Expr Divided = Only.Atom.op() == Op::Div || Only.Atom.op() == Op::Shr
                     ? Only.Atom.operand(0).bare()
                     : Expr();
  std::optional<int> Bits;
  if (Only.Atom == C.Head && Only.Coefficient.is(1)) {
    Rule.Step = Form.Constant;
  } else if (Only.Atom == C.Head && Form.Constant.is(0)) {
    Rule.Changes = Induction::Doubles;
    Bits = exactLog2(Only.Coefficient);
  } else if (Divided == C.Head && Only.Coefficient.is(1) &&
             Form.Constant.is(0)) {
    Rule.Changes = Induction::Halves;
    Expr By = Only.Atom.operand(1);
    Bits = exactLog2(Only.Atom.op() == Op::Div ? By : apply(Op::Shl, 1, By));
  }
  if (Bits)
    Rule.Step = *Bits;
  if (Rule.Step.valid())
    C.Rule = Rule;
}

Expr Recurrence::inIteration(Expr Value, Expr Iteration) const {
  Substitution Closed;
  for (const Carried &C : Changing)
    if (C.Rule)
      Closed.replace(C.Head, C.at(Iteration));
  return Closed(Value);
}

bool Recurrence::hasClosedForm(Expr Value) const {
  return !isFresh(inIteration(Value, 0));
}

Expr Recurrence::lastAssigned(const Carried &C, const State &Backedge,
                              Expr Times) const {
  const Expr Next = C.valueIn(Backedge);
  if (!Next.valid() || C.Start.Type.Kind != Element::Integer ||
      C.Start.Offset < 0 || C.Start.Type.Width.Bits == 1)
    return {};
  ExprSet Assigned = alternativesOf(Next);
  if (!Assigned.remove(C.Head) || Assigned.size() > MaxAlternatives ||
      !llvm::all_of(Assigned, [&](Expr Value) {
        return hasClosedForm(Value) && (Times.valid() || !isFresh(Value));
      }))
    return {};
  const Expr Earlier = newCounter(kind::HostCounter);
  if (Times.valid())
    constrain(Earlier, Earlier < maximum(Times, 1));
  Expr Kept = C.Start.Value;
  for (const Expr Value : Assigned)
    Kept = select(makeOpaque({0, 1}) && (Times.valid() ? Times > 0 : 1),
                  wrap(C.Start.Type.Width, inIteration(Value, Earlier)), Kept);
  return Kept;
}

Expr Recurrence::drift(const Carried &C, const State &Backedge,
                       Expr Iteration) const {
  const Expr Next = C.Within && !C.Rule ? C.valueIn(Backedge) : Expr();
  if (!Next.valid())
    return {};
  const Linear Form = linearize(
      Next, [&](Expr Part) { return isFresh(Part) && contains(Part, C.Head); });
  return Form.Terms.size() == 1 && Form.coefficientOf(C.Head).is(1) &&
                 hasClosedForm(Form.Constant)
             ? inIteration(Form.Constant, Iteration)
             : Expr();
}

/// Trips for which one comparison holds, if its sides move by fixed steps.
Expr Recurrence::tripsWhile(Expr Test) const {
  const bool Negated = Test.op() == Op::Not;
  if (Negated)
    Test = Test.operand(0);
  if (Test.op() != Op::Less && !(Negated && Test.op() == Op::Equal))
    return {};
  const bool AtMost = Negated && Test.op() == Op::Less;
  Expr Gap = AtMost ? Test.operand(0) - Test.operand(1) + 1
                    : Test.operand(1) - Test.operand(0);
  Linear Form = linearize(Gap, [&](Expr Part) { return isFresh(Part); });
  Expr First = Form.Constant, Closing = 0;
  for (const Term &T : Form.Terms) {
    auto C = llvm::find_if(Changing,
                           [&](const Carried &V) { return V.Head == T.Atom; });
    if (C == Changing.end() || !C->Rule || C->Rule->Changes != Induction::Adds)
      return {};
    First = First + T.Coefficient * C->Rule->Start;
    Closing = Closing - T.Coefficient * C->Rule->Step;
  }
  if (Test.op() == Op::Equal) {
    MayStepPast |= Closing.is(0) ||
                   !(equal(First % Closing, 0) && First / Closing >= 0).is(1);
    return Closing.is(0) || !Closing.constant() ? Expr()
                                                : maximum(First / Closing, 0);
  }
  if (Closing.range().Hi <= 0)
    return {};
  return maximum((First + Closing - 1) / maximum(Closing, 1), 0);
}

Expr Recurrence::countTrips() const {
  Expr Count;
  for (Expr Test : conjuncts(Repeats)) {
    Expr Own = isFresh(Test) ? tripsWhile(Test) : select(Test, MaxTrips, 0);
    if (!Own.valid()) {
      Count = {};
      break;
    }
    Count = Count.valid() ? minimum(Count, Own) : Own;
  }
  for (int I = 0; !Count.valid() && I <= MaxGeometricTrips; ++I) {
    Expr Continues = inIteration(Repeats, I);
    if (!Continues.constant())
      break;
    if (Continues.is(0))
      Count = I;
  }
  return Count.valid() && !TestsFirst ? Count + 1 : Count;
}

/// Comparisons are taken to be monotonic, so the first and the last iteration
/// speak for those between.
Expr Recurrence::reaches(Expr Iteration) const {
  Expr Went = 1;
  for (Expr Test : conjuncts(Repeats)) {
    Expr Inner = Test.op() == Op::Not ? Test.operand(0) : Test;
    Went = Went && inIteration(Test, 0) && inIteration(Test, Iteration - 1);
    // A test that has wrapped around passes again, long after the loop ended.
    walk(inIteration(Test, Iteration - 1), [&](Expr Part) {
      if (Part.op() == Op::Wrap && isFresh(Part))
        Went = Went && Part.operand(0) <=
                           UInt32.range().join(Part.node()->Type.range()).Hi;
      return isFresh(Part);
    });
    if (Test.op() == Op::Not && Inner.op() == Op::Equal) {
      Expr Side = Inner.operand(0) < Inner.operand(1);
      Went =
          Went && equal(inIteration(Side, 0), inIteration(Side, Iteration - 1));
    } else if (Inner.op() != Op::Less && isFresh(Test)) {
      Went = Went && makeOpaque({0, 1});
    }
  }
  return equal(Iteration, 0) || Went;
}

Expr Recurrence::newCounter(Kinds Kind, Kinds Implied) const {
  const bool Geometric = llvm::any_of(Changing, [&](const Carried &C) {
    return C.Rule && C.Rule->Changes != Induction::Adds &&
           contains(Repeats, C.Head);
  });
  Int Limit = Geometric ? MaxGeometricTrips : MaxTrips;
  // One too many, or the loop's condition would fold away, and its bound too.
  if (Trips.valid())
    Limit = std::clamp<Int>(Trips.range().Hi, 0, Limit);
  return makeSymbol({.Kind = Kind, .Domain = {0, Limit}}, Implied);
}

bool Recurrence::testBoundsTrips() const {
  const Expr Test = Repeats.op() == Op::Not ? Repeats.operand(0) : Repeats;
  bool Does = Trips.valid() && TestsFirst && Test.op() == Op::Less;
  // `i + 3 < n` holds again once the sum has wrapped.
  walk(Test, [&](Expr Part) {
    Does &= Part.op() != Op::Wrap || !isFresh(Part);
    return Does;
  });
  return Does;
}

/// As a hash or a sequence number does, while the loop goes on.
bool Recurrence::mayWrap(const Carried &C) const {
  const IntType Type = C.Rule->Type;
  return Type.Bits < (Type.Signed ? 32 : 64) && !contains(Repeats, C.Head);
}

Expr Recurrence::valueAt(const Carried &C, Expr Iteration) const {
  return mayWrap(C) ? wrap(C.Rule->Type, C.at(Iteration)) : C.at(Iteration);
}

/// A variable that has no say in a loop whose trips are counted does not cut it
/// short.
Expr Recurrence::staysInType(Expr Iteration) const {
  Expr Fits = 1;
  for (const Carried &C : Changing)
    if (C.Rule && C.Rule->Type.Bits < 64 && !C.Rule->Step.is(0) &&
        (contains(Repeats, C.Head) ||
         !(mayWrap(C) || Trips.valid() || C.at(Iteration).has(kind::Opaque))))
      Fits = Fits && within(C.at(Iteration), C.Rule->Type.range());
  return Fits.has(kind::Opaque) ? equal(Iteration, 0) || Fits : Fits;
}

} // namespace launchlint
