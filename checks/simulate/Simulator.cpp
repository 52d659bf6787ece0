#include "simulate/Simulator.h"

#include "simulate/Grid.h"

namespace launchlint::simulate {
namespace {

std::vector<int64_t> keyOf(const Trial &Wanted) {
  const Geometry &Config = Wanted.Launch.Config;
  std::vector<int64_t> Key{static_cast<int64_t>(Wanted.Data),
                           Wanted.KeepsData,
                           Config.SharedBytes,
                           static_cast<int64_t>(Wanted.Launch.SharedBytesFrom),
                           Wanted.KeepsOutput,
                           Wanted.KnowsGrid,
                           Wanted.StepsForWholeGrid};
  for (const Shape &Each :
       {Config.Grid, Config.Block, Wanted.First.value_or(Shape()),
        Wanted.Launch.Cluster.value_or(Shape())})
    llvm::append_range(Key, Each);
  for (const Region &Each : Wanted.Launch.Regions)
    llvm::append_values(Key, Each.IsStated ? Each.Bytes : -1, Each.Written,
                        Each.UnwrittenFrom.value_or(-1),
                        static_cast<int64_t>(Each.UsedAs));
  for (const Scalar &Each : Wanted.Launch.Scalars)
    llvm::append_values(Key, Each.Parameter, Each.Offset, Each.Bits,
                        Each.Region.value_or(-1),
                        static_cast<int64_t>(Each.From));
  for (const auto &[Where, Bits] : Wanted.GivenReads)
    llvm::append_values(Key, Where.Begin, Bits);
  return Key;
}

} // namespace

Simulator::Simulator(const Linker &Link) : Link(Link) {}
Simulator::~Simulator() = default;

Run Simulator::run(const ir::Function &Kernel, const Trial &Wanted,
                   int64_t MaxSteps) {
  // Traces are too large to keep, and no key tells one program's data from
  // another's.
  if (!Wanted.Traced.empty() ||
      llvm::any_of(Wanted.Launch.Regions,
                   [](const Region &Each) { return Each.Holds != nullptr; }))
    return runGrid(codeOf(Kernel), Wanted, MaxSteps, Spare);
  const auto [Known, IsNew] = Done.try_emplace({&Kernel, keyOf(Wanted)});
  if (!IsNew &&
      (!Known->second.IsOutOfSteps || Known->second.Steps >= MaxSteps)) {
    Run Again = Known->second;
    Again.Steps = 0;
    return Again;
  }
  return Known->second = runGrid(codeOf(Kernel), Wanted, MaxSteps, Spare);
}

Compiler &Simulator::codeOf(const ir::Function &Kernel) {
  if (std::exchange(Compiled, &Kernel) != &Kernel) {
    Code = std::make_unique<Compiler>(Link, Kernel);
    // Large contexts would stay large for the kernels that follow.
    Spare.clear();
  }
  return *Code;
}

} // namespace launchlint::simulate
