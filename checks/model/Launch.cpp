#include "model/Launch.h"

namespace launchlint {

std::vector<Expr> Launch::numbers() const {
  std::vector<Expr> Numbers(Grid.begin(), Grid.end());
  Numbers.insert(Numbers.end(), Block.begin(), Block.end());
  Numbers.push_back(SharedBytes);
  for (const Argument &Passed : Arguments)
    for (const Field &Part : Passed.Fields)
      if (Part.Type == Element::Integer)
        Numbers.push_back(Part.Value);
  return Numbers;
}

bool Launch::isGiven(const Buffer *Target) const {
  return std::ranges::find(Buffers, Target, &BufferState::Target) !=
         Buffers.end();
}

Expr Launch::started(Kinds Indices) const {
  Expr Started = 1;
  // Index 0 exists even where the size is opaque.
  auto Below = [](Expr Index, Expr Size) { return Index < maximum(Size, 1); };
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    if ((Indices & kind::threadIdx(Axis)) != 0)
      Started = Started && Below(ThreadIdx[Axis], Block[Axis]);
    if ((Indices & kind::blockIdx(Axis)) != 0)
      Started = Started && Below(BlockIdx[Axis], Grid[Axis]);
  }
  return Started;
}

} // namespace launchlint
