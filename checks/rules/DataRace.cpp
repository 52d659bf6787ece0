#include "rules/Rules.h"

#include "judge/Conflicts.h"
#include "rules/Fixes.h"

#include "model/Linear.h"
#include "rules/Unmodelled.h"
#include "llvm/ADT/DenseSet.h"
#include <set>

namespace launchlint {
namespace {

constexpr size_t MaxPairs = 6, MaxRepeats = 16, MaxFailedSearches = 2;

constexpr size_t MaxFormulas = 20'000;
constexpr const char *TooManyPairs =
    "the kernel has too many pairs of accesses to try them all";

/// A pointer that each thread reads from memory may differ among them.
bool isOneForAll(const Launch &L, const Buffer &Target) {
  return Target.isGlobal() &&
         (L.isGiven(&Target) ||
          (Target.Where != Space::Unknown && !Target.Base.has(kind::Opaque)));
}

const char *whyNoWitness(const RuleContext &C) {
  const Kernel &K = *C.L.Body;
  if (K.mayWait() || !C.L.Gap.empty() || waitsInLoop(K))
    return "its threads may wait for each other in a way that is not followed";
  if (intersects(inputsOf(C.L.Grid), C.A.configuration()))
    return "the grid is handed in by callers that were not seen";
  return "";
}

/// A stride or an offset that is passed in keeps regions apart by contract. So
/// the two must still meet if any one of those is changed.
Expr atAnyStride(const RuleContext &C, const Access &Own, const Access &Theirs,
                 Expr Meet) {
  ExprSet Strides = inputsOf({Own.Offset, Theirs.Offset});
  Strides.set_subtract(inputsOf(C.L.Block));
  if ((Strides.size() == 1 && inputsOf(Own.Guard).contains(Strides.front())) ||
      ((Strides.size() == 1 || &Own == &Theirs) &&
       isSubset(Strides, C.A.shapeInputs())))
    return 1;
  Expr Still = 1;
  for (const Expr Stride : Strides) {
    Substitution Changed;
    Changed.replace(Stride, Stride + Stride + 1);
    Still = Still && (Stride.range().Hi > 1 ? Changed(Meet) : 1);
  }
  return Still;
}

/// Vectors that overlap because they are misaligned trap before they race.
Expr isAligned(const Access &Use) {
  return Use.Offset.has(kind::Opaque) ||
                 powerOfTwoIn(Use.Offset) >= Use.Alignment
             ? 1
             : equal(Use.Offset % Use.Alignment, 0);
}

/// As in `if (i == 0) *sum = 0;` before the threads add to it.
bool resets(const Access &Write, const Access &Update) {
  return (Update.Atomic || undoesMark(Update, Write)) &&
         !Write.Guard.has(kind::Opaque) && storeAlike(Write, Write);
}

/// `x += v;` becomes `atomicAdd(&x, v);`.
Fix useAtomic(const Access &Write) {
  const Span &Target = Write.Where;
  const llvm::StringRef Text = Target.File->Text;
  const llvm::StringRef Before = Text.take_front(Target.Begin).rtrim();
  llvm::StringRef Rest = Text.substr(Target.End).take_until([](char Next) {
    return Next == ';' || Next == '{';
  });
  const unsigned End = Target.End + Rest.size();
  Rest = Rest.trim();
  const std::string Amount = Rest == "++"               ? "1"
                             : Rest.consume_front("+=") ? Rest.trim().str()
                                                        : "";
  if (!Target.Exact || Amount.empty() || !Text.substr(End).starts_with(";") ||
      !llvm::StringRef(";{})").contains(Before.take_back()) ||
      !(Write.Bytes == 4 || (Write.Bytes == 8 && Write.Type == Element::Real)))
    return {.Message = "use an atomic operation, or give each thread an "
                       "element of its own"};
  llvm::StringRef Place = Target.text();
  const std::string Address =
      Place.consume_front("*") ? Place.str() : "&" + Place.str();
  const std::string Call = formatv("atomicAdd({0}, {1})", Address, Amount);
  return {.Message = "write '" + Call + "'",
          .Edits = {replaceWith({Target.File, Target.Begin, End}, Call)}};
}

class RaceFinder {
public:
  explicit RaceFinder(RuleContext &C)
      : C(C), L(C.L), Other(C.A, kind::Index | kind::Counter),
        Doubt(whyNoWitness(C)) {}

