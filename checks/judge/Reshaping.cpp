#include "judge/Reshaping.h"

#include "model/Architecture.h"

namespace launchlint {
namespace {

using simulate::Fault;
using simulate::Output;

/// The first byte of \p More that \p Less lacks, if it has nothing else.
std::optional<int64_t> firstMissing(const Output &Less, const Output &More) {
  auto Holds = [](const Output &All, std::pair<int64_t, int64_t> Part) {
    const auto Others =
        llvm::partition_point(All.Stretches, [&](const auto &Each) {
          return Each.second < Part.second;
        });
    return Others != All.Stretches.end() && Others->first <= Part.first;
  };
  if (Less.Stretches.empty() ||
      !llvm::all_of(Less.Stretches,
                    [&](const auto &Part) { return Holds(More, Part); }))
    return std::nullopt;
  const auto [Own, Other] = llvm::mismatch(Less.Stretches, More.Stretches);
  if (Other == More.Stretches.end())
    return std::nullopt;
  return Own != Less.Stretches.end() && Own->first == Other->first
             ? Own->second
             : Other->first;
}

/// Pairs of shapes. If both write the same, it is the kernel that ends the
/// work.
std::vector<std::pair<Geometry, Geometry>> otherShapes(const Geometry &Own,
                                                       bool MayGrowBlock) {
  constexpr int64_t MostBlocksToMerge = 64;
  std::vector<std::pair<Geometry, Geometry>> All;
  auto Add = [&](Shape Geometry::*Sides, int64_t One, int64_t Other) {
    auto &[First, Second] = All.emplace_back(Own, Own);
    (First.*Sides)[0] = One;
    (Second.*Sides)[0] = Other;
  };
  Add(&Geometry::Grid, 4 * Own.Grid[0] + 1, 5 * Own.Grid[0] + 2);
  if (MayGrowBlock && Own.Block.volume() == Own.Block[0] &&
      Own.Block[0] <= MaxBlockThreads / 4)
    Add(&Geometry::Block, MaxBlockThreads / 2, MaxBlockThreads);
  if (Own.Grid[0] > 1 && Own.Grid[0] <= MostBlocksToMerge)
    Add(&Geometry::Grid, 1, 1);
  return All;
}

} // namespace

std::optional<Fault> findNeverWritten(
    simulate::Trial Given, bool MayGrowBlock,
    llvm::function_ref<simulate::Run(const simulate::Trial &)> Run) {
  Given.KeepsOutput = true;
  const simulate::Run Own = Run(Given);
  if (llvm::all_of(Own.Outputs,
                   [](const Output &Each) { return Each.Stretches.empty(); }))
    return std::nullopt;
  Given.StepsForWholeGrid *= 8;
  const Geometry Written = Given.Launch.Config;
  auto OutputsOf = [&](const Geometry &Config) {
    Given.Launch.Config = Config;
    simulate::Run Made = Run(Given);
    return std::ranges::count(Made.Faults, Fault::OutOfBounds, &Fault::Is) == 0
               ? std::move(Made.Outputs)
               : std::vector<Output>();
  };
  for (const auto &[First, Second] : otherShapes(Written, MayGrowBlock))
    for (const auto [I, More] : llvm::enumerate(OutputsOf(First)))
      if (const std::optional<int64_t> Missing =
              firstMissing(Own.Outputs[I], More))
        if (const std::vector<Output> Again = OutputsOf(Second);
            I < Again.size() && Again[I].Stretches == More.Stretches)
          return Fault{.Is = Fault::NeverWritten,
                       .Own = {.Where = More.Where, .Block = Shape()},
                       .Name = First.str(),
                       .Offset = *Missing,
                       .IsGlobal = true,
                       .Region = I};
  return std::nullopt;
}

} // namespace launchlint
