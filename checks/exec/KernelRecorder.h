// The kernel that is running: its indices, its shared memory, and the log of
// all that it does apart from accesses.
#pragma once

#include "exec/Flow.h"
#include "exec/Memory.h"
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
  /// Gives \p Use the counts of the barriers that have been passed.
  void stamp(Access &Use) const;
  /// The present path, as the place where threads meet.
  Meeting meetingAt(const Span &Where) const;
  /// A barrier that all the block's threads must reach.
  void passBarrier(const Span &Where);
  /// The same for a library's call, which need not order the caller's accesses.
  void passCollective(const Span &Where);
  void passClusterBarrier(const Span &Where);
  void passGridBarrier(const Span &Where);
  /// Of all the lanes of a warp.
  void passWarpBarrier();
  /// A modelled operation that may order some lanes of a warp.
  void mayOrderLanes();
  /// Something that is not modelled, and may wait for other threads.
  void mayWait(const ir::Node &By);
  void mayWaitInWarp(const ir::Node &By);

  void noteVariable(const ir::Variable &V, Expr Value);
  void noteUse(const Buffer &Local, const ir::Node &Where);
  /// An assertion fails on the present path. True if that is a premise of the
  /// launch, and false if the launch's own values decide it.
  bool noteAssertion(const Span &Where);
  /// Code that is not modelled gets this pointer.
  void escape(Expr Address, const ir::Node &By, bool MayWrite = true,
              Escape::Reach Touches = Escape::Anywhere);
  /// Keeps the first reason why the model is incomplete.
  void noteGap(const std::string &Reason);

  /// None on the host.
  Launch *Running = nullptr;
  /// The counters of the loops that are being recorded.
  std::vector<Expr> Counters;
  /// The condition of the innermost branch.
  const ir::Node *Test = nullptr;

private:
  void count(Fact Which);
  bool isDecidedByLaunch(Expr Fails) const;

  Machine &M;
  const Buffer *Facts = nullptr, *DynamicShared = nullptr;
  llvm::DenseMap<const ir::Variable *, Expr> SharedVariables;
};

} // namespace launchlint
