// Collects what each calling context of each launch has shown, and sums it up
// in a report.
#pragma once

#include "exec/Environment.h"
#include "lint/Examination.h"

namespace launchlint {

class LaunchResults {
public:
  explicit LaunchResults(const ir::Module &Own)
      : Own(Own), Sites(Own.Sites.size()) {}

  void add(unsigned Site, Examination New);
  /// For a context in which only the error check was looked at.
  void addStatus(unsigned Site, Examination New);
  /// In any context, something called \p F on the way to \p Site.
  bool wasCalled(unsigned Site, const ir::Function &F) const {
    return Sites[Site].Called.contains(&F);
  }

  /// The examined contexts in which something called \p F on the way to \p
  /// Site.
  std::vector<const Examination *> through(unsigned Site,
                                           const ir::Function &F) const;
  /// \p F has been run with free inputs, which covers all that its callers
  /// pass.
  void supersede(unsigned Site, const ir::Function &F);
  /// If no context has a known grid and block, the first that lacks only
  /// untraced sizes.
  const Examination *lacksSizes(unsigned Site) const;
  /// Drops the contexts that start at \p Entry.
  void forget(unsigned Site, const ir::Function &Entry);
  bool wasReached(unsigned Site) const { return !Sites[Site].Contexts.empty(); }
  /// \p Count contexts were met and left out.
  void noteDropped(unsigned Site, unsigned Count) {
    Sites[Site].Dropped += Count;
  }
  void noteCutShort(unsigned Site) { Sites[Site].CutShort = true; }
  /// The file's limit on work came before a context of it.
  void noteOutOfWork(unsigned Site) { Sites[Site].IsOutOfWork = true; }
  void noteUnreadCheckers(unsigned Site) { Sites[Site].UnreadCheckers = true; }
  /// Callers that were not followed may pass other values.
  void noteHiddenCallers(unsigned Site) { Sites[Site].HasHiddenCallers = true; }
  /// The call was reached, and gave no launch that could be modelled.
  void noteUnread(unsigned Site) { Sites[Site].IsUnread = true; }
  /// The call only looks like a launch, and gets no row.
  void dismiss(unsigned Site) { Sites[Site].IsNoLaunch = true; }

  FileReport report();

private:
  struct Account {
    std::vector<Examination> Contexts;
    llvm::DenseSet<const ir::Function *> Called;
    unsigned Dropped = 0;
    /// From the callers that were run only for their error checks.
    std::vector<Outcome> OfStatus;
    bool CutShort = false, UnreadCheckers = false, HasHiddenCallers = false,
         IsNoLaunch = false, IsUnread = false, IsOutOfWork = false;
  };

  /// Whether it is safe in every context of every launch that it would change.
  bool isSafeForAll(const Finding &F, const Fix &Remedy) const;
  LaunchRow rowFor(unsigned Site);
  std::string whyUnreached(unsigned Site) const;
  static std::vector<Outcome> outcomesOf(const Account &Known, int64_t Line);
  static std::string caveatsOf(const Account &Known);

  const ir::Module &Own;
  std::vector<Account> Sites;
  std::vector<Finding> Findings;
};

} // namespace launchlint
