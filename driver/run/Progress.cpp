#include "run/Progress.h"

#include "llvm/Support/FormatVariadic.h"

namespace launchlint {

void Progress::erase() const {
  if (Terminal)
    *Terminal << "\r\033[K";
}

void Progress::show() const {
  if (!Terminal || Finished == Count)
    return;
  *Terminal << llvm::formatv("[{0}/{1}] {2}", Finished, Count, Activity);
  if (Finished == 0)
    return;
  const int64_t Seconds = std::chrono::ceil<std::chrono::seconds>(
                              (std::chrono::steady_clock::now() - Start) *
                              (Count - Finished) / Finished)
                              .count();
  if (Seconds < 100)
    *Terminal << ", about " << Seconds << " s left";
  else
    *Terminal << ", about " << (Seconds + 30) / 60 << " min left";
}

} // namespace launchlint
