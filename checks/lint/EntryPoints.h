// Decides which functions are run with free inputs. A function is left to its
// callers if they say all that there is to say about a launch below it.
#pragma once

#include "exec/Environment.h"
#include "link/Callers.h"
#include "lint/LaunchResults.h"

namespace launchlint {

/// Why a function is an entry point for some launch.
enum class EntryReason : uint8_t {
  /// No caller is asked for values.
  NoCallers,
  /// Callers beyond those that were run may pass anything.
  OtherCallers,
  /// Its callers pass values that could not be followed.
  UnknownValues,
  /// None of its callers got to the launch through it.
  Unreached,
};

class EntryPoints : public CallerTrials {
public:
  EntryPoints(Environment &Env, LaunchResults &SoFar)
      : Env(Env), SoFar(SoFar) {}

  Dependence dependenceOf(const ir::Function &F, unsigned Site,
                          Question Asked) override;
  bool isTooLarge(const ir::Function &F) override;
  /// By site. The callers of \p Each must have been dealt with.
  std::map<unsigned, EntryReason> reasonsFor(const Ancestor &Each);

private:
  /// What a run of the host code alone shows of one launch.
  struct HostSummary {
    bool UsesParameters = false, HasInputs = false, IsHandedIn = false;
    bool KnowsSizes = false, Unchecked = false, IsCostly = false;
  };

  struct StatusSummary {
    llvm::DenseMap<unsigned, bool> IsUnchecked; ///< By site.
    size_t Modules = 0;                         ///< How many were loaded.
  };

  bool leavesUnchecked(const ir::Function &F, unsigned Site);

  /// None if the run does not get there.
  std::optional<HostSummary> trial(const ir::Function &F, unsigned Site);
  std::optional<EntryReason> reasonFor(const ir::Function &F, unsigned Site,
                                       const Ancestor::Inquiry &About);
  std::optional<EntryReason>
  reasonDespiteCallers(const ir::Function &F, unsigned Site,
                       const Ancestor::Inquiry &About,
                       llvm::ArrayRef<const Examination *> Through);

  Environment &Env;
  LaunchResults &SoFar;
  std::map<const ir::Function *, std::map<unsigned, HostSummary>> Trials;
  llvm::DenseMap<const ir::Function *, bool> IsLarge;
  std::map<const ir::Function *, StatusSummary> Statuses;
};

/// Some function returns its address, for its own callers to call.
bool isHandedOut(const Ancestor::Inquiry &About);
bool isAddressTaken(const Ancestor::Inquiry &About);

} // namespace launchlint
