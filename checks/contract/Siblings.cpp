#include "contract/Siblings.h"

#include "model/Linear.h"

namespace launchlint {
namespace {

/// None unless the guard is one bound, on the very index of the access.
Expr guardedBytes(const Access &Use) {
  const std::vector<UpperBound> Bounds = upperBounds(Use.Guard);
  if (Bounds.size() != 1 || Bounds.front().Limit.has(kind::HostCounter))
    return {};
  const Linear Rest = linearize(Use.Offset - Bounds.front().Value * Use.Bytes,
                                kind::Varying, {});
  const bool IsIndex =
      Rest.Constant.is(0) && llvm::all_of(Rest.Terms, [](const Term &Each) {
        return Each.Coefficient.is(0);
      });
  return IsIndex ? Bounds.front().Limit * Use.Bytes : Expr();
}

} // namespace

std::optional<SiblingLength> siblingLength(const Program &P, const Launch &L,
                                           const Buffer &Target) {
  if (Target.Where != Space::Unknown || Target.Bytes.valid() ||
      Target.ShownBytes.valid())
    return std::nullopt;
  for (const Launch &Other : P.Launches)
    if (Other.Body && Other.KernelName != L.KernelName &&
        Other.Call == L.Call && Other.isGiven(&Target))
      for (const Access &Use : Other.Body->Accesses)
        if (const Expr Bytes =
                Use.Target == &Target ? guardedBytes(Use) : Expr();
            Bytes.valid())
          return SiblingLength{Bytes, &Other};
  return std::nullopt;
}

} // namespace launchlint
