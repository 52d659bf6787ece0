// Two threads race if they touch the same byte, one changes
// it, and nothing orders them.

#include "simulate/Observer.h"

#include <map>

namespace launchlint::simulate {
namespace {

constexpr int64_t Word = 4;

struct Touch {
  uint32_t Time = 0, Site = 0; ///< No site for none.
  uint16_t Thread = 0, Block = 0;
  bool IsAtomic : 1 = false, IsVolatile : 1 = false, IsInLibrary : 1 = false;
  /// Where it lies rests on a made-up length or stride.
  bool IsDoubtful : 1 = false;
  bool IsSteered : 1 = false;
  /// What has steered it is a length, which picks no single thread.
  bool IsWithinLength : 1 = false;
  bool IsPlacedByData : 1 = false, HasBlockScope : 1 = false;
  /// The write of `x += v`, or the read just after the thread's own atomic.
  bool IsSecondHalf : 1 = false;
  /// A store to a place that no thread had written yet.
  bool IsFirstWrite : 1 = false;
  /// A store that is no answer to what a thread has read there.
  bool IsBlind : 1 = false;
};

struct Shadow {
  Touch Write;
  /// A plain first store, which atomics have followed.
  Touch Reset;
  /// The last read, and one by a thread as far from that one as there was.
  std::array<Touch, 2> Reads;
  /// Among the lists of threads that have stored the same value as Write.
  uint32_t Alike = 0;
  /// Among the races of two writes, which count once the value is read.
  uint32_t Disputed = 0;
};

/// A shadow for each word, or for each byte once a smaller access is seen.
struct Shadows {
  std::vector<Shadow> All;
  int64_t Grain = Word;
};

using SitePair = std::pair<uint32_t, uint32_t>;

/// Global memory has shadows for this many stretches of this size.
constexpr int64_t StretchBytes = 64;
constexpr size_t MaxStretches = 40'000;

} // namespace

struct RaceHistory {
  /// By slot and object.
  std::deque<std::vector<Shadows>> Shared;
  llvm::DenseMap<uint64_t, Shadows> Global;
  std::vector<std::vector<Touch>> Alike{1};
  std::vector<std::pair<SitePair, Fault>> Disputes{1};
};

namespace {

class Races : public Observer {
public:
  explicit Races(Scene &In) : Observer(In), Past(historyOf(In.All)) {}

  void access(const Thread &By, const Access &Made) override {
    const Touch Now{.Time = In.Order.now(),
                    .Site = Made.Site,
                    .Thread = static_cast<uint16_t>(By.Rank),
                    .Block = static_cast<uint16_t>(In.Slot),
                    .IsAtomic = Made.IsAtomic,
                    .IsVolatile = Made.IsVolatile,
                    .IsInLibrary = Made.IsInLibrary,
                    .IsDoubtful = Made.Address.Marked > mark::Counted,
                    .IsSteered = By.Control >= mark::Steered,
                    .IsWithinLength = By.Control == mark::Invented,
                    .IsPlacedByData = Made.Address.Marked >= mark::Steered,
                    .HasBlockScope = Made.HasBlockScope,
                    .IsSecondHalf = noteOwn(By, Made)};
    if (!Made.IsGlobal) {
      const uint32_t Id = objectAt(Made.Address.Bits);
      Past.Shared.resize(In.All.Blocks.size());
      std::vector<Shadows> &Objects = Past.Shared[In.ownerOf(Id)];
      Objects.resize(std::max<size_t>(Objects.size(), withoutPeer(Id) + 1));
      return touch(Objects[withoutPeer(Id)], offsetAt(Made.Address.Bits),
                   Made.Bytes, Now, By, Made);
    }
    const uint64_t End = Made.Address.Bits + Made.Bytes;
    for (uint64_t At = Made.Address.Bits, Bytes = 0;
         At < End && !Now.IsDoubtful; At += Bytes) {
      Bytes = std::min(End - At, StretchBytes - At % StretchBytes);
      if (Past.Global.size() < MaxStretches ||
          Past.Global.contains(At / StretchBytes))
        touch(Past.Global[At / StretchBytes], At % StretchBytes, Bytes, Now, By,
              Made);
    }
  }

