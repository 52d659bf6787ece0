#include "rules/Rules.h"

#include "contract/OtherThread.h"
#include "judge/Layout.h"
#include "rules/Fixes.h"

namespace launchlint {

namespace {

/// A fixed stride this small equals some extent by chance too often.
constexpr int SmallStride = 8;
/// The least count of rows that can overlap.
constexpr int FewRows = 2;

bool sameSize(RuleContext &C, Expr Ratio, Expr Stride, Expr Extent) {
  if (!C.A.alwaysEqual(Ratio, Extent))
    return false;
  // A few scenarios may give two free sizes the same values by chance.
  if (const ExprSet Sizes = C.A.sizesIn(Extent);
      !Sizes.empty() && !intersects(Sizes, C.A.sizesIn(Ratio)))
    return C.J.rulesOut(!equal(Ratio, Extent));
  // Equal constants must be the same constant, or at least large.
  return !Extent.constant() ||
         (Extent.op() == Op::Literal
              ? *Extent.constant() > SmallStride && contains(Stride, Extent)
              : contains(Stride, Extent));
}

/// The data decides whether an element is taken, but not where it lies, unless
/// it bounds the column.
Expr withoutDataTests(Expr Guard, Expr Column, const Assignment &Scenario) {
  ExprList Parts = conjuncts(Guard);
  llvm::erase_if(Parts, [&](Expr Part) {
    return !contains(Part, Column) &&
           llvm::any_of(symbolsOf(Part, kind::Opaque),
                        [&](Expr Data) { return !Scenario.lookup(Data); });
  });
  return allOf(Parts);
}

/// Two sizes that each have an input of their own are free of each other,
/// whatever else they share.
bool areRelated(const ExprSet &Own, const ExprSet &Others) {
  return intersects(Own, Others) &&
         (isSubset(Own, Others) || isSubset(Others, Own));
}

struct WrongStride {
  Coordinate Inner, Outer;
  Expr Wrong; ///< The extent that the outer coordinate steps by.
  Witness Found;
  Expr Fault;
  Expr Bytes; ///< Of a dense buffer with these coordinates.
  bool Overlaps = false, Dense = false;

