#include "lint/GivenValues.h"

#include "model/Traversal.h"

namespace launchlint {
namespace {

/// A variable of the launching function comes first, then one that the launch
/// is computed from, then a parameter of the kernel.
Expr valueNamed(const std::string &Name, const Program &P, const Launch &L) {
  for (const auto &[Own, Value] : llvm::reverse(L.InScope))
    if (Own == Name)
      return Value;
  Expr Found;
  walk(L.numbers(), [&](Expr E) {
    if (!Found.valid() &&
        (E.node()->Name == Name || P.HostNames.lookup(E) == Name ||
         (E.op() == Op::Symbol && E.symbol().Name == Name)))
      Found = E;
    return !Found.valid();
  });
  for (const Argument &Passed : L.Arguments)
    for (const Field &Part : Passed.Fields)
      if (!Found.valid() && Part.Name == Name && Part.Type == Element::Integer)
        Found = Part.Value;
  return Found;
}

} // namespace

std::string pinValues(const GivenValues &Given, const Program &P, Launch &L) {
  for (const auto &[Name, Value] : Given) {
    const Expr Named = valueNamed(Name, P, L);
    if (!Named.valid())
      return Name;
    L.Condition = L.Condition && equal(Named, Value);
  }
  return "";
}

} // namespace launchlint
