// Two threads race if they touch the same byte of shared memory, one changes
// it, and nothing orders them.

#include "simulate/Observer.h"

#include <map>

namespace launchlint::simulate {
namespace {

constexpr int64_t Word = 4;

struct Touch {
  uint32_t Time = 0, Site = 0; ///< No site for none.
  uint16_t Thread = 0;
  bool IsAtomic : 1 = false, IsVolatile : 1 = false, IsInLibrary : 1 = false;
  /// Where it lies rests on a made-up length or stride.
  bool IsDoubtful : 1 = false;
  bool IsSteered : 1 = false;
};

struct Shadow {
  Touch Write;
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

class Races : public Observer {
public:
  using Observer::Observer;

  void access(const Thread &By, const Access &Made) override {
    const uint32_t Id = objectAt(Made.Address.Bits);
    const int64_t Offset = offsetAt(Made.Address.Bits);
    if (Id >= Objects.size())
      Objects.resize(Id + 1);
    Shadows &Own = Objects[Id];
    if (Own.Grain == Word && (Offset | Made.Bytes) % Word != 0)
      refine(Own);
    const unsigned Shift = std::countr_zero<uint64_t>(Own.Grain);
    const size_t End = (Offset + Made.Bytes) >> Shift;
    if (End > Own.All.size())
      Own.All.resize(End);
    notePeek(By, Made);
    const Touch Now{In.Order.now(),
                    Made.Site,
                    static_cast<uint16_t>(By.Rank),
                    Made.IsAtomic,
                    Made.IsVolatile,
                    Made.IsInLibrary,
                    Made.Address.Marked > mark::Data,
                    By.Control >= mark::Steered};
    for (size_t I = Offset >> Shift; I < End; ++I)
      Made.Writes ? write(Own.All[I], Now, By, Made)
                  : read(Own.All[I], Now, By, Made);
  }

  void finish(bool /*IsWhole*/) override {
    for (auto &[Sites, Seen] : Found)
      if (!(Seen.Own.IsAtomic && Peeks.contains(Sites.second)) &&
          !(Seen.Other.IsAtomic && Peeks.contains(Sites.first))) {
        // The barrier belongs before the one that comes later in the code.
        if (Sites.first < Sites.second)
          std::swap(Seen.Own, Seen.Other);
        In.report(std::move(Seen));
      }
  }

private:
  using SitePair = std::pair<uint32_t, uint32_t>;

  static void refine(Shadows &Own) {
    std::vector<Shadow> Finer;
    Finer.reserve(Own.All.size() * Word);
    for (const Shadow &Each : Own.All)
      Finer.insert(Finer.end(), Word, Each);
    Own = {std::move(Finer), 1};
  }

  /// A plain read just before an atomic, as in a compare-and-swap loop, is
  /// checked by that atomic.
  void notePeek(const Thread &By, const Access &Made) {
    LastRead.resize(In.Threads.size());
    auto &[Address, Site] = LastRead[By.Rank];
    if (Made.IsAtomic && Address == Made.Address.Bits)
      Peeks.insert(Site);
    else if (!Made.Writes)
      LastRead[By.Rank] = {Made.Address.Bits, Made.Site};
  }

  bool isBehind(const Touch &Earlier, const Touch &Now) const {
    return Earlier.Site == 0 ||
           In.Order.orders(Earlier.Thread, Earlier.Time, Now.Thread);
  }

  /// None if the code means the two to meet, or their places are guessed.
  std::optional<Fault> raceOf(const Touch &Earlier, bool Wrote,
                              const Touch &Now, const Thread &By,
                              const Access &Made) {
    const bool AreStrong = (Earlier.IsAtomic || Earlier.IsVolatile) &&
                           (Now.IsAtomic || Now.IsVolatile);
    if (!Earlier.IsAtomic || !Now.IsAtomic)
      In.Contested.insert(objectAt(Made.Address.Bits));
    const bool InLockstep = (Earlier.IsVolatile || Now.IsVolatile) &&
                            Earlier.Thread / WarpSize == By.warp();
    if (AreStrong || InLockstep || Earlier.IsDoubtful || Now.IsDoubtful)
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
           (Cell.Alike != 0 && llvm::any_of(llvm::reverse(Alike[Cell.Alike]),
                                            [&](const Touch &Each) {
                                              return isBehind(Each, Now);
                                            }));
  }

  void read(Shadow &Cell, const Touch &Now, const Thread &By,
            const Access &Made) {
    if (!seesWrite(Cell, Now))
      check(Cell.Write, true, Now, By, Made);
    if (Cell.Disputed != 0)
      Found.insert(Disputes[std::exchange(Cell.Disputed, 0)]);
    auto &[Last, Other] = Cell.Reads;
    if (Last.Thread != Now.Thread &&
        (Last.Thread / WarpSize != By.warp() ||
         Other.Thread / WarpSize == By.warp() || isBehind(Other, Now)))
      Other = Last;
    Last = Now;
  }

  void write(Shadow &Cell, const Touch &Now, const Thread &By,
             const Access &Made) {
    const bool IsAfterWrite = isBehind(Cell.Write, Now);
    if (!Made.Changes && !Made.IsAtomic) {
      if (IsAfterWrite)
        return;
      if (Cell.Alike == 0) {
        Cell.Alike = Alike.size();
        Alike.emplace_back();
      }
      if (std::vector<Touch> &Stores = Alike[Cell.Alike];
          Stores.empty() || Stores.back().Thread != Now.Thread)
        Stores.push_back(Now);
      return;
    }
    for (const Touch &Read : Cell.Reads)
      if (!isBehind(Read, Now))
        check(Read, false, Now, By, Made);
    Cell.Disputed = 0;
    if (!IsAfterWrite && (Made.IsAtomic || Cell.Write.IsAtomic)) {
      check(Cell.Write, true, Now, By, Made);
    } else if (!IsAfterWrite && !Now.IsSteered && !Cell.Write.IsSteered) {
      // Where data picks the writers, it may well pick only one.
      if (std::optional<Fault> Seen = raceOf(Cell.Write, true, Now, By, Made)) {
        const SitePair Sites(Now.Site, Cell.Write.Site);
        const auto [Known, IsNew] =
            DisputeAt.try_emplace({Sites, Made.Address.Bits}, Disputes.size());
        if (IsNew)
          Disputes.emplace_back(Sites, std::move(*Seen));
        Cell.Disputed = Known->second;
      }
    }
    Cell.Write = Now;
    Cell.Alike = 0;
  }

  std::vector<Shadows> Objects;
  std::vector<std::vector<Touch>> Alike{1};
  std::vector<std::pair<SitePair, Fault>> Disputes{1};
  llvm::DenseMap<std::pair<SitePair, uint64_t>, uint32_t> DisputeAt;
  std::vector<std::pair<uint64_t, uint32_t>> LastRead;
  llvm::DenseSet<uint32_t> Peeks;
  std::map<SitePair, Fault> Found;
};

} // namespace

std::unique_ptr<Observer> observeRaces(Scene &In) {
  return std::make_unique<Races>(In);
}

} // namespace launchlint::simulate