  Expr needed() const { return Inner.Extents.front(); }
  Expr ratio() const { return Outer.Stride / Inner.Stride; }
};

std::optional<WrongStride> findInPair(RuleContext &C, const Access &Use,
                                      const Layout &Shape, size_t Position) {
  const Contract &A = C.A;
  const Coordinate &Inner = Shape.Coordinates[Position],
                   &Outer = Shape.Coordinates[Position + 1];
  const Expr Ratio = Outer.Stride / Inner.Stride,
             Needed = Inner.Extents.front();
  if (!A.always(equal(Outer.Stride % Inner.Stride, 0)) ||
      A.always(equal(Ratio, 1)) || llvm::any_of(Inner.Extents, [&](Expr E) {
        return A.alwaysEqual(Ratio, E);
      }))
    return std::nullopt;

  Expr Wrong;
  bool OwnExtent = false;
  for (const Coordinate &Other : Shape.Coordinates)
    if (&Other != &Inner &&
        sameSize(C, Ratio, Outer.Stride, Other.Extents.front()))
      std::tie(Wrong, OwnExtent) = std::pair(Other.Extents.front(), true);
  for (const UpperBound &Bound : upperBounds(Use.Guard))
    if (!Wrong.valid() && sameSize(C, Ratio, Outer.Stride, Bound.Limit))
      Wrong = Bound.Limit;
  // A tile within a row, or a width derived from the stride, is no mistake.
  if (!Wrong.valid() || (Needed.constant() && !A.sizesIn(Wrong).empty()) ||
      areRelated(A.sizesIn(Needed), A.sizesIn(Wrong)))
    return std::nullopt;

  // Either rows overlap, or they are spread wider than a dense buffer allows.
  const Expr Bytes = Use.Target->Bytes;
  const Expr Guard =
      withoutDataTests(Use.Guard, Inner.Value, A.scenarios().front());
  // An index that steps over whole rows is no column.
  if (Ratio.constant() &&
      llvm::any_of(linearize(Inner.Value, kind::Counter, {}).Terms,
                   [&](const Term &T) {
                     return T.Coefficient.constant() > Ratio.constant() &&
                            (T.Coefficient % Ratio).is(0);
                   }))
    return std::nullopt;
  // A branch for the upper columns alone may well shift them down.
  if (C.J.rulesOut(Guard && Inner.Value < Ratio))
    return std::nullopt;
  Obligation Goal{
      .Claim = formatv("the rows of '{0}' do not overlap", accessText(Use)),
      .Where = Use.Where,
      .Fault = Guard && Inner.Value >= Ratio && Outer.Value >= 1,
      .About = Obligation::Indexing,
      .Does = Use.Guard.has(kind::Opaque) ? Obligation::Inferred
                                          : Obligation::Certain};
  Ruling Ruled = C.J.rule(Goal);
  C.record(Goal, Ruled);
  const bool Overlaps = Ruled.Found.has_value();
  Expr Elements = Shape.Coordinates.front().Stride;
  for (const Coordinate &Each : Shape.Coordinates)
    Elements = Elements * Each.Extents.front();
  const bool Dense =
      Shape.Complete && Bytes.valid() && A.alwaysEqual(Bytes, Elements);
  if (!Overlaps && Ratio.constant() && Shape.Complete &&
      (Bytes.valid() ? Dense
                     : (OwnExtent && Wrong.op() == Op::Label &&
                        Needed.op() == Op::Label))) {
    Goal.Fault =
        Guard && Outer.Value >= 1 && (Bytes.valid() ? Use.Offset >= Bytes : 1);
    Goal.Claim =
        formatv("the rows of '{0}' lie no further apart than its size allows",
                accessText(Use));
    if (!Bytes.valid())
      Goal.Does = Obligation::Inferred;
    Ruled = C.J.rule(Goal);
    C.record(Goal, Ruled);
  }
  if (!Ruled.Found)
    return std::nullopt;
  return WrongStride{Inner,      Outer,    Wrong,    std::move(*Ruled.Found),
                     Goal.Fault, Elements, Overlaps, Dense};
}

Diagnosis &report(RuleContext &C, const Access &Use, const WrongStride &S) {
  const Assignment &Values = S.Found.Values;
  const std::string Row = C.kernelText(S.Outer.Value),
                    Column = C.kernelText(S.Inner.Value),
                    With = C.with(Values, {S.needed(), S.Wrong});
  const std::string Effect =
      S.Overlaps
          ? formatv("({0}, {1}) = ({2}, {3}) and ({4}, {5}) are the same "
                    "element",
                    Row, Column, Values.at(S.Outer.Value) - 1,
                    Values.at(S.Inner.Value), Values.at(S.Outer.Value),
                    Values.at(S.Inner.Value - S.ratio()))
                .str()
          : formatv("rows of {0} elements lie {1} apart", Values.at(S.needed()),
                    Values.at(S.ratio()))
                .str();
  return C
      .report(Use.Where,
              formatv("'{0}' steps by '{1}' for each '{2}', but '{3}' runs up "
                      "to '{4}'",
                      accessText(Use), C.kernelText(S.Wrong), Row, Column,
                      C.kernelText(S.needed())),
              S.Found, S.Fault)
      .upsets({Effects::Stride, {&Use}})
      .note(C.L.Syntax.Whole, With + Effect);
}

/// The findings so far, by their right and wrong strides.
using Mistakes = llvm::DenseMap<std::pair<Expr, Expr>, Span>;

bool checkExtents(RuleContext &C, const Access &Use, const Assignment &Scenario,
                  Mistakes &Reported) {
  const Layout Shape = layoutOf(Use, C.A, Scenario);
  for (size_t I = 0; I + 1 < Shape.Coordinates.size(); ++I) {
    const std::optional<WrongStride> S = findInPair(C, Use, Shape, I);
    if (!S)
      continue;

    if (const auto [Earlier, IsNew] =
            Reported.try_emplace({S->needed(), S->Wrong}, Use.Where);
        !IsNew) {
      C.alsoAt(Earlier->second, Use.Where)->Upsets.Misplaced.push_back(&Use);
      return true;
    }
    report(C, Use, *S)
        .about(Use, Use.Target->Bytes.valid() ? Use.Target->Bytes : S->Bytes)
        .fix(correctStride(
            C, Use, S->Wrong, S->needed(),
            S->Dense && Shape.Coordinates.size() == 2 &&
                S->Inner.Value.has(kind::threadIdx(0)) &&
                C.J.rulesOut(Use.Guard &&
                             (S->Inner.Value >= S->needed() ||
                              S->Outer.Value >= S->Outer.Extents.front()))));
    return true;
  }
  return false;
}

/// The host has transposed or sliced a tensor, or put its channels last, and
/// the kernel steps through it as through a contiguous one.
bool checkTensorAxes(RuleContext &C, const Access &Use,
                     const Assignment &Scenario) {
  const Buffer &Target = *Use.Target;
  if (Target.Axes.empty())
    return false;
  for (const Coordinate &Each : layoutOf(Use, C.A, Scenario).Coordinates) {
    auto IsIts = [&](const Buffer::Axis &Own) {
      return !Own.Size.is(1) && C.A.alwaysEqual(Own.Size, Each.Extents.front());
    };
    const auto Own = llvm::find_if(Target.Axes, IsIts);
    if (llvm::count_if(Target.Axes, IsIts) != 1)
      continue;
    Expr Dense = 1;
    for (const Buffer::Axis &Inner :
         llvm::make_range(std::next(Own), Target.Axes.end()))
      Dense = Dense * Inner.Size;
    const Expr Stride = Each.Stride / Target.ElementBytes;
    if (Dense.is(1) || !C.A.alwaysEqual(Stride, Dense))
      continue;
    const Expr Fault =
        Use.Guard && Each.Value >= 1 && !equal(Stride, Own->Stride);
    std::optional<Witness> Found =
        C.check({.Claim = formatv("'{0}' follows the strides of '{1}'",
                                  accessText(Use), bufferName(Target)),
                 .Where = Use.Where,
                 .Fault = Fault,
                 .About = Obligation::Indexing});
    if (!Found)
      continue;
    const Assignment Values = Found->Values.fork();
    const size_t Axis = Own - Target.Axes.begin();
    C.report(Use.Where,
             formatv("'{0}' takes '{1}' for contiguous, which it is not",
                     accessText(Use), bufferName(Target)),
             std::move(*Found), Fault)
        .upsets({Effects::Stride, {&Use}})
        .note(Target.Origin,
              formatv(
                  "{0}axis {1} has a stride of {2}, but the index steps by {3}",
                  C.with(Values, {Own->Stride, Dense}), Axis,
                  Values.at(Own->Stride), Values.at(Stride)))
        .advise(
            Target.Origin,
            formatv("call 'contiguous()' first, or pass 'stride({0})'", Axis))
        .causedAt(Target.Origin);
    return true;
  }
  return false;
}

/// The count of rows is read from data, and the index steps by it too. No
/// contract is likely to keep such a count at or above the length of a row.
bool checkCountFromData(RuleContext &C, const Access &Use,
                        const Assignment &Scenario) {
  for (Expr Part : conjuncts(Use.Guard)) {
    const Expr Count = Part.op() == Op::Less ? Part.operand(1).bare() : Expr(0);
    if (!Count.has(kind::Opaque) || Scenario[Count] ||
        !contains(Use.Offset, Count))
      continue;
    const std::string Name = C.kernelText(Part.operand(1));
    const Expr Rows = label(Name, FewRows);
    Substitution Named;
    Named.replace(Count, Rows);
    Access Supposed = Use;
    Supposed.Offset = Named(Use.Offset);
    Supposed.Guard = Named(Use.Guard);
    const Layout Shape = layoutOf(Supposed, C.A, Scenario);
    for (size_t I = 1; I < Shape.Coordinates.size(); ++I) {
      const Coordinate &Outer = Shape.Coordinates[I];
      if (!contains(Outer.Extents.front(), Rows) ||
          !contains(Outer.Stride, Rows))
        continue;
      const std::optional<WrongStride> S =
          findInPair(C, Supposed, Shape, I - 1);
      if (!S || !S->Overlaps)
        continue;

      // No access is named to the probe, whose data would hold another count.
      report(C, Use, *S)
          .note(Use.Where,
                formatv("'{0}' is read from data; this takes it as {1}", Name,
                        FewRows))
          .advise(Use.Where, "multiply by '" + C.kernelText(S->needed()) + "'")
          .causedAt(C.L.Body->Where);
      return true;
    }
  }
  return false;
}

/// The launches of a host's loop each write their part of one buffer. With a
/// stride that is a part's and not the whole's, one overwrites another, and
/// none gets to the end.
bool checkPartsOfLoop(RuleContext &C, const Access &Use,
                      const Assignment &Scenario) {
  const Buffer &Target = *Use.Target;
  if (Use.Does != Access::Write || !Use.Offset.has(kind::HostCounter) ||
      !C.L.HostLoop || !Target.Bytes.valid() || !Scenario[Target.Bytes] ||
      !C.J.relations().areTied(Target.Bytes, Use.Offset + Use.Guard) ||
      llvm::any_of(C.L.Body->Accesses, [&](const Access &Each) {
        return Each.Target == &Target && &Each != &Use;
      }))
    return false;
  const Expr Trip = C.L.HostLoop->Counter;
  const Assignment Inputs = Scenario.fork(kind::HostCounter);
  if (llvm::any_of(C.P.Events, [&](const HostEvent &Event) {
        return Event.IsInLoop && Event.Does != HostEvent::Launches &&
               (Event.Source == &Target || Event.Target == &Target) &&
               contains(Event.Condition, Trip);
      }))
    return false;
  OtherThread Later(C.A, kind::Varying | kind::HostCounter);
  const Expr Writes = C.L.Condition && C.A.started() && Use.Guard;
  // Launches that start at one place reuse the buffer.
  Substitution AtZero;
  for (const Expr Index : symbolsOf(Use.Offset, kind::Varying))
    AtZero.replace(Index, 0);
  const Expr Start = AtZero(Use.Offset);
  Expr Fault = Writes && Later(Writes) && Later(Trip) > Trip &&
               equal(Use.Offset, Later(Use.Offset)) &&
               !equal(Start, Later(Start));
  // Another trip of an outer loop has other sizes, or another buffer.
  for (const Expr Outer : symbolsOf({Writes, Use.Offset}, kind::HostCounter))
    if (Outer != Trip)
      Fault = Fault && equal(Outer, Later(Outer));
  std::optional<Assignment> Both = solve(Fault, Inputs, C.A.budget()).Witness;
  if (!Both ||
      !isImpossible(Writes && Use.Offset + Use.Bytes >= Target.Bytes, Inputs,
                    C.A.budget()) ||
      llvm::any_of(C.P.Launches, [&](const Launch &Each) {
        return Each.Site != C.L.Site && contains(Each.Condition, Trip) &&
               Each.isGiven(&Target);
      }))
    return false;
  const Int Element = Both->at(Use.Offset) / Use.Bytes, First = Both->at(Trip),
            Second = Both->at(Later(Trip));
  C.report(Use.Where,
           formatv("the launches of a loop overwrite each other's part of "
                   "'{0}', and none gets to its end",
                   bufferName(Target)),
           Judge::suspect(std::move(*Both)))
      .upsets({Effects::Stride, {&Use}})
      .note(C.L.Syntax.Whole,
            formatv("trips {0} and {1} both write element {2}", First, Second,
                    Element))
      .advise(Use.Where, "step by the length of a whole row, and not of one "
                         "launch's part of it");
  return true;
}

bool reportIfTransposed(RuleContext &C, const Matrix &Written,
                        const Matrix &Read, const Access &Own) {
  if (Read.Columns == Read.Rows || Read.Columns != Written.Rows ||
      Read.Rows != Written.Columns)
    return false;
  std::optional<Assignment> Found =
      C.A.findThreadIn(C.A.scenarios().front(), Own.Guard);
  if (!Found)
    return false;
  const bool Reads = Read.Use == &Own;
  const Matrix &Here = Reads ? Read : Written, &There = Reads ? Written : Read;
  C.report(Own.Where,
           formatv("'{0}' takes rows of {1} elements, but the data is {2} in "
                   "rows of {3}",
                   accessText(Own), Here.Columns, Reads ? "written" : "read",
                   There.Columns),
           Judge::suspect(std::move(*Found)), Own.Guard)
      .upsets({Effects::Stride, {&Own}})
      .about(Own, Here.Columns * Here.Rows * Own.Bytes)
      .note(There.Use->Where,
            formatv("here it is {0} rows of {1}; every index is in bounds, so "
                    "only the values are wrong",
                    There.Rows, There.Columns))
      .advise(Own.Where, "index the buffer the same way in both places")
      .causedAt(C.L.Body->Where);
  return true;
}

/// Compares the kernel with the code that writes its input or reads its output.
/// A buffer that is \p Misplaced has no layout to compare.
void checkSilentTranspose(RuleContext &C, const Buffers &Misplaced) {
  const Assignment Values = C.A.scenarios().front().fork(kind::HostCounter);
  llvm::ArrayRef<HostEvent> Events = C.P.Events;
  const size_t Own = C.L.Event;
  for (const Access *Use : C.accesses()) {
    if (!Use->Target->isGlobal() || Misplaced.contains(Use->Target))
      continue;
    std::optional<Matrix> Here =
        asMatrix(*Use, layoutOf(*Use, C.A, Values), Values);
    if (!Here)
      continue;
    // What the kernel has overwritten first is in no earlier layout.
    const auto First =
        llvm::find_if(C.L.Body->Accesses, [&](const Access &Other) {
          return Other.Target == Use->Target &&
                 (Other.Offset == Use->Offset || Other.Does == Access::Write);
        });
    const bool Reads = First->reads();
    if (std::optional<Matrix> Written =
            Reads ? lastLayout(C.P, Use->Target, Own, Values) : std::nullopt;
        Written && reportIfTransposed(C, *Written, *Here, *Use))
      continue;
    // The host reading the result back.
    for (size_t Later = Own + 1; Use->writes() && Later < Events.size();
         ++Later) {
      if (Events[Later].Does != HostEvent::Accesses)
        continue;
      const Access &Host = C.P.HostAccesses[Events[Later].Index];
      std::optional<Matrix> Read =
          Host.reads() ? asMatrix(Host, hostLayoutOf(Host, Values), Values)
                       : std::nullopt;
      if (!Read || Read->Columns != Here->Rows || Read->Columns == Read->Rows)
        continue;
      std::optional<Matrix> Written =
          lastLayout(C.P, Host.Target, Later, Values);
      if (Written && Written->Use == Use &&
          reportIfTransposed(C, *Written, *Read, *Use))
        break;
    }
  }
}

} // namespace

void checkSwappedStride(RuleContext &C) {
  // Where an extent is 1, two strides are equal and their order says nothing.
  auto Narrowest = [&](const Assignment &S) {
    Int Least = Infinity;
    for (Expr Blocks : C.L.Grid)
      if (!Blocks.constant())
        Least = std::min(Least, S.at(Blocks));
    if (!volume(C.L.Block).constant())
      Least = std::min(Least, S.at(volume(C.L.Block)) / WarpSize);
    return std::min<Int>(Least, 2);
  };
  const Assignment &Roomy = *llvm::max_element(
      C.A.fullScenarios(), [&](const Assignment &X, const Assignment &Y) {
        return Narrowest(X) < Narrowest(Y);
      });

  Mistakes Reported;
  Buffers Misplaced;
  for (const Access *Use : C.accesses())
    if ((Use->Target->isGlobal() || Use->Target->isShared()) &&
        (checkTensorAxes(C, *Use, Roomy) ||
         checkExtents(C, *Use, Roomy, Reported) ||
         checkCountFromData(C, *Use, Roomy) ||
         checkPartsOfLoop(C, *Use, Roomy)))
      Misplaced.insert(Use->Target);
  checkSilentTranspose(C, Misplaced);
}

} // namespace launchlint
