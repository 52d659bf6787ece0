// The parts that together run one entry point symbolically, host and device
// code alike, and fill a Program. Each has one job, and reaches the others
// through this.
#pragma once

#include "exec/AccessRecorder.h"
#include "exec/Arithmetic.h"
#include "exec/Calls.h"
#include "exec/Environment.h"
#include "exec/Expressions.h"
#include "exec/Globals.h"
#include "exec/HostRecorder.h"
#include "exec/KernelRecorder.h"
#include "exec/LaunchStatus.h"
#include "exec/Launcher.h"
#include "exec/Members.h"
#include "exec/MissingCode.h"
#include "exec/Naming.h"
#include "exec/Objects.h"
#include "exec/Statements.h"
#include "exec/UnknownCalls.h"
#include "llvm/Support/SaveAndRestore.h"

namespace launchlint {

struct Machine {
  Machine(Environment &Env, Program &P, const ir::Function &Entry,
          bool FollowsKernels)
      : Env(Env), P(P), Entry(Entry), Launches(*this, FollowsKernels) {}

  Environment &Env;
  Program &P;
  const ir::Function &Entry;

  /// No function is run that does not lead to a launch.
  bool FollowsOnlyLaunchers = false;
  uint64_t MaxSteps = 3'000'000;
  /// Is told of each call that the host makes.
  llvm::function_ref<void(const Call &)> Watch = {};

  // The store.
  Memory Mem{P, Env.Untraced};
  const Buffer &Null = Mem.create("", Space::Null, Content::Opaque);
  Flow Path{Mem};
  Objects Data{*this};
  Globals Statics{*this};
  Members Fields{*this};

  // The interpreter.
  Arithmetic Math{Mem};
  Expressions Eval{*this};
  Statements Run{*this};
  Calls Invoke{*this};
  UnknownCalls Unknown{*this};
  Launcher Launches;

  // The recorders.
  AccessRecorder Accesses{*this};
  KernelRecorder Device{*this};
  HostRecorder Host{*this};
  LaunchStatus Status{*this};
  Naming Names{*this};
  MissingCode Missing{*this};

  bool onDevice() const { return Device.Running != nullptr; }
  /// The entry point is itself device code, which launches a kernel.
  bool startsOnDevice() const {
    return Entry.has(ir::Function::IsKernel) ||
           Entry.has(ir::Function::IsDeviceOnly);
  }
  Frame &frame() const { return Invoke.frame(); }
  const Leaves &leaves(const ir::Type &Type) { return Env.Types.leaves(Type); }

  /// An assertion fails, or the program stops. A kernel goes on if the launch
  /// itself decides that, as it does under NDEBUG, to the fault that the
  /// assertion guards against.
  void fail(const Span &Where) {
    if (!onDevice() || Device.noteAssertion(Where))
      Path.abort();
  }
  /// The same where no build goes on.
  void trap(const Span &Where) {
    if (onDevice())
      Device.noteAssertion(Where);
    Path.abort();
  }
  /// Ends the paths on which \p Condition fails.
  void require(Expr Condition, const ir::Node &Test) {
    const llvm::SaveAndRestore Tested(Device.Test, &Test);
    Path.branch(
        Condition, [] { return Expr(0); },
        [&] { return fail(Test.Where), Expr(0); });
  }
};

} // namespace launchlint
