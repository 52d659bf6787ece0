#include "runtime_probe/Timing.h"

#include "model/Architecture.h"
#include "runtime_probe/ToolReports.h"

#include "llvm/Support/FormatVariadic.h"

#include <set>

using llvm::formatv;

namespace launchlint::probe {
namespace {

/// Two builds of one kernel differ by about this much.
constexpr double LeastNoise = 0.03;
/// With more noise than this, seeing no gain does not show that there is none.
constexpr double MostNoiseToRefute = 0.10;

struct Time {
  double Median = 0;
  double Spread = 0; ///< The interquartile range, as a share of the median.
};

Time summarize(std::vector<double> Samples) {
  llvm::sort(Samples);
  auto Quartile = [&](size_t N) {
    return Samples[(Samples.size() - 1) * N / 4];
  };
  return {Quartile(2), (Quartile(3) - Quartile(1)) / Quartile(2)};
}

/// One side of a comparison.
struct Side {
  const Replay &Launch;
  const Outcome &Result;
  Time Took = summarize(Result.Milliseconds);
  llvm::json::Object Counters = {};

  double count(llvm::StringRef Key) const {
    return Counters.getNumber(Key).value_or(0);
  }
  double sectors() const {
    return count("loadSectors") + count("storeSectors");
  }
  /// A kernel may skip most of what its buffers span; only counters can tell.
  double gigabytesPerSecond() const {
    auto Moved = static_cast<double>(Launch.traffic());
    if (sectors() > 0)
      Moved = std::min(Moved, sectors() * SectorBytes);
    return Moved / Took.Median / 1e6;
  }
  int64_t occupancy() const { return Result.Uses ? Result.Uses->Occupancy : 0; }

  std::string describe() const {
    std::string Text = formatv("{0} takes {1:F3} ms (spread {2:P1}, {3:F0} "
                               "GB/s, ",
                               Launch.Config.str(), Took.Median, Took.Spread,
                               gigabytesPerSecond());
    if (Counters.empty())
      return Text + formatv("occupancy at most {0}%)", occupancy()).str();
    Text += formatv("occupancy {0:F0}% of {1}%", count("achievedOccupancy"),
                    occupancy());
    if (double Requests = count("loadRequests") + count("storeRequests");
        Requests > 0)
      Text += formatv(", {0:F1} sectors a request", sectors() / Requests);
    if (count("bankConflicts") > 0)
      Text += formatv(", {0:F0} bank conflicts", count("bankConflicts"));
    return Text + ")";
  }

