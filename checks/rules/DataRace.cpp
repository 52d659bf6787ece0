#include "rules/Rules.h"

#include "analysis/Conflicts.h"
#include "analysis/SampleData.h"
#include "rules/Fixes.h"

#include "llvm/ADT/DenseSet.h"

namespace launchlint {
namespace {

constexpr size_t MaxPairs = 6, MaxFailedSearches = 2;

/// A pointer that each thread reads from memory may differ among them.
bool isOneForAll(const Launch &L, const Buffer &Target) {
  return Target.isGlobal() &&
         (L.isGiven(&Target) ||
          (Target.Where != Space::Unknown && !Target.Base.has(kind::Opaque)));
}

/// As in `while (atomicCAS(lock, 0, 1))`, or a loop that only polls one
/// address.
bool waitsInLoop(const Kernel &K) {
  return llvm::any_of(K.Loops, [&](const Loop &Each) {
    const auto Inside =
        llvm::ArrayRef(K.Accesses)
            .slice(Each.FirstAccess, Each.EndAccess - Each.FirstAccess);
    return Each.Repeats.has(kind::Opaque) &&
           llvm::any_of(Inside, [&](const Access &Use) {
             return ((Use.Atomic || Use.Volatile) && Use.Value.valid() &&
                     contains(Each.Repeats, Use.Value)) ||
                    (Inside.size() == 1 && !Use.writes() &&
                     Use.Target->isGlobal() &&
                     !Use.Offset.has(kind::ThreadIdx) &&
                     !contains(Use.Offset, Each.Counter));
           });
  });
}

const char *whyNoWitness(const RuleContext &C) {
  const Kernel &K = *C.L.Body;
  if (K.MayWait || !C.L.Gap.empty() || waitsInLoop(K))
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

/// As in `if (i == 0) *sum = 0;` before the threads add to it.
bool resets(const Access &Write, const Access &Update) {
  return (Update.Atomic || undoesMark(Update, Write)) &&
         !Write.Guard.has(kind::Opaque) && storeAlike(Write, Write);
}

/// Indices from data are often distinct by contract. But any bin may be counted
/// while it is reset, and any element of a block's own row may be picked.
bool mayChooseIndices(const Kernel &K, const Access &Own, const Access &Write) {
  if (Own.Offset.has(kind::Opaque) == Write.Offset.has(kind::Opaque))
    return shareBlockWideData(K, Own, Write);
  return resets(Write, Own) ||
         (Own.Offset.has(kind::BlockIdx) && Write.Offset.has(kind::BlockIdx));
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
    llvm::SmallPtrSet<const Buffer *, 4> Racy;
    for (const Access *Write : C.accesses()) {
      if (!Write->writes() || Write->Bytes == 0 ||
          !isOneForAll(L, *Write->Target) || C.isExplained(*Write))
        continue;
      // A lost update says more than the two writes that go with it.
      for (const bool Reads : {true, false})
        for (const Access &Own : L.Body->Accesses)
          if (Own.Target == Write->Target && Own.reads() == Reads &&
              !Racy.contains(Own.Target) && mayConflict(Own, *Write) &&
              examine(Own, *Write))
            Racy.insert(Own.Target);
    }
  }

private:
  static bool mayConflict(const Access &Own, const Access &Write) {
    // Reading a bound before an atomic raises it is a common short cut.
    return !Write.Atomic && Own.Bytes > 0 &&
           (!(Own.Volatile || Write.Volatile) || undoesMark(Own, Write)) &&
           (Own.reads() || !storeAlike(Own, Write));
  }

  Expr inSameBlock() {
    Expr Same = 1;
    for (const Expr Index : L.BlockIdx)
      Same = Same && equal(Other(Index), Index);
    return Same;
  }

  Expr unordered(const Access &Own, const Access &Write) {
    const Expr SameBlock = inSameBlock();
    const Expr Apart = L.Body->GridBarrier.valid()
                           ? !SameBlock && equal(Own.Phase, Other(Write.Phase))
                           : !SameBlock;
    return Apart || unorderedInBlock(L, Own, Write, Other);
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
    const Expr Fault = Own.Guard && Other.started() && Other(Write.Guard) &&
                       Meet && unordered(Own, Write);
    // Marking what was found unmarked does no harm, however often it is done.
    const bool IsMarking =
        Write.Guard.has(kind::Opaque) && storeAlike(Write, Write);
    const Expr Matters =
        Own.reads() ? !IsMarking : storeDifferently(*L.Body, Own, Write, Other);
    const Expr Shown = Fault && Matters && atAnyStride(C, Own, Write, Meet);
    const ExprSet Indices =
        givenDataIn(*L.Body, {Own.Offset, Other(Write.Offset)});
    const bool MayChooseIndices = mayChooseIndices(*L.Body, Own, Write);
    auto Confirm = [&](const Assignment &S) {
      // Two blocks may well read different indices.
      return Indices.empty() || !MayChooseIndices
                 ? findPair(S, Own, Shown)
                 : findPair(withSampleIndices(S, Indices), Own,
                            Shown && (resets(Write, Own) || inSameBlock()));
    };
    const Obligation Duty{
        .Claim = formatv("no other thread touches '{0}' while it is written",
                         accessText(Write)),
        .Where = Write.Where,
        .Fault = Fault,
        .Confirm = Confirm,
        .Assumes = "assuming the kernel's buffers do not overlap",
        .OnlyProof = Matters.is(0) ? "threads that share an element may all "
                                     "store the same value"
                                   : Doubt,
        .IsInferred = !Own.reads(),
        .MayRelateInputs = true,
        .MayChooseLengths = Indices.empty() || MayChooseIndices};
    const auto [Pair, IsNew] = Tried.try_emplace(
        Fault, Ruling{.Detail = "the kernel has too many pairs of accesses to "
                                "try them all"});
    const bool IsTried = IsNew && Tried.size() <= MaxPairs;
    if (IsTried) {
      // Reads of a workspace must not starve the test of a store against
      // itself.
      std::optional<SideBudget> Fresh;
      if (&Own == &Write && Tried.size() > 1 &&
          !std::exchange(HadFreshBudget, true))
        Fresh.emplace(C.A);
      Pair->second = C.J.rule(Duty);
    }
    C.record(Duty, Pair->second);
    if (IsTried && Pair->second.Found)
      report(Own, Write, *Pair->second.Found, Shown);
    else if (Pair->second.Found)
      C.alsoAt(Reported, Write.Where);
    return Pair->second.Found.has_value();
  }

  void report(const Access &Own, const Access &Write, const Witness &Found,
              Expr Fault) {
    const Assignment &Values = Found.Values;
    const bool IsReset = resets(Write, Own) || resets(Own, Write);
    const bool IsUpdate =
        Own.reads() && !Own.Atomic && Own.Offset == Write.Offset;
    const Access &Blamed = resets(Own, Write) ? Own : Write;
    Reported = Blamed.Where;
    Diagnosis &D = C.report(
        Reported,
        formatv(IsReset ? "'{0}' is reset while other threads may already be "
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
        .against(Write, Other(L.BlockIdx))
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
                 : Fix{.Message = IsReset
                                      ? "reset it before the launch, as with "
                                        "cudaMemsetAsync; __syncthreads() "
                                        "waits for one block only"
                                  : Own.reads()
                                      ? "write the results to a second buffer"
                                      : "give each thread an element of its "
                                        "own, or let only one of them write"});
    if (IsReset)
      D.note(L.Syntax.Whole, "this launch starts " + C.shape(Values));
  }

  RuleContext &C;
  const Launch &L;
  OtherThread Other;
  const char *Doubt;
  llvm::DenseMap<Expr, Ruling> Tried;
  Span Reported;
  bool HadFreshBudget = false;
  size_t FailedSearches = 0; ///< Among all threads, for the pair at hand.
};

} // namespace

void checkDataRace(RuleContext &C) {
  // Each of these makes threads meet that were not meant to.
  if (!C.L.Body ||
      llvm::any_of(std::array{"cuda-swapped-config", "cuda-dimension-mismatch",
                              "cuda-missing-bounds-check", "cuda-grid-coverage",
                              "cuda-divergent-barrier"},
                   [&](const char *Cause) { return C.reported(Cause); }))
    return;
  const SideBudget Own(C.A);
  RaceFinder(C).run();
}

} // namespace launchlint
