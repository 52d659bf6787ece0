#include "rules/Warp.h"

#include "contract/OtherThread.h"
#include "model/Architecture.h"
#include "solve/Search.h"

#include <set>

namespace launchlint {

std::optional<Lanes> evaluateWarp(Expr Value, Expr Guard, const Launch &L,
                                  const Assignment &At) {
  const Int Threads = At.at(volume(L.Block));
  if (Threads <= 0)
    return std::nullopt;
  const Int Width = At.at(L.Block[0]), Height = At.at(L.Block[1]);
  const Int First = At.at(threadRank(L)) / WarpSize * WarpSize;
  Assignment Lane = At.fork();
  startOpenLoops(Lane, {Value, Guard});
  Lanes Values(WarpSize);
  for (Int Rank = First; Rank < std::min(First + WarpSize, Threads); ++Rank) {
    Lane.set(L.ThreadIdx[0], Rank % Width);
    Lane.set(L.ThreadIdx[1], Rank / Width % Height);
    Lane.set(L.ThreadIdx[2], Rank / Width / Height);
    std::optional<Int> Active = Lane[Guard];
    if (Active == Int(0))
      continue;
    Values[Rank - First] = Lane[Value];
    if (!Active || !Values[Rank - First])
      return std::nullopt;
  }
  return Values;
}

unsigned activeLanes(const Lanes &Values) {
  return llvm::count_if(Values, [](auto Value) { return Value.has_value(); });
}

SectorCount countSectors(const Lanes &Offsets, unsigned Bytes) {
  std::set<Int> Sectors, Distinct;
  for (std::optional<Int> Offset : Offsets) {
    if (!Offset)
      continue;
    Distinct.insert(*Offset);
    for (Int S = *Offset / SectorBytes;
         S <= (*Offset + Bytes - 1) / SectorBytes; ++S)
      Sectors.insert(S);
  }
  return {static_cast<unsigned>(Sectors.size()),
          static_cast<unsigned>(
              ceilDiv(Int(Distinct.size()) * Bytes, SectorBytes))};
}

unsigned bankConflictDegree(const Lanes &Offsets, unsigned Bytes) {
  // Wide accesses are served a half or a quarter of the warp at a time.
  const unsigned Words = std::clamp(Bytes / 4, 1U, 4U);
  const unsigned Together = WarpSize / Words;
  size_t Degree = 1;
  for (unsigned First = 0; First + Together <= WarpSize; First += Together) {
    std::array<std::set<Int>, SharedBanks> Banks;
    for (std::optional<Int> Offset :
         llvm::ArrayRef(Offsets).slice(First, Together))
      for (unsigned W = 0; Offset && *Offset >= 0 && W < Words; ++W) {
        Int Word = *Offset / 4 + W;
        Banks[Word % SharedBanks].insert(Word);
        Degree = std::max(Degree, Banks[Word % SharedBanks].size());
      }
  }
  return Degree;
}

} // namespace launchlint
