#include "contract/SampleData.h"

#include "model/Linear.h"
#include "model/Pointer.h"

namespace launchlint {
namespace {

/// Not 0, which belongs to the thread that most often acts for the block.
constexpr Int SampleIndex = 1;

Expr addressOf(Expr Data) { return Data.symbol().Sources.front(); }

} // namespace

ExprSet givenDataIn(const Kernel &K, llvm::ArrayRef<Expr> Roots) {
  ExprSet Data = symbolsOf(Roots, kind::Opaque);
  Data.remove_if([&](Expr Sym) {
    const Symbol &S = Sym.symbol();
    if (!S.IsData || S.IsOnlyTested || S.Sources.empty())
      return true;
    const Buffer *From = soleTarget(addressOf(Sym));
    return llvm::any_of(K.Accesses, [&](const Access &Use) {
      return Use.Target == From && Use.writes();
    });
  });
  return Data;
}

bool isBlockWide(Expr Data) {
  const Expr Address = addressOf(Data);
  return !Address.has(kind::ThreadIdx) &&
         llvm::all_of(symbolsOf(Address, kind::Opaque), [](Expr Part) {
           const Symbol &S = Part.symbol();
           return Part.node()->IsPointer ||
                  (S.IsData && !S.Sources.empty() && isBlockWide(Part));
         });
}

bool shareBlockWideData(const Kernel &K, const Access &First,
                        const Access &Second) {
  const ExprSet Data = givenDataIn(K, {First.Offset, Second.Offset});
  return llvm::all_of(Data, [&](Expr Each) {
    auto IsIn = [&](const Access &Use) {
      return llvm::any_of(givenDataIn(K, Use.Offset), [&](Expr Read) {
        return addressOf(Read) == addressOf(Each);
      });
    };
    return isBlockWide(Each) && IsIn(First) && IsIn(Second);
  });
}

Assignment withSampleIndices(const Assignment &Scenario, const ExprSet &Data) {
  Assignment Values = Scenario.fork();
  for (const Expr Each : Data)
    if (!Values.lookup(Each))
      Values.set(Each, Each.range().clamp(SampleIndex));
  return Values;
}

Assignment withSampleLengths(const Assignment &Scenario, const ExprSet &Data,
                             Int Length) {
  Assignment Values = Scenario.fork();
  for (const Expr Each : Data) {
    const bool FollowsAnother = llvm::any_of(Data, [&](Expr Other) {
      const Linear Gap =
          linearize(addressOf(Other) - addressOf(Each),
                    kind::Varying | kind::Opaque | kind::Address, {});
      return Gap.Terms.empty() && Gap.Constant.range().Hi < 0;
    });
    Values.set(Each, Each.range().clamp(FollowsAnother ? 2 * Length : Length));
  }
  return Values;
}

} // namespace launchlint
