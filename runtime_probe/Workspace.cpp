#include "runtime_probe/Workspace.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

namespace launchlint::probe {

std::string Workspace::newPath(llvm::StringRef Suffix) {
  return Folder + "/" + std::to_string(++Count) + Suffix.str();
}

Finished Workspace::run(llvm::ArrayRef<std::string> Command, unsigned Seconds) {
  const std::string Log = newPath(".log");
  const std::vector<llvm::StringRef> Arguments(Command.begin(), Command.end());
  std::string Error;
  Finished Result;
  Result.Status =
      llvm::sys::ExecuteAndWait(Command.front(), Arguments, std::nullopt,
                                {{""}, {Log}, {Log}}, Seconds, 0, &Error);
  if (auto Text = llvm::MemoryBuffer::getFile(Log))
    Result.Output = (*Text)->getBuffer();
  Result.Output += Error;
  return Result;
}

} // namespace launchlint::probe
