// Decides which further calling contexts of a launch are worth their cost. Most
// of a library's differ only in an element type or in a flag.
#pragma once

#include "lint/Examination.h"

#include <set>

namespace launchlint {

class ContextBudget {
public:
  bool admits(const Launch &L, const LaunchOrigin &Origin);
  void charge(const Launch &L, const Examination &Shown);
  void forget(unsigned Site) { Sites.erase(Site); }

private:
  using Block = std::array<std::optional<Int>, 3>;
  struct Account {
    int64_t Work = 0;
    unsigned OverBudget = 0;
    /// By the entry point's name, which its instantiations share.
    llvm::StringMap<int64_t> WorkFrom;
    std::set<Block> Blocks;
  };

  static Block blockOf(const Launch &L);

  /// By site, then by the kernel's name.
  std::map<unsigned, llvm::StringMap<Account>> Sites;
};

} // namespace launchlint
