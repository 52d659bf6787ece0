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
  };

  const ir::Function *Function = nullptr;
  std::map<unsigned, Inquiry> Sites;
};

using DependenceFinder = llvm::function_ref<Dependence(
    const ir::Function &, unsigned Site, Question Asked)>;

/// Callers come before what they call.
std::vector<Ancestor>
findAncestors(Linker &Link, CallGraph &Graph,
              llvm::function_ref<bool(unsigned Site)> IsWanted,
              DependenceFinder DependenceOf);

} // namespace launchlint
