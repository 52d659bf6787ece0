#include "rules/Rules.h"

#include "judge/Ordering.h"
#include "rules/Fixes.h"

#include "llvm/ADT/SetOperations.h"

namespace launchlint {

namespace {

constexpr const char *CurrentStream = "at::cuda::getCurrentCUDAStream()";

/// What some work touches, and what of that it may change.
std::pair<Buffers, Buffers> dataOf(const Program &P, const HostEvent &Event) {
  if (Event.Does == HostEvent::Launches) {
    Buffers All;
    for (const BufferState &Each : P.Launches[Event.Index].Buffers)
      All.insert(Each.Target);
    return {All, All};
  }
  if (Event.Does != HostEvent::Copies && Event.Does != HostEvent::Fills &&
      Event.Does != HostEvent::Enqueues)
    return {};
  Buffers All{Event.Target, Event.Source};
  All.erase(nullptr);
  return {All, Event.Target ? Buffers{Event.Target} : Buffers()};
}

bool conflict(const Program &P, const HostEvent &One, const HostEvent &Other) {
  const auto [Used, Changed] = dataOf(P, One);
  const auto [OtherUsed, OtherChanged] = dataOf(P, Other);
  return llvm::set_intersects(Used, OtherChanged) ||
         llvm::set_intersects(Changed, OtherUsed);
}

bool mayBothHappen(RuleContext &C, const HostEvent &Event) {
  return !isImpossible(Event.Condition && C.L.Condition, {}, C.A.budget());
}

/// The capture that is under way at the launch, on a stream other than its own.
const HostEvent *openCapture(RuleContext &C, const Ordering &Order) {
  for (const HostEvent &Event :
       llvm::reverse(llvm::ArrayRef(C.P.Events).take_front(C.L.Event))) {
    if (Event.Does == HostEvent::EndsCapture)
      break;
    if (Event.Does == HostEvent::BeginsCapture && Event.Stream.valid())
      return !Order.isDefault(Event.Stream) && mayBothHappen(C, Event)
                 ? &Event
                 : nullptr;
  }
  return nullptr;
}

/// The nearest work on the launch's data that \p Counts, and that nothing
/// orders with it.
const HostEvent *neighbour(RuleContext &C, const Ordering &Order,
                           llvm::function_ref<bool(const HostEvent &)> Counts) {
  const llvm::ArrayRef<HostEvent> Events = C.P.Events;
  const size_t Own = C.L.Event;
  auto IsUnordered = [&](size_t Earlier, size_t Later) {
    const HostEvent &Other = Events[Earlier == Own ? Later : Earlier];
    return Other.Stream.valid() && !Events[Earlier].Blocks && Counts(Other) &&
           conflict(C.P, Events[Own], Other) &&
           !Order.mayOrder(Earlier, Later) && mayBothHappen(C, Other);
  };
  for (size_t Later = Own + 1; Later < Events.size(); ++Later)
    if (IsUnordered(Own, Later))
      return &Events[Later];
  for (size_t Earlier = Own; Earlier-- > 0;)
    if (IsUnordered(Earlier, Own))
      return &Events[Earlier];
  return nullptr;
}

/// The block in which the function first names it is still open at the launch.
bool isInScope(llvm::StringRef Name, const LaunchSyntax &Syntax) {
  const std::vector<Span> Uses =
      occurrences(Name.split('.').first, Syntax.Function);
  if (Uses.empty() || Uses.front().End > Syntax.Whole.Begin)
    return false;
  int Depth = 0;
  return llvm::all_of(
      Syntax.Whole.File->Text.slice(Uses.front().End, Syntax.Whole.Begin),
      [&](char Next) {
        return (Depth += int{Next == '{'} - int{Next == '}'}) >= 0;
      });
}

Fix passStream(const RuleContext &C, const std::string &Name) {
  const LaunchSyntax &Syntax = C.L.Syntax;
  const Span &Last =
      Syntax.SharedBytes.valid() ? Syntax.SharedBytes : Syntax.Block;
  const bool CanBeNamed = Name == CurrentStream
                              ? C.Options.UsesPyTorch
                              : isName(Name) && isInScope(Name, Syntax);
  if (!CanBeNamed || !Last.Exact || Syntax.IsApiCall ||
      (!Syntax.OmitsStream && !Syntax.Stream.Exact))
    return {.Message = "pass the stream as the fourth launch argument"};
  Fix Passed{.Where = locate(Syntax.Whole),
             .Message = "launch on '" + Name + "'",
             .WhyUnsafe = "work on the default stream may count on being "
                          "ordered with this launch"};
  Passed.Edits = {
      Syntax.OmitsStream
          ? replaceWith(Last.back(),
                        (Syntax.SharedBytes.valid() ? ", " : ", 0, ") + Name)
          : replaceWith(Syntax.Stream, Name)};
  if (Name == CurrentStream)
    addIncludes(Passed, Syntax.Whole, {"ATen/cuda/CUDAContext"});
  return Passed;
}

bool waitsForDevice(const HostEvent &Event) {
  return Event.Does == HostEvent::Synchronizes && !Event.Stream.valid() &&
         !Event.Marker.valid();
}

/// The function moves the launch's data on the default stream too, and then
/// waits for the device. To move the launch alone would make a race.
bool keepsToDefaultStream(const RuleContext &C, const Ordering &Order) {
  bool MovesData = false, Waits = false;
  for (const auto [I, Event] : llvm::enumerate(C.P.Events))
    if (C.L.Syntax.Function.covers(Event.Where)) {
      MovesData |= Event.Does != HostEvent::Launches && Event.Stream.valid() &&
                   Order.isDefault(Event.Stream) &&
                   conflict(C.P, C.P.Events[C.L.Event], Event);
      Waits |= I > C.L.Event && waitsForDevice(Event);
    }
  return MovesData && Waits;
}

/// PyTorch's streams do not wait for the default stream, nor it for them.
bool ignoresCurrentStream(RuleContext &C) {
  const llvm::ArrayRef<HostEvent> Events = C.P.Events;
  const auto Tensor = llvm::find_if(C.L.Buffers, [](const BufferState &Each) {
    return Each.Target->OfTensor;
  });
  if (Tensor == C.L.Buffers.end() || !C.L.Stream.is(0) || C.L.FromDevice ||
      (llvm::any_of(Events.take_front(C.L.Event), waitsForDevice) &&
       llvm::any_of(Events.drop_front(C.L.Event), waitsForDevice)))
    return false;
  C.report(C.L.Syntax.Whole,
           formatv("{0} runs on the default stream, not on PyTorch's current "
                   "stream",
                   C.kernelName()),
           C.suspicion())
      .note(Tensor->Target->Origin,
            "under torch.cuda.stream() or a graph capture, nothing orders the "
            "launch with other work on this tensor")
      .forAllInputs()
      .fix(passStream(C, C.L.StreamInScope.empty() ? CurrentStream
                                                   : C.L.StreamInScope));
  return true;
}

/// The launch has its stream, but a copy or a memset of its data does not.
void checkTransfers(RuleContext &C, const Ordering &Order) {
  const HostEvent *Stray = neighbour(C, Order, [&](const HostEvent &Event) {
    return Event.OmitsStream && Event.Does != HostEvent::Enqueues &&
           !Order.areCoupled(Event.Stream, C.L.Stream) &&
           // A helper may omit the stream just when it is the default one.
           !isImpossible(Event.Condition && !equal(C.L.Stream, 0), {},
                         C.A.budget());
  });
  if (!Stray)
    return;
  Fix Passed{.Message = "use the call's Async form, with the launch's stream"};
  if (Stray->LastArgument.Exact && !Stray->StreamInScope.empty())
    Passed = {.Message = "pass '" + Stray->StreamInScope + "'",
              .Edits = {replaceWith(Stray->LastArgument.back(),
                                    ", " + Stray->StreamInScope)}};
  C.report(Stray->Where,
           formatv("this {0} runs on the default stream, but {1} uses the same "
                   "data on another",
                   Stray->Does == HostEvent::Fills ? "memset" : "copy",
                   C.kernelName()),
           C.suspicion())
      .during(*Stray)
      .note(C.L.Syntax.Whole,
            "nothing orders the two if this stream is non-blocking")
      .fix(std::move(Passed))
      .forAllInputs();
}

} // namespace

void checkDefaultStream(RuleContext &C) {
  const Ordering Order(C.P, C.Options.HasPerThreadStreams);
  if (C.L.Syntax.IsGraphNode || ignoresCurrentStream(C))
    return;
  if (!Order.isDefault(C.L.Stream))
    return checkTransfers(C, Order);
  if (!C.L.Syntax.OmitsStream)
    return;
  const HostEvent *Other = openCapture(C, Order);
  if (!Other)
    Other = neighbour(C, Order, [&](const HostEvent &Event) {
      return !Order.isDefault(Event.Stream);
    });
  if (!Other && (C.L.StreamInScope.empty() || keepsToDefaultStream(C, Order)))
    return;
  const std::string Name = Other && C.L.Syntax.Function.covers(Other->Where)
                               ? Other->StreamName
                               : C.L.StreamInScope;
  Diagnosis &D = C.report(
      C.L.Syntax.Whole,
      formatv("{0} runs on the default stream, but {1}", C.kernelName(),
              Other ? "the work around it uses another"
                    : "its caller passes in '" + Name + "'"),
      C.suspicion());
  if (Other)
    D.note(Other->Where, Other->Does == HostEvent::BeginsCapture
                             ? "a capture begins here, and the launch will be "
                               "missing from its graph"
                             : "this uses the same data, and nothing orders it "
                               "with the launch if its stream is non-blocking");
  D.forAllInputs().fix(passStream(C, Name));
}

} // namespace launchlint