  void finish(bool /*IsWhole*/) override {
    if (In.Slot < Past.Shared.size())
      Past.Shared[In.Slot] = {};
    for (auto &[Sites, Seen] : Found)
      if (!(Seen.Own.IsAtomic && Peeks.contains(Sites.second)) &&
          !(Seen.Other.IsAtomic && Peeks.contains(Sites.first))) {
        // The barrier belongs before the one that comes later in the code.
        if (Sites.first < Sites.second && Seen.Is == Fault::Race)
          std::swap(Seen.Own, Seen.Other);
        In.report(std::move(Seen));
      }
  }

private:
  static RaceHistory &historyOf(Stage &All) {
    if (!All.History)
      All.History = std::make_shared<RaceHistory>();
    return *All.History;
  }

  void touch(Shadows &Own, int64_t Offset, int64_t Bytes, const Touch &Now,
             const Thread &By, const Access &Made) {
    if (Own.Grain == Word && (Offset | Bytes) % Word != 0)
      refine(Own);
    const unsigned Shift = std::countr_zero<uint64_t>(Own.Grain);
    const size_t End = (Offset + Bytes) >> Shift;
    if (End > Own.All.size())
      Own.All.resize(End);
    for (size_t I = Offset >> Shift; I < End; ++I)
      Made.Writes ? write(Own.All[I], Now, By, Made)
                  : read(Own.All[I], Now, By, Made);
  }

  static void refine(Shadows &Own) {
    std::vector<Shadow> Finer;
    Finer.reserve(Own.All.size() * Word);
    for (const Shadow &Each : Own.All)
      Finer.insert(Finer.end(), Word, Each);
    Own = {std::move(Finer), 1};
  }

  /// A plain read just before an atomic, as in a compare-and-swap loop, is
  /// checked by that atomic. True if the access is the second half of a pair.
  bool noteOwn(const Thread &By, const Access &Made) {
    LastRead.resize(In.Threads.size());
    PlainReads.resize(In.Threads.size());
    Access &Last = LastRead[By.Rank];
    const bool IsAtSamePlace = Last.Address.Bits == Made.Address.Bits;
    llvm::SmallVector<uint32_t, 2> &Plain = PlainReads[By.Rank];
    if (Made.IsAtomic && IsAtSamePlace)
      Peeks.insert_range(Plain);
    if (!Made.Writes && !IsAtSamePlace)
      Plain.clear();
    if (!Made.Writes && !Made.IsAtomic && !llvm::is_contained(Plain, Made.Site))
      Plain.push_back(Made.Site);
    const bool IsSecondHalf = IsAtSamePlace && !Made.IsAtomic &&
                              (Made.Writes ? In.P.Sites[Last.Site].Where ==
                                                 In.P.Sites[Made.Site].Where
                                           : Last.IsAtomic);
    if (!Made.Writes)
      Last = Made;
    return IsSecondHalf;
  }

  bool isBehind(const Touch &Earlier, const Touch &Now) const {
    return Earlier.Site == 0 ||
           (Earlier.Block == Now.Block
                ? In.Order.orders(Earlier.Thread, Earlier.Time, Now.Thread)
                : In.Order.follows(Earlier.Block, Earlier.Thread,
                                   Earlier.Time));
  }

  /// Many kernels let threads race for global memory on purpose, as a search of
  /// a graph does. A lost update, or a handover that is not complete, is never
  /// meant.
  bool mayBeMeant(const Touch &Earlier, const Touch &Now,
                  const Access &Made) const {
    const bool IsHandover =
        Earlier.Block != Now.Block && In.Order.hasHeardFrom(Earlier.Block);
    // Others add to what one thread is still to clear.
    if (Earlier.IsFirstWrite && !Earlier.IsAtomic && Now.IsAtomic &&
        Made.Writes)
      return IsHandover || Earlier.IsSteered || Earlier.IsPlacedByData ||
             Earlier.IsSecondHalf;
    if (Earlier.IsAtomic != Now.IsAtomic)
      return Made.Writes || Now.IsAtomic || !(IsHandover || Now.IsSecondHalf);
    if (Earlier.IsSecondHalf &&
        In.P.Sites[Earlier.Site].Where == In.P.Sites[Now.Site].Where)
      return Now.IsSteered && !Now.IsPlacedByData &&
             !(Now.IsWithinLength && Earlier.Block == Now.Block);
    return Earlier.IsPlacedByData || Now.IsPlacedByData ||
           (!IsHandover && (Earlier.IsSteered || Now.IsSteered));
  }

