#include "runtime_probe/Compiler.h"

#include "runtime_probe/ToolReports.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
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

std::string Compiler::architectureOption(const CompileJob &Job) const {
  return llvm::formatv("-gencode=arch=compute_{0}{1},code=sm_{0}{1}",
                       Capability, Job.Features);
}

std::vector<std::string> Compiler::commandFor(const CompileJob &Job) const {
  std::vector<std::string> Command{Nvcc,
                                   "-x=cu",
                                   "-cubin",
                                   architectureOption(Job),
                                   "-lineinfo",
                                   "-Xptxas=-v",
                                   "--expt-relaxed-constexpr",
                                   "--extended-lambda"};
  if (Job.IsRelocatable)
    Command.emplace_back("-rdc=true");
  for (const std::string &Folder : Job.IncludeFolders)
    Command.push_back("-I" + Folder);
  for (const std::string &Folder : Job.LateFolders)
    llvm::append_values(Command, "-isystem", Folder);
  llvm::append_range(Command, Job.Flags);
  Command.push_back(Job.File);
  return Command;
}

Module Compiler::compile(const CompileJob &Job) const {
  const std::string Cubin = Files.newPath(".cubin");
  std::vector<std::string> Command = commandFor(Job);
  llvm::append_values(Command, "-o", Cubin);
  const Finished Result = Files.run(Command);
  if (Result.Status != 0)
    return {.Failure = firstError(Result.Output)};
  return {.Path = Cubin, .SpilledBytes = spilledBytes(Result.Output)};
}

Module Compiler::link(const CompileJob &Job,
                      llvm::ArrayRef<Module> Parts) const {
  Module Whole = Parts.front();
  Whole.Path = Files.newPath(".cubin");
  std::vector<std::string> Command{
      Nvcc, "-dlink", "-cubin", architectureOption(Job), "-o", Whole.Path};
  for (const Module &Part : Parts)
    Command.push_back(Part.Path);
  const Finished Result = Files.run(Command);
  return Result.Status == 0 ? Whole
                            : Module{.Failure = firstError(Result.Output)};
}

llvm::Expected<CompileJob>
Compiler::copy(const CompileJob &Job, llvm::ArrayRef<std::string> Sources,
               const Contents &Changed,
               llvm::ArrayRef<std::string> Absent) const {
  // Each file keeps its whole path, so that relative includes find the copies.
  const std::string Root = Files.newPath("");
  CompileJob Copy = Job;
  Copy.File = Root + Job.File;
  Copy.IncludeFolders.clear();
  Copy.LateFolders.clear();
  for (const std::string &Source : Sources)
    if (llvm::Error Problem = copySource(Source, Root + Source, Changed))
      return Problem;
  for (const std::string &Folder : Job.IncludeFolders)
    llvm::append_values(Copy.IncludeFolders, Root + Folder, Folder);
  for (const std::string &Folder : Job.LateFolders)
    llvm::append_values(Copy.LateFolders, Root + Folder, Folder);
  const std::string Stubs = Files.newPath("");
  for (const llvm::StringRef Header : Absent)
    if (!Header.contains(".."))
      if (llvm::Error Problem =
              copySource("", Stubs + "/" + Header.str(), {{"", ""}}))
        return Problem;
  Copy.LateFolders.push_back(Stubs);
  return Copy;
}

} // namespace launchlint::probe
