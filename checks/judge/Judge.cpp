#include "judge/Judge.h"

#include "judge/Overrun.h"
#include "model/Linear.h"

namespace launchlint {
namespace {

/// No device has the memory for a longer one.
constexpr Int LargestExtreme = Int(1) << 33;

Ruling unknown(std::string Reason) {
  return Ruling::unknown(std::move(Reason));
}

/// No caller stands between the user and the launch to keep a limit.
bool comesFromUser(const ExprSet &Inputs) {
  return llvm::any_of(Inputs,
                      [](Expr Input) { return Input.symbol().IsFromUser; });
}

} // namespace

Witness Judge::observe(Assignment Values, Expr RestsOn) const {
  constexpr Kinds Open = kind::Input | kind::Hardware | kind::Opaque;
  const bool IsOpen =
      RestsOn.has(Open) || A.hostLoopBounds(RestsOn).has(kind::Input);
  return {std::move(Values),
          IsOpen ? Certainty::Possible : Certainty::Definite};
}

Witness Judge::suspect(Assignment Values) {
  return {std::move(Values), Certainty::Possible};
}

Ruling Judge::violated(const Obligation &Goal, Assignment Values,
                       Expr Fault) const {
  if (Goal.Does == Obligation::None)
    return Strict ? Ruling(Witness{std::move(Values), Certainty::Extreme})
                  : unknown("it fails, but harmlessly; --strict reports it");

  for (const Expr Counter : symbolsOf(Fault, kind::HostCounter))
    if (Values.lookup(Counter) > 1 &&
        A.hostLoopBounds(Counter).has(kind::Opaque))
      return unknown("how far the host's loop counts is not followed");
  Witness Found = Goal.Does == Obligation::Inferred
                      ? suspect(std::move(Values))
                      : observe(std::move(Values),
                                Goal.RestsOn.valid() ? Goal.RestsOn : Fault);
  if (Found.Sureness != Certainty::Definite && A.hasInputs() &&
      L.Expects == Expectation::NoInput)
    return unknown("no call in the program is seen to come this way");
  return Ruling(std::move(Found));
}

/// The fault needs an input that nothing in the code expects.
Ruling Judge::unexpected(const Obligation &Goal, Assignment Values,
                         Expr Precondition) const {
  // Callers that were not followed, such as a launch of this kernel, are taken
  // to keep it.
  const bool IsKept = L.FromDevice || L.Expects != Expectation::AnyInput ||
                      (L.CallersUnknown && Precondition.valid() &&
                       Goal.About != Obligation::GridHeight);
  if (Strict && !IsKept)
    return Ruling(Witness{std::move(Values), Certainty::Extreme, Precondition});
  if (Precondition.valid())
    return unknown("it needs '" + Spell(Precondition) +
                   "', which the code does not state; assert it");
  return unknown(Goal.About == Obligation::LooseBounds ||
                         Goal.About == Obligation::Threads
                     ? "it holds for some sizes only; assert their limits"
                     : "it fails for tiny sizes or an unusual block or device; "
                       "assert what the launcher expects");
}

bool Judge::rulesOut(Expr Condition) {
  return Proofs.rulesOut(A.started(Condition.node()->Contains) && Condition,
                         {});
}

Ruling Judge::rule(const Obligation &Goal) {
  if (Goal.About > Obligation::Host)
    return ruleOnConfiguration(Goal);
  const Expr Fault = A.started(Goal.Fault.node()->Contains) && Goal.Fault;
  if (Proofs.rulesOut(Fault, {}))
    return upheld(Goal);
  if (!Goal.OnlyProof.empty())
    return unknown(Goal.OnlyProof);
  if (std::string Reason = whyUntrusted(Fault, false); !Reason.empty())
    return unknown(std::move(Reason));
  return ruleOnThreads(Goal, Fault);
}

bool Judge::needsUnlikeSizes(const Obligation &Goal, Expr Fault,
                             const Assignment &Known) {
  constexpr Int RoundSize = 64;
  ExprSet Sizes = inputsOf(Fault);
  Sizes.remove_if([&](Expr Input) { return Proofs.isSwitch(Input); });
  if (Goal.About != Obligation::Threads || Sizes.size() < 3)
    return false;
  // One size that is simply large, beside others that are all alike, relates to
  // none.
  llvm::SmallVector<Int> Values;
  for (const Expr Size : Sizes)
    Values.push_back(Known.at(Size));
  llvm::sort(Values);
  if (Values.front() >= RoundSize &&
      Values.front() == Values[Values.size() - 2])
    return false;
  const std::optional<Assignment> Alike = A.scenarioNear(RoundSize);
  return !Alike || !confirm(Goal, *Alike);
}

Ruling Judge::ruleOnThreads(const Obligation &Goal, Expr Fault) {
  std::optional<Assignment> Scenario =
      findScenario(Goal, Fault, 1, InputRange::Usual);
  bool IsExpected = Scenario.has_value();
  if (!Scenario && Strict)
    Scenario = findScenario(Goal, Fault, 1, InputRange::Any);
  if (!Scenario)
    return unknown(whyUndecided(Fault));

  Expr Precondition;
  if (Goal.About == Obligation::LooseBounds || !IsExpected) {
    IsExpected = false;
    Precondition = Strict ? findUpperLimit(Fault) : Expr();
  } else if ((Goal.RestsOn.valid() ? Goal.RestsOn : Fault).has(kind::Input)) {
    Precondition = findPrecondition(Goal, Fault, *Scenario);
    IsExpected =
        !Precondition.valid() && !needsUnlikeSizes(Goal, Fault, *Scenario);
  }
  std::optional<Assignment> Values = confirm(Goal, *Scenario);
  if (!Values)
    return unknown(whyUndecided(Fault));
  return IsExpected ? violated(Goal, std::move(*Values), Fault)
                    : unexpected(Goal, std::move(*Values), Precondition);
}

/// Whether the code expects an input that gives such a grid or block.
bool Judge::isExpected(const Obligation &Goal, bool AtOrdinarySize) {
  // A kernel's parameters come from a launch, not from just any caller.
  if (L.FromDevice)
    return false;
  // The flags of an object go with its sizes, in ways that were not followed.
  if (llvm::any_of(inputsOf(Goal.Fault), [&](Expr Input) {
        return Proofs.isSwitch(Input) && Input.symbol().HeldIn &&
               Input.symbol().HeldIn->Name == "this";
      }))
    return false;
  // Unless a branch picks it, that takes empty or huge data.
  if (Goal.About >= Obligation::SizeLimit &&
      !operandsIn(Goal.Fault, kind::Input).empty())
    return Proofs.rulesOut(!Goal.Fault,
                           {.Largest = LargestSide, .IsAccepted = false});
  return (Goal.About == Obligation::BlockLimit && AtOrdinarySize &&
          comesFromUser(inputsOf(Goal.Fault))) ||
         Expected.contradict(!Goal.Fault);
}

Ruling Judge::ruleOnConfiguration(const Obligation &Goal) {
  const Expr Fault = Goal.Fault;
  const ExprSet Inputs = inputsOf(Fault);
  constexpr Prover::Scope Ordinary{.Largest = LargestSide, .IsAccepted = false};
  if (Goal.About >= Obligation::SizeLimit && !Inputs.empty() &&
      Goal.OnlyProof.empty() && whyUntrusted(Fault, true).empty())
    for (Assignment &Shown : A.shownScenarios(Fault))
      if (Shown.holds(Fault) && !overflows(Fault, Shown))
        return violated(Goal, std::move(Shown), Fault);
  const bool HoldsOrdinarily = Proofs.rulesOut(Fault, Ordinary);
  auto Upheld = [&] { return upheld(Goal, sizesAssumed(Fault, Ordinary)); };
  if (HoldsOrdinarily && (!Strict || Inputs.empty()))
    return Upheld();

  const bool IsHandedIn =
      !Inputs.empty() && isSubset(Inputs, A.configuration());
  std::string Doubt = Goal.OnlyProof;
  if (Doubt.empty())
    Doubt = IsHandedIn &&
                    (Goal.About != Obligation::KernelsNeed || L.CallersUnknown)
                ? "it is handed in by callers that were not seen"
                : whyUntrusted(Fault, true);
  if (!Doubt.empty())
    return HoldsOrdinarily ? Upheld() : unknown(std::move(Doubt));

  auto Find = [&](Range Allowed) {
    const std::optional<Assignment> Values = A.findInputs(Fault, Allowed);
    return Values && (!Goal.Confirm || Goal.Confirm(*Values)) ? Values
                                                              : std::nullopt;
  };
  std::optional<Assignment> Values =
      HoldsOrdinarily ? std::nullopt : Find({1, LargestSide});
  const bool IsOrdinary = Values.has_value();
  if (!Values)
    Values = Find({Strict ? 0 : 1, LargestExtreme});
  if (!Values)
    return HoldsOrdinarily ? Upheld() : unknown(whyUndecided(Fault));

  const bool IsExpected = !Fault.has(kind::Input | kind::Hardware) ||
                          (!HoldsOrdinarily && isExpected(Goal, IsOrdinary));
  if (IsExpected)
    return violated(Goal, std::move(*Values), Fault);
  const Ruling Result = unexpected(Goal, std::move(*Values), !Fault);
  return HoldsOrdinarily && !Result.Found ? Upheld() : Result;
}

/// Huge data makes it wrap. A program whose sizes were not followed may be
/// given such data as well as a library.
Ruling Judge::overflowed(const Obligation &Goal, Assignment Values,
                         bool IsExpected) const {
  if (IsExpected && L.Expects == Expectation::AnyInput)
    return violated(Goal, std::move(Values), Goal.Fault);
  if (Strict && !L.FromDevice && L.Expects == Expectation::OrdinaryInput)
    return Ruling(Witness{std::move(Values), Certainty::Extreme});
  return unexpected(Goal, std::move(Values), {});
}

Ruling Judge::ruleOnOverflow(const Obligation &Goal) {
  const bool IsFree = Goal.RestsOn.has(kind::Input | kind::Opaque) ||
                      A.hostLoopBounds(Goal.RestsOn).has(kind::Input);
  if (IsFree && !Goal.Fault.is(0))
    for (const Assignment &Shown : A.shownScenarios(Goal.RestsOn))
      if (std::optional<Assignment> Values = Goal.Confirm(Shown))
        return violated(Goal, std::move(*Values), Goal.Fault);
  const bool IsExpected = IsFree && A.expectsBeyond32Bits(Goal.Fault);
  if (!IsFree) {
    if (std::optional<Assignment> Values = Goal.Confirm(A.scenarios().front()))
      return violated(Goal, std::move(*Values), Goal.Fault);
  } else if (!Strict && !IsExpected) {
    if (Goal.Fault.is(0))
      return upheld(Goal);
    const Caveat Unchecked = assuming(
        "the data is small enough for 32 bits; --strict tries larger sizes");
    return {Unchecked.Leaves, Unchecked.Text};
  } else if (whyUntrusted(Goal.Fault, false).empty()) {
    for (const Assignment &Scenario : llvm::concat<const Assignment>(
             A.scenarios().take_front(), A.hugeScenarios()))
      if (std::optional<Assignment> Values = Goal.Confirm(Scenario))
        return overflowed(Goal, std::move(*Values), IsExpected);
  }
  // This alone is decided in C++'s own arithmetic.
  if (decide(A.started() && Goal.Fault, {}, A.budget()).Impossible)
    return upheld({.Fault = 0, .About = Goal.About, .Provisos = Goal.Provisos});
  return unknown(IsFree ? "no overflow was found with data that fits a device"
                        : whyUndecided(Goal.Fault));
}

Ruling Judge::ruleOnPath(const Obligation &Goal) {
  const SearchResult Taken = decide(Goal.Fault, {}, A.budget());
  // The launch is reached, so only the rest of the path is in question.
  ExprList Rest = conjuncts(Goal.Fault);
  llvm::erase_if(Rest, [Known = conjuncts(L.Condition)](Expr Test) {
    return llvm::is_contained(Known, Test);
  });
  if (Taken.Witness ||
      (!Taken.Impossible && decide(allOf(Rest), {}, A.budget()).Witness))
    return Ruling(suspect(A.scenarios().front().fork()));
  return Taken.Impossible
             ? upheld(
                   {.Fault = 0, .About = Goal.About, .Provisos = Goal.Provisos})
             : unknown("it is not known whether the path on which it fails can "
                       "be taken");
}

} // namespace launchlint
