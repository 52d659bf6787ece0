#include "runtime_probe/Watch.h"

#include "runtime_probe/JsonFile.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"

#include <map>
#include <unistd.h>

namespace launchlint::probe {
namespace {

constexpr const char *InjectionVariable = "CUDA_INJECTION64_PATH";

llvm::Expected<std::string> runProgram(llvm::ArrayRef<std::string> Command,
                                       llvm::ArrayRef<std::string> Settings) {
  auto Program = llvm::sys::findProgramByName(Command.front());
  if (!Program || !llvm::sys::fs::can_execute(*Program))
    return llvm::createStringError("cannot run '" + Command.front() +
                                   "': no such program");
  std::vector<llvm::StringRef> Environment(Settings.begin(), Settings.end());
  for (char **Entry = environ; *Entry; ++Entry)
    if (llvm::StringRef(*Entry).split('=').first != InjectionVariable)
      Environment.emplace_back(*Entry);

  // Standard output is for the report, so the program's goes to standard error.
  llvm::outs().flush();
  const int Report = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  const llvm::scope_exit Restore([&] {
    dup2(Report, STDOUT_FILENO);
    close(Report);
  });
  std::string Error;
  const int Status = llvm::sys::ExecuteAndWait(
      *Program, std::vector<llvm::StringRef>(Command.begin(), Command.end()),
      Environment, {}, 0, 0, &Error);
  if (Status == -1)
    return llvm::createStringError("cannot run '" + Command.front() +
                                   "': " + Error);
  return Status < 0 ? "died (" + Error + ")"
                    : "exited with status " + std::to_string(Status);
}

} // namespace

llvm::Expected<Watched> watch(llvm::ArrayRef<std::string> Command,
                              const std::string &Injection,
                              const std::string &Cupti, Workspace &Files) {
  const std::string Folder = Files.newPath("");
  std::error_code Code = llvm::sys::fs::create_directory(Folder);
  if (Code)
    return llvm::createFileError(Folder, Code);
  llvm::Expected<std::string> Ending =
      runProgram(Command, {InjectionVariable + ("=" + Injection),
                           CuptiVariable + ("=" + Cupti),
                           FolderVariable + ("=" + Folder)});
  if (!Ending)
    return Ending.takeError();

  Watched Result{.Launches = {.SawAll = true}, .Ending = std::move(*Ending)};
  for (llvm::sys::fs::directory_iterator Entry(Folder, Code), End;
       !Code && Entry != End; Entry.increment(Code)) {
    // A process that was killed while writing leaves a temporary file.
    if (!llvm::StringRef(Entry->path()).ends_with(".json"))
      continue;
    llvm::Expected<ProcessLog> Log = readJson<ProcessLog>(Entry->path());
    if (!Log)
      return Log.takeError();
    if (!Log->Failure.empty())
      return llvm::createStringError("cannot watch the program: " +
                                     Log->Failure);
    Result.Launches.SawAll &= Log->Complete;
    llvm::append_range(Result.Launches.Seen, Log->Sightings);
  }
  return Result;
}

std::vector<Sighting> withoutArguments(llvm::ArrayRef<Sighting> Seen) {
  std::map<std::tuple<std::string, std::optional<Geometry>, int64_t>, Sighting>
      Merged;
  for (const Sighting &Each : Seen) {
    Sighting &Sum = Merged
                        .try_emplace({Each.Kernel, Each.Config, Each.Status},
                                     Sighting{Each.Kernel, Each.Config,
                                              std::nullopt, Each.Status})
                        .first->second;
    Sum.Count += Each.Count;
    Sum.Fetched += Each.Fetched;
    Sum.Timed += Each.Timed;
    Sum.Nanoseconds += Each.Nanoseconds;
  }
  std::vector<Sighting> All;
  llvm::append_range(All, llvm::make_second_range(Merged));
  return All;
}

std::string launchErrorName(int64_t Status) {
  static const std::map<int64_t, const char *> Names{
      {1, "cudaErrorInvalidValue"},
      {9, "cudaErrorInvalidConfiguration"},
      {209, "cudaErrorNoKernelImageForDevice"},
      {400, "cudaErrorInvalidResourceHandle"},
      {700, "cudaErrorIllegalAddress"},
      {701, "cudaErrorLaunchOutOfResources"},
      {716, "cudaErrorMisalignedAddress"},
      {719, "cudaErrorLaunchFailure"},
      {720, "cudaErrorCooperativeLaunchTooLarge"}};
  auto Found = Names.find(Status);
  return Found == Names.end() ? "error " + std::to_string(Status)
                              : Found->second;
}

} // namespace launchlint::probe