  void run() {
    std::vector<Pair> Pairs;
    for (const Access &Write : L.Body->Accesses) {
      if (!Write.writes() || Write.Bytes == 0 || !Write.Target->isGlobal() ||
          !Write.Where.valid())
        continue;
      if (!isOneForAll(L, *Write.Target)) {
        C.leaveOpen(claimFor(Write), Write.Where,
                    "its pointer is read from memory, or is not followed");
        continue;
      }
      // It stands, unless a pair below does worse.
      C.check({.Claim = claimFor(Write),
               .Where = Write.Where,
               .Fault = 0,
               .Provisos = provisosOnSharing(C, Write)});
      for (const Access &Own : L.Body->Accesses)
        if (Own.Target == Write.Target && mayConflict(Own, Write))
          Pairs.push_back({&Own, &Write, suspicionOf(Own, Write)});
    }
    // Among equals, in the order of the kernel's accesses.
    llvm::sort(Pairs, [](const Pair &A, const Pair &B) {
      return std::tie(B.Suspicion, A.Write, A.Own) <
             std::tie(A.Suspicion, B.Write, B.Own);
    });
    std::set<Location> Racy;
    for (const Pair &Each : llvm::ArrayRef(Pairs).take_front(MaxFormulas))
      if (const Location Where = locate(Each.Write->Where);
          !Racy.contains(Where) && examine(*Each.Own, *Each.Write))
        Racy.insert(Where);
    llvm::SmallPtrSet<const Access *, 8> Open;
    for (size_t I = MaxFormulas; I < Pairs.size(); ++I)
      if (const Access *Write = Pairs[I].Write; Open.insert(Write).second)
        C.leaveOpen(claimFor(*Write), Write->Where, TooManyPairs);
  }

private:
  struct Pair {
    const Access *Own, *Write;
    int Suspicion;
  };

  static std::string claimFor(const Access &Write) {
    return formatv("no other thread touches '{0}' while it is changed",
                   accessText(Write));
  }

  static bool mayConflict(const Access &Own, const Access &Write) {
    if (Own.Atomic && Write.Atomic)
      return Own.HasBlockScope || Write.HasBlockScope;

    return Own.Bytes > 0 && (Own.reads() || !storeAlike(Own, Write));
  }

  /// Why no witness would count for this pair; empty if one would.
  static const char *whyHarmless(const Access &Own, const Access &Write) {
    if (Write.Atomic && !Own.Atomic)
      return "a plain access beside an atomic may be meant, as a short cut";
    const bool IsUpdate =
        Own.reads() && Own.Offset == Write.Offset && Own.Value.valid() &&
        Write.Value.valid() &&
        (Own.Where == Write.Where || contains(Write.Value, Own.Value));
    return (Own.Volatile || Write.Volatile) && !IsUpdate &&
                   !undoesMark(Own, Write)
               ? "threads may be meant to talk through this volatile memory"
               : "";
  }

  /// Only so many pairs are tried, so the likeliest races go first: at an
  /// address that leaves out an index of the launch, then a read of what others
  /// write.
  int suspicionOf(const Access &Own, const Access &Write) const {
    if (*whyHarmless(Own, Write) != '\0')
      return -1;
    bool IsShared = false;
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      for (const auto [Index, Size] :
           {std::pair(kind::threadIdx(Axis), L.Block[Axis]),
            std::pair(kind::blockIdx(Axis), L.Grid[Axis])})
        IsShared |= !Size.is(1) && !Write.Offset.has(Index | kind::Opaque) &&
                    !Write.Guard.has(Index & kind::ThreadIdx);
    const bool IsEverywhere = !Write.Offset.has(kind::Index | kind::Opaque);
    // A lost update says more than the two writes that go with it.
    return 4 * int{IsShared || IsEverywhere} + 2 * int{Own.reads()} +
           int{Own.reads() ? Own.Offset != Write.Offset : &Own == &Write};
  }

