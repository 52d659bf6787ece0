// One running call.
#pragma once

#include "exec/Flow.h"
#include "ir/Module.h"

namespace launchlint {

/// An object whose destructor is due when its scope ends.
struct Cleanup {
  Expr Object;
  const ir::Function *Destructor = nullptr;
  const ir::Node *Site = nullptr;
};

/// A loop or a switch.
struct Breakable {
  bool IsLoop = true;
  size_t Cleanups = 0; ///< How many of the frame's were there before it.
  std::vector<Jump> Breaks = {}, Continues = {};
};

/// What a loop was found to change.
struct LoopEffects {
  std::vector<Cell> Scalars;
  std::vector<std::pair<const Buffer *, Content>> Objects;
};

struct Frame {
  const ir::Function *Function = nullptr;
  unsigned Id = 0;
  /// Of each local, once it has been declared.
  std::vector<Expr> Addresses = {};
  /// How many of the path's conditions its callers had established.
  size_t Inherited = 0;
  Expr This = {};
  Expr Result = {}; ///< Where a returned struct is built.
  std::vector<Jump> Exits = {};
  std::vector<Breakable *> Enclosing = {};
  std::vector<Cleanup> Cleanups = {};
  /// An inner loop is met again in each pass over an outer one.
  std::map<const ir::Node *, LoopEffects> Loops = {};

  /// Null unless \p N names a variable.
  const ir::Variable *variableAt(const ir::Node &N) const {
    return N.Is == ir::Code::Local ? &Function->body().Locals[N.Value]
                                   : N.Named;
  }
};

} // namespace launchlint
