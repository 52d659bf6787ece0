// Runs a kernel's IR for one concrete launch, thread by thread, and says what
// goes wrong.
#pragma once

#include "link/Linker.h"
#include "simulate/Fault.h"
#include "simulate/MadeUp.h"
#include "simulate/Thread.h"
#include "simulate/Trace.h"

#include <map>

namespace launchlint::simulate {

class Compiler;

struct Trial {
  Replay Launch;

  Filling Data = Filling::Orderly;
  /// The result is to hold the data that was made up.
  bool KeepsData = false;
  bool KeepsOutput = false;
  /// If not, only its first block is certain to exist.
  bool KnowsGrid = true;
  /// A block that is to be among those that are run.
  std::optional<Shape> First = {};
  /// All blocks are run if that takes no more.
  int64_t StepsForWholeGrid = 150'000;
  /// If there are any, only these blocks are run, for their traces alone.
  std::vector<Shape> Traced = {};
  /// What the reads at these places get instead of made-up data.
  std::vector<std::pair<Span, int64_t>> GivenReads = {};
};

/// What was written to a region. Nothing if made-up data had a say in that.
struct Output {
  std::vector<std::pair<int64_t, int64_t>> Stretches;
  Span Where;
};

struct Run {
  std::vector<Fault> Faults;
  /// Why not every thread has ended; empty if all have.
  std::string Stopped;
  bool IsOutOfSteps = false;
  bool IsWhole = false; ///< Every block was run to its end.
  /// A value was let pass that may be poison.
  bool IsInDoubt = false;
  bool HasStored = false;         ///< To global memory.
  bool HasRepeatedStores = false; ///< By different threads, to one global word.
  int64_t Steps = 0;
  /// For each region of the launch.
  std::vector<std::vector<Poke>> Data;
  std::vector<Output> Outputs;
  Traces Traced;
};

class Simulator {
public:
  explicit Simulator(const Linker &Link);
  ~Simulator();

  /// A trial that was made before is not run again, and takes no steps. Once
  /// its first block has ended, others are left out if \p MaxSteps would not
  /// do.
  Run run(const ir::Function &Kernel, const Trial &Wanted, int64_t MaxSteps);

private:
  Compiler &codeOf(const ir::Function &Kernel);

  const Linker &Link;
  /// Only the last kernel's code is kept.
  const ir::Function *Compiled = nullptr;
  std::unique_ptr<Compiler> Code;
  std::vector<Context> Spare;
  std::map<std::pair<const ir::Function *, std::vector<int64_t>>, Run> Done;
};

} // namespace launchlint::simulate