  Expr inSameBlock() {
    Expr Same = 1;
    for (const Expr Index : L.BlockIdx)
      Same = Same && equal(Other(Index), Index);
    return Same;
  }

  Expr unordered(const Access &Own, const Access &Write, Trust Trusted) {
    const Expr SameStage = unorderedInGrid(L, Own, Write, Other);
    const Expr Apart = !inSameBlock() && SameStage;
    return Own.Atomic && Write.Atomic
               ? Apart
               : Apart || (SameStage &&
                           unorderedInBlock(L, Own, Write, Other, Trusted));
  }

  /// One thread against all the others is a far smaller search. Where rows
  /// overlap, the first thread of a second block shows it.
  std::optional<Assignment> findPair(const Assignment &S, const Access &Own,
                                     Expr Fault) {
    ExprSet Picks;
    Picks.insert(1);
    for (const Expr Index : L.BlockIdx)
      if (contains(Own.Offset, Index))
        Picks.insert(equal(Index, 1));
    // What all threads read, the first is the likeliest to write.
    if (!Own.Offset.has(kind::ThreadIdx))
      Picks.insert(equal(L.ThreadIdx[0], 1));
    for (const Expr Pick : Picks)
      if (const std::optional<Assignment> First =
              C.A.findThreadIn(S, Own.Guard && Pick)) {
        if (std::optional<Assignment> Both = C.A.findThreadIn(
                First->fork(kind::TripCount | kind::Counter), Fault))
          return Both;
      } else if (Pick.is(1)) {
        return std::nullopt;
      }
    std::optional<Assignment> Any = FailedSearches < MaxFailedSearches
                                        ? C.A.findThreadIn(S, Fault)
                                        : std::nullopt;
    FailedSearches += Any ? 0 : 1;
    return Any;
  }

  bool examine(const Access &Own, const Access &Write) {
    FailedSearches = 0;
    const Expr Meet = overlap(Own, Write, Other);
    auto Race = [&](Trust Trusted) {
      return Own.Guard && Other.started() && Other(Write.Guard) && Meet &&
             unordered(Own, Write, Trusted);
    };
    const Expr Fault = Race(Trust::AnyWait);
    // Marking what was found unmarked does no harm, however often it is done.
    const bool IsMarking =
        Write.Guard.has(kind::Opaque) && storeAlike(Write, Write);
    const Expr Matters =
        Own.reads() ? !IsMarking : storeDifferently(*L.Body, Own, Write, Other);
    const Expr Shown = Fault && Matters && atAnyStride(C, Own, Write, Meet) &&
                       isAligned(Own) && Other(isAligned(Write));
    auto Confirm = [&](const Assignment &S) { return findPair(S, Own, Shown); };
    const char *Harmless = whyHarmless(Own, Write);
    const Obligation Goal{
        .Claim = claimFor(Write),
        .Where = Write.Where,
        .Fault = Fault,
        .Confirm = Confirm,
        .Provisos = provisosOnOrder(C, Race),
        .OnlyProof =
            *Harmless != '\0' ? Harmless
            : Matters.is(0)
                ? "threads that share an element may all store the same value"
                : Doubt,
        .Does = !Own.reads() ? Obligation::Inferred : Obligation::Certain};
    // A store and a read of one element have the same fault, so they share a
    // try.
    const auto [Known, IsNew] = Tried.try_emplace(
        {Race(Trust::Nothing), Fault, unsigned{*Harmless != '\0'}},
        Ruling::unknown(TooManyPairs));
    Ruling Ruled = Known->second;
    // Whether a race that is known matters here depends on this pair's values.
    if (IsNew ? Fault.is(0) || ++Searches <= MaxPairs
              : Ruled.Found && ++Repeats <= MaxRepeats) {
      // Reads of a workspace must not starve the test of a store against
      // itself.
      std::optional<SideBudget> Fresh;
      if (!IsNew || (&Own == &Write && Searches > 1 &&
                     !std::exchange(HadFreshBudget, true)))
        Fresh.emplace(C.A);
      Ruled = C.J.rule(Goal);
      if (IsNew)
        Known->second = Ruled;
      if (Ruled.Found)
        report(Own, Write, *Ruled.Found, Shown);
    }
    C.record(Goal, Ruled);
    return Ruled.Found.has_value();
  }

