// The stream of events of one block. Each check that a run makes is an observer
// of it, with a state of its own.
#pragma once

#include "simulate/Fault.h"
#include "simulate/HappensBefore.h"
#include "simulate/Thread.h"
#include "simulate/Trace.h"

#include "llvm/ADT/DenseSet.h"
#include <map>

namespace launchlint::simulate {

struct Access {
  uint32_t Site = 0;
  Value Address;
  int64_t Bytes = 0;
  bool Writes = false, IsAtomic = false, IsVolatile = false;
  bool IsInLibrary = false;
  bool HasBlockScope = false;
  bool IsGlobal = false;
  bool Changes = true;       ///< A write that leaves other bytes than it found.
  Mark Stored = mark::Known; ///< That of the number, if one is written.
};

/// Lanes at a shuffle, a vote or a warp's barrier.
struct Exchange {
  const Thread &By;
  uint32_t Mask = 0;
  std::optional<int64_t> Width;
  const Thread *Absent = nullptr; ///< Of the mask, and waiting elsewhere.
};

/// The last accesses to each place.
struct RaceHistory;

/// What the observers of all blocks have in common.
struct Stage {
  const Replay &Launch;
  std::shared_ptr<RaceHistory> History = {};
  /// By slot. The blocks of a cluster have slots in a row.
  std::vector<Shape> Blocks = {};
  /// The objects whose contents depend on the order of threads.
  llvm::DenseSet<uint32_t> Contested = llvm::DenseSet<uint32_t>();
  /// By slot, where a block has last told others what it has done.
  std::map<unsigned, Step> Signalled = {};

  /// Something was let pass that may be a fault: unwritten shared memory was
  /// read where made-up data may be the reason, or a missing lane's value was
  /// stored.
  bool IsInDoubt = false;
  /// Two threads have stored to one global word, with nothing to order them.
  bool HasRepeatedStores = false;
  /// If set, the run looks for no fault, and records its accesses here.
  Traces *Traced = nullptr;
  /// What the reads at these places get instead of made-up data.
  llvm::ArrayRef<std::pair<Span, int64_t>> GivenReads = {};

  unsigned clusterSize() const {
    return Launch.Cluster ? Launch.Cluster->volume() : 1;
  }
};

/// What the observers of a block know of it, and where they report.
struct Scene {
  const Program &P;
  const std::vector<Thread> &Threads;
  const HappensBefore &Order;
  Stage &All;
  unsigned Slot = 0;
  std::vector<Fault> Faults = {};

  /// The slot of the block that a shared object belongs to.
  unsigned ownerOf(uint32_t Object) const {
    return isOfPeer(Object) ? Slot - Slot % All.clusterSize() + peerOf(Object)
                            : Slot;
  }
  const Site &siteOf(const Thread &Waiting) const {
    return P.Sites[P.Code[Waiting.Next].Site];
  }
  /// The outermost condition on the way to \p Reached that came out differently
  /// for the two.
  Span splittingCondition(const Site &Reached, const Thread &One,
                          const Thread &Other) const;
  /// A fault at the access, with its object described.
  Fault faultAt(Fault::Kind Is, const Thread &By, const Access &Made) const;
  void report(Fault Seen);
};

class Observer {
public:
  explicit Observer(Scene &In) : In(In) {}
  virtual ~Observer() = default;

  /// Of shared memory, or of global memory that the kernel may write; within
  /// its bounds.
  virtual void access(const Thread & /*By*/, const Access & /*Made*/) {}
  /// All threads that have not ended are at a barrier of the whole block.
  virtual void barrier() {}
  virtual void exchange(const Exchange & /*Made*/) {}
  /// Poison has come to a result. \p Origin tells where it arose.
  virtual void misuse(const Fault & /*Origin*/, const Thread & /*By*/,
                      uint32_t /*Site*/, Fault::Use /*How*/) {}
  /// \p IsWhole if every thread has ended.
  virtual void finish(bool /*IsWhole*/) {}
  /// Another block of the cluster has ended, knowing of the accesses in \p Its.
  virtual void peerEnded(unsigned /*Slot*/, const HappensBefore & /*Its*/) {}

protected:
  Scene &In;
};

std::unique_ptr<Observer> observeAddresses(Scene &In);
std::unique_ptr<Observer> observeRaces(Scene &In);
std::unique_ptr<Observer> observeBarriers(Scene &In);
std::unique_ptr<Observer> observeClusters(Scene &In);
std::unique_ptr<Observer> observeLanes(Scene &In);
std::unique_ptr<Observer> observeTotals(Scene &In);
std::unique_ptr<Observer> observePoison(Scene &In);

} // namespace launchlint::simulate
