#include "support/Capture.h"

#include "support/Files.h"

#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace launchlint {

Expected<std::string> outputOf(ArrayRef<StringRef> Command, int WorstStatus) {
  const ErrorOr<std::string> Program = sys::findProgramByName(Command.front());
  if (!Program)
    return createFileError(Command.front(), Program.getError());

  SmallString<128> Out, Err;
  std::error_code Failure =
      sys::fs::createTemporaryFile("launchlint", "out", Out);
  if (!Failure)
    Failure = sys::fs::createTemporaryFile("launchlint", "err", Err);
  const FileRemover RemoveOut(Out), RemoveErr(Err);
  if (Failure)
    return createFileError("a temporary file", Failure);

  std::string Mishap;
  const int Status = sys::ExecuteAndWait(
      *Program, Command, std::nullopt, {StringRef(), Out.str(), Err.str()},
      /*SecondsToWait=*/0, /*MemoryLimit=*/0, &Mishap);
  if (Status < 0)
    return createStringError(*Program + ": " + Mishap);
  Expected<std::string> Text = readFile(Status > WorstStatus ? Err : Out);
  if (Text && Status > WorstStatus)
    return createStringError(StringRef(*Text).trim());
  return Text;
}

} // namespace launchlint
