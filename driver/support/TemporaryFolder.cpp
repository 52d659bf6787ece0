#include "support/TemporaryFolder.h"

#include "llvm/Support/FileSystem.h"

#include <csignal>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace launchlint {
namespace {

/// A list, because a signal handler may walk it at any moment.
TemporaryFolder *Newest = nullptr;
struct sigaction Earlier[NSIG];

bool catchEndingSignals(void (*Handler)(int)) {
  for (const int Signal : {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM}) {
    struct sigaction Action{};
    Action.sa_handler = Handler;
    if (sigaction(Signal, nullptr, &Earlier[Signal]) == 0 &&
        Earlier[Signal].sa_handler != SIG_IGN)
      sigaction(Signal, &Action, nullptr);
  }
  return true;
}

} // namespace

void TemporaryFolder::onSignal(int Signal) {
  for (TemporaryFolder *Each = Newest; Each; Each = Each->Older) {
    // Once it is renamed, workers that still run can put nothing more into it.
    if (Each->Owner != getpid() ||
        rename(Each->Path.c_str(), Each->Doomed.c_str()) != 0)
      continue;
    // Listing a folder allocates memory, which a handler must not do.
    char Program[] = "rm", Options[] = "-rf";
    char *Words[] = {Program, Options, Each->Doomed.data(), nullptr};
    if (pid_t Child = 0;
        posix_spawnp(&Child, Program, nullptr, nullptr, Words, environ) == 0)
      waitpid(Child, nullptr, 0);
  }
  sigaction(Signal, &Earlier[Signal], nullptr);
  raise(Signal);
}

Expected<std::unique_ptr<TemporaryFolder>> TemporaryFolder::create() {
  [[maybe_unused]] static const bool IsWatching = catchEndingSignals(onSignal);
  SmallString<128> Made;
  if (const std::error_code Failure =
          sys::fs::createUniqueDirectory("launchlint", Made))
    return createStringError("cannot create a temporary folder: " +
                             Failure.message());
  return std::unique_ptr<TemporaryFolder>(
      new TemporaryFolder(Made.str().str()));
}

TemporaryFolder::TemporaryFolder(std::string Made)
    : Path(std::move(Made)), Doomed(Path + ".gone"), Owner(getpid()),
      Older(Newest) {
  Newest = this;
}

TemporaryFolder::~TemporaryFolder() {
  std::ignore = sys::fs::remove_directories(Path);
  TemporaryFolder **Link = &Newest;
  while (*Link != this)
    Link = &(*Link)->Older;
  *Link = Older;
}

} // namespace launchlint
