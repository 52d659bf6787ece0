#include "runtime_probe/replay/Actions.h"

#include "runtime_probe/replay/LoadedKernel.h"
#include "runtime_probe/replay/Tracer.h"

#include <thread>

namespace launchlint::probe {
namespace {

constexpr int WarmUpRounds = 3, FewestRounds = 5, MostRounds = 21;
constexpr double TimingMilliseconds = 500;
/// The perturbed elements belong to the first block, whose results come first.
constexpr int64_t WatchedBytes = 1 << 16;

constexpr std::chrono::milliseconds BusyTime{100};

Outcome transfer(const Replay &Wanted) {
  const int64_t Room = Wanted.Regions.front().Bytes;
  cuda::Address Start = 0;
  cuda::Allocate(&Start, Room);
  cuda::Set(Start, 0, Room);
  Outcome Result{.Launch = cuda::errorName(
                     cuda::Set.attempt(Start, 1, Wanted.TargetBytes))};
  Bytes Held(Room);
  cuda::Download(Held.data(), Start, Room);
  Result.Elements = {.Count = llvm::count(Held, 0), .Of = Room};
  return Result;
}

Device describeDevice() {
  cuda::Init(0);
  auto Attribute = [](cuda::DeviceAttribute Which) -> int64_t {
    int Value = 0;
    cuda::GetDeviceAttribute(&Value, Which, 0);
    return Value;
  };
  std::array<char, 256> Name{};
  cuda::GetDeviceName(Name.data(), Name.size(), 0);
  using enum cuda::DeviceAttribute;
  return {Name.data(), 10 * Attribute(Major) + Attribute(Minor),
          Attribute(CacheBytes), Attribute(ThreadsPerSm),
          Attribute(PageableMemoryAccess) != 0};
}

/// The runs of one trial, loaded and bound to their memory.
class Session {
public:
  Session(const Trial &Wanted, Observation &Seen)
      : Wanted(Wanted), Seen(Seen), First(Wanted.Runs.front().Launch),
        Memory(First.Regions) {
    for (const Run &Each : Wanted.Runs) {
      std::optional<LoadedKernel> Kernel = LoadedKernel::find(Each);
      if (!Kernel)
        abandon("nvcc's output has no kernel '" +
                kernelKey(Each.Launch.Kernel) + "'");
      Kernel->bind(Memory);
      Kernels.push_back(std::move(*Kernel));
    }
  }

  void runEach() {
    for (LoadedKernel &Kernel : Kernels) {
      Memory.fillAll(/*Noise=*/true);
      if (!Kernel.run(start(Kernel)))
        return;
    }
  }

  void trace() {
    Memory.fillAll(/*Noise=*/true);
    runTraced(Kernels.front(), First.Watched,
              First.Regions.empty() ? 0 : Memory.base(First.Target),
              start(Kernels.front()));
  }

  /// The kernel waits behind earlier work, as it would on a busy device.
  void overtake() {
    Outcome &Result = start(Kernels.front());
    const Region &Target = First.Regions[First.Target];
    const int64_t Count = std::min(Target.Bytes, WatchedBytes);
    cuda::Handle Other = nullptr;
    cuda::Address Glimpse = 0;
    cuda::CreateStream(&Other, cuda::NonBlocking);
    cuda::Allocate(&Glimpse, Count);
    Memory.fillAll(/*Noise=*/true);
    cuda::Synchronize();
    cuda::LaunchOnHost(
        nullptr, [](void *) { std::this_thread::sleep_for(BusyTime); },
        nullptr);
    Result.Launch = cuda::errorName(Kernels.front().enqueue());
    if (First.WaitsForKernel)
      cuda::Synchronize.attempt();
    cuda::CopyInStream.attempt(Glimpse, Memory.base(First.Target), Count,
                               Other);
    Result.Synchronize = cuda::errorName(cuda::Synchronize.attempt());
    if (!Result.passed())
      return;
    Bytes Early(Count);
    cuda::Download(Early.data(), Glimpse, Count);
    Result.Elements =
        differences(Target, Early, Memory.read(First.Target, Count));
  }

  /// An element may be given the value that it had, but not under two patterns.
  void countUnwritten() {
    Outcome &Result = start(Kernels.front());
    const Region &Target = First.Regions[First.Target];
    std::vector<bool> Unwritten(First.TargetBytes / Target.ElementBytes, true);
    for (unsigned Seed : {1, 2}) {
      const Bytes Poison = pattern(Target, Seed);
      Memory.fillAll(/*Noise=*/true);
      Memory.fill(First.Target, Poison);
      if (!Kernels.front().run(Result))
        return;
      keepUnchanged(Target, Memory.read(First.Target, First.TargetBytes),
                    Poison, Unwritten);
    }
    Result.Elements = {.Region = Target.Name,
                       .Count = llvm::count(Unwritten, true),
                       .Of = std::ssize(Unwritten),
                       .First =
                           llvm::find(Unwritten, true) - Unwritten.begin()};
  }

