// Who calls whom among the loaded modules, and what follows from it. It keeps
// up with the linker, and speaks of functions as the linker resolves them.
#pragma once

#include "link/Linker.h"

#include "llvm/ADT/SetVector.h"

namespace launchlint {

class CallGraph {
public:
  using FunctionSet = llvm::SetVector<const ir::Function *>;
  struct Caller {
    const ir::Function *From = nullptr;
    bool TakesAddress = false;
  };
  struct Writer {
    const ir::Function *In = nullptr;
    ir::MemberWrite Write;
  };

  /// \p ErrorHandlers name functions that check the last error out of sight.
  CallGraph(const Linker &Link, llvm::ArrayRef<std::string> ErrorHandlers)
      : Link(Link), ErrorHandlers(ErrorHandlers) {}

  /// A kernel has none: it is launched, not called.
  std::vector<Caller> callersOf(const ir::Function &F);
  /// The definitions that a virtual call of \p F may end in.
  std::vector<const ir::Function *> overridersOf(const ir::Function &F);
  std::vector<Writer> writersOf(const ir::Class &Class);
  /// Something other than a constructor writes this member.
  bool mayChange(const ir::Class &Class, const ir::Member &Part);

  /// A call of \p F may lead to one of the linted file's launches.
  bool reachesLaunch(const ir::Function &F);

  /// It or something that it calls fetches the last error.
  bool checksErrors(const ir::Function &F);
  /// It does, or one of its callers at any height.
  bool checksErrorsAtOrAbove(const ir::Function &F);
  /// Some file, loaded or not, names a function that does.
  bool anyFileChecksErrors() const;
  bool isErrorHandler(const ir::Function &F) const;
  /// Code that \p Entry does not call may raise the kernel's shared memory.
  bool mayOptInElsewhere(const ir::Function &Entry, const ir::Function &Kernel);

private:
  void refresh();
  void addEdges(const ir::Function &F);
  FunctionSet withCallers(FunctionSet Functions) const;

  const Linker &Link;
  llvm::ArrayRef<std::string> ErrorHandlers;
  size_t ModulesSeen = 0;
  struct Tables {
    llvm::DenseMap<const ir::Function *, std::vector<Caller>> Callers;
    llvm::StringMap<std::vector<const ir::Function *>> Overriders;
    llvm::StringMap<std::vector<Writer>> Writers;
    llvm::DenseMap<const ir::Member *, bool> Changeable;
    FunctionSet Launching, Checking, OptingIn;
  } Known;
};

} // namespace launchlint
