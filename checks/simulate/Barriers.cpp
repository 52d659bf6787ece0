// All threads of a block must come to the same barrier, in the same trip of
// each loop. One that has ended is not waited for, unless the others go on to
// read what it would have renewed.

#include "simulate/Observer.h"

namespace launchlint::simulate {
namespace {

constexpr int64_t Word = 4;

class Barriers : public Observer {
public:
  using Observer::Observer;

  void barrier() override {
    const Thread *First = nullptr;
    bool AnyEnded = false;
    for (const Thread &Each : In.Threads) {
      AnyEnded |= Each.Is == Thread::Ended;
      if (Each.Is == Thread::Ended)
        continue;
      First = First ? First : &Each;
      if (!compare(*First, Each))
        break;
    }
    if (AnyEnded && First)
      noteLeavers(*First);
    for (const uint32_t Site : std::exchange(WritingNow, {}))
      LastWritten[Site] = Phase;
    ++Phase;
  }

  void access(const Thread &By, const Access &Made) override {
    if ((!Made.Writes && Missed.empty()) || Made.IsGlobal ||
        isOfPeer(objectAt(Made.Address.Bits)))
      return;
    const uint32_t Id = objectAt(Made.Address.Bits);
    const size_t At = offsetAt(Made.Address.Bits) / Word;
    if (Id >= Writers.size())
      Writers.resize(Id + 1);
    if (At >= Writers[Id].size())
      Writers[Id].resize(At + 1);
    Writer &Last = Writers[Id][At];
    if (Made.Writes) {
      Last = {Made.IsAtomic ? 0 : Made.Site, By.Rank, Phase};
      if (WritingNow.empty() || WritingNow.back() != Made.Site)
        if (!llvm::is_contained(WritingNow, Made.Site))
          WritingNow.push_back(Made.Site);
      return;
    }
    const auto Leaver = Missed.find(Last.Thread);
    if (Last.Site == 0 || Leaver == Missed.end() ||
        Made.Address.Marked > mark::Steered ||
        LastWritten.lookup(Last.Site) <= Last.Phase)
      return;
    const Fault Read = In.faultAt(Fault::LeftEarly, By, Made);
    Fault Seen = Leaver->second;
    Seen.Other.Where = Read.Own.Where;
    Seen.Name = Read.Name;
    In.report(std::move(Seen));
  }

private:
  struct Writer {
    uint32_t Site = 0, Thread = 0, Phase = 0;
  };

  Fault faultOf(Fault::Kind Is, const Thread &Waiting,
                const Thread &Other) const {
    const Site &Own = In.siteOf(Waiting);
    Fault Seen{.Is = Is,
               .Own = {Own.Where, Waiting.Rank},
               .Other = {{}, Other.Rank},
               .Condition = In.splittingCondition(Own, Waiting, Other)};
    if (Other.Is != Thread::Ended)
      Seen.Other.Where = In.siteOf(Other).Where;
    return Seen;
  }

  /// False if they differ.
  bool compare(const Thread &One, const Thread &Other) {
    auto IsNamed = [&](const Thread &Each) {
      return In.P.Invocations[In.P.Code[Each.Next].Target].Does.Is ==
             ir::Operation::NamedBarrier;
    };
    if (std::max(One.Control, Other.Control) >= mark::Poison || IsNamed(One) ||
        IsNamed(Other))
      return true;
    if (One.Next != Other.Next) {
      // The barrier at fault is the one under the condition.
      const Fault Seen = faultOf(Fault::OtherBarrier, One, Other);
      In.report(Seen.Condition.valid()
                    ? Seen
                    : faultOf(Fault::OtherBarrier, Other, One));
      return false;
    }
    for (uint32_t Each = In.siteOf(One).Loop; Each != 0;
         Each = In.P.Loops[Each].Outer)
      if (const Operand Trips{In.P.Loops[Each].Trips};
          One[Trips].Bits != Other[Trips].Bits) {
        In.report(faultOf(Fault::OtherTrip, One, Other));
        return false;
      }
    return true;
  }

  void noteLeavers(const Thread &Waiting) {
    for (const Thread &Each : In.Threads)
      if (Each.Is == Thread::Ended && !Missed.contains(Each.Rank))
        Missed[Each.Rank] = faultOf(Fault::LeftEarly, Waiting, Each);
  }

  uint32_t Phase = 1;
  std::vector<std::vector<Writer>> Writers;
  /// The stores that have run since the last barrier, and the last phase before
  /// it in which each ran.
  std::vector<uint32_t> WritingNow;
  llvm::DenseMap<uint32_t, uint32_t> LastWritten;
  /// The first barrier that each thread which has ended stayed away from.
  llvm::DenseMap<uint32_t, Fault> Missed;
};

} // namespace

std::unique_ptr<Observer> observeBarriers(Scene &In) {
  return std::make_unique<Barriers>(In);
}

} // namespace launchlint::simulate
