#include "runtime_probe/replay/Tracer.h"

#include "runtime_probe/trace/TraceLog.h"

namespace launchlint::probe {

using __launchlint::TraceLog;

void runTraced(LoadedKernel &Kernel, const Watchpoint &Watched,
               cuda::Address Target, Outcome &Result) {
  const auto Log = std::make_unique<TraceLog>();
  Log->From = static_cast<int>(Watched.From);
  Log->Offset = Watched.Offset;
  Log->FirstStray = Watched.FirstStray;
  Log->EndOfStrays = Watched.EndOfStrays;
  Log->Block = Watched.Block;
  Log->Thread = Watched.Thread;
  Log->OtherThread = Watched.OtherThread;
  Log->Target = Target;
  const cuda::Address OnDevice = Kernel.addressOf("__launchlint_log");
  cuda::Upload(OnDevice, Log.get(), sizeof(TraceLog));
  if (!Kernel.run(Result))
    return;
  cuda::Download(Log.get(), OnDevice, sizeof(TraceLog));
  Visits &Logged = Result.Logged;
  Logged.Reached = Log->Reached != 0;
  Logged.DeclaredBytes = static_cast<int64_t>(Log->DeclaredBytes);
  for (const auto [Role, All] :
       llvm::enumerate(std::array{&Logged.Flagged, &Logged.Others}))
    for (const __launchlint::Touch &Each :
         llvm::ArrayRef(Log->Touches[Role]).take_front(Log->Count[Role]))
      All->push_back({Each.Order, Each.Thread, static_cast<int64_t>(Each.Block),
                      Each.Barriers, Each.WarpBarriers, Each.Mask});
}

} // namespace launchlint::probe
