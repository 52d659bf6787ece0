// The kernel that is running: its indices, its shared memory, and the log of
// all that it does apart from accesses.
#pragma once

#include "exec/Flow.h"
#include "ir/Module.h"

namespace launchlint {

struct Machine;

class KernelRecorder {
public:
  explicit KernelRecorder(Machine &M) : M(M) {}

  /// Starts on the body of \p L.
  void begin(Launch &L);
  void end();

  Launch &launch() const { return *Running; }
  Kernel &kernel() const { return *Running->Body; }
  /// \p Variable is "threadIdx", "blockIdx", "blockDim" or "gridDim".
  Expr index(llvm::StringRef Variable, unsigned Axis);
  Expr sharedAddress(const ir::Variable &V);
  /// The number of barriers passed.
  Expr phase() const;
  Expr warpPhase() const;

  /// A barrier that all the block's threads must reach.
  void passBarrier(const Span &Where);
  void passWarpBarrier();
  /// Something that may wait for other threads.
  void mayWait();
  void noteVariable(const ir::Variable &V, Expr Value);
  /// The kernel stops on the present path, which the host must have ruled out.
  void noteTrap();
  /// Code that is not modelled gets this pointer.
  void escape(Expr Address);
  /// Keeps the first reason why the model is incomplete.
  void noteGap(const std::string &Reason);

  /// None on the host.
  Launch *Running = nullptr;

private:
  Machine &M;
  const Buffer *Facts = nullptr, *DynamicShared = nullptr;
  llvm::DenseMap<const ir::Variable *, Expr> SharedVariables;
};

} // namespace launchlint
