// Says what a run saw, in the user's terms.

#include "rules/Observed.h"

#include "llvm/ADT/StringExtras.h"

namespace launchlint {
namespace {

using simulate::Fault;

class Explanation {
public:
  Explanation(RuleContext &C, const Observed &Shown)
      : C(C), Shown(Shown), Seen(Shown.Seen), Found(*Shown.Found),
        Target(Shown.Target) {}

  Diagnosis &make() {
    switch (Seen.Is) {
    case Fault::OutOfBounds:
      return overrun();
    case Fault::Race:
      return Seen.IsInLibrary && Seen.Bytes == 1 ? reusedStorage() : race();
    case Fault::EarlySignal:
      return report(formatv("the block is counted as done while other threads "
                            "may still be writing {0}: no barrier lies between",
                            quoted(Seen.Other.Where, "'" + Seen.Name + "'")),
                    "counts it")
          .note(
              Seen.Other.Where,
              formatv(
                  "{0} writes here; a fence orders only a thread's own writes",
                  thread(Seen.Other.Thread)))
          .note(Seen.Condition, "another block then reads it here")
          .advise(Seen.Own.Where,
                  "put '__syncthreads();' after the fence and before this");
    case Fault::PeerHasEnded:
      return report(formatv("{0} lies in the shared memory of another block, "
                            "which may have ended",
                            access()),
                    formatv("uses that of block {0}", block(*Seen.Other.Block)))
          .advise(Seen.Own.Where, "let every block of the cluster call its "
                                  "'sync()' before it ends");
    case Fault::Misaligned:
      return report(
                 formatv("{0} must be aligned to {1} bytes, and is not",
                         access(), Seen.Lane),
                 formatv("starts at byte {0} of '{1}'", Seen.Offset, Seen.Name))
          .advise(Seen.Own.Where, formatv("make the offset and the length of a "
                                          "row multiples of {0} bytes",
                                          Seen.Lane))
          .causedAt(object());
    case Fault::Wrapped:
      return report("this index is cut to 32 bits",
                    formatv("turns {0} into {1}", Seen.Length,
                            static_cast<uint32_t>(Seen.Length)))
          .note(Seen.Other.Where, "it is used here")
          .advise(Seen.Own.Where, "keep it in 64 bits");
    case Fault::NeverWritten:
      return neverWritten();
    case Fault::GivenUp:
    case Fault::Drifted:
    case Fault::Overlaid:
    case Fault::Unguarded:
    case Fault::OtherStride:
      return explainTraces(C, Shown);
    case Fault::OtherBarrier:
    case Fault::OtherTrip:
    case Fault::LeftEarly:
      return barrier();
    case Fault::OutsideMask:
      return report(formatv("lane {0} takes part in this warp operation, but "
                            "is not in its mask {1}",
                            Seen.Lane, mask()),
                    "is that lane, and its result is undefined")
          .advise(Seen.Own.Where, "give each lane a mask that names it and the "
                                  "lanes that call with it");
    case Fault::BadWidth:
      return report(formatv("this shuffle has a width of {0}; only a power of "
                            "two up to 32 is defined",
                            Seen.Lane),
                    "passes it")
          .advise(Seen.Own.Where, "exchange values within a warp of 32 lanes, "
                                  "and across warps through shared memory");
    case Fault::NeverComes:
      return withCondition(
                 report(formatv("this warp operation waits for lane {0}, which "
                                "is in its mask {1} but never comes",
                                Seen.Lane, mask()),
                        "waits here")
                     .note(Seen.Other.Where,
                           formatv("{0} waits here instead",
                                   thread(Seen.Other.Thread))))
          .advise(Seen.Own.Where,
                  "let every lane of the mask make the call, or take the mask "
                  "from '__ballot_sync' before the branch")
          .causedAt(Seen.Condition);
    case Fault::UnsharedTotal:
      return report(formatv("only the first warp has the block's total, but "
                            "every warp computes {0} as if it had",
                            access()),
                    formatv("stores a result without the other warps' share, "
                            "and {0} one with it",
                            thread(Seen.Other.Thread)))
          .advise(Seen.Own.Where,
                  "let one thread put the total in shared memory, and all read "
                  "it after a '__syncthreads();'");
    case Fault::AbsentLane:
    case Fault::MissingLane:
      return absentLane();
    case Fault::Unwritten:
      return poison(formatv("{0} is read before anything has written it",
                            access()),
                    formatv("gets whatever {0} held", element()))
          .note(Seen.Declared, Seen.IsGlobal
                                   ? "this does not clear the memory"
                                   : "shared memory does not start as zeros")
          .advise(Seen.Own.Where,
                  Seen.IsGlobal ? "clear or fill it first"
                                : "write every element that is read, those of "
                                  "threads without work too, before a barrier")
          .causedAt(object());
    case Fault::Unset:
      return withUse(
                 report(formatv("'{0}' is used before it is set", Seen.Name),
                        "takes a path that does not set it", Seen.Other.Thread))
          .advise(Seen.Own.Where,
                  "give it a value where it is declared, or on every path");
    case Fault::InFlight:
      return poison(formatv("{0} is read while this asynchronous copy may "
                            "still be filling it",
                            element()),
                    "starts the copy")
          .advise(Seen.Own.Where,
                  "commit the copy and wait for its group before the read; "
                  "other threads need a barrier after that wait")
          .causedAt(object());
    case Fault::NotTheHolder:
      return poison("this collective gives a result only to some threads, but "
                    "others use theirs",
                    "gets an undefined value")
          .advise(Seen.Own.Where,
                  "use a reduction's result in the first thread only, and pass "
                  "it to the others through shared memory or a shuffle");
    case Fault::FailedAssertion:
      return report(formatv("this assertion {0} for the launch of {1}",
                            Found.Sureness == Certainty::Definite ? "fails"
                                                                  : "can fail",
                            C.kernelName()),
                    "breaks it")
          .advise(C.L.Syntax.Whole,
                  "launch the kernel with the values that it asserts");
    }
    llvm_unreachable("each kind has a case");
  }

private:
  std::string thread(unsigned Rank) const {
    Shape Sides{};
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      Sides[Axis] = Found.Values.at(C.L.Block[Axis]);
    const Shape Index = Sides.indexOf(Rank);
    return "thread " + indexText({Index[0], Index[1], Index[2]}, Found.Values);
  }
  std::string block(const Shape &Index) const {
    return indexText({Index[0], Index[1], Index[2]}, Found.Values);
  }
  std::string other() const {
    return thread(Seen.Other.Thread) +
           (Seen.Other.Block == Seen.Own.Block
                ? ""
                : " of block " + block(*Seen.Other.Block));
  }
  std::string mask() const {
    return "0x" + llvm::utohexstr(Seen.Mask, /*LowerCase=*/true, /*Width=*/8);
  }
  static std::string quoted(const Span &Where, llvm::StringRef Otherwise) {
    constexpr size_t Longest = 60;
    const llvm::StringRef Text = Where.text();
    return Where.Exact && Text.size() <= Longest && !Text.contains('\n')
               ? formatv("'{0}'", Text).str()
               : Otherwise.str();
  }
  std::string access() const {
    return quoted(Seen.Own.Where, "'" + Seen.Name + "'");
  }
  /// Stands for the memory at fault. One helper may allocate every buffer.
  Span object() const {
    const auto First =
        std::ranges::find(C.L.Body->Accesses, Target, &Access::Target);
    return First == C.L.Body->Accesses.end() ? Seen.Declared : First->Where;
  }
  std::string element() const {
    return formatv("element {0} of '{1}'",
                   llvm::divideFloorSigned(Seen.Offset, Seen.Bytes), Seen.Name);
  }

