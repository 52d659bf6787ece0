// The part of Memory for buffers and for variables in device memory.

#include "simulate/Memory.h"

#include "simulate/Numbers.h"

#include "llvm/Support/Endian.h"
#include <cstring>

namespace launchlint::simulate {
namespace {

constexpr size_t MaxPages = 100'000, MaxBuffers = 1 << 20, MaxLogged = 1 << 16;
constexpr int64_t PageBytes = GlobalMemory::PageBytes;

bool liesWithin(const Access &Made, const Allocation &Target) {
  const int64_t Offset = offsetAt(Made.Address.Bits);
  return Target.Where != Space::Buffer || !Target.IsStated ||
         (Offset >= 0 && Offset + Made.Bytes <= Target.Bytes);
}

} // namespace

GlobalMemory::GlobalMemory(const Replay &Launch) {
  for (const Region &Each : Launch.Regions)
    Buffers.push_back({.Where = Space::Buffer,
                       .Bytes = Each.Bytes,
                       .IsStated = Each.IsStated,
                       .IsWatched = Each.Written,
                       .UnwrittenFrom = Each.UnwrittenFrom,
                       .UsedAs = Each.UsedAs});
}

/// Two pointers that are read from memory may well be the same.
uint64_t GlobalMemory::newBuffer() {
  if (Buffers.size() < MaxBuffers)
    Buffers.push_back(
        {.Where = Space::Buffer, .IsStated = false, .IsWatched = false});
  return addressOf(FirstBuffer + Buffers.size() - 1);
}

std::vector<std::pair<int64_t, int64_t>>
GlobalMemory::written(size_t Region) const {
  std::map<int64_t, const Page *> Own;
  for (const auto [Number, Each] : Pages)
    if (objectAt(Number * PageBytes) == FirstBuffer + Region)
      Own[offsetAt(Number * PageBytes)] = Each;
  std::vector<std::pair<int64_t, int64_t>> Stretches;
  for (const auto [Start, Each] : Own)
    for (int64_t At = 0; At < PageBytes; ++At) {
      if (Each->Marks[At] == mark::Unfilled)
        continue;
      if (Stretches.empty() || Stretches.back().second != Start + At)
        Stretches.emplace_back(Start + At, 0);
      Stretches.back().second = Start + At + 1;
    }
  return Stretches;
}

bool GlobalMemory::scaleCounter(uint64_t Address, uint32_t Factor) {
  const uint32_t Id = objectAt(Address);
  Page *Own = Pages.lookup(Address / PageBytes);
  if (!Own || Address % sizeof Factor != 0 ||
      (Id >= FirstBuffer ? Buffers[Id - FirstBuffer] : Variables[Id]).Holds !=
          Contents::Counters)
    return false;
  uint8_t *Count = &Own->Bits[Address % PageBytes];
  llvm::support::endian::write32le(
      Count, llvm::support::endian::read32le(Count) * Factor);
  return true;
}

void Memory::startCounter(uint64_t Address) {
  if (Allocation *Own = find(Address); Own && !Own->FirstRead) {
    Own->FirstRead = offsetAt(Address);
    Own->Holds = Contents::Counters;
  }
}

Value Memory::invent(Allocation &From, Value Address, Format As,
                     bool IsPointer) {
  if (IsPointer) {
    uint64_t &Pointer = Global.PointersAt[Address.Bits];
    Pointer = Pointer != 0 ? Pointer : Global.newBuffer();
    return {Pointer, std::max<Mark>(Address.Marked, mark::Chosen)};
  }
  const int64_t Offset = offsetAt(Address.Bits);
  const bool IsOwn = mark::isOwn(Address.Marked);
  const uint64_t Position = std::abs(Offset - *From.FirstRead) / As.size();
  Value Made{simulate::makeUp(Kind, From.Holds,
                              From.UsedAs == IndexUse::Keys ? Position / 2
                              : From.UsedAs == IndexUse::Lookups &&
                                      From.Holds == Contents::Elements
                                  ? Position ^ 1
                                  : Position,
                              Address.Bits, As),
             std::max<Mark>(
                 Address.Marked,
                 From.Holds == Contents::Counters && !As.isReal() ? mark::Known
                 : IsOwn && From.Where == Space::Buffer           ? mark::Data
                                                        : mark::Invented)};
  // Every row has a second and a third element.
  if (From.UsedAs == IndexUse::Picks && Address.Marked < mark::Steered)
    Made = {Kind == Filling::Orderly ? 1U : 2U, mark::Chosen};
  const uint32_t Region = objectAt(Address.Bits) - FirstBuffer;
  if (Region < Launch.Regions.size() && Launch.Regions[Region].Holds &&
      !As.isReal() && As.Count == 1)
    if (const auto Known = Launch.Regions[Region].Holds(Offset, As.size()))
      Made = {wrapped(*Known, As),
              std::max<Mark>(Address.Marked, mark::Chosen)};
  if (Global.Log && Region < Global.Log->size() &&
      (*Global.Log)[Region].size() < MaxLogged)
    (*Global.Log)[Region].try_emplace(
        Offset, Poke{Offset, As.size(), static_cast<int64_t>(Made.Bits)});
  return Made;
}

uint64_t Memory::give(const Access &Read, int64_t Bits) {
  const int64_t Offset = offsetAt(Read.Address.Bits);
  if (const uint32_t Region = objectAt(Read.Address.Bits) - FirstBuffer;
      Global.Log && Region < Global.Log->size())
    (*Global.Log)[Region][Offset] = {Offset, Read.Bytes, Bits};
  return Bits;
}

/// The first reads tell what kind of data the kernel expects there.
bool Memory::admitRead(const Thread &By, Access Made, Allocation &From) {
  if (!liesWithin(Made, From))
    return false;
  const int64_t Offset = offsetAt(Made.Address.Bits);
  const Mark Marked = Made.Address.Marked;
  if (!From.FirstRead) {
    From.FirstRead = Offset;
    From.FirstReader = {Made.Site, By.Rank};
    From.Holds = mark::isData(Marked) && By.Control == mark::Invented
                     ? Contents::Lists
                 : Marked >= mark::Own         ? Contents::Elements
                 : From.Where == Space::Buffer ? Contents::Lengths
                                               : Contents::Settings;
  } else if (std::exchange(From.FirstReader, {}) ==
                 std::pair(Made.Site, By.Rank) &&
             From.Holds == Contents::Elements &&
             Offset == *From.FirstRead + Made.Bytes) {
    From.Holds = Contents::Lists;
  }
  Made.IsGlobal = true;
  if (From.IsWatched || In.All.Traced)
    for (const auto &Each : Watching)
      Each->access(By, Made);
  return true;
}

void Memory::readGlobal(Thread &By, const Access &Made, Allocation &From,
                        llvm::ArrayRef<Leaf> Parts, int64_t Period,
                        Stretch Into) {
  const Value Address = Made.Address;
  std::fill_n(Into.Marks, Made.Bytes,
              std::max<Mark>(Address.Marked, mark::Invented));
  for (int64_t Start = 0; Start < Made.Bytes; Start += Period)
    for (const Leaf &Each : Parts) {
      const int64_t At = Start + Each.Offset,
                    Size = std::min<int64_t>(Each.As.size(), Made.Bytes - At);
      if (Size <= 0)
        break;
      const Value Part = invent(From, {Address.Bits + At, Address.Marked},
                                Each.As, Each.IsPointer);
      std::memcpy(Into.Bits + At, &Part.Bits, Size);
      std::fill_n(Into.Marks + At, Size, Part.Marked);
    }
  const bool IsGarbage = From.UnwrittenFrom &&
                         offsetAt(Address.Bits) >= *From.UnwrittenFrom &&
                         !From.IsScattered && Address.Marked <= mark::Steered &&
                         By.Control < mark::Steered;
  for (int64_t Done = 0; (From.HasPages || IsGarbage) && Done < Made.Bytes;) {
    const GlobalMemory::Page *Written =
        Global.Pages.lookup((Address.Bits + Done) / PageBytes);
    for (int64_t At = (Address.Bits + Done) % PageBytes;
         At < PageBytes && Done < Made.Bytes; ++At, ++Done)
      if (Written && Written->Marks[At] != mark::Unfilled) {
        Into.Bits[Done] = Written->Bits[At];
        Into.Marks[Done] = std::max(Written->Marks[At], Address.Marked);
      } else if (IsGarbage) {
        Into.Marks[Done] = poison(Made.Site, By.Rank, [&] {
          return In.faultAt(Fault::Unwritten, By, Made);
        });
      }
  }
}

void Memory::writeGlobal(Thread &By, Access Made, Allocation &Target,
                         Stretch From) {
  if (!liesWithin(Made, Target)) {
    outside(By, Made, &Target);
    return;
  }
  Target.HasPages = true;
  Target.LastWriter = Made.Site;
  Target.IsScattered |=
      std::max(Made.Address.Marked, By.Control) >= mark::Steered;
  Made.IsGlobal = true;
  Made.Changes = false;
  for (int64_t Done = 0; Done < Made.Bytes;) {
    GlobalMemory::Page *&Own =
        Global.Pages[(Made.Address.Bits + Done) / PageBytes];
    if (!Own) {
      Own = &Global.PageStore.emplace_back();
      Own->Marks.fill(mark::Unfilled);
    }
    for (int64_t At = (Made.Address.Bits + Done) % PageBytes;
         At < PageBytes && Done < Made.Bytes; ++At, ++Done) {
      // Values that are made up may be the same in fact.
      Made.Changes |= Own->Marks[At] == mark::Unfilled ||
                      (Own->Bits[At] != From.Bits[Done] &&
                       From.Marks[Done] < mark::Counted);
      Own->Bits[At] = From.Bits[Done];
      Own->Marks[At] = std::min<Mark>(From.Marks[Done], mark::Invented);
    }
  }
  if (Target.IsWatched || In.All.Traced)
    for (const auto &Each : Watching)
      Each->access(By, Made);
  if (Global.PageStore.size() > MaxPages)
    Failure = "the launch writes more memory than is kept";
}

} // namespace launchlint::simulate
