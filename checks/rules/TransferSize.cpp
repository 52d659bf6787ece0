#include "rules/Rules.h"

#include "judge/Layout.h"
#include "rules/Fixes.h"

namespace launchlint {
namespace {

constexpr std::array Directions{
    "cudaMemcpyHostToHost", "cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost",
    "cudaMemcpyDeviceToDevice"};

const char *nameOf(const HostEvent &Event) {
  return Event.Does == HostEvent::Fills ? "memset" : "copy";
}

/// None for memory that both sides can reach, or that came from elsewhere.
std::optional<bool> isOnDevice(const Buffer *Memory) {
  if (Memory && (Memory->Where == Space::Device || Memory->isHost()))
    return Memory->Where == Space::Device;
  return std::nullopt;
}

void checkDirection(RuleContext &C, const HostEvent &Copy) {
  const Transfer &Moved = *Copy.Moves;
  if (Moved.Way == Transfer::Inferred)
    return;
  const bool SaysFrom = Moved.Way >= Transfer::DeviceToHost,
             SaysTo = Moved.Way % 2 != 0;
  const bool From = isOnDevice(Copy.Source).value_or(SaysFrom),
             To = isOnDevice(Copy.Target).value_or(SaysTo);
  auto IsUnplaced = [](const Buffer *Memory) {
    return !Memory || Memory->Where == Space::Unknown;
  };
  const char *Right = Directions[2 * int{From} + int{To}];
  std::optional<Witness> Found = C.check(
      {.Claim = "the copy's direction is that of its buffers",
       .Where = Moved.WaySpelling,
       .Fault = Copy.Condition && (From != SaysFrom || To != SaysTo),
       .About = Obligation::Host,
       .Provisos = {{assuming(
                         "memory from elsewhere is where the direction says"),
                     IsUnplaced(Copy.Source) || IsUnplaced(Copy.Target)}},
       .RestsOn = 0,
       // The runtime can tell from the addresses, unless they are exchanged.
       .Does = From == SaysFrom || To == SaysTo ? Obligation::Inferred
                                                : Obligation::Certain});
  if (!Found)
    return;
  const Buffer &Odd = To != SaysTo ? *Copy.Target : *Copy.Source;
  Fix Mended{.Where = locate(Moved.WaySpelling),
             .Message = formatv("write '{0}'{1}", Right,
                                From != SaysFrom && To != SaysTo
                                    ? ", or exchange the two buffers"
                                    : "")};
  if (Moved.WaySpelling.Exact)
    Mended.Edits = {replaceWith(Moved.WaySpelling, Right)};
  C.report(Moved.WaySpelling,
           formatv("this copy is '{0}', but its {1} '{2}' is {3} memory",
                   Directions[Moved.Way], To != SaysTo ? "target" : "source",
                   bufferName(Odd), Odd.isHost() ? "host" : "device"),
           std::move(*Found))
      .during(Copy)
      .note(Odd.Origin, "the memory comes from here")
      .fix(std::move(Mended))
      .forAllInputs();
}

bool checkEnd(RuleContext &C, const HostEvent &Event, const Buffer *Memory,
              Expr Offset, Expr Bytes, const Span &Size) {
  if (!Memory)
    return false;
  const std::string Name = bufferName(*Memory);
  const std::string Claim =
      formatv("the {0} stays within '{1}'", nameOf(Event), Name);
  if (!Memory->Bytes.valid() || Memory->IsPiece || !Memory->Assumes.empty())
    return C
        .check({.Claim = Claim,
                .Where = Event.Where,
                .Fault = 0,
                .About = Obligation::Host,
                .Provisos = {{assuming(
                    "'" + Name +
                    "', which is allocated out of sight, is long enough")}}})
        .has_value();
  const Expr End = Offset + Bytes;
  const Expr Fault = Event.Condition && End > Memory->Bytes;
  const bool AreApart = !C.J.relations().areTied(Memory->Bytes, End);
  std::optional<Witness> Found = C.check(
      {.Claim = Claim,
       .Where = Event.Where,
       .Fault = Fault,
       .About = Obligation::Host,
       .Provisos = {{unknownBecause("it may start before the buffer"),
                     Event.Condition && Offset < 0}},
       .OnlyProof = AreApart ? "its size and that of '" + Name +
                                   "' come from separate inputs; assert how "
                                   "they relate"
                             : "",
       .RestsOn = End + Memory->Bytes});
  if (!Found)
    return false;
  const Assignment Values = Found->Values.fork();
  Diagnosis &D =
      C.report(Size,
               formatv("{0}this {1} ends at byte {2} of '{3}', which has {4}",
                       C.with(Values, {End, Memory->Bytes}), nameOf(Event),
                       Values.at(End), Name, Values.at(Memory->Bytes)),
               std::move(*Found), Fault)
          .fact("bytes", Values.at(End))
          .fact("allocatedBytes", Values.at(Memory->Bytes))
          .note(Memory->Origin, formatv("'{0}' gets its size here", Name))
          .advise(Size,
                  "compute both sizes from one count and one element type");
  // The probe replays only a plain copy.
  if (Event.Moves)
    D.during(Event);
  return true;
}

/// The size is just the count that the kernel runs this buffer's index up to.
void checkUnit(RuleContext &C, const HostEvent &Event) {
  const Transfer &Moved = *Event.Moves;
  if (!Moved.SizeSpelling.Exact || Moved.SizeSpelling.text().contains("sizeof"))
    return;
  for (const Access *Use : C.accesses()) {
    const Buffer &Memory = *Use->Target;
    if (Use->Bytes < 2 || Use->Type == Element::Aggregate ||
        !(&Memory == Event.Target   ? Moved.TargetOffset.is(0)
          : &Memory == Event.Source ? Moved.SourceOffset.is(0)
                                    : false))
      continue;
    const Expr Meant = Moved.Bytes * Use->Bytes, Count = Moved.Bytes.bare();
    // Equal numbers may be chance, unless one is written in terms of the other.
    const bool CountsElements =
        Memory.Bytes.valid()
            ? C.A.alwaysEqual(Meant, Memory.Bytes) &&
                  contains(Memory.Bytes, Count) &&
                  (!Count.constant() || *Count.constant() > sizeof(double))
            : !Count.constant() &&
                  llvm::any_of(upperBounds(Use->Guard), [&](const auto &Bound) {
                    return Bound.Limit.bare() == Count &&
                           linearize(Use->Offset, kind::Varying, {})
                               .Constant.is(0);
                  });
    if (!CountsElements)
      continue;
    const std::string Name = bufferName(Memory);
    const std::string Text =
        formatv("{0} * {1}", operandText(Moved.SizeSpelling), Use->Bytes);
    Witness Found = C.suspicion();
    const Int Bytes = Found.Values.at(Moved.Bytes);
    C.report(Moved.SizeSpelling,
             formatv("'{0}' counts the elements of '{1}', but this {2} takes "
                     "it as bytes; each element has {3}",
                     Moved.SizeSpelling.text(), Name, nameOf(Event),
                     Use->Bytes),
             std::move(Found))
        .during(Event)
        .fact("bytes", Bytes)
        .fact("allocatedBytes", Bytes * Use->Bytes)
        .note(Use->Where, "the kernel uses them all")
        .fix({.Message = "write '" + Text + "'",
              .Edits = {replaceWith(Moved.SizeSpelling, Text)}})
        .forAllInputs();
    return;
  }
}

/// The width is just the count of elements that a row was allocated for.
void checkRowUnit(RuleContext &C, const HostEvent &Event) {
  const RowTransfer &Moved = *Event.MovesRows;
  for (const Access *Use : C.accesses()) {
    const Buffer &Memory = *Use->Target;
    if ((&Memory != Event.Target && &Memory != Event.Source) ||
        Use->Bytes < 2 || !Memory.RowBytes.valid() ||
        !Moved.WidthSpelling.Exact ||
        !contains(Memory.RowBytes, Moved.RowBytes.bare()) ||
        !C.A.alwaysEqual(Moved.RowBytes * Use->Bytes, Memory.RowBytes))
      continue;
    const std::string Text =
        formatv("{0} * {1}", operandText(Moved.WidthSpelling), Use->Bytes);
    C.report(
         Moved.WidthSpelling,
         formatv("'{0}' counts the elements in a row of '{1}', but this copy "
                 "takes it as bytes; each element has {2}",
                 Moved.WidthSpelling.text(), bufferName(Memory), Use->Bytes),
         C.suspicion())
        .note(Memory.Origin, "the rows get their width here")
        .fix({.Message = "write '" + Text + "'",
              .Edits = {replaceWith(Moved.WidthSpelling, Text)}})
        .forAllInputs();
    return;
  }
}

void checkRows(RuleContext &C, const HostEvent &Event) {
  const RowTransfer &Moved = *Event.MovesRows;
  auto Overruns = [&](const Buffer *Memory, const RowTransfer::Side &Own) {
    return checkEnd(C, Event, Memory, Own.Offset,
                    Own.Pitch * (Moved.Rows - 1) + Moved.RowBytes,
                    Moved.WidthSpelling);
  };
  if (!Overruns(Event.Target, Moved.Target) &&
      !Overruns(Event.Source, Moved.Source))
    checkRowUnit(C, Event);
}

void checkHostAccess(RuleContext &C, const HostEvent &Event) {
  const Access &Use = C.P.HostAccesses[Event.Index];
  // A class such as thrust::device_vector makes the copy itself.
  const bool IsPlain = llvm::any_of(C.P.Events, [&](const HostEvent &Other) {
    return Other.Does == HostEvent::Allocates && Other.Target == Use.Target;
  });
  if (Use.Target->Where != Space::Device || !IsPlain || C.L.FromDevice)
    return;
  if (std::optional<Witness> Found =
          C.check({.Claim = "the host leaves device memory alone",
                   .Where = Use.Where,
                   .Fault = Use.Guard,
                   .About = Obligation::Host}))
    C.report(Use.Where,
             formatv("the host {0} '{1}', which is device memory",
                     Use.writes() ? "writes" : "reads", accessText(Use)),
             std::move(*Found))
        .during(Event)
        .note(Use.Target->Origin, "the memory comes from here")
        .advise(Use.Where, "use cudaMemcpy")
        .causedAt(Use.Target->Origin);
}

} // namespace

std::vector<const HostEvent *> ownEvents(const RuleContext &C) {
  std::vector<const HostEvent *> Own;
  for (const HostEvent &Event : C.P.Events) {
    auto Shares = [&](const Launch &L) {
      // Which buffers such a call names is not known.
      return (!Event.Target && !Event.Source &&
              !Event.UnknownTransfer.empty()) ||
             L.isGiven(Event.Target) || L.isGiven(Event.Source) ||
             (Event.MovesRows && L.Body &&
              llvm::any_of(L.Body->Accesses, [&](const Access &Use) {
                return Use.Target == Event.Target || Use.Target == Event.Source;
              }));
    };
    if ((Event.Moves || Event.MovesRows || !Event.UnknownTransfer.empty() ||
         Event.Does == HostEvent::Accesses) &&
        Shares(C.L) && &*llvm::find_if(C.P.Launches, Shares) == &C.L)
      Own.push_back(&Event);
  }
  return Own;
}

void checkTransferSize(RuleContext &C) {
  const SideBudget Own(C.A);
  for (const HostEvent *Event : ownEvents(C)) {
    if (Event->MovesRows) {
      checkRows(C, *Event);
    } else if (!Event->UnknownTransfer.empty()) {
      C.leaveOpen("the sizes given to '" + Event->UnknownTransfer +
                      "' fit its buffers",
                  Event->Where, "it is not modelled");
    } else if (!Event->Moves) {
      checkHostAccess(C, *Event);
    } else {
      checkDirection(C, *Event);
      // One size is one fault.
      const Transfer &Moved = *Event->Moves;
      if (!checkEnd(C, *Event, Event->Target, Moved.TargetOffset, Moved.Bytes,
                    Moved.SizeSpelling) &&
          !checkEnd(C, *Event, Event->Source, Moved.SourceOffset, Moved.Bytes,
                    Moved.SizeSpelling))
        checkUnit(C, *Event);
    }
  }
}

} // namespace launchlint