  /// None if the code means the two to meet, or their places are guessed.
  std::optional<Fault> raceOf(const Touch &Earlier, bool Wrote,
                              const Touch &Now, const Thread &By,
                              const Access &Made) {
    const bool InBlock = Earlier.Block == Now.Block;
    const bool IsTooNarrow = !InBlock && Made.IsGlobal && Earlier.IsAtomic &&
                             Now.IsAtomic &&
                             (Earlier.HasBlockScope || Now.HasBlockScope);
    const bool AreStrong =
        (Earlier.IsAtomic || Earlier.IsVolatile) &&
        (Now.IsAtomic || Now.IsVolatile) &&
        (InBlock || Now.IsAtomic || !In.Order.hasHeardFrom(Earlier.Block));
    if (!Earlier.IsAtomic || !Now.IsAtomic)
      In.All.Contested.insert(withoutPeer(objectAt(Made.Address.Bits)));
    const bool InLockstep = (Earlier.IsVolatile || Now.IsVolatile) && InBlock &&
                            Earlier.Thread / WarpSize == By.warp();
    // Volatile makes no order: of two blind stores, either may be the last.
    const bool AreBlindStores =
        Made.IsGlobal && Wrote && Made.Writes && Now.IsVolatile &&
        !Now.IsAtomic && Now.IsBlind && !InLockstep &&
        !(Earlier.IsSteered || Now.IsSteered || Earlier.IsPlacedByData ||
          Now.IsPlacedByData) &&
        Earlier.Site != Now.Site;
    if (Earlier.IsDoubtful || Now.IsDoubtful ||
        (!IsTooNarrow && !AreBlindStores &&
         (AreStrong || InLockstep ||
          (Made.IsGlobal && mayBeMeant(Earlier, Now, Made)))))
      return std::nullopt;
    // A race between warps is the better example.
    if (const auto Known = Found.find({Now.Site, Earlier.Site});
        Known != Found.end() && (Earlier.Thread / WarpSize == By.warp() ||
                                 Known->second.Own.Thread / WarpSize !=
                                     Known->second.Other.Thread / WarpSize))
      return std::nullopt;
    Fault Seen = In.faultAt(Fault::Race, By, Made);
    Seen.Other = {In.P.Sites[Earlier.Site].Where, Earlier.Thread, Wrote,
                  Earlier.IsAtomic};
    Seen.IsInLibrary |= Earlier.IsInLibrary;
    Seen.IsPlacedByData = Earlier.IsPlacedByData || Now.IsPlacedByData;
    if (InBlock)
      return Seen;
    Seen.Other.Block = In.All.Blocks[Earlier.Block];
    if (const Step Signal = In.All.Signalled[Earlier.Block];
        Made.IsGlobal && Wrote && !Made.Writes && Signal.Where.valid() &&
        Signal.Thread != Earlier.Thread &&
        In.Order.hasHeardFrom(Earlier.Block)) {
      Seen.Is = Fault::EarlySignal;
      Seen.Condition = std::exchange(Seen.Own, Signal).Where;
    }
    return Seen;
  }

  void check(const Touch &Earlier, bool Wrote, const Touch &Now,
             const Thread &By, const Access &Made) {
    if (std::optional<Fault> Seen = raceOf(Earlier, Wrote, Now, By, Made))
      Found.insert_or_assign({Now.Site, Earlier.Site}, std::move(*Seen));
  }

  /// A thread may rely on any one of the stores of the same value.
  bool seesWrite(const Shadow &Cell, const Touch &Now) const {
    return isBehind(Cell.Write, Now) ||
           (Cell.Alike != 0 &&
            llvm::any_of(
                llvm::reverse(Past.Alike[Cell.Alike]),
                [&](const Touch &Each) { return isBehind(Each, Now); }));
  }

