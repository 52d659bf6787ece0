// From a launch in the source to a Launch in the model, with its kernel run on
// the arguments that this call gives it.
#pragma once

#include "exec/Library.h"
#include "exec/Slot.h"
#include "exec/TypeLayout.h"

namespace launchlint {

/// How a launch of the model came about.
struct LaunchOrigin {
  /// From the entry point down to the function that launches.
  std::vector<const ir::Function *> Stack;
  const ir::Function *Kernel = nullptr, *DeviceCode = nullptr;
  /// For each function of the stack, what its callers have made sure of.
  std::vector<Expr> Ensured;
  /// The entry point's parameters reach the launch.
  bool UsesParameters = false;
  /// The inputs of the launch that its caller passes directly.
  std::vector<std::pair<Expr, Slot>> Passed;
  /// Its caller passes the grid and the block whole.
  bool TakesConfiguration = false;
  /// The caller hands in the block, or a struct that the grid or block is read
  /// from: this names it.
  std::string HandedIn;
};

class Launcher {
public:
  Launcher(Machine &M, bool FollowsKernels)
      : M(M), FollowsKernels(FollowsKernels) {}

  /// Gives the values of a kernel's parameters.
  using Passer = llvm::function_ref<ExprList(const ir::Function &, Launch &)>;

  void evalLaunch(const ir::Node &N);
  /// \p Configured has the grid, block, shared bytes and stream.
  void launch(Launch Configured, Expr KernelPointer, const ir::Node &Site,
              Passer Pass);
  /// A call of the launch API gives no launch in the model.
  void noteUnread(const ir::Node &Site, bool MayStartKernel);
  Dim3 readDim3(Expr Address);
  /// A stream that the running function is given, as it would spell it.
  std::string streamInScope();

  /// One for each of the program's launches.
  std::vector<LaunchOrigin> Origins;

private:
  Expr orCandidates(Expr Pointer, const ir::Node &Site);
  void describeSite(Launch &L, const ir::Node &Site);
  void launchElsewhere(const Launch &Configured, Expr KernelPointer,
                       const ir::Node &Site, Passer Pass);
  void addLaunch(const Launch &Configured, const PointerTarget &Kernel,
                 const ir::Node &Site, Passer Pass);

  void describeArguments(Launch &L, const ir::Function &F,
                         llvm::ArrayRef<Expr> Values);
  void runKernel(Launch &L, const ir::Function &F, llvm::ArrayRef<Expr> Values);
  void applySettings(Launch &L, const Buffer *Kernel, const ir::Function *F);
  void noteVariablesInScope(Launch &L);

  Machine &M;
  const bool FollowsKernels;
  llvm::DenseMap<const Buffer *, int64_t> WidestElement;
};

} // namespace launchlint
