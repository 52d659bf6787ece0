#include "runtime_probe/TraceVerdict.h"

#include "model/Architecture.h"

#include "llvm/Support/FormatVariadic.h"

using llvm::formatv;

namespace launchlint::probe {
namespace {

std::string who(const Visit &Seen) {
  return formatv("thread {0} of block {1}", Seen.Thread, Seen.Block);
}

std::string element(const Tracing &Traced) {
  return formatv(
      "element {0} of '{1}'",
      llvm::divideFloorSigned(Traced.Run.Watched.Offset, Traced.ElementBytes),
      Traced.Array);
}

std::string stray(const Tracing &Traced, const Visits &Log) {
  const Watchpoint &Watched = Traced.Run.Watched;
  const int64_t Bytes = Watched.From == Watchpoint::Declared
                            ? Log.DeclaredBytes
                            : Traced.ArrayBytes;
  if (Watched.Offset >= 0 &&
      (Watched.Offset + Traced.ElementBytes <= Bytes ||
       (Bytes == 0 && Watched.From == Watchpoint::Target)))
    return "";
  return formatv("{0} reaches {1} bytes at byte {2} of '{3}', which has {4}",
                 who(Log.Flagged.front()), Traced.ElementBytes, Watched.Offset,
                 Traced.Array, Bytes);
}

bool areUnordered(const Visit &A, const Visit &B) {
  return A.Block != B.Block || (A.Barriers == B.Barriers &&
                                (A.Thread / WarpSize != B.Thread / WarpSize ||
                                 A.WarpBarriers == B.WarpBarriers));
}

std::string meeting(const Tracing &Traced, const Visits &Log) {
  for (const Visit &Own : Log.Flagged)
    for (const Visit &Other : Log.Others)
      if ((Own.Thread != Other.Thread || Own.Block != Other.Block) &&
          (Traced.For == Sought::Repeat || areUnordered(Own, Other)))
        return formatv(Traced.For == Sought::Repeat
                           ? "{0} and {2} both write {1}"
                           : "{0} touches {1} and {2} writes it, with no "
                             "barrier between",
                       who(Own), element(Traced), who(Other));
  return "";
}

std::string unwritten(const Tracing &Traced, const Visits &Log) {
  const Visit &First =
      *std::ranges::min_element(Log.Flagged, {}, &Visit::Order);
  return llvm::any_of(
             Log.Others,
             [&](const Visit &Write) { return Write.Order < First.Order; })
             ? ""
             : formatv("{0} reads {1} before any thread has written it",
                       who(First), element(Traced))
                   .str();
}

std::string wrongLanes(const Tracing &Traced, const Visits &Log) {
  const int64_t Other = Traced.Run.Watched.OtherThread;
  for (const Visit &Call : Log.Flagged)
    if ((Call.Mask >> (Other % WarpSize) & 1) == 0)
      return formatv("{0} calls with the mask {1:x8}, which lacks lane {2}",
                     who(Call), Call.Mask, Other % WarpSize);
  if (Traced.For == Sought::AbsentLane &&
      Log.Others.size() < Log.Flagged.size())
    return formatv("{0} shuffles {1} times, and thread {2}, which it reads "
                   "from, {3} times",
                   who(Log.Flagged.front()), Log.Flagged.size(), Other,
                   Log.Others.size());
  return "";
}

std::string missedBarrier(const Tracing &Traced, const Visits &Log) {
  return Log.Others.size() < Log.Flagged.size()
             ? formatv("{0} comes to the barrier {1} times, and thread {2} of "
                       "that block {3} times",
                       who(Log.Flagged.front()), Log.Flagged.size(),
                       Traced.Run.Watched.OtherThread, Log.Others.size())
                   .str()
             : "";
}

/// Empty if the log does not show the fault.
std::string faultIn(const Tracing &Traced, const Visits &Log) {
  if (Log.Flagged.empty())
    return "";
  switch (Traced.For) {
  case Sought::Visit:
    return "";
  case Sought::Stray:
    return stray(Traced, Log);
  case Sought::Race:
  case Sought::Repeat:
    return meeting(Traced, Log);
  case Sought::Unwritten:
    return unwritten(Traced, Log);
  case Sought::OutsideMask:
  case Sought::AbsentLane:
    return wrongLanes(Traced, Log);
  case Sought::AbsentThread:
    return missedBarrier(Traced, Log);
  }
  llvm_unreachable("unknown trace");
}

bool restsOnReaching(Method How) {
  return How != Method::Rejection && How != Method::Timing &&
         How != Method::Absent;
}

} // namespace

bool needsTrace(const Experiment &Plan, const Verdict &First) {
  if (First.Is == Answer::Refuted)
    return restsOnReaching(Plan.How);
  return First.Is == Answer::Inconclusive && Plan.Traced &&
         Plan.Traced->For != Sought::Visit;
}

Verdict reconsider(Verdict First, const Experiment &Plan,
                   const std::string &Module, const std::string &Failure,
                   Bench &Gpu) {
  auto Unsettled = [&](const std::string &Why) {
    First.Is = Answer::Inconclusive;
    First.Summary =
        Plan.How == Method::Trace ? Why : First.Summary + "; " + Why;
    return First;
  };
  if (!Plan.Traced)
    return Unsettled("nothing shows that the flagged line was reached");
  if (Module.empty())
    return Unsettled("the instrumented copy does not compile: " + Failure);
  const Tracing &Traced = *Plan.Traced;
  const Observation Seen =
      Gpu.observe({Action::Trace, {{Module, Traced.Run}}}, Tool::None);
  if (!Seen.passed())
    return Unsettled("the instrumented copy ended with " + Seen.problem());
  const Visits &Log = Seen.Outcomes.front().Logged;
  if (!Log.Reached)
    return Unsettled("no thread reached the flagged line with this data");
  // The copy makes every access, also a read that the compiler drops or moves
  // behind the guard. The unmapped page has tested the real kernel.
  if (First.Is == Answer::Refuted && Plan.How == Method::Fault &&
      Traced.For == Sought::Stray)
    return First;
  const std::string Fault = faultIn(Traced, Log);
  if (Fault.empty())
    return First.Is == Answer::Refuted
               ? First
               : Unsettled("an instrumented copy reaches the line, but not as "
                           "the witness says");
  return {.Is = Answer::Confirmed,
          .Summary = formatv("in an instrumented copy run as {0}, {1}",
                             Traced.Run.Config.str(), Fault),
          .Control = Traced.For == Sought::Stray
                         ? "with room for the strays, the copy runs without an "
                           "error"
                         : "the copy runs to its end without an error",
          .Evidence = llvm::json::Object{{"configuration", Traced.Run.Config},
                                         {"sought", Traced.For},
                                         {"visit", Log.Flagged.front()}}};
}

} // namespace launchlint::probe
