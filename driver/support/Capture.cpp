#include "support/Capture.h"

#include "support/Files.h"
#include "support/TemporaryFolder.h"

#include "llvm/Support/Program.h"

using namespace llvm;

namespace launchlint {

Expected<std::string> outputOf(ArrayRef<StringRef> Command, int WorstStatus,
                               StringRef Input) {
  const ErrorOr<std::string> Program = sys::findProgramByName(Command.front());
  if (!Program)
    return createFileError(Command.front(), Program.getError());

  Expected<std::unique_ptr<TemporaryFolder>> Folder = TemporaryFolder::create();
  if (!Folder)
    return Folder.takeError();
  const std::string Out = joinPath((*Folder)->path(), "out"),
                    Err = joinPath((*Folder)->path(), "err");
  const std::string In = Input.empty() ? "" : joinPath((*Folder)->path(), "in");
  if (Error E = In.empty() ? Error::success() : writeFile(In, Input))
    return E;
  std::string Mishap;
  const int Status =
      sys::ExecuteAndWait(*Program, Command, std::nullopt,
                          {StringRef(In), StringRef(Out), StringRef(Err)},
                          /*SecondsToWait=*/0, /*MemoryLimit=*/0, &Mishap);
  if (Status < 0)
    return createStringError(*Program + ": " + Mishap);
  Expected<std::string> Text = readFile(Status > WorstStatus ? Err : Out);
  if (Text && Status > WorstStatus)
    return createStringError(StringRef(*Text).trim());
  return Text;
}

} // namespace launchlint
