#include "runtime_probe/replay/Buffers.h"

#include "llvm/Support/MathExtras.h"

namespace launchlint::probe {
namespace {

/// Absorbs strays that the model did not foresee, such as indices in the data.
constexpr int64_t Slack = 1 << 20;
/// What cudaMalloc guarantees.
constexpr int64_t Alignment = 256;
constexpr uint64_t Chunk = 512 << 20;

cuda::Address allocate(const Region &R) {
  const uint64_t Lead = llvm::alignTo(R.Lead, Alignment) + Slack;
  const uint64_t Total = Lead + R.Misalignment + R.Bytes + Slack;
  cuda::Address Start = 0;
  cuda::Allocate(&Start, Total);
  cuda::Set(Start, 0, Total);
  return Start + Lead + R.Misalignment;
}

/// cudaMalloc rounds up and packs buffers together, which hides most overruns.
cuda::Address allocateBesideGuard(const Region &R) {
  const cuda::AllocationProperties Properties;
  const cuda::AccessRights Rights;
  size_t Page = 0;
  cuda::GetPageSize(&Page, &Properties, 0);
  // A wrapped index points gigabytes ahead. One chunk, mapped over and over,
  // serves for all that.
  const uint64_t Repeated = llvm::alignDown(R.Lead, Chunk);
  const uint64_t Lead = R.Lead - Repeated;
  const uint64_t Mapped = llvm::alignTo(Lead + R.Bytes + Slack, Page);
  const uint64_t Guard = llvm::alignTo(R.GuardBytes + 1, Page);
  cuda::Address Reserved = 0;
  uint64_t Pages = 0;
  cuda::Reserve(&Reserved, Guard + Repeated + Mapped + Guard, 0, 0, 0);
  const cuda::Address Start = Reserved + Guard + Repeated;
  if (Repeated > 0)
    cuda::CreatePages(&Pages, Chunk, &Properties, 0);
  for (uint64_t Back = Repeated; Back > 0; Back -= Chunk)
    cuda::Map(Start - Back, Chunk, 0, Pages, 0);
  cuda::CreatePages(&Pages, Mapped, &Properties, 0);
  cuda::Map(Start, Mapped, 0, Pages, 0);
  cuda::Permit(Start - Repeated, Repeated + Mapped, &Rights, 1);
  const uint64_t Ahead = std::min<uint64_t>(Repeated, Chunk);
  cuda::Set(Start - Ahead, 0, Ahead + Mapped);
  return R.Place == Placement::GuardAfter ? Start + Mapped - R.Bytes
                                          : Start + Lead;
}

bool isFilled(const Region &R) {
  return R.Place != Placement::Host && R.Place != Placement::Freed;
}

} // namespace

Buffers::Buffers(llvm::ArrayRef<Region> Regions) : Regions(Regions) {
  std::vector<cuda::Address> ToFree;
  for (const Region &R : Regions) {
    cuda::Address Base = 0;
    switch (R.Place) {
    case Placement::Device:
      Base = allocate(R);
      break;
    case Placement::GuardAfter:
    case Placement::GuardBefore:
      Base = allocateBesideGuard(R);
      break;
    case Placement::Host:
      Base = reinterpret_cast<cuda::Address>(
          HostMemory.emplace_back(R.Bytes + Slack).data());
      break;
    case Placement::Freed:
      // Large enough for pages of its own, which freeing unmaps.
      cuda::Allocate(&Base, R.Bytes + 4 * Slack);
      ToFree.push_back(Base);
      break;
    }
    Bases.push_back(Base);
  }
  for (cuda::Address Base : ToFree)
    cuda::Free(Base);
}

void Buffers::fill(size_t Position, const Bytes &Pattern) const {
  const size_t Total = Regions[Position].Bytes;
  size_t Done = std::min(Pattern.size(), Total);
  if (Done > 0)
    cuda::Upload(Bases[Position], Pattern.data(), Done);
  for (; Done < Total; Done *= 2)
    cuda::Copy(Bases[Position] + Done, Bases[Position],
               std::min(Done, Total - Done));
  for (const Poke &Each : Regions[Position].Pokes)
    if (Each.Offset >= 0 &&
        std::cmp_less_equal(Each.Offset + Each.Bytes, Total))
      cuda::Upload(Bases[Position] + Each.Offset, &Each.Bits,
                   std::min<size_t>(Each.Bytes, sizeof Each.Bits));
}

void Buffers::fillAll(bool Noise) const {
  for (auto [Position, R] : llvm::enumerate(Regions))
    if (isFilled(R))
      fill(Position,
           pattern(R, Noise || !R.Read ? std::optional<unsigned>(7 * Position)
                                       : std::nullopt));
}

Bytes Buffers::read(size_t Position, int64_t Count) const {
  Bytes Data(Count);
  if (Count > 0)
    cuda::Download(Data.data(), Bases[Position], Count);
  return Data;
}

} // namespace launchlint::probe
