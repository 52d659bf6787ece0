// The linted file's module, and those of other files that it has come to need.
// Declarations are joined to definitions by their symbols.
#pragma once

#include "link/ModuleSource.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace launchlint {

class Linker {
public:
  /// Beyond this many other files, nothing more is loaded for one linted file.
  static constexpr size_t MaxModules = 40;

  Linker(const ir::Module &Own, ModuleSource &Source);

  const ir::Module &own() const { return *Modules.front(); }
  llvm::ArrayRef<const ir::Module *> modules() const { return Modules; }
  ModuleSource &source() const { return Source; }
  bool isProgram() const { return Source.isProgram(); }

  /// The definition among the loaded modules, or else \p F itself. Of a
  /// function that several modules have from one header, always the same copy.
  const ir::Function &resolve(const ir::Function &F LLVM_LIFETIME_BOUND) const;
  const ir::Variable &resolve(const ir::Variable &V LLVM_LIFETIME_BOUND) const;
  /// The kernel as the device's compilation reads it.
  static const ir::Function &forDevice(const ir::Function &Kernel);
  /// The files that define \p F, if none is more likely to be meant than the
  /// others.
  std::vector<std::string> rivalDefinitions(const ir::Function &F) const;
  /// Some loaded module may change it, or a file that was not loaded.
  bool mayChange(const ir::Variable &V) const;

  /// Each of these is false if it brought nothing new.
  bool loadDefinition(const ir::Function &F);
  bool loadDefinition(const ir::Variable &V);
  /// The files that define the class's constructors and methods.
  bool loadMethods(const ir::Class &Class);
  /// Its definition was looked for in vain.
  bool isMissing(const ir::Function &F) const {
    return Sought.contains(F.Symbol) && !resolve(F).hasBody();
  }

  /// The `extern "C"` kernel that a module loaded at run time would give for
  /// this name; null if the project has none.
  const ir::Function *kernelNamed(llvm::StringRef Name);

  /// Whether code outside the project is meant to call \p F: this is a library,
  /// and \p F is public and known beyond its own source file.
  bool isInterface(const ir::Function &F) const;
  /// Whether a file that the linted one does not include may name \p F.
  bool isKnownElsewhere(const ir::Function &F) const;
  /// Whether a file other than those of its own module may refer to \p F.
  bool mayHaveOtherUsers(const ir::Function &F) const;
  /// The files that hold \p Word, or a macro that does.
  std::vector<Mention> usersOf(llvm::StringRef Word) const;
  /// Loads every file that may refer to \p F. False if some are left unread;
  /// with more than \p Limit of them, all are.
  bool loadUsers(const ir::Function &F, size_t Limit);

private:
  using Definitions = llvm::SmallVector<const ir::Function *, 1>;

  void add(const ir::Module &New);
  bool load(llvm::StringRef File, llvm::StringRef Word);
  bool hasRead(llvm::StringRef File) const { return Read.contains(File); }
  Definitions nearestDefinitions(const ir::Function &F) const;
  /// Loads the likeliest of the files that name \p Word outside a function,
  /// until \p Found.
  void loadLikeliest(llvm::StringRef Word, llvm::StringRef Class,
                     const Span &Declared, const ir::Module &From,
                     llvm::function_ref<bool()> Found);
  bool loadMentions(llvm::StringRef Word, size_t Limit);

  ModuleSource &Source;
  std::vector<const ir::Module *> Modules;
  llvm::DenseSet<const ir::Module *> HaveMain;
  llvm::StringMap<Definitions> Functions;
  llvm::StringMap<llvm::SmallVector<const ir::Variable *, 1>> Variables;
  /// The files that the modules hold, and those that could not be lowered.
  llvm::StringSet<> Read, Failed;
  /// The symbols that were looked for, and the variables with unread users.
  llvm::StringSet<> Sought, Exposed;
  llvm::StringMap<ir::Function> NamedAtRunTime;
  mutable llvm::DenseMap<const ir::Function *, const ir::Function *> Resolved;
};

} // namespace launchlint
