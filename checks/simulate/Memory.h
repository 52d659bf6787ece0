// The memory that a block sees. Buffers are sparse: what has not been written
// is made up when it is read, and takes no room.
#pragma once

#include "simulate/MadeUp.h"
#include "simulate/Observer.h"

#include <map>

namespace launchlint::simulate {

using Observers = std::vector<std::unique_ptr<Observer>>;

class Memory;

struct Allocation {
  Space Where = Space::None;
  int64_t Bytes = 0;
  uint32_t StackOffset = 0;
  bool IsStated = true, IsInitialized = false, HasPages = false;
  /// Made-up data has chosen where to write, so any element may be written.
  bool IsScattered = false;
  /// Observers are told of its accesses, as the kernel may write it.
  bool IsWatched = true;
  std::optional<int64_t> UnwrittenFrom = {}; ///< When the launch starts.
  Contents Holds = Contents::Settings;
  IndexUse UsedAs = IndexUse::Other;
  std::optional<int64_t> FirstRead = {};
  /// The site and the thread of the first read.
  std::pair<uint32_t, unsigned> FirstReader = {};
  uint32_t LastWriter = 0; ///< A site.
  Cells Held = {};
};

/// What all blocks share.
struct GlobalMemory {
  static constexpr int64_t PageBytes = 128;
  struct Page {
    std::array<uint8_t, PageBytes> Bits;
    std::array<Mark, PageBytes> Marks;
  };

  explicit GlobalMemory(const Replay &Launch);
  uint64_t newBuffer();
  /// The bytes of a region that have been written, in order.
  std::vector<std::pair<int64_t, int64_t>> written(size_t Region) const;

  /// Multiplies the counter at \p Address; false if there is none.
  bool scaleCounter(uint64_t Address, uint32_t Factor);

  std::deque<Allocation> Buffers;
  std::map<uint32_t, Allocation> Variables;
  std::deque<Page> PageStore;
  llvm::DenseMap<uint64_t, Page *> Pages;
  llvm::DenseMap<uint64_t, uint64_t> PointersAt;
  /// Each block's, by slot.
  std::vector<Memory *> OfBlocks;
  /// If set, gains the made-up values that are read, for each region.
  std::vector<std::map<int64_t, Poke>> *Log = nullptr;
};

class Memory {
public:
  Memory(Scene &In, const Observers &Watching, GlobalMemory &Global,
         Filling Kind);
  /// Takes in the objects that the program has gained.
  void addObjects();

  Value load(Thread &By, const Access &Made, Format As, uint8_t Flags = 0);
  void store(Thread &By, Access Made, Value Stored);
  /// \p Of says what to make up, or which bytes matter.
  void read(Thread &By, const Access &Made, const ir::Type *Of, Cells &Into);
  void write(Thread &By, Access Made, const ir::Type *Of, Cells &From);
  /// For an address that leads nowhere, since its index has left a member.
  Value stray(const Thread &By, uint32_t Site, Value Index, int64_t Length);

  /// Made-up values for an object of this type.
  void makeUp(const ir::Type &Of, Contents Holds, Value Seed, Cells &Into);
  Value makeUp(Value Seed, Format As) const;
  /// The mark for poison that arises at \p Site. \p Describe is called if it is
  /// the first there for \p Thread.
  Mark poison(uint32_t Site, unsigned Thread,
              llvm::function_ref<Fault()> Describe);
  void misuse(Mark Poisoned, const Thread &By, uint32_t Site, Fault::Use How);

  Space spaceAt(uint64_t Address) const;
  /// True the first time.
  bool initialize(uint64_t Address) {
    // Nothing else changes it, so there is no race to look for.
    find(Address)->IsWatched = false;
    return !std::exchange(find(Address)->IsInitialized, true);
  }
  /// What a kernel first touches with an atomic starts at zero.
  void startCounter(uint64_t Address);
  /// Notes that the read has got \p Bits instead of made-up data.
  uint64_t give(const Access &Read, int64_t Bits);
  /// PTX gives shared memory addresses of 32 bits.
  uint64_t toShared(uint64_t Address);
  uint64_t fromShared(uint64_t Address) const;

  /// The bytes of a local, if all of them lie within it.
  std::optional<size_t> localAt(uint64_t Address, int64_t Bytes) const {
    const uint32_t Id = objectAt(Address);
    const int64_t Offset = offsetAt(Address);
    if (Id >= Fixed.size() || Fixed[Id].Where != Space::Local || Offset < 0 ||
        Offset + Bytes > Fixed[Id].Bytes)
      return std::nullopt;
    return Fixed[Id].StackOffset + Offset;
  }

  /// Why the run cannot go on; empty if it can.
  std::string Failure;

private:
  struct Stretch {
    uint8_t *Bits = nullptr;
    Mark *Marks = nullptr;
  };

  Allocation *find(uint64_t Address);
  void passArguments(const Replay &Launch);
  const std::vector<Leaf> &leaves(const ir::Type &Of);
  /// Nothing if the access lies outside.
  Stretch reach(Thread &By, const Access &Made, Allocation &Target);
  Mark outside(Thread &By, const Access &Made, const Allocation *Target);
  Value invent(Allocation &From, Value Address, Format As, bool IsPointer);
  /// False if the access lies outside.
  bool admitRead(const Thread &By, Access Made, Allocation &From);
  void readGlobal(Thread &By, const Access &Made, Allocation &From,
                  llvm::ArrayRef<Leaf> Parts, int64_t Period, Stretch Into);
  void writeGlobal(Thread &By, Access Made, Allocation &Target, Stretch From);
  void readBytes(Thread &By, const Access &Made, llvm::ArrayRef<Leaf> Parts,
                 int64_t Period, Stretch Into);
  void writeBytes(Thread &By, Access Made, Stretch From);

  Scene &In;
  const Observers &Watching;
  GlobalMemory &Global;
  const Replay &Launch;
  Filling Kind;
  std::vector<Allocation> Fixed;
  std::vector<uint32_t> Windows{0};
  std::map<const ir::Type *, std::vector<Leaf>> Leaves;
  std::vector<Fault> Origins;
  llvm::DenseMap<std::pair<uint32_t, unsigned>, Mark> OriginAt;
  /// For each thread, the index that has last left a member.
  llvm::DenseMap<unsigned, Fault> Strays;
};

/// A number's bytes hold poison only if all of them do. Otherwise it may be a
/// word of which only a part is used.
inline Mark markOfBytes(const Mark *Marks, unsigned Count) {
  const auto [Least, Most] = std::minmax_element(Marks, Marks + Count);
  return *Most >= mark::Unfilled && *Least < mark::Poison ? Mark{mark::Invented}
                                                          : *Most;
}

} // namespace launchlint::simulate
