#include "run/Workers.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/thread.h"

#include <csignal>
#include <cstring>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace launchlint {
namespace {

/// Clang and the interpreter recurse as deeply as the source nests.
constexpr unsigned StackBytes = 256U << 20;

constexpr int MillisecondsBetweenAsking = 20;

struct Worker {
  size_t Index;
  pid_t Process;
  int Pipe;
};

[[noreturn]] void work(function_ref<std::string()> Task, int Pipe,
                       unsigned Seconds) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  sys::Process::PreventCoreFiles();
  std::signal(SIGALRM, SIG_DFL);
  alarm(Seconds);
  std::string Output;
  llvm::thread(std::optional(StackBytes), [&] { Output = Task(); }).join();
  alarm(0);
  raw_fd_ostream(Pipe, /*shouldClose=*/true) << Output;
  _exit(0);
}

Expected<Worker> start(size_t Index, function_ref<std::string(size_t)> Task,
                       unsigned Seconds) {
  int Ends[2];
  if (pipe(Ends) != 0)
    return errorCodeToError(errnoAsErrorCode());
  const pid_t Process = fork();
  if (Process == 0)
    work([&] { return Task(Index); }, Ends[1], Seconds);
  const std::error_code Failure = errnoAsErrorCode();
  close(Ends[1]);
  if (Process > 0)
    return Worker{Index, Process, Ends[0]};
  close(Ends[0]);
  return errorCodeToError(Failure);
}

/// Waits for the end, which is near once the worker has begun to write.
Expected<std::string> collect(const Worker &Child, unsigned Seconds) {
  SmallString<0> Output;
  Error Unread = sys::fs::readNativeFileToEOF(Child.Pipe, Output);
  close(Child.Pipe);
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Child.Process, &Status, 0);
  if (Unread)
    return Unread;
  if (WIFSIGNALED(Status) && WTERMSIG(Status) == SIGALRM)
    return createStringError("it took over %u s; --timeout raises the limit",
                             Seconds);
  if (WIFSIGNALED(Status))
    return createStringError("the analysis crashed (%s)",
                             strsignal(WTERMSIG(Status)));
  if (Status != 0)
    return createStringError("the analysis stopped with status %d",
                             WEXITSTATUS(Status));
  return Output.str().str();
}

} // namespace

Expected<std::string> runInChild(function_ref<std::string()> Task) {
  Expected<Worker> Child = start(0, [&](size_t) { return Task(); }, 0);
  return Child ? collect(*Child, 0) : Child.takeError();
}

void runInWorkers(size_t Count, const WorkerLimits &Limits,
                  function_ref<std::string(size_t)> Task,
                  function_ref<void(size_t, Expected<std::string>)> Done) {
  std::vector<Worker> Running;
  for (size_t Next = 0; Next < Count || !Running.empty();) {
    if (Next < Count && Running.size() < Limits.Parallel) {
      if (Expected<Worker> Child = start(Next, Task, Limits.Seconds))
        Running.push_back(*Child);
      else
        Done(Next, Child.takeError());
      ++Next;
      continue;
    }
    std::vector<pollfd> Pipes(Running.size());
    for (auto [Pipe, Child] : zip(Pipes, Running))
      Pipe = {Child.Pipe, POLLIN, 0};
    poll(Pipes.data(), Pipes.size(),
         Limits.IsCancelled ? MillisecondsBetweenAsking : -1);
    if (Limits.IsCancelled && Limits.IsCancelled())
      for (const Worker &Child : Running)
        kill(Child.Process, SIGKILL);
    for (size_t I = Running.size(); I-- > 0;)
      if (Pipes[I].revents != 0) {
        Done(Running[I].Index, collect(Running[I], Limits.Seconds));
        Running.erase(Running.begin() + I);
      }
  }
}

} // namespace launchlint
