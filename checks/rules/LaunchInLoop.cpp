#include "rules/Rules.h"

namespace launchlint {

void checkLaunchInLoop(RuleContext &C) {
  constexpr Int ManyLaunches = 100, FewThreads = 1 << 16;
  constexpr unsigned LittleWork = 500;
  const Launch &L = C.L;
  if (!L.Body || !L.HostLoop || !L.HostLoop->Trips.valid() ||
      L.Body->Cost > LittleWork)
    return;
  // Launches that are being captured are a graph already.
  for (const HostEvent &Event :
       llvm::reverse(llvm::ArrayRef(C.P.Events).take_front(L.Event))) {
    if (Event.Does == HostEvent::BeginsCapture)
      return;
    if (Event.Does == HostEvent::EndsCapture)
      break;
  }
  const Expr Threads = volume(L.Grid) * volume(L.Block);
  const Assignment &Scenario = C.A.scenarios().front();
  const Expr Trips = L.HostLoop->Trips;
  if (Threads.range().Hi > FewThreads || !Scenario.holds(Trips >= ManyLaunches))
    return;
  C.report(L.Syntax.Whole,
           formatv("{0} is launched {1} times with only {2} threads each",
                   C.kernelName(), Scenario.at(Trips), Scenario.at(Threads)),
           C.anyInputs(Trips))
      .remark()
      .fact("launches", Scenario.at(Trips))
      .note(L.HostLoop->Where, C.with(Scenario, Trips) +
                                   "each launch costs microseconds, which "
                                   "is more than the kernel's work")
      .advise(L.Syntax.Whole,
              "move the loop into the kernel, or capture it in a CUDA graph");
}

} // namespace launchlint
