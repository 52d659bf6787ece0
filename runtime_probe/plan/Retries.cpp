#include "runtime_probe/plan/Retries.h"

#include "runtime_probe/plan/Sizes.h"

namespace launchlint {
namespace {

constexpr int64_t RoomyBytes = 64 << 20;
constexpr size_t MostSizes = 32;

bool keepsAll(llvm::ArrayRef<Expr> Tests, const Assignment &Before,
              const Assignment &After) {
  return llvm::all_of(Tests, [&](Expr Test) {
    return After.holds(Test) || After[Test] == Before[Test];
  });
}

void soften(Replay &Run) {
  for (Region &R : Run.Regions) {
    if (R.Place == Placement::Device)
      R.Bytes = std::max(R.Bytes, RoomyBytes);
    R.Zeroed = !R.Real && R.ElementBytes >= 4 && (R.HoldsIndices || !R.Written);
  }
}

} // namespace

std::optional<Evidence> withSizesAt(Int Size, const Evidence &Why,
                                    Contract &A) {
  ExprList OfHost = conjuncts(A.reached());
  OfHost.push_back(A.legal());
  const Expr Happens = Why.Fault.valid()
                           ? A.started(Why.Fault.node()->Contains) && Why.Fault
                           : 1;
  auto SizesIn = [&](llvm::ArrayRef<Expr> Values) {
    ExprSet Found = symbolsOf(Values, kind::Input | kind::Opaque);
    Found.remove_if([&](Expr Sym) {
      return !A.isOfHost(Sym) || !Sym.range().contains(Size) ||
             Why.Values.lookup(Sym) == Size;
    });
    return Found;
  };
  const ExprSet Sizes = SizesIn(A.launch().numbers());
  ExprSet All = SizesIn(OfHost);
  All.insert_range(Sizes);
  Evidence Eased = Why;
  bool IsChanged = false;
  for (const Expr Sym : Sizes.getArrayRef().take_front(MostSizes)) {
    Assignment Changed = Eased.Values.fork();
    Changed.set(Sym, Size);
    // The host may demand that the sizes of several tensors agree.
    if (!keepsAll(OfHost, Eased.Values, Changed)) {
      Changed = Eased.Values.fork();
      for (const Expr Equal : All)
        if (Eased.Values.lookup(Equal) == Eased.Values.lookup(Sym))
          Changed.set(Equal, Size);
    }
    if (!keepsAll(OfHost, Eased.Values, Changed))
      continue;
    std::optional<Assignment> Shown;
    Budget Work{50'000};
    if (keepsAll(conjuncts(Happens), Eased.Values, Changed))
      Shown = Changed.fork();
    else if (!Why.Exchange) // Its finding names the lanes.
      Shown = findWitness(Happens, Situation(A, Changed).values(), Work);
    if (!Shown)
      continue;
    Eased.Values = std::move(*Shown);
    IsChanged = true;
  }
  Situation Result(A, Eased.Values);
  return IsChanged && (!Result.isLegal() || isAffordable(Result))
             ? std::optional(std::move(Eased))
             : std::nullopt;
}

void soften(Experiment &Plan) {
  if (Plan.How != Method::Rejection)
    soften(Plan.Subject);
  for (Control &Each : Plan.Controls)
    soften(Each.Run);
  if (Plan.Traced)
    soften(Plan.Traced->Run);
}

bool allowsRetries(Method How) {
  using enum Method;
  return llvm::is_contained(
      {Rejection, Fault, Memcheck, Racecheck, Synccheck, Trace, Overtaking},
      How);
}

} // namespace launchlint
