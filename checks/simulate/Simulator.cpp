#include "simulate/Simulator.h"

#include "simulate/Block.h"

namespace launchlint::simulate {
namespace {

std::vector<int64_t> keyOf(const Trial &Wanted) {
  const Geometry &Config = Wanted.Launch.Config;
  std::vector<int64_t> Key{static_cast<int64_t>(Wanted.Data), Wanted.KeepsData,
                           Config.SharedBytes,
                           static_cast<int64_t>(Wanted.Launch.SharedBytesFrom),
                           std::ssize(Wanted.Blocks)};
  for (const Shape &Each :
       llvm::concat<const Shape>(llvm::ArrayRef(Config.Grid),
                                 llvm::ArrayRef(Config.Block), Wanted.Blocks))
    llvm::append_range(Key, Each);
  for (const Scalar &Each : Wanted.Launch.Scalars)
    llvm::append_values(Key, Each.Parameter, Each.Offset, Each.Bits,
                        Each.Region.value_or(-1),
                        static_cast<int64_t>(Each.From));
  return Key;
}

} // namespace

Simulator::Simulator(const Linker &Link) : Link(Link) {}
Simulator::~Simulator() = default;

Run Simulator::run(const ir::Function &Kernel, const Trial &Wanted,
                   int64_t MaxSteps) {
  const auto [Known, IsNew] = Done.try_emplace({&Kernel, keyOf(Wanted)});
  if (!IsNew &&
      (!Known->second.IsOutOfSteps || Known->second.Steps >= MaxSteps)) {
    Run Again = Known->second;
    Again.Steps = 0;
    return Again;
  }
  if (std::exchange(Compiled, &Kernel) != &Kernel) {
    Code = std::make_unique<Compiler>(Link, Kernel);
    // Large contexts would stay large for the kernels that follow.
    Spare.clear();
  }
  Run Result;
  std::vector<std::map<int64_t, Poke>> Log(Wanted.Launch.Regions.size());
  int64_t StepsLeft = MaxSteps, OfFirst = 0;
  for (const Shape &Index : Wanted.Blocks) {
    if (StepsLeft < 2 * OfFirst)
      break;
    Block Running(*Code, Wanted.Launch, Index, Wanted.Data, StepsLeft, Spare);
    Running.memory().Log = Wanted.KeepsData ? &Log : nullptr;
    Result.Stopped = Running.run();
    for (Fault &Seen : Running.takeFaults())
      if (llvm::none_of(Result.Faults,
                        [&](const Fault &Each) { return Each.isLike(Seen); }))
        Result.Faults.push_back(std::move(Seen));
    if (!Result.Stopped.empty())
      break;
    OfFirst = std::max(OfFirst, MaxSteps - StepsLeft);
  }
  Result.IsOutOfSteps = Result.Stopped == OutOfSteps;
  Result.Steps = MaxSteps - StepsLeft;
  for (const std::map<int64_t, Poke> &Each : Log)
    llvm::append_range(Result.Data.emplace_back(),
                       llvm::make_second_range(Each));
  return Known->second = Result;
}

} // namespace launchlint::simulate