  void report(const Access &Own, const Access &Write, const Witness &Found,
              Expr Fault) {
    const Assignment &Values = Found.Values;
    const bool IsReset =
        !Write.Atomic && (resets(Write, Own) || resets(Own, Write));
    const bool IsUpdate =
        Own.reads() && !Own.Atomic && Own.Offset == Write.Offset;
    const Access &Blamed = resets(Own, Write) ? Own : Write;
    const bool IsTooNarrow = Own.Atomic && Write.Atomic;
    Diagnosis &D = C.report(
        Blamed.Where,
        formatv(IsTooNarrow ? "'{0}' is atomic only within a block, but other "
                              "blocks update it too"
                : IsReset ? "'{0}' is reset while other threads may already be "
                            "updating it, so updates are lost"
                : IsUpdate    ? "'{0}' is read and written back by several "
                                "threads at once, so updates are lost"
                : Own.reads() ? "'{0}' is written while another thread may be "
                                "reading it"
                              : "'{0}' is written by several threads with "
                                "different values",
                accessText(Blamed)),
        Found, Fault);
    D.about(Own, Own.Target->Bytes)
        .against(Write, Other(L.BlockIdx), Other(L.ThreadIdx))
        .note(Own.Where,
              formatv("{0}{1} {2} element {3} of '{4}' here, and thread {5} of "
                      "block {6} writes it",
                      C.with(Values, {Own.Offset, volume(L.Grid)}),
                      C.thread(Values),
                      Own.Atomic    ? "updates"
                      : Own.reads() ? "reads"
                                    : "writes",
                      Values.at(Own.Offset) / Own.Bytes,
                      bufferName(*Own.Target),
                      indexText(Other(L.ThreadIdx), Values),
                      indexText(Other(L.BlockIdx), Values)))
        .fix(IsUpdate && Write.Where.valid()
                 ? useAtomic(Write)
                 : Fix{.Message =
                           IsTooNarrow ? "use the atomic of the whole device"
                           : IsReset   ? "reset it before the launch, as with "
                                         "cudaMemsetAsync; __syncthreads() "
                                         "waits for one block only"
                           : Own.reads()
                               ? "write the results to a second buffer"
                               : "give each thread an element of its "
                                 "own, or let only one of them write"});
    // Writes with one index race for one reason.
    if (const Expr Index =
            linearize(Write.Offset, kind::Varying, {}).varyingPart();
        !Index.is(0))
      D.causedAt(FirstWith.try_emplace(Index, Blamed.Where).first->second);
    // Barriers in a loop are not counted exactly.
    D.NeedsRun = Values.holds(inSameBlock()) &&
                 (Own.Phase + Write.Phase).has(kind::Opaque | kind::Counter);
    if (IsReset)
      D.note(L.Syntax.Whole, "this launch starts " + C.shape(Values));
  }

  RuleContext &C;
  const Launch &L;
  OtherThread Other;
  const char *Doubt;
  llvm::DenseMap<std::tuple<Expr, Expr, unsigned>, Ruling> Tried;
  /// The first write that races, for each index.
  llvm::DenseMap<Expr, Span> FirstWith;
  size_t Searches = 0, Repeats = 0;
  bool HadFreshBudget = false;
  size_t FailedSearches = 0; ///< Among all threads, for the pair at hand.
};

} // namespace

void checkDataRace(RuleContext &C) {
  if (!C.L.Body)
    return;
  leaveEscapesOpen(C, "races with no other thread in '{0}'",
                   [](const Escape &Each) {
                     return Each.MayWrite && Each.Target->isGlobal();
                   });
  const SideBudget Own(C.A);
  RaceFinder(C).run();
}

} // namespace launchlint
