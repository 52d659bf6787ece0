// Streams, synchronizing and the last error.

#include "library/Streams.h"

#include "library/Arguments.h"

namespace launchlint::library {
namespace {

HostEvent onStream(const Call &C, HostEvent::Action Does) {
  HostEvent Event{.Does = Does};
  for (const auto [Value, Argument] : llvm::zip(C.Values, C.Arguments))
    if (isStream(*Argument.Of)) {
      Event.Stream = Value;
      Event.StreamName = Argument.shortText();
      Event.OmitsStream = Argument.has(ir::IsDefault);
    } else if (Argument.Of->pointsTo("CUevent_st")) {
      Event.Marker = Value;
    }
  return Event;
}

template <HostEvent::Action Does> Expr log(Machine &M, const Call &C) {
  M.Host.add(onStream(C, Does), C.Site->Where);
  return {};
}

Expr synchronize(Machine &M, const Call &C) {
  M.Status.noteSynchronize(C.Site->Where);
  return log<HostEvent::Synchronizes>(M, C);
}

Expr query(Machine &M, const Call &C) {
  HostEvent Asked = onStream(C, HostEvent::Synchronizes);
  Asked.MayNotWait = true;
  M.Host.add(std::move(Asked), C.Site->Where);
  return {};
}

Expr createHandle(Machine &M, const Call &C) {
  M.Data.write(C[0], PointerScalar,
               M.Data.allocate(Space::Device, {}, C.Site->Where).Base);
  return 0;
}

Expr createStream(Machine &M, const Call &C) {
  createHandle(M, C);
  M.P.IsBlockingStream[M.Data.pointerAt(C[0])] =
      C.Values.size() == 1 || C[1].is(0);
  return 0;
}

template <bool Clears> Expr fetchLastError(Machine &M, const Call &C) {
  return M.Status.fetch(C.Site->Where, Clears);
}

constexpr Row Rows[] = {
    {"cudaGetLastError", fetchLastError<true>},
    {"cudaPeekAtLastError", fetchLastError<false>},
    {"{cuda,cu}{Device,Thread,Ctx,Stream,Event}Synchronize", synchronize},
    // Whoever asks goes on to act on the answer.
    {"{cuda,cu}{Stream,Event}Query", query},
    {"{cuda,cu}StreamWaitEvent", log<HostEvent::Awaits>},
    {"{cuda,cu}EventRecord{,WithFlags}", log<HostEvent::Records>},
    {"{cuda,cu}EventCreate{,WithFlags}", createHandle},
    {"{cuda,cu}GraphLaunch", log<HostEvent::LaunchesGraph>},
    {"{cuda,cu}StreamBeginCapture{,ToGraph}", log<HostEvent::BeginsCapture>},
    {"{cuda,cu}StreamEndCapture", log<HostEvent::EndsCapture>},
    {"{cuda,cu}StreamCreate{,WithFlags,WithPriority}", createStream},
};

} // namespace

HostEvent workOf(Machine &M, const Call &C, HostEvent::Action Does) {
  HostEvent Work = onStream(C, Does);
  if (Work.OmitsStream)
    Work.LastArgument = C.Arguments[C.Arguments.size() - 2].Where;
  if (!Work.Stream.valid()) {
    Work.Stream = 0;
    Work.OmitsStream = true;
  }
  if (Work.OmitsStream)
    Work.StreamInScope = M.Launches.streamInScope();
  return Work;
}

void enqueue(Machine &M, const Call &C, Expr Target, Expr Source) {
  HostEvent Work = onStream(C, HostEvent::Enqueues);
  Work.Target = soleTarget(Target);
  Work.Source = soleTarget(Source);
  if (Work.Stream.valid())
    M.Host.add(std::move(Work), C.Site->Where);
}

Table streamCalls() { return Rows; }

} // namespace launchlint::library
