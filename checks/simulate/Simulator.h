// Runs a kernel's IR for one concrete launch, thread by thread, and says what
// goes wrong within its blocks.
#pragma once

#include "link/Linker.h"
#include "simulate/Fault.h"
#include "simulate/MadeUp.h"
#include "simulate/Thread.h"

#include <map>

namespace launchlint::simulate {

class Compiler;

struct Trial {
  Replay Launch;
  /// Each is run by itself, on memory that no other has changed.
  std::vector<Shape> Blocks;
  Filling Data = Filling::Orderly;
  /// The result is to hold the data that was made up.
  bool KeepsData = false;
};

struct Run {
  std::vector<Fault> Faults;
  /// Why not every thread has ended; empty if all have.
  std::string Stopped;
  bool IsOutOfSteps = false;
  int64_t Steps = 0;
  /// For each region of the launch.
  std::vector<std::vector<Poke>> Data;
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
  const Linker &Link;
  /// Only the last kernel's code is kept.
  const ir::Function *Compiled = nullptr;
  std::unique_ptr<Compiler> Code;
  std::vector<Context> Spare;
  std::map<std::pair<const ir::Function *, std::vector<int64_t>>, Run> Done;
};

} // namespace launchlint::simulate