  void read(Shadow &Cell, const Touch &Now, const Thread &By,
            const Access &Made) {
    if (!seesWrite(Cell, Now))
      check(Cell.Write, true, Now, By, Made);
    // Of the atomic updates, only the last is kept as a write.
    for (const Touch &Update : Cell.Reads)
      if (Made.IsGlobal && !Now.IsAtomic && Update.IsAtomic &&
          Update.Site == Cell.Write.Site && !isBehind(Update, Now))
        check(Update, true, Now, By, Made);
    if (Cell.Disputed != 0)
      Found.insert(Past.Disputes[std::exchange(Cell.Disputed, 0)]);
    auto &[Last, Other] = Cell.Reads;
    if ((Last.Thread != Now.Thread || Last.Block != Now.Block) &&
        (Last.Thread / WarpSize != By.warp() || Last.Block != Now.Block ||
         Other.Thread / WarpSize == By.warp() || isBehind(Other, Now)))
      Other = Last;
    Last = Now;
  }

  void write(Shadow &Cell, Touch Now, const Thread &By, const Access &Made) {
    Now.IsBlind =
        Cell.Reads[0].Site == 0 ||
        (Cell.Reads[0].IsAtomic && Cell.Reads[0].Site == Cell.Write.Site &&
         (Cell.Write.Thread != Now.Thread || Cell.Write.Block != Now.Block));
    Now.IsFirstWrite = Cell.Write.Site == 0;
    const bool IsAfterWrite = isBehind(Cell.Write, Now);
    In.All.HasRepeatedStores |=
        Made.IsGlobal && !Made.IsAtomic && !IsAfterWrite;
    if (!Made.Changes && !Made.IsAtomic) {
      if (IsAfterWrite)
        return;
      if (Cell.Alike == 0) {
        Cell.Alike = Past.Alike.size();
        Past.Alike.emplace_back();
      }
      if (std::vector<Touch> &Stores = Past.Alike[Cell.Alike];
          Stores.empty() || Stores.back().Thread != Now.Thread ||
          Stores.back().Block != Now.Block)
        Stores.push_back(Now);
      return;
    }
    for (const Touch &Read : Cell.Reads)
      if (!isBehind(Read, Now))
        check(Read, false, Now, By, Made);
    Cell.Disputed = 0;
    if (!IsAfterWrite &&
        (Made.IsAtomic || Cell.Write.IsAtomic || Made.IsGlobal)) {
      check(Cell.Write, true, Now, By, Made);
    } else if (!IsAfterWrite && !Now.IsSteered && !Cell.Write.IsSteered) {
      // Where data picks the writers, it may well pick only one.
      if (std::optional<Fault> Seen = raceOf(Cell.Write, true, Now, By, Made)) {
        const SitePair Sites(Now.Site, Cell.Write.Site);
        const auto [Known, IsNew] = DisputeAt.try_emplace(
            {Sites, Made.Address.Bits}, Past.Disputes.size());
        if (IsNew)
          Past.Disputes.emplace_back(Sites, std::move(*Seen));
        Cell.Disputed = Known->second;
      }
    }
    if (Made.IsGlobal && Made.IsAtomic && !isBehind(Cell.Reset, Now))
      check(Cell.Reset, true, Now, By, Made);
    if (Cell.Write.IsFirstWrite && !Cell.Write.IsAtomic && Made.IsAtomic)
      Cell.Reset = Cell.Write;
    Cell.Write = Now;
    Cell.Alike = 0;
  }

  RaceHistory &Past;
  llvm::DenseMap<std::pair<SitePair, uint64_t>, uint32_t> DisputeAt;
  std::vector<Access> LastRead;
  /// For each thread, the sites that have read that place one after another.
  std::vector<llvm::SmallVector<uint32_t, 2>> PlainReads;
  llvm::DenseSet<uint32_t> Peeks;
  std::map<SitePair, Fault> Found;
};

} // namespace

std::unique_ptr<Observer> observeRaces(Scene &In) {
  return std::make_unique<Races>(In);
}

} // namespace launchlint::simulate