  /// \p Does completes a sentence about the thread at fault.
  Diagnosis &report(const std::string &Message, const std::string &Does,
                    std::optional<unsigned> Rank = {}) {
    const Assignment &Values = Found.Values;
    return C.report(Seen.Own.Where, Message, {Values.fork(), Found.Sureness})
        .note(C.L.Syntax.Whole,
              formatv("{0}a simulated run starts {1}{2}; {3} of block {4} {5}",
                      C.with(Values, C.L.numbers()), C.shape(Values),
                      Seen.IsGuessed ? " on made-up data" : "",
                      thread(Rank.value_or(Seen.Own.Thread)),
                      indexText(C.L.BlockIdx, Values), Does));
  }
  Diagnosis &withCondition(Diagnosis &D) const {
    return D.note(Seen.Condition, quoted(Seen.Condition, "this condition") +
                                      " comes out differently for the two");
  }
  Diagnosis &withUse(Diagnosis &D) const {
    return D.note(
        Seen.Other.Where,
        formatv(
            Seen.Reaches == Fault::InResult
                ? "{0} stores a result here that is computed from that value"
            : Seen.Reaches == Fault::InAddress
                ? "{0} stores at an address here that is computed from that "
                  "value"
                : "that value decides whether {0} stores a result here",
            thread(Seen.Other.Thread)));
  }
  Diagnosis &poison(const std::string &Message, const std::string &Does) {
    return withUse(report(Message, Does));
  }

