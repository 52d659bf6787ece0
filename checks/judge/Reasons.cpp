// The part of the judge that says why an obligation stays unknown.
#include "judge/Judge.h"

namespace launchlint {

/// A test that was not followed may be the very one that rules a witness out.
std::string Judge::whyUntrusted(Expr Fault, bool IsLimit) const {
  const ExprSet Inputs = inputsOf(Fault);
  if (Inputs.empty())
    return "";
  for (const Expr Unknown : symbolsOf(A.reached(), kind::Opaque))
    if (intersects(inputsOf(Unknown.symbol().Sources), Inputs))
      return "its sizes are tested by '" + Spell(Unknown) +
             "', whose body was not found";
  // Such as a device's limit that the program has stored.
  for (const Expr Test : IsLimit ? conjuncts(L.Condition) : ExprList()) {
    const Expr Compared = Test.op() == Op::Not ? Test.operand(0) : Test;
    for (unsigned Side = 0; Compared.op() == Op::Less && Side < 2; ++Side) {
      const Expr Size = Compared.operand(Side),
                 Limit = Compared.operand(1 - Side);
      const bool IsUpper = (Side == 0) == (Compared == Test);
      if (IsUpper && isSubset(Inputs, inputsOf(Size)) &&
          (Limit.has(kind::Opaque) || !isSubset(inputsOf(Limit), Inputs)))
        return "it is tested against '" + Spell(Limit) +
               "', whose value is not known";
    }
  }
  return "";
}

std::string Judge::whyUndecided(Expr Fault) {
  const Assignment &Usual = A.scenarios().front();
  for (const Expr Unknown : symbolsOf(Fault, kind::Opaque)) {
    const Symbol &S = Unknown.symbol();
    if (S.IsOnlyTested || Usual.lookup(Unknown) || Unknown.node()->IsPointer)
      continue;
    if (S.IsData)
      return "it depends on a value that is read from data";
    return S.Name.empty()
               ? "it depends on a value that is not followed"
               : "it depends on '" + S.Name + "', whose value is not followed";
  }
  if (!Proofs.find(Fault, {}).Witness)
    return "the solver reached its limit on work";
  if (Proofs.rulesOut(Fault && usualValues(Fault), {}))
    return "it is proved only for sizes from 8 up and a usual block and "
           "device; --strict looks further";
  return "no failing input was found, but the code is in a form that "
         "could not be proved";
}

} // namespace launchlint
