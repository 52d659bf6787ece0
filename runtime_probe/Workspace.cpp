#include "runtime_probe/Workspace.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

namespace launchlint::probe {

llvm::Expected<std::unique_ptr<Workspace>> Workspace::create() {
  llvm::SmallString<128> Folder;
  if (std::error_code Code =
          llvm::sys::fs::createUniqueDirectory("launchlint-probe", Folder))
    return llvm::createStringError("cannot create a temporary folder: " +
                                   Code.message());
  return std::make_unique<Workspace>(Folder.str().str());
}

Workspace::~Workspace() {
  if (!Folder.empty())
    std::ignore = llvm::sys::fs::remove_directories(Folder);
}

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
