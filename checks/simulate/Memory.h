// The memory that one block sees. Buffers are sparse: what has not been written
// is made up when it is read, and takes no room.
#pragma once

#include "simulate/MadeUp.h"
#include "simulate/Observer.h"

#include <map>

namespace launchlint::simulate {

using Observers = std::vector<std::unique_ptr<Observer>>;

class Memory {
public:
  Memory(Scene &In, const Observers &Watching, const Replay &Launch,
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
    return !std::exchange(Fixed[objectAt(Address)].IsInitialized, true);
  }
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
  /// If set, gains the made-up values that are read, for each region.
  std::vector<std::map<int64_t, Poke>> *Log = nullptr;

private:
  struct Allocation {
    Space Where = Space::None;
    int64_t Bytes = 0;
    uint32_t StackOffset = 0;
    bool IsStated = true, IsInitialized = false, HasPages = false;
    /// Made-up data has chosen where to write, so any element may be written.
    bool IsScattered = false;
    Contents Holds = Contents::Settings;
    std::optional<int64_t> FirstRead = {};
    Cells Held = {};
  };
  static constexpr int64_t PageBytes = 128;
  struct Page {
    std::array<uint8_t, PageBytes> Bits;
    std::array<Mark, PageBytes> Marks;
  };
  struct Stretch {
    uint8_t *Bits = nullptr;
    Mark *Marks = nullptr;
  };

  Allocation *find(uint64_t Address);
  uint64_t newBuffer();
  void passArguments(const Replay &Launch);
  const std::vector<Leaf> &leaves(const ir::Type &Of);
  /// Nothing if the access lies outside.
  Stretch reach(Thread &By, const Access &Made, Allocation &Target);
  Mark outside(Thread &By, const Access &Made, const Allocation *Target);
  Value invent(Allocation &From, Value Address, Format As, bool IsPointer);
  void readBytes(Thread &By, const Access &Made, llvm::ArrayRef<Leaf> Parts,
                 int64_t Period, Stretch Into);
  void writeBytes(Thread &By, Access Made, Stretch From);
  void writePages(Allocation &Target, uint64_t Address, int64_t Bytes,
                  Stretch From);

  Scene &In;
  const Observers &Watching;
  const Replay &Launch;
  Filling Kind;
  std::vector<Allocation> Fixed;
  std::deque<Allocation> Buffers;
  std::deque<Page> PageStore;
  llvm::DenseMap<uint64_t, Page *> Pages;
  llvm::DenseMap<uint64_t, uint64_t> PointersAt;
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
