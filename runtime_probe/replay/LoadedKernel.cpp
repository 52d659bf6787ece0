#include "runtime_probe/replay/LoadedKernel.h"

#include "model/Architecture.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/MathExtras.h"

#include <cstring>

namespace launchlint::probe {
namespace {

using KernelTable = llvm::StringMap<cuda::Handle>;

const KernelTable &kernelsOf(const std::string &Path) {
  static llvm::StringMap<KernelTable> Modules;
  auto [Entry, IsNew] = Modules.try_emplace(Path);
  if (!IsNew)
    return Entry->second;
  cuda::Handle Module = nullptr;
  unsigned Count = 0;
  cuda::LoadModule(&Module, Path.c_str());
  cuda::CountKernels(&Count, Module);
  std::vector<cuda::Handle> Functions(Count);
  if (Count > 0)
    cuda::ListKernels(Functions.data(), Count, Module);
  for (cuda::Handle Function : Functions) {
    const char *Name = nullptr;
    cuda::GetKernelName(&Name, Function);
    Entry->second[kernelKey(Name)] = Function;
  }
  return Entry->second;
}

/// A size that does not fit must stay too large, not wrap to a legal one.
unsigned narrow(int64_t Size) {
  return static_cast<unsigned>(std::min<uint64_t>(Size, UINT_MAX));
}

} // namespace

std::optional<LoadedKernel> LoadedKernel::find(const Run &Wanted) {
  const Replay &Launch = Wanted.Launch;
  cuda::Handle Function =
      kernelsOf(Wanted.Module).lookup(kernelKey(Launch.Kernel));
  if (!Function)
    return std::nullopt;
  cuda::LoadKernel(Function);
  // A request that the device cannot meet shows when the launch is rejected.
  if (Launch.SharedOptIn > 0)
    cuda::SetKernelAttribute.attempt(
        Function, cuda::KernelAttribute::MaxDynamicShared,
        static_cast<int>(std::min<int64_t>(Launch.SharedOptIn, INT_MAX)));
  if (Launch.AllowsLargeClusters)
    cuda::SetKernelAttribute.attempt(
        Function, cuda::KernelAttribute::AllowsLargeClusters, 1);
  return LoadedKernel(Function, Launch);
}

cuda::Address LoadedKernel::addressOf(const char *Variable) const {
  cuda::Handle Module = nullptr;
  cuda::Address Found = 0;
  cuda::GetModule(&Module, Function);
  cuda::GetGlobal(&Found, nullptr, Module, Variable);
  return Found;
}

Resources LoadedKernel::resources(const Device &Gpu) const {
  int Registers = 0, MaxThreads = 0, Grid = 0, Suggested = 0, Blocks = 0;
  cuda::GetKernelAttribute(&Registers, cuda::KernelAttribute::Registers,
                           Function);
  cuda::GetKernelAttribute(&MaxThreads, cuda::KernelAttribute::MaxThreads,
                           Function);
  // These fail for an illegal configuration, which leaves their answers at 0.
  const Geometry &Config = Launch->Config;
  const int64_t Threads = std::min<int64_t>(Config.Block.volume(), INT_MAX);
  cuda::SuggestBlock.attempt(&Grid, &Suggested, Function, nullptr,
                             Config.SharedBytes, 0);
  cuda::GetActiveBlocks.attempt(&Blocks, Function, static_cast<int>(Threads),
                                Config.SharedBytes);
  const int64_t Resident =
      Blocks * llvm::divideCeilSigned(Threads, WarpSize) * WarpSize;
  return {Registers, MaxThreads, Suggested, 100 * Resident / Gpu.ThreadsPerSm};
}

void LoadedKernel::bind(const Buffers &Memory) {
  for (auto [Position, Expected] : llvm::enumerate(Launch->ParameterBytes)) {
    size_t Offset = 0, Size = 0;
    cuda::GetParameter(Function, Position, &Offset, &Size);
    if (static_cast<int64_t>(Size) != Expected)
      abandon("nvcc gives parameter " + llvm::Twine(Position + 1) + " " +
              llvm::Twine(Size) + " bytes where the model has " +
              llvm::Twine(Expected));
    Parameters.emplace_back(Size);
  }
  for (const Scalar &S : Launch->Scalars) {
    const uint64_t Bits = S.Bits + (S.Region ? Memory.base(*S.Region) : 0);
    std::memcpy(&Parameters[S.Parameter][S.Offset], &Bits,
                std::min<size_t>(S.Bytes, sizeof Bits));
  }
}

cuda::Status LoadedKernel::enqueue() {
  std::vector<void *> Arguments;
  Arguments.reserve(Parameters.size());
  for (Bytes &Parameter : Parameters)
    Arguments.push_back(Parameter.data());
  const Geometry &C = Launch->Config;
  if (const std::optional<Shape> &Sides = Launch->Cluster) {
    auto Narrowed = [](const Shape &S) {
      return std::array{narrow(S[0]), narrow(S[1]), narrow(S[2])};
    };
    cuda::ClusterAttribute Cluster;
    llvm::copy(Narrowed(*Sides), Cluster.Sides.begin());
    const cuda::LaunchConfig Config{
        Narrowed(C.Grid), Narrowed(C.Block), narrow(C.SharedBytes),
        nullptr,          &Cluster,          1};
    return cuda::LaunchConfigured.attempt(&Config, Function, Arguments.data(),
                                          nullptr);
  }
  auto Through = [&](const auto &Entry, auto... Extra) {
    return Entry.attempt(
        Function, narrow(C.Grid[0]), narrow(C.Grid[1]), narrow(C.Grid[2]),
        narrow(C.Block[0]), narrow(C.Block[1]), narrow(C.Block[2]),
        narrow(C.SharedBytes), nullptr, Arguments.data(), Extra...);
  };
  return Launch->Cooperative ? Through(cuda::LaunchCooperative)
                             : Through(cuda::Launch, nullptr);
}

bool LoadedKernel::run(Outcome &Result) {
  Result.Launch = cuda::errorName(enqueue());
  Result.Synchronize = cuda::errorName(cuda::Synchronize.attempt());
  return Result.passed();
}

} // namespace launchlint::probe
