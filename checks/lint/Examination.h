// What one launch has shown in one calling context. Unlike the model, it
// outlives the run of its entry point.
#pragma once

#include "lint/CallerValues.h"
#include "rules/Registry.h"

namespace launchlint {

struct Examination {
  /// From the entry point down to the function that launches.
  std::vector<const ir::Function *> Stack;
  std::vector<Finding> Findings;
  std::vector<Outcome> Outcomes;
  RunTally Runs;
  /// The edits of each fix that is safe in this context.
  std::vector<std::vector<Edit>> SafeEdits;
  /// Another file may launch the kernel too.
  bool SharesKernel = false;
  /// The kernel or the sizes are a caller's to give, and the project has none.
  bool AwaitsCaller = false;
  /// It starts whatever kernel it is given.
  bool LacksKernel = false;

  /// Why the kernel was not followed whole; empty if it was.
  std::string Gap;
  /// Why the grid or the block has no value; empty if both have one.
  std::string UnknownSizes;
  /// Those of them that are no known function of an input, by name.
  std::vector<std::string> Untraced;
  /// The grid or the block is a setting, and not made from the data's size.
  bool IsConfigured = false;
  /// Why the inputs behind the grid and block are not the project's real ones.
  std::string InventedSizes;
  /// The functions of the stack whose callers round or limit the unknown sizes.
  std::vector<const ir::Function *> GivenVettedSizes;
  /// The host passes nothing unknown that the kernel is seen to index with.
  bool KnowsIndices = false;
  int64_t SearchWork = 0;
  bool HasInputs = false;
  bool IsImpossible = false; ///< No input can lead this way.
  bool Sampled = false, Unexplored = false, OverBudget = false,
       Superseded = false;

  Location Extent, KernelBody;
  std::vector<std::string> Shape;
  CallingContext Described;
  std::optional<LaunchPlan> Plan;
};

/// Runs the checks.
Examination examine(const Program &P, const Launch &L,
                    const LaunchOrigin &Origin, const RuleOptions &Options,
                    const Simulation *Runs);

/// It has a warning that the values which callers pass might rule out.
bool restsOnInputs(const Examination &Shown);
/// Leaves the warnings that \p Kept rules out to --strict.
void allowForKept(const Program &P, const Launch &L, const LaunchOrigin &Origin,
                  llvm::ArrayRef<KeptByCallers> Kept,
                  const RuleOptions &Options, const Simulation *Runs,
                  Examination &Shown);

/// Runs only the check for unchecked launches, and gives only its findings and
/// outcomes.
Examination examineStatus(const Program &P, const Launch &L,
                          const LaunchOrigin &Origin, RuleOptions Options);

} // namespace launchlint
