// Compiles the user's own file, or a fixed copy of it, to a cubin.
#pragma once

#include "runtime_probe/Workspace.h"

#include "llvm/ADT/StringMap.h"

#include <map>

namespace launchlint::probe {

struct CompileJob {
  std::string File;
  /// Searched before the toolkit's headers, and after them.
  std::vector<std::string> IncludeFolders, LateFolders;
  std::vector<std::string> Flags; ///< The rest, as nvcc spells them.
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

  Module compile(const CompileJob &Job) const;
  /// Compiles a temporary copy of \p Sources, the files that \p Job reads, in
  /// which some have the contents that \p Changed gives.
  Module compileCopy(const CompileJob &Job, llvm::ArrayRef<std::string> Sources,
                     const Contents &Changed) const;

private:
  Workspace &Files;
  std::string Nvcc;
  int64_t Capability;
};

} // namespace launchlint::probe
