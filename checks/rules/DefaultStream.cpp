#include "rules/Rules.h"

#include "rules/Fixes.h"

namespace launchlint {

namespace {

constexpr const char *CurrentStream = "at::cuda::getCurrentCUDAStream()";

bool isOnStream(const HostEvent &Event) {
  // 1 and 2 are cudaStreamLegacy and cudaStreamPerThread.
  return Event.Stream.valid() && !Range{0, 2}.contains(Event.Stream.range());
}

bool sharesData(const RuleContext &C, const HostEvent &Event) {
  return llvm::any_of(C.L.Buffers, [&](const BufferState &Own) {
    if (Event.Does != HostEvent::Launches)
      return Own.Target == Event.Target || Own.Target == Event.Source;
    return llvm::any_of(
        C.P.Launches[Event.Index].Buffers,
        [&](const BufferState &Other) { return Other.Target == Own.Target; });
  });
}

/// The nearest work on a stream that this launch is not ordered with.
template <typename Events>
const HostEvent *neighbour(RuleContext &C, const Events &Outward,
                           bool Earlier) {
  for (const HostEvent &Event : Outward) {
    const bool Waits = Event.Does == HostEvent::Synchronizes;
    if (Event.Does == HostEvent::EndsCapture ||
        (Waits && (Earlier || !isOnStream(Event))))
      return nullptr;
    const bool Related = Event.Does == HostEvent::BeginsCapture
                             ? Earlier
                             : !Waits && sharesData(C, Event);
    if (isOnStream(Event) && Related &&
        !isImpossible(Event.Condition && C.L.Condition, {}, C.A.budget()))
      return &Event;
  }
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

/// Never safe: work on the default stream, here or in a caller, may count on
/// being ordered with this launch.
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
             .Message = "launch on '" + Name + "'"};
  Passed.Edits = {
      Syntax.OmitsStream
          ? replaceWith(Last.back(),
                        (Syntax.SharedBytes.valid() ? ", " : ", 0, ") + Name)
          : replaceWith(Syntax.Stream, Name)};
  if (Name == CurrentStream)
    addInclude(Passed, Syntax.Whole, "ATen/cuda/CUDAContext");
  return Passed;
}

/// PyTorch's streams do not wait for the default stream, nor it for them.
bool ignoresCurrentStream(RuleContext &C) {
  auto WaitsForDevice = [](const HostEvent &Event) {
    return Event.Does == HostEvent::Synchronizes && !Event.Stream.valid();
  };
  const llvm::ArrayRef<HostEvent> Events = C.P.Events;
  const auto Tensor = llvm::find_if(C.L.Buffers, [](const BufferState &Each) {
    return Each.Target->OfTensor;
  });
  if (Tensor == C.L.Buffers.end() || !C.L.Stream.is(0) || C.L.FromDevice ||
      (llvm::any_of(Events.take_front(C.L.Event), WaitsForDevice) &&
       llvm::any_of(Events.drop_front(C.L.Event), WaitsForDevice)))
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

} // namespace

void checkDefaultStream(RuleContext &C) {
  if (ignoresCurrentStream(C) || !C.L.Syntax.OmitsStream)
    return;
  llvm::ArrayRef<HostEvent> Events = C.P.Events;
  const size_t Own = C.L.Event;
  const HostEvent *Other =
      neighbour(C, Events.drop_front(Own + 1), /*Earlier=*/false);
  if (!Other)
    Other =
        neighbour(C, llvm::reverse(Events.take_front(Own)), /*Earlier=*/true);
  if (!Other && C.L.StreamInScope.empty())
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
