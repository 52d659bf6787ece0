#include "simulate/Memory.h"

#include "simulate/Numbers.h"

#include <cstring>

namespace launchlint::simulate {
namespace {

constexpr uint32_t StrayObject = FirstBuffer - 1;
constexpr unsigned WindowBits = 20;
/// More than any device gives a block.
constexpr int64_t MaxDenseBytes = 256 << 10;
constexpr size_t MaxOrigins = 20'000;

/// What poison holds: a large positive number in every format, and seldom the
/// same at two places.
uint8_t garbageAt(uint64_t Address) { return 0x48 | (mix(Address, 0) & 7); }

bool isSparse(Space Where) {
  return Where == Space::Variable || Where == Space::Buffer;
}
bool isShared(Space Where) {
  return Where == Space::Shared || Where == Space::DynamicShared;
}

Mark markOf(Provenance From) {
  return From == Provenance::Stated   ? mark::Known
         : From == Provenance::Chosen ? mark::Chosen
                                      : mark::Invented;
}

} // namespace

Memory::Memory(Scene &In, const Observers &Watching, GlobalMemory &Global,
               Filling Kind)
    : In(In), Watching(Watching), Global(Global), Launch(In.All.Launch),
      Kind(Kind) {
  Global.OfBlocks.push_back(this);
  addObjects();
  passArguments(Launch);
}

void Memory::addObjects() {
  for (const Object &Each : llvm::drop_begin(In.P.Objects, Fixed.size())) {
    Allocation New{Each.Where, Each.Bytes, Each.StackOffset};
    New.IsStated = Each.Where != Space::Scratch;
    if (Each.Where == Space::DynamicShared) {
      New.Bytes = Launch.Config.SharedBytes;
      New.IsStated = Launch.SharedBytesFrom != Provenance::MadeUp;
    }
    Fixed.push_back(std::move(New));
  }
}

/// What the launch does not say of an argument is made up.
void Memory::passArguments(const Replay &Launch) {
  for (size_t Id = 1; Id < Fixed.size() && Fixed[Id].Where == Space::Parameter;
       ++Id) {
    Cells &Held = Fixed[Id].Held;
    makeUp(*In.P.Objects[Id].Of, Contents::Settings, {Id, mark::Invented},
           Held);
    for (const Scalar &Each : Launch.Scalars) {
      if (Each.Parameter + 1 != static_cast<int64_t>(Id) ||
          Each.Offset + Each.Bytes > std::ssize(Held.Bits) || Each.Bytes > 8)
        continue;
      const uint64_t Bits =
          Each.Bits + (Each.Region ? addressOf(FirstBuffer + *Each.Region) : 0);
      std::memcpy(&Held.Bits[Each.Offset], &Bits, Each.Bytes);
      std::fill_n(&Held.Marks[Each.Offset], Each.Bytes, markOf(Each.From));
    }
  }
}

Allocation *Memory::find(uint64_t Address) {
  const uint32_t Id = objectAt(Address);
  if (Id < Fixed.size() && Fixed[Id].Where == Space::Variable)
    return &Global.Variables.try_emplace(Id, Fixed[Id]).first->second;
  if (Id < Fixed.size())
    return Id == 0 || Fixed[Id].Where == Space::Code ? nullptr : &Fixed[Id];
  if (isOfPeer(Id) && peerOf(Id) < In.All.clusterSize()) {
    Memory &Peer = *Global.OfBlocks[In.ownerOf(Id)];
    Peer.addObjects();
    return Peer.find(addressOf(withoutPeer(Id)));
  }
  return Id - FirstBuffer < Global.Buffers.size()
             ? &Global.Buffers[Id - FirstBuffer]
             : nullptr;
}

Space Memory::spaceAt(uint64_t Address) const {
  const uint32_t Id = withoutPeer(objectAt(Address));
  return Id < Fixed.size() ? Fixed[Id].Where : Space::Buffer;
}

/// Each object starts in the middle of a window of its own.
uint64_t Memory::toShared(uint64_t Address) {
  if (!isShared(spaceAt(Address)))
    return Address;
  if (!llvm::is_contained(Windows, objectAt(Address)))
    Windows.push_back(objectAt(Address));
  const uint64_t Window =
      llvm::find(Windows, objectAt(Address)) - Windows.begin();
  return ((2 * Window + 1) << (WindowBits - 1)) + offsetAt(Address);
}

uint64_t Memory::fromShared(uint64_t Address) const {
  const uint64_t Window = Address >> WindowBits;
  return Window == 0 || Window >= Windows.size()
             ? Address
             : addressOf(Windows[Window]) + Address -
                   ((2 * Window + 1) << (WindowBits - 1));
}

const std::vector<Leaf> &Memory::leaves(const ir::Type &Of) {
  const auto [Known, IsNew] = Leaves.try_emplace(&Of);
  if (IsNew)
    Known->second = leavesOf(Of);
  return Known->second;
}

Mark Memory::poison(uint32_t Site, unsigned Thread,
                    llvm::function_ref<Fault()> Describe) {
  if (const Mark Known = OriginAt.lookup({Site, Thread}))
    return Known;
  if (Origins.size() >= MaxOrigins)
    return mark::Invented;
  Origins.push_back(Describe());
  return OriginAt[{Site, Thread}] = mark::Poison + Origins.size() - 1;
}

void Memory::misuse(Mark Poisoned, const Thread &By, uint32_t Site,
                    Fault::Use How) {
  if (Poisoned >= mark::Poison)
    for (const auto &Each : Watching)
      Each->misuse(Origins[Poisoned - mark::Poison], By, Site, How);
}

Value Memory::makeUp(Value Seed, Format As) const {
  constexpr uint64_t Positions = 1024;
  const bool IsOwn = mark::isOwn(Seed.Marked);
  return {simulate::makeUp(Kind,
                           IsOwn ? Contents::Elements : Contents::Settings,
                           Seed.Bits % Positions, Seed.Bits, As),
          std::max<Mark>(Seed.Marked, mark::Invented)};
}

void Memory::makeUp(const ir::Type &Of, Contents Holds, Value Seed,
                    Cells &Into) {
  const Mark Marked = std::max<Mark>(Seed.Marked, mark::Invented);
  Into.Bits.assign(Of.Bytes.value_or(0), 0);
  Into.Marks.assign(Into.Bits.size(), Marked);
  for (const Leaf &Each : leaves(Of)) {
    const uint64_t Own = mix(Seed.Bits, Each.Offset);
    const uint64_t Bits =
        Each.IsPointer
            ? Global.newBuffer()
            : simulate::makeUp(Kind, Holds, Own % WarpSize, Own, Each.As);
    std::memcpy(&Into.Bits[Each.Offset], &Bits, Each.As.size());
    if (Each.IsPointer)
      std::fill_n(&Into.Marks[Each.Offset], Each.As.size(), mark::Chosen);
  }
}

Value Memory::stray(const Thread &By, uint32_t Site, Value Index,
                    int64_t Length) {
  const simulate::Site &At = In.P.Sites[Site];
  Strays[By.Rank] = {.Own = {At.Where, By.Rank},
                     .Name = At.Name.str(),
                     .Offset = static_cast<int64_t>(Index.Bits),
                     .Length = Length,
                     .IsMember = true};
  return {addressOf(StrayObject), Index.Marked};
}

/// A read gives poison, since its value may well be dropped. An index that
/// comes from made-up data is taken to be in range in real data.
Mark Memory::outside(Thread &By, const Access &Made, const Allocation *Target) {
  const bool IsStray = objectAt(Made.Address.Bits) == StrayObject;
  if (Made.Address.Marked > mark::Steered || By.Control == mark::Invented ||
      (Target && (!Target->IsStated ||
                  (isSparse(Target->Where) && By.Control >= mark::Steered))))
    return std::max<Mark>(Made.Address.Marked, mark::Invented);
  if (!Target && !IsStray) {
    Failure = "a thread uses an address that lies in no buffer";
    return mark::Invented;
  }
  auto Describe = [&] {
    Fault Seen =
        IsStray ? Strays[By.Rank] : In.faultAt(Fault::OutOfBounds, By, Made);
    Seen.Own.Writes = Made.Writes;
    Seen.Length = IsStray ? Seen.Length : Target->Bytes;
    return Seen;
  };
  if (!Made.Writes)
    return poison(Made.Site, By.Rank, Describe);
  if (By.Control < mark::Poison)
    In.report(Describe());
  return mark::Invented;
}

Memory::Stretch Memory::reach(Thread &By, const Access &Made,
                              Allocation &Target) {
  const int64_t Offset = offsetAt(Made.Address.Bits), End = Offset + Made.Bytes;
  if (Offset < 0 || End > MaxDenseBytes ||
      (Target.IsStated && End > Target.Bytes))
    return {};
  if (Target.Where == Space::Local)
    return {&By.Own.Stack.Bits[Target.StackOffset + Offset],
            &By.Own.Stack.Marks[Target.StackOffset + Offset]};
  Target.Held.grow(End, mark::Unfilled);
  return {&Target.Held.Bits[Offset], &Target.Held.Marks[Offset]};
}

/// \p Parts repeat every \p Period bytes.
void Memory::readBytes(Thread &By, const Access &Made,
                       llvm::ArrayRef<Leaf> Parts, int64_t Period,
                       Stretch Into) {
  const Value Address = Made.Address;
  Allocation *From = find(Address.Bits);
  By.HasGuessed |= Address.Marked >= mark::Data;
  if (From && isSparse(From->Where) && admitRead(By, Made, *From))
    return readGlobal(By, Made, *From, Parts, Period, Into);
  const Stretch Held =
      From && !isSparse(From->Where) ? reach(By, Made, *From) : Stretch();
  if (!Held.Bits) {
    std::fill_n(Into.Bits, Made.Bytes, 0);
    std::fill_n(Into.Marks, Made.Bytes, outside(By, Made, From));
    return;
  }
  if (isShared(From->Where))
    for (const auto &Each : Watching)
      Each->access(By, Made);
  std::memcpy(Into.Bits, Held.Bits, Made.Bytes);
  Mark Unwritten = 0;
  for (int64_t I = 0; I < Made.Bytes; ++I) {
    Into.Marks[I] = std::max(Held.Marks[I], Address.Marked);
    if (Into.Marks[I] != mark::Unfilled)
      continue;
    if (Unwritten == 0)
      Unwritten =
          !isShared(From->Where) || From->IsScattered ||
                  Address.Marked > mark::Steered || By.Control == mark::Invented
              ? Mark{mark::Invented}
              : poison(Made.Site, By.Rank,
                       [&] { return In.faultAt(Fault::Unwritten, By, Made); });
    In.All.IsInDoubt |= Unwritten == mark::Invented && isShared(From->Where);
    Into.Marks[I] = Unwritten;
    Into.Bits[I] =
        Unwritten == mark::Invented ? 0 : garbageAt(Address.Bits + I);
  }
}

void Memory::writeBytes(Thread &By, Access Made, Stretch From) {
  const Value Address = Made.Address;
  Allocation *Target = find(Address.Bits);
  const Mark Least =
      std::max(By.Control, Address.Marked >= mark::Steered ? Address.Marked
                                                           : Mark{mark::Known});
  By.HasGuessed |= Address.Marked >= mark::Data;
  for (Mark &Each :
       llvm::MutableArrayRef(From.Marks, Least == mark::Known ? 0 : Made.Bytes))
    Each = std::max(Each, Least);
  if (!Target || Target->Where != Space::Local)
    misuse(Address.Marked, By, Made.Site, Fault::InAddress);
  if (Target && isSparse(Target->Where)) {
    misuse(By.Control, By, Made.Site, Fault::InBranch);
    return writeGlobal(By, Made, *Target, From);
  }
  if (Target && Address.Marked >= mark::Data)
    Target->IsScattered = true;
  const Stretch Held = Target ? reach(By, Made, *Target) : Stretch();
  if (!Held.Bits) {
    outside(By, Made, Target);
    return;
  }
  if (isShared(Target->Where)) {
    In.All.IsInDoubt |=
        From.Marks[0] >= mark::Poison &&
        Origins[From.Marks[0] - mark::Poison].Is == Fault::MissingLane;
    Made.Changes = Made.IsInLibrary || Held.Marks[0] == mark::Unfilled ||
                   std::memcmp(Held.Bits, From.Bits, Made.Bytes) != 0;
    for (const auto &Each : Watching)
      Each->access(By, Made);
  }
  std::memcpy(Held.Bits, From.Bits, Made.Bytes);
  std::copy_n(From.Marks, Made.Bytes, Held.Marks);
}

Value Memory::load(Thread &By, const Access &Made, Format As, uint8_t Flags) {
  const bool IsPointer = (Flags & Instruction::IsPointer) != 0;
  if (Allocation *From = find(Made.Address.Bits);
      From && isSparse(From->Where) && !From->HasPages &&
      !From->UnwrittenFrom && admitRead(By, Made, *From)) {
    By.HasGuessed |= Made.Address.Marked >= mark::Data;
    return invent(*From, Made.Address, As, IsPointer);
  }
  uint64_t Bits = 0;
  std::array<Mark, sizeof Bits> Marks;
  readBytes(By, Made, Leaf{0, As, IsPointer}, Made.Bytes,
            {reinterpret_cast<uint8_t *>(&Bits), Marks.data()});
  const Mark Marked = markOfBytes(Marks.data(), Made.Bytes);
  return {wrapped(Bits, As),
          (Flags & Instruction::MayBeUnset) != 0 && Marked >= mark::Poison
              ? Mark{mark::Known}
              : Marked};
}

void Memory::store(Thread &By, Access Made, Value Stored) {
  if (Stored.Marked == mark::OfWarp && isShared(spaceAt(Made.Address.Bits)))
    Stored.Marked = mark::Handed;
  std::array<Mark, sizeof Stored.Bits> Marks;
  Marks.fill(Stored.Marked);
  Made.Writes = true;
  Made.Stored = Stored.Marked;
  if (Stored.Marked >= mark::Poison && isSparse(spaceAt(Made.Address.Bits)))
    misuse(Stored.Marked, By, Made.Site, Fault::InResult);
  writeBytes(By, Made,
             {reinterpret_cast<uint8_t *>(&Stored.Bits), Marks.data()});
}

void Memory::read(Thread &By, const Access &Made, const ir::Type *Of,
                  Cells &Into) {
  static constexpr Leaf Word{0, {Format::Unsigned, 4}};
  Into.Bits.assign(Made.Bytes, 0);
  Into.Marks.resize(Made.Bytes);
  const bool IsTyped =
      Of && Of->Bytes > 0 && isSparse(spaceAt(Made.Address.Bits));
  readBytes(By, Made, IsTyped ? llvm::ArrayRef(leaves(*Of)) : Word,
            IsTyped ? *Of->Bytes : Word.As.size(),
            {Into.Bits.data(), Into.Marks.data()});
}

/// A struct is often stored with padding, or with a member left unset on
/// purpose.
void Memory::write(Thread &By, Access Made, const ir::Type *Of, Cells &From) {
  Made.Writes = true;
  auto IsPoison = [](Mark Each) { return Each >= mark::Poison; };
  if (isSparse(spaceAt(Made.Address.Bits)) &&
      llvm::any_of(From.Marks, IsPoison)) {
    if (llvm::all_of(From.Marks, IsPoison))
      misuse(From.Marks[0], By, Made.Site, Fault::InResult);
    else if (Of && Of->Bytes <= Made.Bytes)
      for (const Leaf &Each : leaves(*Of))
        if (const Mark Own =
                markOfBytes(&From.Marks[Each.Offset], Each.As.size());
            Each.IsCertain && IsPoison(Own) &&
            Origins[Own - mark::Poison].Is != Fault::Unset)
          misuse(Own, By, Made.Site, Fault::InResult);
  }
  writeBytes(By, Made, {From.Bits.data(), From.Marks.data()});
}

} // namespace launchlint::simulate
