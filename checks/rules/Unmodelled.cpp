#include "rules/Unmodelled.h"

namespace launchlint {
namespace {

/// Whether the two may be one piece of memory under two names.
bool mayAlias(const Launch &L, const Buffer &Own, const Buffer &Other) {
  if (&Own == &Other)
    return false;
  // Only a pointer that the kernel has lost track of can be to shared memory.
  if (Own.isShared())
    return Other.Where == Space::Unknown && !L.isGiven(&Other);
  return Other.isGlobal() &&
         (Own.Where == Space::Unknown || Other.Where == Space::Unknown);
}

} // namespace

std::string notModelled(const std::string &What, const Span &Where) {
  return formatv("{0} in line {1} is not modelled", What, locate(Where).Line);
}

std::vector<Proviso> provisosOnSharing(const RuleContext &C,
                                       const Access &Use) {
  const Kernel &K = *C.L.Body;
  auto Conflicts = [&](const Escape &Each) {
    return Each.MayWrite || Use.writes();
  };
  for (const Escape &Each : K.Escapes)
    if (Each.Target == Use.Target && Conflicts(Each))
      return {{unknownBecause(notModelled(Each.By, Each.Where))}};
  if (!K.LostAccesses.empty())
    return {{unknownBecause(formatv("the address in line {0} is not followed",
                                    locate(K.LostAccesses.front()).Line))}};
  if (llvm::any_of(K.Accesses,
                   [&](const Access &Other) {
                     return (Use.writes() || Other.writes()) &&
                            mayAlias(C.L, *Use.Target, *Other.Target);
                   }) ||
      llvm::any_of(K.Escapes, [&](const Escape &Each) {
        return Conflicts(Each) && mayAlias(C.L, *Use.Target, *Each.Target);
      }))
    return {{assuming("the kernel's other pointers do not lead into '" +
                      bufferName(*Use.Target) + "'")}};
  return {};
}

std::vector<Proviso> provisosOnOrder(const RuleContext &C,
                                     llvm::function_ref<Expr(Trust)> Race) {
  const std::vector<UnknownWait> &Waits = C.L.Body->UnknownWaits;
  const Expr Witnessed = Race(Trust::AnyWait),
             InLockstep = Race(Trust::Lockstep),
             Strictly = Race(Trust::Nothing);
  std::vector<Proviso> All;
  if (InLockstep != Witnessed)
    All.push_back(
        {unknownBecause(
             Waits.empty()
                 ? "what lies between may not be a barrier for both threads"
                 : notModelled(Waits.front().By, Waits.front().Where)),
         InLockstep});
  if (Strictly != InLockstep)
    All.push_back(
        {assuming(
             "the lanes of a warp run in step, which volatile does not ensure"),
         Strictly});
  return All;
}

void leaveEscapesOpen(RuleContext &C, const char *Does,
                      llvm::function_ref<bool(const Escape &)> Concerns) {
  for (const Escape &Each : C.L.Body->Escapes)
    if (Concerns(Each))
      C.leaveOpen(Each.By + " " + formatv(Does, bufferName(*Each.Target)).str(),
                  Each.Where, "it is not modelled");
}

Expr partsInLoop(const Kernel &K, const Meeting &Place, OtherThread &Other) {
  Expr Parts = 0;
  for (const Loop &Around : K.Loops)
    if (llvm::is_contained(Place.Counters, Around.Counter) &&
        Other(Around.Repeats) != Around.Repeats)
      Parts = Parts || (Around.Guard && Around.Repeats &&
                        Other(Around.Guard && !Around.Repeats));
  return Parts;
}

} // namespace launchlint
