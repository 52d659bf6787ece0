// What the linker needs from the project on disk.
#pragma once

#include "ir/Module.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace launchlint {

/// A file in which some identifier occurs. That only makes the file worth
/// lowering: its module says whether it defines or calls anything.
struct Mention {
  std::string File;
  bool IsHeader = false;
  /// Somewhere outside all function bodies, as the name of a definition is.
  bool AtTopLevel = false;
  bool MayDefineMain = false;
  /// False if the file only declares or defines functions of that name.
  bool MayUse = true;
};

class ModuleSource {
public:
  /// A program's own files are those below the folder of its `main`. A library
  /// has the whole project.
  enum class Reach : uint8_t { Own, Project };

  virtual ~ModuleSource() = default;

  /// Whether the linted file is part of one program, so that all the callers of
  /// its functions are in the project.
  virtual bool isProgram() = 0;
  /// Sorted by path.
  virtual std::vector<Mention> mentionsOf(llvm::StringRef Word,
                                          Reach Among) = 0;
  /// The macros in headers whose definitions hold \p Word.
  virtual std::vector<std::string> macrosUsing(llvm::StringRef Word) = 0;
  /// A source that includes \p Header, or else the header itself.
  virtual std::string unitFor(llvm::StringRef Header) = 0;
  /// Lowers \p File, if need be under a macro that enables the code with
  /// \p Word in it. Null if the file cannot be read.
  virtual const ir::Module *load(llvm::StringRef File,
                                 llvm::StringRef Word) = 0;
  /// What \p Make says of that module, which is not linked. It may come from a
  /// cache, so it must rest on the module and the word alone. Empty if the file
  /// cannot be read.
  virtual std::string
  summaryOf(llvm::StringRef File, llvm::StringRef Word,
            llvm::function_ref<std::string(const ir::Module &)> Make) {
    const ir::Module *Loaded = load(File, Word);
    return Loaded ? Make(*Loaded) : "";
  }
};

} // namespace launchlint
