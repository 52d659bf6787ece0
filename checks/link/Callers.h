// Goes from the linted file's launches to their callers. Within that file it
// goes all the way up; other files are loaded only while they have something to
// tell.
#pragma once

#include "link/CallGraph.h"

#include <map>

namespace launchlint {

/// What the callers of a function can tell about one launch below it.
struct Dependence {
  bool Values = false; ///< Which sizes and buffers occur.
  bool Shape = false;  ///< The grid or the block itself.
  bool Status = false; ///< Whether errors are checked.
};

/// What a function is asked about a launch.
enum class Question : uint8_t { OnlyStatus, Everything };

/// A function on the way to a launch.
struct Ancestor {
  struct Inquiry {
    Question Asked = Question::OnlyStatus;
    /// The callers that are asked in turn.
    std::vector<CallGraph::Caller> Callers;
    /// Some of those are asked everything.
    bool CallersGiveValues = false;
    /// Files that may call it were not read, or callers not followed.
    bool HasOtherCallers = false;
    /// Some are too large to be asked for values.
    bool HasLargeCallers = false;

    bool mayGetOtherValues() const {
      return HasOtherCallers || HasLargeCallers;
    }
  };

  const ir::Function *Function = nullptr;
  std::map<unsigned, Inquiry> Sites;
};

/// Answers by running a function's host code.
class CallerTrials {
public:
  virtual ~CallerTrials() = default;
  virtual Dependence dependenceOf(const ir::Function &F, unsigned Site,
                                  Question Asked) = 0;
  virtual bool isTooLarge(const ir::Function &F) = 0;
};

/// Callers come before what they call.
std::vector<Ancestor>
findAncestors(Linker &Link, CallGraph &Graph,
              llvm::function_ref<bool(unsigned Site)> IsWanted,
              CallerTrials &Trials);

} // namespace launchlint
