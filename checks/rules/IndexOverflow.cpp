#include "rules/Rules.h"

#include "contract/Footprint.h"
#include "model/Linear.h"
#include "rules/Fixes.h"
#include "rules/Widening.h"
#include "llvm/ADT/MapVector.h"

namespace launchlint {

namespace {

/// The first step that wraps under \p Values, and where it was written.
std::pair<Expr, Span> firstWrap(const RuleContext &C,
                                llvm::ArrayRef<Expr> Steps,
                                const Assignment &Values) {
  const Expr *Step = llvm::find_if(
      Steps, [&](Expr E) { return Values[E] != Values[E.operand(0)]; });
  if (Step == Steps.end())
    return {};
  Span Where;
  walk(*Step, [&](Expr E) {
    if (!Where.valid() && C.spelling(E))
      Where = C.spelling(E)->Whole;
    return !Where.valid();
  });
  return {*Step, Where};
}

Diagnosis &describe(RuleContext &C, const char *What, Expr Step,
                    const Span &Where, Witness Found, Expr Fault) {
  const Assignment Values = Found.Values.fork();
  const bool Definite = Found.Sureness == Certainty::Definite;
  Diagnosis &D = C.report(Where,
                          formatv("this {0} {1} 32 bits", What,
                                  Definite ? "overflows" : "can overflow"),
                          std::move(Found), Fault);
  D.note(C.L.Syntax.Whole,
         formatv("{0}{1}the value {2} becomes {3}",
                 C.with(Values, {Step, volume(C.L.Grid)}),
                 Step.has(kind::Varying) ? "in " + C.thread(Values) + " " : "",
                 Values.at(Step.operand(0)), Values.at(Step)));
  return D;
}

/// The other launches of the same call get their data from the same inputs.
bool neighboursFit(const RuleContext &C, const Assignment &Scenario) {
  return llvm::none_of(C.P.Launches, [&](const Launch &Other) {
    return &Other != &C.L && Other.Call == C.L.Call &&
           Scenario.holds(Other.Condition) &&
           footprint(Other, Scenario) >= DeviceBytes;
  });
}

/// A witness, if the arithmetic can wrap. \p Size is what the inputs scale.
std::optional<Witness> findWrap(RuleContext &C, Obligation Goal, Expr Size) {
  auto Confirm = [&](const Assignment &S) -> std::optional<Assignment> {
    if (&S != &C.A.scenarios().front() && !neighboursFit(C, S))
      return std::nullopt;
    if (Goal.Fault.has(kind::Varying))
      return C.A.findThreadIn(S, Goal.Fault, preferLastThread);
    return S.holds(Goal.Fault) ? std::optional(S.fork()) : std::nullopt;
  };
  Goal.Confirm = Confirm;
  Goal.RestsOn = Size + C.A.started(Size.node()->Contains);
  Ruling Ruled = C.J.ruleOnOverflow(Goal);
  C.record(Goal, Ruled);
  return std::move(Ruled.Found);
}

bool isProductOfSizes(Expr Step) {
  constexpr Kinds Growing =
      kind::Input | kind::BlockIdx | kind::Opaque | kind::Counter;
  const Expr Product = Step.operand(0);
  return Product.op() == Op::Mul && Product.has(kind::Varying | kind::Opaque) &&
         Product.operand(0).has(Growing) && Product.operand(1).has(Growing);
}

/// The usual huge inputs are large in every size or in one, and hold no data. A
/// product needs just its own factors to be large, wherever they come from.
std::optional<Witness> findWrapOfProduct(RuleContext &C, const Obligation &Goal,
                                         const Access &Use, Expr Step) {
  constexpr Int LargestFactor = 1 << 24, WorkToFind = 200'000;
  const Expr Product = Step.operand(0);
  ExprList Tests = conjuncts(Use.Guard);
  llvm::erase_if(Tests, [&](Expr Test) {
    return !isSubset(symbolsOf(Test, kind::Opaque),
                     symbolsOf(Product, kind::Opaque)) &&
           !Test.has(kind::Counter);
  });
  Expr Wanted = C.A.reached() && C.A.legal() && C.A.started() && allOf(Tests) &&
                Product > Step.node()->Type.range().Hi &&
                Product * Use.Bytes < DeviceBytes;
  for (const Expr Factor : {Product.operand(0), Product.operand(1)})
    Wanted = Wanted && within(Factor, {1, LargestFactor});
  if (llvm::any_of(symbolsOf(Product, kind::Opaque), [&](Expr Part) {
        return !Part.symbol().IsData && !C.A.isOfHost(Part);
      }))
    return std::nullopt;
  Budget Work{WorkToFind};
  std::optional<Assignment> Values =
      solve(Wanted, {}, Work, [](Expr Sym) {
        return Choice{{Sym.has(kind::Input) ? 1 : 0, LargestFactor},
                      Sym.has(kind::Varying) ? 0 : 1 << 12};
      }).Witness;
  if (!Values || footprint(C.L, *Values) >= DeviceBytes)
    return std::nullopt;
  Ruling Ruled = C.J.overflowed(Goal, std::move(*Values), /*IsExpected=*/false);
  C.record(Goal, Ruled);
  return std::move(Ruled.Found);
}

void checkStoredSizes(RuleContext &C) {
  for (const NarrowedSize &Stored : C.L.NarrowedSizes) {
    const Expr Fault =
        Stored.Value.operand(0) > Stored.Value.node()->Type.range().Hi;
    auto Confirm = [&](const Assignment &S) -> std::optional<Assignment> {
      Assignment Huge = S.fork();
      Huge.set(Stored.Value.operand(0).bare(),
               Stored.Value.node()->Type.range().Hi + 1);
      return Huge.holds(Fault && Stored.Condition) ? std::optional(Huge)
                                                   : std::nullopt;
    };
    const Obligation Goal{.Claim = "the sizes in its arguments fit their types",
                          .Where = Stored.Where,
                          .Fault = Fault && Stored.Condition,
                          .Confirm = Confirm,
                          .RestsOn = Fault};
    Ruling Ruled = C.J.ruleOnOverflow(Goal);
    C.record(Goal, Ruled);
    if (!Ruled.Found)
      continue;
    describe(C, "size", Stored.Value, Stored.Where, std::move(*Ruled.Found),
             Fault)
        .advise(Stored.Where,
                "make the member 64 bits wide, and the kernel's indices too");
  }
}

void checkSizes(RuleContext &C) {
  ExprSet Sizes;
  // A grid's y and z are rejected long before an input makes them overflow.
  for (const auto [Axis, Blocks] : llvm::enumerate(C.L.Grid))
    if (Axis == 0 || !Blocks.has(kind::Input))
      Sizes.insert(Blocks);
  for (const BufferState &Passed : C.L.Buffers)
    if (Passed.Target->Bytes.valid())
      Sizes.insert(Passed.Target->Bytes);
  for (const Argument &Passed : C.L.Arguments)
    for (const Field &Part : Passed.Fields)
      if (Part.Type == Element::Integer && Part.Bytes > 4)
        Sizes.insert(Part.Value);
  for (Expr Size : Sizes) {
    const ExprList Steps = narrowSteps(Size);
    if (Steps.empty())
      continue;
    Substitution Exact;
    Expr Passes = 0;
    for (const Expr Step : Steps)
      Passes = Passes || Step.operand(0) > INT32_MAX;
    const Expr Fault = Passes && !equal(exactly(Size, Steps, Exact), Size);
    std::optional<Witness> Found =
        findWrap(C,
                 {.Claim = "the launch's sizes fit their types",
                  .Fault = Fault,
                  .About = Obligation::Host},
                 Size);
    if (!Found)
      continue;
    const auto [Step, Where] = firstWrap(C, Steps, Found->Values);
    describe(C, "size", Step, Where, std::move(*Found), Fault)
        .upsets({.Is = Effects::WrappedSize, .Astray = Fault})
        .advise(Where, "compute the size as size_t, from the first factor on");
  }
}

/// The steps that were reported.
ExprSet checkIndices(RuleContext &C) {
  constexpr size_t MaxProducts = 6;
  ExprSet Products;
  llvm::SmallMapVector<Expr, Span, 2> Reported;
  for (const Access *Use : C.accesses()) {
    const ExprList Steps =
        Use->Target->isGlobal() ? narrowSteps(Use->Offset) : ExprList();
    const std::string Claim =
        formatv("the index of '{0}' fits its type", accessText(*Use));
    if (const auto *Same =
            llvm::find_if(Reported,
                          [&](const auto &Earlier) {
                            return llvm::is_contained(Steps, Earlier.first);
                          });
        Same != Reported.end()) {
      C.alsoAt(Same->second, Use->Where);
      continue;
    }
    // A value that a loop carries may have been cut short on its way in.
    if (Use->Target->isGlobal() &&
        llvm::any_of(operandsIn(Use->Offset, kind::Opaque), [&](Expr Part) {
          return !Part.symbol().IsData && !C.A.isOfHost(Part);
        }))
      C.leaveOpen(Claim, Use->Where,
                  "it is computed from a value that is not followed");
    if (Steps.empty())
      continue;
    Substitution Exact;
    const Expr Meant = exactly(Use->Offset, Steps, Exact);
    // The element must be one that the kernel means to reach, or one whose
    // wrapped index slips through the guard.
    const Expr Fault = Meant > INT32_MAX && Use->Guard && Meant > Use->Offset &&
                       Meant < DeviceBytes;
    std::optional<Witness> Found = findWrap(
        C, {.Claim = Claim, .Where = Use->Where, .Fault = Fault}, Use->Offset);
    for (const Expr Each : Steps)
      if (C.Options.Strict && !Found && isProductOfSizes(Each) &&
          Products.size() < MaxProducts && Products.insert(Each))
        Found = findWrapOfProduct(
            C, {.Claim = Claim, .Where = Use->Where, .Fault = Fault}, *Use,
            Each);
    const auto [Step, Where] =
        Found ? firstWrap(C, Steps, Found->Values) : std::pair<Expr, Span>();
    if (!Step.valid())
      continue;
    Reported[Step] = Where.valid() ? Where : Use->Where;
    describe(C, "index", Step, Reported[Step], std::move(*Found), Fault)
        .upsets({.Is = Effects::WrappedIndex,
                 .Astray = !equal(Step, Step.operand(0))})
        .about(*Use, Use->Target->Bytes)
        .fix(widen(C, Use->Offset));
  }
  return ExprSet(llvm::from_range, llvm::make_first_range(Reported));
}

void checkCounters(RuleContext &C) {
  for (const Loop &Strides : C.L.Body->Loops)
    for (const Induction &Index : Strides.Inductions) {
      if (Index.Changes != Induction::Adds || Index.Type.Bits != 32 ||
          Index.Step.constant() == Int(1) ||
          !contains(Strides.Guard, Index.Value) ||
          !Index.Value.has(kind::Index))
        continue;
      const Expr Next = Index.Value + Index.Step;
      const Expr Fault = Strides.Guard && Next > Index.Type.range().Hi &&
                         Index.Step <= UInt32.range().Hi && Index.Step > 0;
      std::optional<Witness> Found = findWrap(
          C,
          {.Claim = formatv("the counter '{0}' fits its type", Index.Name),
           .Where = Strides.Where,
           .Fault = Fault},
          Next + Strides.Guard);
      if (!Found)
        continue;
      Diagnosis &D = describe(C, "loop counter", wrap(Index.Type, Next),
                              Strides.Where, std::move(*Found), Fault);
      if (Strides.FirstAccess < Strides.EndAccess) {
        const Access &Use = C.L.Body->Accesses[Strides.FirstAccess];
        D.about(Use, Use.Target->Bytes);
      }
      D.fix(widen(C, Index.Value));
    }
}

} // namespace

void checkIndexOverflow(RuleContext &C) {
  checkSizes(C);
  checkStoredSizes(C);
  // A counter is widened together with a thread's index, but not with a product
  // of the arguments.
  if (C.L.Body && llvm::none_of(checkIndices(C), [](Expr Step) {
        return Step.has(kind::Varying);
      }))
    checkCounters(C);
}

} // namespace launchlint
