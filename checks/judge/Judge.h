// Proves each obligation, or finds a witness, or says why it can do neither.
// Only here is it decided how certain a finding is.
#pragma once

#include "contract/Preconditions.h"
#include "contract/Relations.h"
#include "judge/Obligation.h"

namespace launchlint {

/// Only the judge can make one that is not unknown.
class Ruling {
public:
  static Ruling unknown(std::string Reason) {
    return {Verdict::Unknown, std::move(Reason)};
  }

  Verdict result() const { return Result; }
  /// Why it is unknown, or what is assumed.
  const std::string &detail() const { return Detail; }

  std::optional<Witness> Found; ///< If it is violated.

private:
  friend class Judge;
  Ruling(Verdict Result, std::string Detail)
      : Result(Result), Detail(std::move(Detail)) {}
  explicit Ruling(Witness Shown)
      : Found(std::move(Shown)), Result(Verdict::Violated) {}

  Verdict Result;
  std::string Detail;
};

class Judge {
public:
  /// \p Spell puts a condition on the host's values into the user's words.
  Judge(const Program &P, Contract &A, bool Strict,
        std::function<std::string(Expr)> Spell)
      : A(A), L(A.launch()), Strict(Strict), Spell(std::move(Spell)), Proofs(A),
        Expected(P, A, Proofs), Related(A) {}

  Ruling rule(const Obligation &Goal);
  /// For an overflow, which needs scenarios of its own.
  Ruling ruleOnOverflow(const Obligation &Goal);
  Ruling overflowed(const Obligation &Goal, Assignment Values,
                    bool IsExpected) const;
  /// For a path of the host, which any input at all may take.
  Ruling ruleOnPath(const Obligation &Goal);

  /// What the code takes for granted of the inputs that its kernel gets.
  Expr evidentPreconditions();
  Relations &relations() { return Related; }
  /// No thread meets \p Condition, for any ordinary input.
  bool rulesOut(Expr Condition);

  /// Evidence for a remark, or for a fault that needs no particular input.
  Witness observe(Assignment Values, Expr RestsOn) const;
  /// The same for a fault that is inferred from how the code is written.
  static Witness suspect(Assignment Values);
  /// The finding needs an input that none of the project's callers passes.
  static void ruleOut(Finding &F) { F.Sureness = Certainty::Extreme; }

private:
  /// A size below this is a corner that few launchers are written for.
  static constexpr Int SmallestUsual = 8;
  enum class InputRange : uint8_t { Usual, Any };

  Ruling upheld(const Obligation &Goal, std::optional<Caveat> OfSizes = {});
  bool isNeeded(const Proviso &Each);
  std::optional<Caveat> sizesAssumed(Expr Fault, Prover::Scope Ordinary);
  Ruling ruleOnThreads(const Obligation &Goal, Expr Fault);
  bool needsUnlikeSizes(const Obligation &Goal, Expr Fault,
                        const Assignment &Known);
  Ruling ruleOnConfiguration(const Obligation &Goal);
  bool isExpected(const Obligation &Goal, bool AtOrdinarySize);
  Ruling violated(const Obligation &Goal, Assignment Values, Expr Fault) const;
  Ruling unexpected(const Obligation &Goal, Assignment Values,
                    Expr Precondition) const;
  std::optional<Assignment> confirm(const Obligation &Goal,
                                    const Assignment &Scenario);
  std::optional<Assignment> findScenario(const Obligation &Goal, Expr Fault,
                                         Expr Keeping, InputRange Allowed);
  Expr usualValues(Expr Fault, Int Smallest = SmallestUsual) const;
  Expr findPrecondition(const Obligation &Goal, Expr Fault,
                        const Assignment &Known);
  Expr findUpperLimit(Expr Fault);
  std::string whyUntrusted(Expr Fault, bool IsLimit) const;
  std::string whyUndecided(Expr Fault);

  Contract &A;
  const Launch &L;
  bool Strict;
  std::function<std::string(Expr)> Spell;
  Prover Proofs;
  Preconditions Expected;
  Relations Related;
};

} // namespace launchlint
