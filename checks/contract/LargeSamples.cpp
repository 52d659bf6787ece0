// The part of Contract that takes inputs as far as a fault needs, and as
// far as a device can hold their data.

#include "contract/Contract.h"
#include "contract/Footprint.h"

#include "llvm/ADT/STLExtras.h"

namespace launchlint {
namespace {

constexpr int TriesToFit = 3;
constexpr double MostElements = 6e9;
constexpr std::array<Int, 2> LongestImageSide{131072, 65536};

/// The conversions that some input could make wrap.
ExprList wrapsIn(llvm::ArrayRef<Expr> Roots) {
  ExprList Wraps;
  walk(Roots, [&](Expr E) {
    if (E.op() == Op::Wrap && E.has(kind::Input))
      Wraps.push_back(E);
    return true;
  });
  return Wraps;
}

/// A size that wraps on the host is an overflow, not a way to meet a condition.
Expr withoutWraps(Expr Condition) {
  Expr Exact = 1;
  for (Expr E : wrapsIn(Condition))
    Exact = Exact && within(E.operand(0), E.node()->Type.range());
  return Exact;
}

/// A side so small that a count of blocks wraps below zero is another fault.
Expr countsUpward(const Dim3 &Grid) {
  Expr Upward = 1;
  for (Expr E : wrapsIn(Grid))
    Upward = Upward && E.operand(0) >= E.node()->Type.range().Lo;
  return Upward;
}

} // namespace

/// A grid over a texture or a surface has no more to cover than one can hold.
Expr Contract::fitsImage() const {
  Expr Fits = 1;
  // One input alone may count all the pixels.
  if (!L.Body || !L.Body->UsesImage || (L.Grid[1].is(1) && degree() == 1))
    return Fits;
  for (auto [Blocks, Longest] : llvm::zip(L.Grid, LongestImageSide))
    for (Expr Input : inputsOf(Blocks))
      Fits = Fits && Input <= (L.Grid[1].is(1) ? LongestImageSide[1] : Longest);
  return Fits;
}

/// With \p Only, that size alone is large; without, all are large together.
std::optional<Assignment> Contract::hugeScenario(double Elements, Expr Only) {
  const Int Large = Only.valid() ? static_cast<Int>(std::min(Elements, 0x1p62))
                                 : sideFor(Elements);
  return reach(Reached && withoutWraps(L.Condition) && legal() && fitsImage() &&
                   countsUpward(L.Grid),
               [&](Expr Sym) {
                 const Int Size = Configuration.contains(Sym)    ? 1000
                                  : !Only.valid() || Sym == Only ? Large
                                                                 : 2;
                 // Short of an int's limit, so that rounding the size up does
                 // not wrap.
                 return ordinary(Sym, Size > Sym.range().Hi
                                          ? Sym.range().Hi / 16 * 15
                                          : Size);
               });
}

llvm::ArrayRef<Assignment> Contract::hugeScenarios() {
  if (Huge)
    return *Huge;
  Huge.emplace();
  // A kernel's parameters come from a launch, not from just any caller.
  if (!hasInputs() || L.FromDevice)
    return *Huge;
  ExprList Growing{Expr()};
  if (ShapeInputs.size() > 1)
    llvm::append_range(Growing, ShapeInputs.getArrayRef().take_front(2));
  // Smallest first: constant factors may take a modest size over the limit.
  for (const double Step : {2e7, 2e9, MostElements})
    llvm::erase_if(Growing, [&](Expr Only) {
      double Elements = Step;
      for (int Try = 0; Try < TriesToFit; ++Try) {
        std::optional<Assignment> Found = hugeScenario(Elements, Only);
        if (!Found)
          break;
        Found = withoutUnknownSizes(*Found);
        const Int Needed = footprint(L, *Found);
        if (Needed < DeviceBytes) {
          Huge->push_back(std::move(*Found));
          // A limit on one size leaves room for more of the others.
          if (Step < MostElements || Needed > DeviceBytes / 2 || Needed == 0)
            break;
          Elements *= 0.9 * double(DeviceBytes) / double(Needed);
        }
        Elements *= 0.9 * double(DeviceBytes) / double(Needed);
      }
      return Elements < Step; // The device is full.
    });
  return *Huge;
}

std::optional<Assignment> Contract::findInputs(Expr Fault, Range Allowed) {
  if (Fault.is(0) || Scenarios.empty())
    return std::nullopt;
  const ExprSet Involved = inputsOf(Fault);
  const bool Extreme = Allowed.Hi > LargestOrdinary;
  const bool OnlyConfigures = isSubset(Involved, Configuration);
  // Held near the first scenario, so that only what the fault needs is unusual.
  auto Choose = [&](Expr Sym) -> Choice {
    Int Usual = Full.front().lookup(Sym).value_or(0);
    if (!Involved.contains(Sym))
      return {{}, Usual};
    if (Configuration.contains(Sym) && !OnlyConfigures)
      return {Range::point(Usual), Usual};
    return {Sym.range().Hi <= 1 ? Range() : Allowed.join(Range::point(Usual)),
            Usual};
  };
  const Expr Exact = withoutWraps(Fault);
  const Expr Wanted = Reached && Exact && Fault &&
                      (Extreme ? fitsImage() && countsUpward(L.Grid) : 1);
  std::optional<Assignment> Values;
  for (const Assignment &Scenario : Scenarios)
    if (!Values && Scenario.holds(Fault && Exact))
      Values = Scenario.fork();
  if (!Values)
    Values = reach(Wanted, Choose);
  auto TooLarge = [&] {
    return Extreme && Values && !Involved.empty() &&
           footprint(L, *Values) >= DeviceBytes;
  };
  // Beside one huge size, the others may have to be small.
  if (TooLarge()) {
    Values = reach(Wanted, [&](Expr Sym) {
      Choice Small = Choose(Sym);
      if (Sym.symbol().Kind == kind::Input && !Configuration.contains(Sym))
        Small.Preferred = std::min<Int>(Small.Preferred, 2);
      return Small;
    });
    if (TooLarge())
      return std::nullopt;
  }
  if (Values)
    Values = withoutUnknownSizes(*Values);
  return Values && Values->holds(Fault) ? Values : std::nullopt;
}

} // namespace launchlint
