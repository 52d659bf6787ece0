// launchlint-replay TRIAL.json OBSERVATION.json SECONDS
//
// A kernel that faults ruins its process's CUDA context, and one that hangs can
// only be ended with its process. So each trial gets a process of its own.

#include "runtime_probe/JsonFile.h"
#include "runtime_probe/replay/Actions.h"
#include "runtime_probe/replay/Cuda.h"

#include "llvm/ADT/StringExtras.h"

#include <chrono>
#include <mutex>
#include <thread>

namespace launchlint::probe {
namespace {

const char *ResultPath = nullptr;

void deliver(const Observation &Seen) {
  static std::once_flag Delivered;
  std::call_once(Delivered, [&] {
    llvm::ExitOnError("launchlint-replay: ")(writeJson(ResultPath, Seen));
  });
}

/// Keeps time here and not in the parent, which may only see a tool around us.
void stopAfter(unsigned Seconds) {
  std::this_thread::sleep_for(std::chrono::seconds(Seconds));
  deliver({.Failure = "no end after " + std::to_string(Seconds) + " s",
           .TimedOut = true});
  std::_Exit(0);
}

} // namespace

void abandon(const llvm::Twine &Reason) {
  deliver({.Failure = Reason.str()});
  std::_Exit(0);
}

} // namespace launchlint::probe

int main(int Argc, char **Argv) {
  using namespace launchlint::probe;
  unsigned Seconds = 0;
  if (Argc != 4 || !llvm::to_integer(Argv[3], Seconds)) {
    llvm::errs() << "launchlint-replay is run by 'launchlint probe'\n";
    return 2;
  }
  ResultPath = Argv[2];
  std::thread(stopAfter, Seconds).detach();
  llvm::Expected<Trial> Wanted = readJson<Trial>(Argv[1]);
  if (!Wanted)
    abandon(llvm::toString(Wanted.takeError()));
  deliver(carryOut(*Wanted));
  return 0;
}
