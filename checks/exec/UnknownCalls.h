// Calls whose body cannot be followed: what they may change, and whether their
// result is an input or opaque.
#pragma once

#include "exec/Library.h"

namespace launchlint {

class UnknownCalls {
public:
  explicit UnknownCalls(Machine &M) : M(M) {}

  /// May give no value.
  Expr call(const Call &C);
  /// The call may change what its object and its arguments give it access to.
  void disturbOperands(const Call &C);
  /// A launch awaits its check, and the call passes nothing but text, constants
  /// and a stream: all that a checker would need.
  bool couldBeChecker(const Call &C) const;
  /// The slot for a value that is to be the same whenever \p Key is.
  Expr &remembered(std::vector<const void *> Key) {
    return Remembered[std::move(Key)];
  }

private:
  Expr accessorResult(const Call &C);
  void disturbObject(const Call &C);
  void exposeArrays(const Call &C, Expr Value, const ir::Type &Holder);
  void disturbArgument(const Call &C, Expr Value, const ir::Node &Argument);
  void touchOnDevice(const Call &C, Expr Value, const ir::Node &Argument,
                     const ir::Type &Exposed, bool Changes);
  void runCallback(Expr Closure, const ir::Class &Lambda, const ir::Node &By);
  void affectKernel(const Call &C);
  void affectHost(const Call &C, bool IsAccessor);

  Machine &M;
  std::map<std::vector<const void *>, Expr> Remembered;
};

bool isStream(const ir::Type &Type);

} // namespace launchlint
