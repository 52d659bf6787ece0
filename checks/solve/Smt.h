// Puts a tape's conditions to Z3, under a limit on its work.
#pragma once

#include "solve/Tape.h"

#include <map>
#include <memory>

namespace launchlint {

struct SmtAnswer {
  Box Point; ///< A value for each variable; empty if none was found.
  bool Impossible = false;
};

/// Z3's state and its answers so far, for this thread. An answer near the limit
/// can depend on earlier questions, so each linted file has its own session.
class SmtSession {
public:
  SmtSession();
  ~SmtSession();
  SmtSession(const SmtSession &) = delete;
  SmtSession &operator=(const SmtSession &) = delete;

  /// The questions that follow are about this launch, and likely to be alike.
  void turnTo(unsigned Site, llvm::StringRef Kernel);

  /// \p Narrowed has just been narrowed. Z3's work is taken from \p WorkLeft.
  static SmtAnswer ask(const Tape &Narrowed, int64_t &WorkLeft,
                       bool IsBrief = false);

  /// What searches without Z3 have found; null if there is no session.
  static std::map<Tape::Key, SmtAnswer> *searches();

  struct State;

private:
  std::unique_ptr<State> Owned;
  State *Outer;
};

} // namespace launchlint