  Diagnosis &overrun() {
    const int64_t Index = llvm::divideFloorSigned(Seen.Offset, Seen.Bytes),
                  Count = Seen.Length / Seen.Bytes;
    const bool IsBefore = Seen.Offset < 0 || Index > INT32_MAX;
    const char *Verb = Seen.Own.Writes ? "written" : "read";
    const bool IsShort = Seen.IsDynamicShared && Seen.Offset >= 0;
    Diagnosis &D = report(
        IsShort ? formatv("the launch gives {0} bytes of dynamic shared "
                          "memory, but {1} uses at least {2}",
                          Seen.Length, C.kernelName(), Seen.Offset + Seen.Bytes)
                      .str()
        : IsBefore
            ? formatv("{0} is {1} before the start of '{2}'", access(), Verb,
                      Seen.Name)
                  .str()
            : formatv(
                  "{0} is {1} past the end of '{2}', which has {3} elements",
                  access(), Verb, Seen.Name, Count)
                  .str(),
        formatv("{0} index {1}", Seen.Own.Writes ? "writes" : "reads",
                static_cast<int32_t>(Index)));
    if (!Seen.Own.Writes)
      withUse(D);
    D.upsets({IsShort ? Effects::SharedSize : Effects::Overrun})
        .fact("index", Int(Index))
        .causedAt(object());
    return IsShort ? D.advise(C.L.Syntax.Whole,
                              "pass as many bytes as the kernel uses, as the "
                              "third launch argument")
                   : D.note(Seen.Declared,
                            formatv("'{0}' gets its size here", Seen.Name))
                         .advise(Seen.Own.Where,
                                 "make the array as long as the index can get, "
                                 "or test the index before this access");
  }

  Diagnosis &neverWritten() {
    const auto Store =
        llvm::find_if(C.L.Body->Accesses, [&](const Access &Use) {
          return Use.Target == Target && Use.writes();
        });
    const Int Index =
        Seen.Offset /
        (Store == C.L.Body->Accesses.end() ? 1 : std::max(Store->Bytes, 1U));
    return C
        .report(Seen.Own.Where,
                formatv("part of '{0}' is never written: the launch leaves out "
                        "work that one of another shape does",
                        bufferName(*Target)),
                {Found.Values.fork(), Found.Sureness})
        .note(C.L.Syntax.Whole,
              formatv("{0}a simulated run starts {1}, and none of them writes "
                      "index {2}; {3} writes it",
                      C.with(Found.Values, C.L.numbers()),
                      C.shape(Found.Values), Index, Seen.Name))
        .fact("index", Index)
        .upsets({Effects::Distribution})
        .advise(Seen.Own.Where,
                "make the threads' shares of the work add up to all of it")
        .causedAt(C.L.Body->Where);
  }

  Diagnosis &reusedStorage() {
    return report(
               formatv(
                   "'{0}' is used again while other warps may still be using "
                   "it: a block collective does not end with a barrier",
                   Seen.Name),
               "uses it")
        .note(Seen.Other.Where,
              formatv("{0} uses it here", thread(Seen.Other.Thread)))
        .advise(Seen.Own.Where, "put '__syncthreads();' between the two uses, "
                                "or give each its own storage")
        .causedAt(object());
  }

