#include "contract/Preconditions.h"

#include "contract/OtherThread.h"
#include "model/Architecture.h"
#include "model/Linear.h"

namespace launchlint {
namespace {

/// A count that the whole grid is tested against is expected to pass this.
constexpr Int LongRow = 4 * MaxBlockThreads;
constexpr Int WidestVector = 16;
constexpr size_t MaxSiblings = 6, MaxTestsTried = 40;
constexpr Prover::Scope AnySize{.Largest = INT64_MAX, .IsAccepted = false};

bool isOfHostAlone(Expr E) {
  return E.has(kind::Input | kind::Hardware) && !E.has(kind::Varying);
}

/// The distinct tests that the kernel's accesses stand under.
ExprSet testsOf(const Launch &L) {
  ExprSet Guards, Tests;
  if (L.Body)
    for (const Access &Use : L.Body->Accesses)
      if (Use.Guard.has(kind::Input) && Guards.insert(Use.Guard))
        Tests.insert_range(conjuncts(Use.Guard));
  Tests.remove_if([](Expr Test) { return !Test.has(kind::Input); });
  return Tests;
}

/// The kernel takes some buffer both by vectors and by their elements.
bool hasScalarTail(const Kernel &K) {
  llvm::SmallDenseMap<std::pair<const Buffer *, Access::Action>, unsigned>
      Widths;
  return llvm::any_of(K.Accesses, [&](const Access &Use) {
    return Use.Target->isGlobal() && Use.Offset.has(kind::ThreadIdx) &&
           Widths.try_emplace({Use.Target, Use.Does}, Use.Bytes)
                   .first->second != Use.Bytes;
  });
}

} // namespace

std::optional<Int> statedLimit(Expr Size, const Contract &A) {
  for (const UpperBound &Bound : upperBounds(A.reached(), kind::Input))
    if (Bound.Value.bare() == Size && Bound.Limit.constant() &&
        Bound.Limit.range().Hi <= LongRow + 1)
      return Bound.Limit.range().Hi - 1;
  return std::nullopt;
}

void Preconditions::expect(Expr Happens) {
  if (!Happens.constant())
    Expected->insert(Happens);
}

void Preconditions::readHostArithmetic(const Launch &L, Expr When) {
  auto ExpectUneven = [&](const std::optional<GridAxis> &Rounded) {
    if (!Rounded || !Rounded->RoundsUp)
      return;
    expect(When && Rounded->Extent % Rounded->PerBlock > 0);
    // Any number of parts, not just a power of two.
    expect(When && equal(Rounded->Quotient, 3));
  };
  for (const Expr Blocks : L.Grid) {
    const std::optional<GridAxis> Divided = findGridAxis(Blocks, A);
    ExpectUneven(Divided);
    if (Divided)
      expect(When && Blocks > 1);
  }
  // A block that is the data's size up to a cap is meant for any size below it.
  constexpr Int ThreeWarps = 96;
  if (const Expr Threads = L.Block[0].bare();
      Threads.op() == Op::Min || Threads.op() == Op::Select) {
    const unsigned First = Threads.op() == Op::Select ? 1 : 0;
    for (unsigned Arm = 0; Arm < 2; ++Arm)
      if (const Expr Size = Threads.operand(First + Arm).bare();
          Size.op() == Op::Symbol && Size.has(kind::Input) &&
          Threads.operand(First + 1 - Arm).constant() > ThreeWarps)
        expect(When && equal(Threads, ThreeWarps));
  }
  walk(L.numbers(), [&](Expr E) {
    if (E.op() == Op::Select || E.op() == Op::Min || E.op() == Op::Max) {
      const Expr Test =
          E.op() == Op::Select ? E.operand(0) : E.operand(0) < E.operand(1);
      expect(When && Test);
      expect(When &&
             (E.op() == Op::Select ? !Test : E.operand(1) < E.operand(0)));
    } else if (E.op() == Op::Rem) {
      expect(When && isTrue(E));
    } else if (E.op() == Op::Div) {
      ExpectUneven(findGridAxis(E, A));
    }
    return isOfHostAlone(E);
  });
}

void Preconditions::readGuards(const Launch &L, Expr When) {
  Expr Runs = When;
  for (const Expr Size : llvm::concat<const Expr>(L.Grid, L.Block))
    Runs = Runs && Size > 0;
  // A tail is written for sizes that are no whole number of vectors.
  if (L.Body && hasScalarTail(*L.Body))
    for (const Access &Use : L.Body->Accesses)
      if (Use.Target->isGlobal() && Use.Guard.has(kind::Input) &&
          !Use.Guard.has(kind::Opaque))
        expect(Runs && L.started(Use.Guard.node()->Contains) && Use.Guard);
  for (const Expr Test : testsOf(L)) {
    const Expr Started = Runs && L.started(Test.node()->Contains);
    expect(Started && Test);
    expect(Started && !Test);
    for (const UpperBound &Bound : upperBounds(Test)) {
      if (!Bound.Value.has(kind::BlockIdx) || !Bound.Value.has(kind::ThreadIdx))
        continue;
      // In whichever block the end falls, and even if the grid stops before it.
      OtherThread Neighbour(A, kind::ThreadIdx);
      const Expr InBlock = L.started(Test.node()->Contains & kind::ThreadIdx);
      const Expr Below = Bound.Value < Bound.Written;
      expect(When && InBlock && Below && Neighbour(InBlock && !Below));
      expect(When && Bound.Limit > LongRow);
    }
  }
}

/// A launcher that lets a size go up to a limit expects it to come near that.
void Preconditions::readStatedLimits() {
  for (const Expr Size : inputsOf(A.reached()))
    if (const std::optional<Int> Limit = statedLimit(Size, A))
      expect(Size > *Limit / 2);
  // It lets through a list of values, and expects each.
  for (const Expr Test : conjuncts(A.reached()))
    walk(Test, [&](Expr E) {
      if (E != Test && E.op() == Op::Equal && E.operand(1).constant() &&
          E.operand(0).bare().op() == Op::Symbol && isOfHostAlone(E))
        expect(E);
      return E.has(kind::Input);
    });
}

bool Preconditions::contradict(Expr Precondition) {
  const Launch &L = A.launch();
  if (!Expected) {
    Expected.emplace();
    readStatedLimits();
    readHostArithmetic(L, 1);
    readGuards(L, 1);
    size_t Siblings = 0;
    for (const Launch &Other : P.Launches)
      if (&Other != &L && Other.Call == L.Call && ++Siblings <= MaxSiblings) {
        const Expr When = Other.Condition == L.Condition ? 1 : Other.Condition;
        readHostArithmetic(Other, When);
        readGuards(Other, When);
      }
  }
  if (const auto Known = Contradicted.find(Precondition);
      Known != Contradicted.end())
    return Known->second;
  constexpr Kinds Free = kind::Input | kind::Hardware | kind::Opaque;
  const ExprSet Limited = symbolsOf(Precondition, Free);
  // Products of the host's sizes are easy to find values for and hard to prove
  // anything of.
  auto Prevents = [&](Expr Happens) {
    return Happens.has(kind::Varying)
               ? Proofs.rulesOut(Happens && Precondition, AnySize)
               : !Proofs.find(Happens && Precondition, AnySize).Witness;
  };
  auto IsPossible = [&](Expr Happens) {
    return llvm::any_of(
               A.fullScenarios(),
               [&](const Assignment &S) { return S.holds(Happens); }) ||
           Proofs.find(Happens, AnySize).Witness;
  };
  size_t Tried = 0;
  const bool Does = Proofs.rulesOut(Precondition, AnySize) ||
                    llvm::any_of(*Expected, [&](Expr Happens) {
                      return intersects(symbolsOf(Happens, Free), Limited) &&
                             ++Tried <= MaxTestsTried && Prevents(Happens) &&
                             IsPossible(Happens);
                    });
  return Contradicted[Precondition] = Does;
}

void Preconditions::suppose(Expr Size, Expr Divisor) {
  // A sum has been padded or shifted on purpose.
  const Op Shape = Size.bare().op();
  if (isOfHostAlone(Size) && !Divisor.has(kind::Varying) && !Divisor.is(1) &&
      Shape != Op::Add && Shape != Op::Sub)
    Evident->insert(equal(Size % Divisor, 0));
}

void Preconditions::supposeVectors(Expr Size, Expr Width) {
  suppose(Size, Width);
  if (Width.range().Hi <= WidestVector)
    WholeVectors.try_emplace(equal(Size % Width, 0), Size.bare());
}

void Preconditions::readDivisions() {
  const Launch &L = A.launch();
  std::vector<Expr> Used = L.numbers();
  if (L.Body)
    for (const Access &Use : L.Body->Accesses)
      Used.insert(Used.end(), {Use.Offset, Use.Guard, Use.Target->Bytes});
  ExprSet Smears;
  walk(Used, [&](Expr E) {
    // `n | n >> 1` divides nothing: it is a step towards a power of two.
    if (E.op() == Op::BitOr && E.operand(1).bare().op() == Op::Shr &&
        E.operand(1).bare().operand(0).bare() == E.operand(0).bare())
      Smears.insert(E.operand(1).bare());
    if (E.op() == Op::Div)
      supposeVectors(E.operand(0), E.operand(1));
    else if (E.op() == Op::Shr && E.operand(1).constant() &&
             !Smears.contains(E))
      supposeVectors(E.operand(0), *apply(Op::Shl, 1, E.operand(1)).constant());
    return E.has(kind::Input);
  });
}

void Preconditions::readSteps() {
  const Launch &L = A.launch();
  for (const Expr Test : testsOf(L))
    for (const UpperBound &Bound : upperBounds(Test)) {
      const Linear Form = linearize(Bound.Value, kind::Varying, {});
      if (Form.Terms.size() == 1)
        suppose(Bound.Written, Form.Terms.front().Coefficient);
      else
        suppose(Bound.Written, powerOfTwoIn(Form.varyingPart()));
      if (const Range Reach = boundWhere(Bound.Value, A.started(), {});
          !Bound.Value.has(kind::BlockIdx | kind::Counter) &&
          Reach.Hi + 1 >= WarpSize / 2 && Reach.Hi < LongRow)
        Evident->insert(Bound.Limit <= Reach.Hi + 1);
    }
  // A loop over tiles, whichever way its end is written.
  for (const Loop &Tiles : L.Body->Loops)
    for (const Induction &Index : Tiles.Inductions)
      if (Index.Changes == Induction::Adds && Index.Step.constant() &&
          Index.Step.range().Lo > 1 && !Index.Start.has(kind::ThreadIdx) &&
          contains(Tiles.Guard, Index.Value))
        for (const Expr Size : operandsIn(Tiles.Trips, kind::Input))
          suppose(Size, Index.Step);
  llvm::SmallVector<std::pair<Expr, unsigned>> Packed;
  for (const Access &Use : L.Body->Accesses) {
    if (!Use.Offset.has(kind::Input) ||
        powerOfTwoIn(Use.Offset) >= Use.Alignment)
      continue;
    const Linear Form = linearize(Use.Offset, kind::Varying, {});
    ExprList Strides{Form.Constant};
    for (const Term &T : Form.Terms)
      Strides.push_back(T.Coefficient);
    for (const Expr Stride : Strides)
      for (const Expr Size : inputsOf(Stride))
        supposeVectors(Size,
                       std::max<Int>(Use.Alignment / powerOfTwoIn(Stride), 1));
    // Packed into a few bits each, whole vectors hold many elements.
    for (const Expr Size : inputsOf(Use.Offset))
      Packed.emplace_back(Size, Use.Alignment * CHAR_BIT);
  }
  for (const auto [Size, Elements] : Packed)
    suppose(Size, Elements);
}

/// A count that picks some threads of a block is taken to fit the fixed array
/// that they index.
void Preconditions::readCapacities() {
  for (const Access &Use : A.launch().Body->Accesses) {
    if (Use.Target->isGlobal() || !Use.Target->Bytes.valid() ||
        !Use.Target->Bytes.constant() || !Use.Guard.has(kind::Input) ||
        Use.Bytes == 0)
      continue;
    for (const UpperBound &Bound : upperBounds(Use.Guard))
      if (Bound.Limit.has(kind::Input) && !Bound.Value.has(kind::BlockIdx) &&
          contains(Use.Offset, Bound.Value.bare()))
        Evident->insert(Bound.Limit <=
                        *Use.Target->Bytes.constant() / Use.Bytes);
  }
}

ExprList Preconditions::evidentPreconditions(const ExprSet &Inputs) {
  if (!Evident) {
    Evident.emplace();
    readDivisions();
    if (A.launch().Body) {
      readSteps();
      readCapacities();
    }
  }
  ExprList Found;
  for (const Expr Each : *Evident)
    if (intersects(inputsOf(Each), Inputs))
      Found.push_back(Each);
  return Found;
}

bool Preconditions::isVectorWidth(Expr Precondition) const {
  const Launch &L = A.launch();
  const Expr Size = WholeVectors.lookup(Precondition);
  if (!Size.valid() || !L.Body)
    return false;
  if (const Expr Threads = L.Block[0].bare();
      Threads.op() == Op::Div && Threads.operand(0).bare() == Size)
    return true;
  // A grid that is rounded down divides by its block, however small that is.
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    if (A.axis(Axis) && !A.axis(Axis)->RoundsUp &&
        A.axis(Axis)->Extent.bare() == Size)
      return false;
  bool TestsRemainder = false;
  walk(L.Condition, [&](Expr E) {
    TestsRemainder |= E.op() == Op::Rem && E.operand(0).bare() == Size;
    return E.has(kind::Input);
  });
  return !TestsRemainder && !hasScalarTail(*L.Body);
}

} // namespace launchlint