  llvm::json::Object evidence() const {
    return llvm::json::Object{{"configuration", Launch.Config},
                              {"milliseconds", Took.Median},
                              {"spread", Took.Spread},
                              {"samples", Result.Milliseconds.size()},
                              {"bytes", Launch.traffic()},
                              {"gigabytesPerSecond", gigabytesPerSecond()},
                              {"occupancy", occupancy()},
                              {"counters", llvm::json::Object(Counters)}};
  }
};

void readCounters(Trial Race, Bench &Gpu, llvm::ArrayRef<Side *> Sides) {
  if (!Gpu.has(Tool::Profiler))
    return;
  Race.Does = Action::Run;
  std::vector<llvm::json::Object> Counters =
      profilerCounters(Gpu.observe(Race, Tool::Profiler).ToolReport);
  if (Counters.size() == Sides.size())
    for (auto [Each, Read] : llvm::zip(Sides, Counters))
      Each->Counters = std::move(Read);
}

Answer weigh(double Slowdown, double Noise, std::optional<double> Predicted) {
  if (Slowdown > 1 + Noise)
    return Answer::Confirmed;
  const bool WouldHaveShown =
      Noise <= MostNoiseToRefute && (!Predicted || *Predicted > 1 + Noise);
  return WouldHaveShown || Slowdown < 1 - Noise ? Answer::Refuted
                                                : Answer::Inconclusive;
}

/// With nothing to compare with there is no verdict, but there are figures.
Verdict profileAlone(const Case &C, Bench &Gpu) {
  const Trial Alone{Action::Time, {{C.Module, C.Plan.Subject}}};
  const Observation Seen = Gpu.observe(Alone, Tool::None);
  if (!Seen.passed())
    return inconclusive(C.WhyNotFixed);
  Side Original{C.Plan.Subject, Seen.Outcomes.front()};
  readCounters(Alone, Gpu, {&Original});
  return {.Summary = formatv("{0}; {1}, {2}", C.WhyNotFixed, C.Plan.Setting,
                             Original.describe()),
          .Evidence = llvm::json::Object{{"subject", Original.evidence()}}};
}

} // namespace

Verdict judgeTiming(const Case &C, Bench &Gpu) {
  if (!C.Fixed && C.Plan.Controls.empty())
    return profileAlone(C, Gpu);
  const Run Better =
      C.Fixed ? *C.Fixed : Run{C.Module, C.Plan.Controls.front().Run};
  const Trial Race{
      Action::Time,
      {withRoomFor({C.Module, C.Plan.Subject}, Better.Launch), Better}};
  const Observation Seen = Gpu.observe(Race, Tool::None);
  if (!Seen.passed())
    return inconclusive("the timing run ended with " + Seen.problem());
  if (const Tally &Wrong = Seen.Outcomes[1].Elements; Wrong.Count > 0)
    return inconclusive(
        formatv("the suggested change alters the output ({0}[{1}] is {2}, not "
                "{3}), so the times cannot be compared",
                Wrong.Region, Wrong.First, Wrong.Value, Wrong.Expected));

  Side Original{C.Plan.Subject, Seen.Outcomes[0]};
  Side Changed{Better.Launch, Seen.Outcomes[1]};
  readCounters(Race, Gpu, {&Original, &Changed});

  const double Slowdown = Original.Took.Median / Changed.Took.Median;
  const double Noise =
      std::max(LeastNoise, Original.Took.Spread + Changed.Took.Spread);
  const std::optional<double> Predicted =
      C.Found.Witness.getNumber("predictedSlowdown");
  Verdict Result{
      .Is = weigh(Slowdown, Noise, Predicted),
      .Summary = formatv("{0:F2} times as slow as it could be (", Slowdown),
      .Control =
          formatv("{0}, the output is the same and {1}",
                  C.Fixed ? "with the fix" : C.Plan.Controls.front().Difference,
                  Changed.describe()),
      .Evidence = llvm::json::Object{{"subject", Original.evidence()},
                                     {"control", Changed.evidence()},
                                     {"slowdown", Slowdown},
                                     {"predictedSlowdown", Predicted},
                                     {"noise", Noise}}};
  if (Result.Is != Answer::Confirmed)
    Result.Summary =
        formatv("no gain from the change (ratio {0:F2}, ", Slowdown);
  if (Predicted)
    Result.Summary += formatv("predicted {0:F2}, ", *Predicted);
  Result.Summary += formatv("noise {0:P0}): {1}, {2}", Noise, C.Plan.Setting,
                            Original.describe());
  if (Result.Is == Answer::Refuted && !C.Plan.BlindSpot.empty()) {
    Result.Is = Answer::Inconclusive;
    Result.Summary += ", but " + C.Plan.BlindSpot;
  }
  return Result;
}

llvm::Expected<std::vector<SweepPoint>> sweep(const LaunchPlan &Plan,
                                              const std::string &Module,
                                              const CompiledKernel &Uses,
                                              Bench &Gpu) {
  if (!Plan.Large)
    return llvm::createStringError("no legal configuration of it is known");
  if (!Plan.Resize)
    return llvm::createStringError("the kernel is written for one block size");
  Trial Race{Action::Time, {{Module, *Plan.Large}}};
  std::set<int64_t> Sizes{64, 128, 256, 512, 1024, Uses.SuggestedThreads};
  Sizes.erase(Plan.Large->Config.Block.volume());
  for (int64_t Threads : Sizes)
    if (std::optional<Replay> Other = Plan.Resize->apply(*Plan.Large, Threads);
        Other && Threads <= Uses.MaxThreads)
      Race.Runs.push_back({Module, std::move(*Other)});

  const Observation Seen = Gpu.observe(Race, Tool::None);
  if (!Seen.passed())
    return llvm::createStringError("the run ended with " + Seen.problem());
  std::vector<SweepPoint> Points;
  for (auto [Each, Result] : llvm::zip(Race.Runs, Seen.Outcomes)) {
    if (Result.Elements.Count > 0)
      continue;
    const Side Timed{Each.Launch, Result};
    const Geometry &Config = Each.Launch.Config;
    Points.push_back({Config, Timed.Took.Median, Timed.Took.Spread,
                      Timed.occupancy(), Config == Plan.Large->Config,
                      Config.Block.volume() == Uses.SuggestedThreads});
  }
  if (Points.size() < 2)
    return llvm::createStringError("no other block size gives the same output");
  llvm::sort(Points, [](const SweepPoint &A, const SweepPoint &B) {
    return A.Config.Block.volume() < B.Config.Block.volume();
  });
  return Points;
}

} // namespace launchlint::probe
