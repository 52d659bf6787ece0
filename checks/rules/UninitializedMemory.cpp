#include "rules/Rules.h"

#include "judge/Conflicts.h"
#include "judge/Writers.h"

#include "contract/Contents.h"
#include "rules/Unmodelled.h"
#include "llvm/ADT/DenseSet.h"

namespace launchlint {
namespace {

constexpr size_t MaxReads = 8;

/// A prefix sum takes values from lower lanes only, so what the upper ones read
/// reaches no result.
bool feedsPrefixScan(RuleContext &C, const Access &Read) {
  const Kernel &K = *C.L.Body;
  const auto Next =
      llvm::find_if(K.WarpOperations, [&](const WarpOperation &Each) {
        return Each.NextAccess > K.positionOf(Read);
      });
  return Read.Target->isShared() && Next != K.WarpOperations.end() &&
         Next->Source.valid() &&
         K.Accesses[Next->NextAccess - 1].Phase == Read.Phase &&
         Next->Source.has(kind::ThreadIdx) &&
         C.J.rulesOut(Next->Guard && Next->Source > threadRank(C.L) % WarpSize);
}

/// A pointer that was lost, as one that an object holds, may lead anywhere.
bool writesThroughLostPointer(const Launch &L) {
  return llvm::any_of(L.Body->Accesses, [&](const Access &Use) {
    return Use.writes() && Use.Target->Where == Space::Unknown &&
           !L.isGiven(Use.Target);
  });
}

const char *whyNoWitness(const RuleContext &C, const Access &Read) {
  const Kernel &K = *C.L.Body;
  if (!C.L.Gap.empty() || K.escapes(Read.Target) || !K.LostAccesses.empty() ||
      (Read.Target->isShared() && writesThroughLostPointer(C.L)))
    return "code that was not followed may write it";
  if (Read.Target->isShared() &&
      !isSubset(inputsOf(Read.Offset), inputsOf(C.L.Block)))
    return "inputs decide where it lies; assert their limits";
  // A flag may keep the first trip of the host's loop from reading it.
  if (!Read.Target->isShared() && C.L.HostLoop &&
      (C.L.Condition.has(kind::Opaque) ||
       llvm::any_of(symbolsOf(Read.Guard, kind::Opaque),
                    [&](Expr Sym) { return C.A.isOfHost(Sym); })))
    return "an earlier trip of the host's loop may write it";
  return "";
}

void report(RuleContext &C, const Access &Read, Witness Found, Expr Fault) {
  const Assignment Values = Found.Values.fork();
  const Buffer &Target = *Read.Target;
  const std::string Name = bufferName(Target);
  C.report(Read.Where,
           formatv("'{0}' is {1} before anything has written it",
                   accessText(Read), Read.writes() ? "updated" : "read"),
           std::move(Found), Fault)
      .about(Read, Target.Bytes)
      .note(C.L.Syntax.Whole,
            formatv("{0}{1} gets whatever element {2} of '{3}' held",
                    C.with(Values, {Read.Guard, volume(C.L.Grid)}),
                    C.thread(Values), Values.at(Read.Offset) / Read.Bytes,
                    Name))
      .note(Target.Origin, Target.isShared()
                               ? "shared memory does not start as zeros"
                               : "this does not clear the memory")
      .advise(Target.isShared() ? Read.Where : Target.Origin,
              Target.isShared()
                  ? "write every element that is read, those "
                    "of threads without work too, before a barrier"
              : Target.OfTensor ? "make the tensor with 'zeros'"
                                : "clear or fill '" + Name + "' first")
      .causedAt(Target.Origin)
      .NeedsRun = Target.isShared();
}

/// What a copy or a memset leaves out is for runs to judge.
void checkPartlyFilled(RuleContext &C) {
  for (const BufferState &Passed : C.L.Buffers) {
    const Buffer &Target = *Passed.Target;
    const Expr Filled =
        Target.Bytes.valid() ? unwrittenFrom(C.P, C.L, Target) : Expr();
    if (!Filled.valid() || Filled.is(0) || C.A.always(Filled >= Target.Bytes))
      continue;
    for (const Access &Read : C.L.Body->Accesses)
      if (Read.Target == &Target && Read.reads())
        C.check({.Claim = formatv("'{0}' is written before it is read",
                                  accessText(Read)),
                 .Where = Read.Where,
                 .Fault = Read.Guard && Read.Offset + Read.Bytes > Filled,
                 .OnlyProof = "the host fills only part of '" +
                              bufferName(Target) + "'"});
  }
}

} // namespace

void checkUninitializedMemory(RuleContext &C) {
  if (!C.L.Body)
    return;
  const SideBudget Own(C.A);
  leaveEscapesOpen(
      C, "reads only what has been written of '{0}'", [&](const Escape &Each) {
        return Each.Touches == Escape::Anywhere &&
               (Each.Target->isShared() ||
                (!Each.MayWrite && isUnwritten(C.P, C.L, *Each.Target)));
      });
  for (const SideBudget ForLocals(C.A);
       const UnsetLocal &Local : C.L.Body->UnsetLocals) {
    C.check({.Claim = "'" + Local.Name + "' is set before it is read",
             .Where = Local.Where,
             .Fault = Local.When,
             .OnlyProof = "some path may not set it, and where its value goes "
                          "is not followed"});
  }
  checkPartlyFilled(C);
  llvm::DenseMap<const Buffer *, bool> IsOpen;
  llvm::DenseMap<std::tuple<const Buffer *, Expr, Expr>, Ruling> Tried;
  llvm::DenseMap<std::pair<const Buffer *, unsigned>, Span> Reported;
  size_t Searches = 0;
  for (const Access &Read : C.L.Body->Accesses) {
    const Buffer &Target = *Read.Target;
    if (!IsOpen.contains(&Target))
      IsOpen[&Target] = Target.isShared() || isUnwritten(C.P, C.L, Target);
    if (!IsOpen[&Target] || !Read.reads() || Read.Bytes == 0)
      continue;
    // Beyond its end, it is a matter of bounds.
    const Expr Fault = Read.Guard && !wasWritten(Read, C.A) &&
                       (Target.Bytes.valid() ? Read.Offset < Target.Bytes : 1);

    auto Confirm = [&](const Assignment &S) {
      // If the kernel stores to no part of it, any index will do.
      Assignment Given = S.fork();
      if (llvm::none_of(C.L.Body->Accesses, [&](const Access &Use) {
            return Use.Target == &Target && Use.Does == Access::Write;
          }))
        for (const Expr Index : symbolsOf(Read.Offset, kind::Opaque))
          if (Index.symbol().IsData)
            Given.set(Index, Index.range().clamp(0));
      return findUnwritten(Read, Fault, C.A, Given);
    };
    // Such a write is logged where it starts.
    const auto Pending =
        llvm::find_if(C.L.Body->Escapes, [&](const Escape &Each) {
          return Each.Target == &Target && Each.MayWrite;
        });
    const Expr Unshown = Read.Guard && !isWhollyWritten(Read, C.A);
    const Obligation Goal{
        .Claim =
            formatv("'{0}' is written before it is read", accessText(Read)),
        .Where = Read.Where,
        .Fault = Fault,
        .Confirm = Confirm,
        .Provisos =
            {Pending == C.L.Body->Escapes.end()
                 ? Proviso{unknownBecause(
                               "some of its bytes may not be written, or only "
                               "by a thread that nothing waits for"),
                           Unshown}
                 : Proviso{unknownBecause(
                       notModelled(Pending->By, Pending->Where))}},
        .OnlyProof = whyNoWitness(C, Read),
        .Does = !Fault.is(0) && feedsPrefixScan(C, Read)
                    ? Obligation::None
                    : Obligation::Inferred};
    const auto [Known, IsNew] = Tried.try_emplace(
        {&Target, Fault, Unshown},
        Ruling::unknown("the kernel has too many reads to try them all"));
    if (IsNew && ((Fault.is(0) && Unshown.is(0)) || ++Searches <= MaxReads))
      Known->second = C.J.rule(Goal);
    C.record(Goal, Known->second);
    if (!Known->second.Found)
      continue;
    // That a buffer was not filled is one fault, however often it is read.
    if (const auto [First, IsFirst] = Reported.try_emplace(
            {&Target,
             unsigned{Known->second.Found->Sureness == Certainty::Extreme}},
            Read.Where);
        IsFirst)
      report(C, Read, *Known->second.Found, Fault);
    else
      C.alsoAt(First->second, Read.Where);
  }
}

} // namespace launchlint
