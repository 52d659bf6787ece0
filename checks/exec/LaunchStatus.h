// Follows each launch's status until something looks at it. Fetching the last
// error is not enough: the value must be tested, stored or passed on.
#pragma once

#include "exec/Flow.h"
#include "ir/Module.h"

namespace launchlint {

struct Machine;

class LaunchStatus {
public:
  explicit LaunchStatus(Machine &M) : M(M) {}

  void follow(Launch &L);
  size_t followed() const { return Pending.size(); }
  bool anyUnchecked() const;
  /// A status that speaks for the launches from \p First on.
  Expr fetch(const Span &Where, bool Clears, size_t First = 0);
  void use(Expr Value);
  /// The pending launches count as checked. \p Limit says why that is not
  /// known.
  void takeAsChecked(const std::optional<Caveat> &Limit);
  void noteSynchronize(const Span &Where);
  /// A function without a body is called, which might have been the check.
  void noteUnseen(const ir::Function &Callee);
  /// Those that were called after launches that then stayed unchecked.
  std::vector<const ir::Function *> unseenCheckers() const;

  void leaveFunction(const Jump &Exit);
  /// The program, or all of it that is run, ends here.
  void finishPath(const Span &Exit);

private:
  struct Followed {
    Launch *Of = nullptr;
    const Buffer *Facts = nullptr;
    Span Discarded = {}, Synchronized = {};
    llvm::SmallVector<const ir::Function *, 4> Unseen = {};
  };

  Expr isUnchecked(const Followed &Status) const;
  void takeAsChecked(const Followed &Status,
                     const std::optional<Caveat> &Limit);
  void useResult(const Jump &Exit);

  Machine &M;
  std::vector<Followed> Pending;
  /// For each fetched status, which pending launches it speaks for, and when.
  llvm::DenseMap<Expr, llvm::SmallVector<std::pair<size_t, Expr>>> Fetched;
};

} // namespace launchlint