  void perturb() {
    Outcome &Result = start(Kernels.front());
    const Region &Target = First.Regions[First.Target];
    std::vector<Bytes> Patterns;
    Patterns.reserve(First.Regions.size());
    for (const Region &R : First.Regions)
      Patterns.push_back(pattern(R, 0));
    const Bytes Outlier = outlier(Target);
    auto OutputsWith = [&](std::optional<int64_t> Changed) {
      for (auto [Position, Pattern] : llvm::enumerate(Patterns))
        Memory.fill(Position, Pattern);
      if (Changed)
        cuda::Upload(Memory.base(First.Target) + *Changed, Outlier.data(),
                     Outlier.size());
      return Kernels.front().run(Result) ? outputs(WatchedBytes)
                                         : std::vector<Bytes>();
    };

    const std::vector<Bytes> Usual = OutputsWith(std::nullopt);
    if (Result.passed() && compare(OutputsWith(std::nullopt), Usual).Count > 0)
      abandon("the kernel's output changes from run to run");
    Tally &Ignored = Result.Elements;
    Ignored = {.Region = Target.Name, .Of = std::ssize(Wanted.Offsets)};
    for (int64_t Offset : Wanted.Offsets)
      if (Result.passed() && compare(OutputsWith(Offset), Usual).Count == 0 &&
          Ignored.Count++ == 0)
        Ignored.First = Offset / Target.ElementBytes;
  }

  bool compareEach(bool Noise) {
    std::vector<Bytes> Reference;
    for (LoadedKernel &Kernel : Kernels) {
      Outcome &Result = start(Kernel);
      Memory.fillAll(Noise);
      if (!Kernel.run(Result))
        return false;
      if (&Kernel == &Kernels.front())
        Reference = outputs(INT64_MAX);
      else
        Result.Elements = compare(outputs(INT64_MAX), Reference);
    }
    return true;
  }

  /// The runs take turns, so that a drifting clock affects them alike.
  void time() {
    cuda::Handle Start = nullptr, Stop = nullptr;
    cuda::CreateEvent(&Start, 0);
    cuda::CreateEvent(&Stop, 0);
    cuda::Address Scratch = 0;
    const size_t ScratchBytes = 2 * Seen.Gpu.CacheBytes;
    cuda::Allocate(&Scratch, ScratchBytes);
    double Spent = 0;
    for (int Round = -WarmUpRounds;
         Round < (Spent < TimingMilliseconds ? MostRounds : FewestRounds);
         ++Round)
      for (auto [Kernel, Result] : llvm::zip(Kernels, Seen.Outcomes)) {
        // Empties the cache, and hides the time that launching takes the host.
        cuda::Set(Scratch, 1, ScratchBytes);
        cuda::RecordEvent(Start, nullptr);
        Result.Launch = cuda::errorName(Kernel.enqueue());
        cuda::RecordEvent(Stop, nullptr);
        cuda::Synchronize();
        float Elapsed = 0;
        cuda::GetElapsed(&Elapsed, Start, Stop);
        Spent += Elapsed;
        if (Round >= 0)
          Result.Milliseconds.push_back(Elapsed);
      }
  }

private:
  Outcome &start(const LoadedKernel &Kernel) {
    return Seen.Outcomes.emplace_back(
        Outcome{.Uses = Kernel.resources(Seen.Gpu)});
  }

  std::vector<Bytes> outputs(int64_t Limit) const {
    std::vector<Bytes> All;
    for (auto [Position, R] : llvm::enumerate(First.Regions))
      All.push_back(
          Memory.read(Position, R.Written ? std::min(R.Bytes, Limit) : 0));
    return All;
  }

  /// The differences in the first region that has any.
  Tally compare(llvm::ArrayRef<Bytes> Got,
                llvm::ArrayRef<Bytes> Expected) const {
    int64_t Compared = 0;
    for (auto [R, A, B] : llvm::zip(First.Regions, Got, Expected)) {
      Tally Found = differences(R, A, B);
      if (Found.Count > 0)
        return Found;
      Compared += Found.Of;
    }
    return {.Of = Compared};
  }

  const Trial &Wanted;
  Observation &Seen;
  const Replay &First;
  Buffers Memory;
  std::vector<LoadedKernel> Kernels;
};

} // namespace

Observation carryOut(const Trial &Wanted) {
  Observation Seen{.Gpu = describeDevice()};
  if (Wanted.Runs.empty())
    return Seen;
  cuda::Handle Context = nullptr;
  cuda::RetainContext(&Context, 0);
  cuda::SetContext(Context);

  switch (Wanted.Does) {
  case Action::Inspect:
    for (const Run &Each : Wanted.Runs) {
      Outcome &Result = Seen.Outcomes.emplace_back();
      if (std::optional<LoadedKernel> Kernel = LoadedKernel::find(Each))
        Result.Uses = Kernel->resources(Seen.Gpu);
    }
    break;
  case Action::Run:
    Session(Wanted, Seen).runEach();
    break;
  case Action::CountUnwritten:
    Session(Wanted, Seen).countUnwritten();
    break;
  case Action::Perturb:
    Session(Wanted, Seen).perturb();
    break;
  case Action::Compare:
    Session(Wanted, Seen).compareEach(/*Noise=*/false);
    break;
  case Action::Trace:
    Session(Wanted, Seen).trace();
    break;
  case Action::Overtake:
    Session(Wanted, Seen).overtake();
    break;
  case Action::Transfer:
    Seen.Outcomes.push_back(transfer(Wanted.Runs.front().Launch));
    break;
  case Action::Time:
    if (Session Timed(Wanted, Seen); Timed.compareEach(/*Noise=*/true))
      Timed.time();
    break;
  }
  return Seen;
}

} // namespace launchlint::probe
