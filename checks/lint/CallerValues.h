// What all of a function's callers in the project pass, at any depth. It is
// put together from the summaries of their files, and no file is linked for it.
#pragma once

#include "exec/Launcher.h"
#include "link/Linker.h"
#include "lint/CallSummary.h"
#include "model/Finding.h"

namespace launchlint {

/// A precondition on an entry point's input, and the first call that keeps it.
struct KeptByCallers {
  Expr Holds;
  Location At;
};

class CallerValues {
public:
  explicit CallerValues(const Linker &Link) : Link(Link) {}

  /// Those that the way to the launch does not imply.
  std::vector<KeptByCallers> keptFor(const Launch &L,
                                     const LaunchOrigin &Origin);

private:
  struct Joined {
    PassedValues All;
    Location First = {};
  };

  /// \p File is the one that \p Callee was found in.
  Joined passedTo(const FunctionFamily &Callee, const std::string &File,
                  Slot To);
  std::optional<Joined> join(const FunctionFamily &Callee,
                             const std::string &File, Slot To);
  PassedValues valuesOf(const CallSummary::Argument &Passed,
                        const FunctionFamily &Caller, const std::string &File);
  const CallSummary &summaryOf(const std::string &File,
                               const std::string &Name);

  const Linker &Link;
  std::map<std::pair<std::string, std::string>, CallSummary> Summaries;
  std::map<std::tuple<FunctionFamily, std::string, Slot>, Joined> Known;
};

} // namespace launchlint
