// Says what a comparison of runs saw, in the user's terms.

#include "rules/Observed.h"

#include "judge/GridStride.h"
#include "rules/Fixes.h"

namespace launchlint {
namespace {

using simulate::Fault;

class Explanation {
public:
  Explanation(RuleContext &C, const Observed &Shown)
      : C(C), Shown(Shown), Seen(Shown.Seen), Values(Shown.Found->Values),
        Use(accessAt(*C.L.Body, Seen.Own)),
        Subject(Use ? accessText(*Use) : Seen.Own.Where.text().str()),
        Name(Shown.Target ? bufferName(*Shown.Target) : Subject),
        Index(Seen.Offset / Seen.Bytes) {}

  Diagnosis &givenUp() {
    const Loop &Each = *Shown.In;
    const std::string Does =
        formatv("never writes index {0} of '{1}', which a grid large enough "
                "for one trip does",
                Index, Name);
    const LoopExit *Exit = earlyExit(Each);
    if (!Exit)
      return report(Seen.Own.Where,
                    formatv("part of '{0}' is never written: a trip of the "
                            "grid-stride loop starts where the last one ended",
                            Name),
                    Does)
          .advise(Seen.Own.Where, "start its indices afresh in each trip")
          .causedAt(Each.Where);
    const bool IsNested = llvm::any_of(C.L.Body->Loops, [&](const Loop &Inner) {
      return &Inner != &Each && Each.Where.covers(Inner.Where) &&
             Inner.Where.covers(Exit->Where);
    });
    const llvm::StringRef Word = Exit->Where.text();
    const bool IsPlain =
        Exit->Where.Exact && llvm::is_contained({"return", "break"}, Word);
    Fix GoOn{.Message = "write 'continue'"};
    if (IsPlain && !IsNested && !Each.Where.text().starts_with("while"))
      GoOn.Edits = {replaceWith(Exit->Where, "continue")};
    return report(Exit->Where,
                  formatv("this '{0}' in a grid-stride loop also gives up the "
                          "thread's later elements",
                          IsPlain ? Word : "return"),
                  Does)
        .fix(std::move(GoOn));
  }

  Diagnosis &drifted() {
    return report(Seen.Own.Where,
                  formatv("'{0}' is moved to each element's place within a "
                          "grid-stride loop, so the moves add up and it leaves "
                          "its array",
                          Seen.Name),
                  formatv("comes round again, and goes on to index {0} of "
                          "'{1}', which a grid large enough for one trip stays "
                          "below",
                          Index, Name))
        .during(*Shown.In)
        .advise(Seen.Own.Where,
                "compute a new place in each trip, and leave '" + Seen.Name +
                    "' as it is")
        .causedAt(Shown.In->Where);
  }

  Diagnosis &overlaid() {
    return report(
               Seen.Own.Where,
               formatv("part of '{0}' is never written: a block makes {1} "
                       "stores for as many elements, but they reach only {2}",
                       Name, Seen.Length, Seen.Lane),
               formatv("writes index {0}, and so does thread {1}", Index,
                       Seen.Other.Thread))
        .upsets({Effects::Distribution, misplaced()})
        .advise(Seen.Own.Where,
                formatv("multiply the thread's index by {0}, the elements that "
                        "each thread writes",
                        Seen.Length / Values.at(volume(C.L.Block))))
        .causedAt(C.L.Body->Where);
  }

  Diagnosis &unguarded() {
    const std::string Limit = C.kernelText(Shown.Size);
    return report(Seen.Own.Where,
                  formatv("'{0}' is {1} without the test against '{2}' that "
                          "guards it elsewhere",
                          Subject, Seen.Own.Writes ? "written" : "read", Limit),
                  formatv("gets to index {0}", Index))
        .note(Seen.Other.Where,
              formatv("here '{0}' ends the same elements before that", Limit))
        .advise(Seen.Own.Where, "put this access under the guard too")
        .causedAt(C.L.Body->Where);
  }

  Diagnosis &otherStride() {
    const auto Owner =
        llvm::find_if(C.L.Body->Accesses, [&](const Access &Each) {
          return Each.Target != Shown.Target &&
                 contains(Each.Offset, Shown.WrongSize);
        });
    Diagnosis &D =
        report(Seen.Own.Where,
               formatv("'{0}' steps by '{1}', the stride of '{2}'; elsewhere "
                       "'{3}' steps by '{4}'",
                       Subject, C.kernelText(Shown.WrongSize),
                       Owner == C.L.Body->Accesses.end()
                           ? "another buffer"
                           : bufferName(*Owner->Target),
                       Name, C.kernelText(Shown.Size)),
               formatv("gets to index {0}, which moves when '{1}' changes",
                       Index, C.kernelText(Shown.WrongSize)))
            .upsets({Effects::Stride, misplaced()})
            .note(Seen.Other.Where, "it has its own stride here");
    return Use ? D.about(*Use).fix(correctStride(C, *Use, Shown.WrongSize,
                                                 Shown.Size, /*Certain=*/false))
               : D;
  }

private:
  std::vector<const Access *> misplaced() const {
    return Use ? std::vector{Use} : std::vector<const Access *>();
  }

  /// \p Does completes a sentence about the thread at fault.
  Diagnosis &report(const Span &Where, const std::string &Message,
                    const std::string &Does) {
    return C.report(Where, Message, {Values.fork(), Shown.Found->Sureness})
        .note(C.L.Syntax.Whole,
              formatv(Shown.IsScaledDown
                          ? "{0}the launch starts {1}, too few for one trip "
                            "each; in a scaled-down run {2} {3}"
                          : "{0}a simulated run starts {1}; {2} {3}",
                      C.with(Values, C.L.numbers()), C.shape(Values),
                      C.thread(Values), Does));
  }

  RuleContext &C;
  const Observed &Shown;
  const Fault &Seen;
  const Assignment &Values;
  const Access *Use;
  const std::string Subject, Name;
  const int64_t Index;
};

} // namespace

Diagnosis &explainTraces(RuleContext &C, const Observed &Shown) {
  Explanation Words(C, Shown);
  switch (Shown.Seen.Is) {
  case Fault::GivenUp:
    return Words.givenUp();
  case Fault::Drifted:
    return Words.drifted();
  case Fault::Overlaid:
    return Words.overlaid();
  case Fault::Unguarded:
    return Words.unguarded();
  default:
    return Words.otherStride();
  }
}

} // namespace launchlint
