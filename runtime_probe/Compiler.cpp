#include "runtime_probe/Compiler.h"

#include "runtime_probe/ToolReports.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace launchlint::probe {
namespace {

llvm::Error copySource(const std::string &From, const std::string &To,
                       const Contents &Changed) {
  namespace fs = llvm::sys::fs;
  if (std::error_code Code =
          fs::create_directories(llvm::sys::path::parent_path(To)))
    return llvm::createFileError(To, Code);
  auto Text = Changed.find(From);
  if (Text == Changed.end())
    return llvm::errorCodeToError(fs::copy_file(From, To));
  return llvm::writeToOutput(To, [&](llvm::raw_ostream &Out) {
    Out << Text->second;
    return llvm::Error::success();
  });
}

} // namespace

Module Compiler::compile(const CompileJob &Job) const {
  const std::string Cubin = Files.newPath(".cubin");
  std::vector<std::string> Command{Nvcc,
                                   "-x=cu",
                                   "-cubin",
                                   "-arch=sm_" + std::to_string(Capability),
                                   "-lineinfo",
                                   "-Xptxas=-v",
                                   "--expt-relaxed-constexpr",
                                   "--extended-lambda"};
  for (const std::string &Folder : Job.IncludeFolders)
    Command.push_back("-I" + Folder);
  for (const std::string &Folder : Job.LateFolders)
    llvm::append_values(Command, "-isystem", Folder);
  llvm::append_range(Command, Job.Flags);
  llvm::append_values(Command, Job.File, "-o", Cubin);
  const Finished Result = Files.run(Command);
  if (Result.Status != 0)
    return {.Failure = firstError(Result.Output)};
  return {.Path = Cubin, .SpilledBytes = spilledBytes(Result.Output)};
}

Module Compiler::compileCopy(const CompileJob &Job,
                             llvm::ArrayRef<std::string> Sources,
                             const Contents &Changed) const {
  // Each file keeps its whole path, so that relative includes find the copies.
  const std::string Root = Files.newPath("");
  CompileJob Copy{.File = Root + Job.File, .Flags = Job.Flags};
  for (const std::string &Source : Sources)
    if (llvm::Error Problem = copySource(Source, Root + Source, Changed))
      return {.Failure = llvm::toString(std::move(Problem))};
  for (const std::string &Folder : Job.IncludeFolders)
    llvm::append_values(Copy.IncludeFolders, Root + Folder, Folder);
  for (const std::string &Folder : Job.LateFolders)
    llvm::append_values(Copy.LateFolders, Root + Folder, Folder);
  return compile(Copy);
}

} // namespace launchlint::probe
