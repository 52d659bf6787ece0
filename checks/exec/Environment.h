// What all the runs for one linted file share.
#pragma once

#include "exec/Library.h"
#include "link/CallGraph.h"
#include "model/Architecture.h"

#include <set>

namespace launchlint {

/// How often a launch in the source has been modelled.
struct SiteEffort {
  /// Dispatch macros reach one site hundreds of times, with little new to see.
  static constexpr unsigned MaxContexts = 64;

  struct OfKernel {
    unsigned Contexts = 0, WithBody = 0;
    uint64_t Steps = 0;
    std::map<const ir::Function *, unsigned> OfInstance;
    /// The fixed blocks that it has been modelled with.
    std::set<std::array<std::optional<Int>, 3>> Blocks;
  };

  unsigned Contexts = 0;
  /// By name. A project's own launch helper starts all its kernels in one
  /// place.
  std::map<llvm::StringRef, OfKernel> Kernels;

  bool isSpent() const {
    return Kernels.size() == 1 && Contexts >= MaxContexts;
  }
};

struct Environment {
  Environment(Linker &Link, CallGraph &Graph, const Library &Known,
              const Architecture &Arch)
      : Link(Link), Graph(Graph), Known(Known), Arch(Arch), Types(Known) {}

  Linker &Link;
  CallGraph &Graph;
  const Library &Known;
  const Architecture &Arch;
  TypeLayout Types;
  std::optional<Range> Capabilities; ///< As in LintOptions.
  /// What the user wants instead of the constants of these names.
  std::map<std::string, int64_t> Given;

  /// The names of sizes that could not be traced, and so are inputs.
  llvm::StringSet<> Untraced;

  /// Steps of all the runs, searches included, and of those that started in
  /// other files. Unlike time, they are the same on a loaded machine.
  uint64_t Steps = 0, StepsElsewhere = 0;
  bool isOutOfWork() const {
    constexpr uint64_t MaxSteps = 200'000'000;
    return Steps >= MaxSteps;
  }
  bool mayRunElsewhere() const {
    constexpr uint64_t MaxSteps = 15'000'000;
    return StepsElsewhere < MaxSteps && !isOutOfWork();
  }

  std::map<unsigned, SiteEffort> Effort;
  /// The calls of the launch API that were reached and started nothing known,
  /// and whether each may have started a kernel.
  std::map<unsigned, bool> UnreadLaunches;
  llvm::DenseSet<const ir::Function *> TooCostly;
  /// Those whose constructors and setters took too many steps.
  llvm::StringSet<> CostlyClasses;
  /// By class, the offsets of the members that some launch depends on.
  llvm::StringMap<std::set<int64_t>> WantedMembers;
  llvm::DenseMap<std::tuple<const ir::Function *, const ir::Type *, unsigned>,
                 Meaning>
      Meanings;
};

} // namespace launchlint