  Diagnosis &race() {
    auto Verb = [](const simulate::Step &Made) {
      return Made.IsAtomic ? "updates" : Made.Writes ? "writes" : "reads";
    };
    const bool IsSamePlace = Seen.Own.Where == Seen.Other.Where;
    const bool IsUpdate =
        llvm::any_of(C.L.Body->Accesses, [&](const Access &Use) {
          return Use.reads() && Use.Where == Seen.Own.Where;
        });
    const bool InWarp =
        Seen.Own.Thread / WarpSize == Seen.Other.Thread / WarpSize;
    return report(
               IsSamePlace
                   ? formatv(
                         IsUpdate
                             ? "{0} is read and written back by several "
                               "threads at once, so updates are lost"
                             : "{0} is written by several threads at once, so "
                               "all but one of their values are lost",
                         access())
                         .str()
                   : formatv("{0} is {1} while another thread may be {2} "
                             "it{3}",
                             access(),
                             Seen.Own.IsAtomic ? "updated"
                             : Seen.Own.Writes ? "written"
                                               : "read",
                             Seen.Other.Writes ? "writing" : "reading",
                             Seen.IsGlobal ? "" : ": no barrier lies between")
                         .str(),
               formatv("{0} {1}", Verb(Seen.Own), element()))
        .note(Seen.Other.Where,
              formatv("{0} {1} it here", other(), Verb(Seen.Other)))
        .advise(
            Seen.Own.Where,
            Seen.Own.IsAtomic && Seen.Other.IsAtomic
                ? "use the atomic of the whole device"
            : IsSamePlace ? "use an atomic operation, or give each thread an "
                            "element of its own"
            : Seen.IsGlobal && (Seen.Own.IsAtomic || Seen.Other.IsAtomic)
                ? (Seen.Own.Writes && Seen.Other.Writes
                       ? "set it before the launch, as with cudaMemsetAsync"
                       : "use the value that the atomic returns, or wait until "
                         "all "
                         "updates are done")
            : Seen.Own.Block != Seen.Other.Block
                ? (Seen.IsGlobal
                       ? "write to a second buffer, or put '__threadfence();' "
                         "between the write and the flag that announces it"
                       : "call the cluster's 'sync()' between the two")
            : InWarp ? "put '__syncwarp();' between the two, as only lanes "
                       "of one warp were seen to race"
                     : "put '__syncthreads();' between the two, where "
                       "every thread reaches it")
        .causedAt(object());
  }

  Diagnosis &barrier() {
    const std::string Other = thread(Seen.Other.Thread);
    Diagnosis &D = report(
        Seen.Is == Fault::OtherBarrier
            ? "only some threads of a block reach this barrier"
            : "the threads of a block reach this barrier a different number of "
              "times",
        Seen.Is == Fault::LeftEarly ? "waits here after " + Other + " has ended"
        : Seen.Is == Fault::OtherTrip
            ? "waits here in another trip of the loop than " + Other
            : "waits here");
    if (Seen.Is != Fault::OtherTrip)
      D.note(
          Seen.Other.Where,
          Seen.Is == Fault::OtherBarrier
              ? Other + " waits here instead"
              : formatv(
                    "this then reads what {0} left in '{1}' in an earlier trip",
                    Other, Seen.Name)
                    .str());
    return withCondition(D)
        .upsets({Effects::SplitBarrier})
        .advise(Seen.Own.Where, "let every thread reach the barrier, and guard "
                                "only the work around it")
        .causedAt(Seen.Condition);
  }

  Diagnosis &absentLane() {
    const bool IsMissing = Seen.Is == Fault::MissingLane;
    return withCondition(
               poison(formatv(
                          "this shuffle takes a value from lane {0}, which {1}",
                          Seen.Lane,
                          IsMissing ? "the block's last warp does not have"
                          : (Seen.Mask >> Seen.Lane & 1) == 0
                              ? "is not in its mask " + mask()
                              : "does not get here"),
                      "gets an undefined value"))
        .advise(
            IsMissing ? C.L.Syntax.Block : Seen.Own.Where,
            IsMissing
                ? "round the block up to a multiple of 32"
                : "let every lane take part, those without an element with a "
                  "neutral value, or ignore what comes from an absent lane")
        .causedAt(Seen.Condition);
  }

  RuleContext &C;
  const Observed &Shown;
  const Fault &Seen;
  const Witness &Found;
  const Buffer *Target;
};

} // namespace

Diagnosis &explain(RuleContext &C, const Observed &Shown) {
  return Explanation(C, Shown).make();
}

} // namespace launchlint
