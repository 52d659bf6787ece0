// Compiles the user's own file, or a fixed copy of it, to a cubin.
#pragma once

#include "runtime_probe/Workspace.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <map>

namespace launchlint::probe {

struct CompileJob {
  std::string File;
  /// Searched before the toolkit's headers, and after them.
  std::vector<std::string> IncludeFolders, LateFolders;
  std::vector<std::string> Flags; ///< The rest, as nvcc spells them.
  std::string Features;           ///< The "a" of sm_90a.
  bool IsRelocatable = false;
};

/// The text of files, by path.
using Contents = std::map<std::string, std::string, std::less<>>;

struct Module {
  std::string Path;    ///< Empty if the file did not compile.
  std::string Failure; ///< Why not.
  llvm::StringMap<int64_t> SpilledBytes;
};

/// Threads may share one.
class Compiler {
public:
  Compiler(Workspace &Files, std::string Nvcc, int64_t Capability)
      : Files(Files), Nvcc(std::move(Nvcc)), Capability(Capability) {}

  /// The command, less its output.
  std::vector<std::string> commandFor(const CompileJob &Job) const;
  Module compile(const CompileJob &Job) const;
  /// Joins relocatable modules into one that can be loaded.
  Module link(const CompileJob &Job, llvm::ArrayRef<Module> Parts) const;
  /// The job for a temporary copy of \p Sources, the files that \p Job reads,
  /// in which some have the contents that \p Changed gives. Each of \p Absent
  /// is an empty header there.
  llvm::Expected<CompileJob> copy(const CompileJob &Job,
                                  llvm::ArrayRef<std::string> Sources,
                                  const Contents &Changed,
                                  llvm::ArrayRef<std::string> Absent) const;

private:
  std::string architectureOption(const CompileJob &Job) const;

  Workspace &Files;
  std::string Nvcc;
  int64_t Capability;
};

} // namespace launchlint::probe
