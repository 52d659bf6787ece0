#include "rules/Rules.h"

#include "contract/OtherThread.h"
#include "rules/Causes.h"
#include "rules/Fixes.h"

namespace launchlint {

namespace {

/// It stands in the launch, or initialises a variable that only the launch
/// uses.
bool servesOnlyGrid(const LaunchSyntax &Syntax, const Span &Division) {
  if (Syntax.Grid.covers(Division))
    return true;
  const std::vector<Span> Uses =
      occurrences(Syntax.Grid.text(), Syntax.Function);
  return Syntax.Function.covers(Division) && Uses.size() == 2 &&
         Uses.front().End <= Division.Begin &&
         Division.File->Text.slice(Uses.front().End, Division.Begin)
                 .find_first_of(";)") == llvm::StringRef::npos;
}

/// One more block changes no index, and its guard keeps it inside each buffer.
bool takesAnotherBlock(RuleContext &C, unsigned Axis) {
  const Kinds Index = kind::blockIdx(Axis);
  return (C.L.Body->Reads & kind::gridDim(Axis)) == 0 &&
         llvm::all_of(C.L.Body->Accesses, [&](const Access &Use) {
           if (!Use.Offset.has(Index))
             return Use.Guard.has(Index) || !Use.writes() ||
                    !Use.Target->isGlobal();
           OtherThread Added(C.A, Index | kind::Counter);
           return Use.Guard.has(Index) &&
                  (!Use.Target->Bytes.valid() ||
                   C.J.rulesOut(
                       Added(leavesAllocation(Use) &&
                             equal(C.L.BlockIdx[Axis], C.L.Grid[Axis]))));
         });
}

/// The host or another launch changes the results afterwards, or works out
/// where the last whole block ends.
bool mayFinishElsewhere(const RuleContext &C, Expr Quotient) {
  auto FindsTail = [&](Expr Value) {
    bool Does = false;
    if (Value.valid())
      walk(Value, [&](Expr E) {
        Does |= E == Quotient ||
                ((E.op() == Op::Rem || E.op() == Op::BitAnd) &&
                 E.operand(0).bare() == Quotient.operand(0).bare());
        return !Does;
      });
    return Does;
  };
  Buffers Results;
  for (const Access &Use : C.L.Body->Accesses)
    if (Use.writes() && Use.Target->isGlobal())
      Results.insert(Use.Target);
  for (const auto [Position, Event] : llvm::enumerate(C.P.Events)) {
    const bool IsLater = Position > C.L.Event;
    auto Finishes = [&](const Access &Use) {
      return Use.writes() && ((IsLater && Results.contains(Use.Target)) ||
                              FindsTail(Use.Offset) || FindsTail(Use.Guard));
    };
    if (Event.Does == HostEvent::Launches) {
      const Launch &Other = C.P.Launches[Event.Index];
      if (Other.Site != C.L.Site &&
          (Other.Body ? llvm::any_of(Other.Body->Accesses, Finishes) : IsLater))
        return true;
    } else if (Event.Does == HostEvent::Accesses) {
      if (Finishes(C.P.HostAccesses[Event.Index]))
        return true;
    } else if (IsLater && Event.Does == HostEvent::Copies &&
               Results.contains(Event.Source)) {
      Results.insert(Event.Target);
    } else if (IsLater && Event.Does != HostEvent::Frees &&
               (Event.Does == HostEvent::RunsUnseen ||
                Event.Does == HostEvent::Enqueues ||
                Results.contains(Event.Target))) {
      return true;
    }
  }
  return false;
}

/// The launcher rounds down, and returns how much it has done or left.
bool leavesTailToCaller(const RuleContext &C, unsigned Along) {
  const std::optional<GridAxis> &Axis = C.A.axis(Along);
  return Axis && !Axis->RoundsUp && Axis->Quotient.has(kind::Input) &&
         llvm::any_of(C.P.Returned, [&](Expr Result) {
           return Result.op() != Op::Select && !Result.has(kind::Status) &&
                  contains(Result, Axis->Quotient.bare());
         });
}

Fix roundUp(RuleContext &C, const Shortfall &Missed) {
  const std::optional<GridAxis> &Axis = C.A.axis(Missed.Axis);
  if (Missed.Why == Shortfall::VectorTail)
    return {.Message =
                "handle the elements after the last whole vector one by one"};
  if (Missed.Why == Shortfall::Overlapping)
    return {.Message = "multiply the block's index by the elements of a block"};
  if (Missed.Why == Shortfall::TooFewThreads)
    return {.Message = "loop in steps of blockDim, or give each thread one "
                       "element of the block's share"};
  Expr Blocks = C.L.Grid[Missed.Axis];
  if (Blocks.bare().op() == Op::Max && Blocks.bare().operand(1).is(1))
    Blocks = Blocks.bare().operand(0);
  if (!Axis || Axis->RoundsUp || Blocks.bare() != Axis->Quotient)
    return {.Message = "size the grid from the work that one block does, or "
                       "loop in steps of the whole grid"};

  Fix Rounded{.Message = Missed.Why == Shortfall::RoundedDown
                             ? "round the grid up and guard the extra threads"
                             : "round the grid up"};
  const Spelling *Division = C.spelling(Axis->Quotient);
  if (!Division || !Division->Whole.Exact || !Division->Left.Exact ||
      !Division->Right.Exact || Axis->Quotient.op() != Op::Div ||
      Missed.Why == Shortfall::RoundedDown)
    return Rounded;
  const std::string Divisor = Division->Right.text().str();
  // Rounding to nearest has added to the size already; the guard's limit has
  // not.
  const bool Plain = C.A.alwaysEqual(Axis->Quotient.operand(0), Missed.Limit);
  const std::string Size =
      Plain ? operandText(Division->Left) : C.hostText(Missed.Limit);
  if (!Plain && !(isName(Size) && Division->Left.text().contains(Size)))
    return Rounded;
  const std::string Text = formatv("({0} + {1} - 1) / {1}", Size, Divisor);
  Rounded.Where = locate(Division->Whole);
  Rounded.Message += ": '" + Text + "'";
  Rounded.Edits = {replaceWith(Division->Whole, Text)};
  Rounded.Safe = true;
  Rounded.require(servesOnlyGrid(C.L.Syntax, Division->Whole) &&
                      !C.A.isPassed(Blocks) &&
                      !Division->Right.text().contains("++"),
                  "the count of blocks is used for more than the grid");
  Rounded.require(C.L.Body->Barriers.empty() && !hasOtherEffects(*C.L.Body) &&
                      takesAnotherBlock(C, Missed.Axis),
                  "a guard may not stop all that a further block would do");
  Rounded.require(!mayFinishElsewhere(C, Axis->Quotient),
                  "other code may handle the remaining elements, which would "
                  "then be done twice");
  return Rounded;
}

/// The same statement later starts again on the buffers that this launch wrote,
/// and the host has not looked at them in between.
bool isWarmUp(const RuleContext &C) {
  llvm::DenseSet<const Buffer *> Results;
  for (const Access &Use : C.L.Body->Accesses)
    if (Use.Target->isGlobal() && Use.Does == Access::Write)
      Results.insert(Use.Target);
  for (const HostEvent &Event : llvm::drop_begin(C.P.Events, C.L.Event + 1)) {
    if (Event.Does != HostEvent::Launches) {
      const Buffer *Read = Event.Does == HostEvent::Accesses
                               ? C.P.HostAccesses[Event.Index].Target
                               : Event.Source;
      if (Results.contains(Read))
        return false;
      continue;
    }
    const Launch &Later = C.P.Launches[Event.Index];
    if (Later.Site == C.L.Site)
      return !Results.empty() && Later.Grid != C.L.Grid &&
             llvm::all_of(Results, [&](const Buffer *Result) {
               return llvm::is_contained(
                   llvm::map_range(Later.Buffers,
                                   std::mem_fn(&BufferState::Target)),
                   Result);
             });
  }
  return false;
}

} // namespace

void checkGridCoverage(RuleContext &C) {
  const std::optional<Shown<Shortfall>> &Missed = C.shortfall();
  if (!Missed || isWarmUp(C) || leavesTailToCaller(C, Missed->Axis))
    return;
  const Access &Use = *Missed->Use;
  const Assignment &Values = Missed->Found.Values;
  const std::array<const char *, 5> Causes{
      "the grid has too few blocks for", "a block has too few threads for",
      "the grid stops short of", "whole vectors do not add up to",
      "the blocks overlap, and leave gaps below"};
  const Int Index = Missed->Offset / Use.Bytes;
  Diagnosis &D =
      C.report(Missed->Why == Shortfall::VectorTail      ? Use.Where
               : Missed->Why == Shortfall::TooFewThreads ? C.L.Syntax.Block
                                                         : C.L.Syntax.Grid,
               formatv("part of '{0}' is never {1}: {2} '{3}'",
                       bufferName(*Use.Target),
                       Use.writes() ? "written" : "read", Causes[Missed->Why],
                       C.hostText(Missed->Limit)),
               Missed->Found)
          .about(Use, Missed->Extent)
          .fact("index", Index)
          .note(Missed->Why == Shortfall::VectorTail ? C.L.Syntax.Whole
                                                     : Use.Where,
                formatv("{0}the launch starts {1}, and none of them reaches "
                        "index {2}",
                        C.with(Values, {Missed->Limit, volume(C.L.Grid)}),
                        C.shape(Values), Index));
  D.upsets({Effects::Distribution});
  if (Missed->Why == Shortfall::Overlapping)
    D.Upsets.Misplaced = placedInGrid(C);
  if (std::optional<Cause> Slip = findShortfallCause(C, Use, Values))
    return blame(C, D, std::move(*Slip));
  D.fix(roundUp(C, *Missed));
  // One loop in the kernel mends these for each of its launches.
  if (Missed->Why == Shortfall::TooFewThreads)
    D.causedAt(Use.Where);
  const std::optional<GridAxis> &Axis = C.A.axis(Missed->Axis);
  if (const Spelling *Division =
          Axis && !Axis->RoundsUp ? C.spelling(Axis->Quotient) : nullptr;
      Division && C.L.Syntax.Function.covers(Division->Whole))
    D.causedAt(Division->Whole);
}

} // namespace launchlint
