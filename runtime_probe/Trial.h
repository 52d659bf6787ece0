// What the probe asks of the process that owns the GPU, and what it hears back.
#pragma once

#include "model/Replay.h"

namespace launchlint::probe {

// Argument-dependent lookup does not reach into the enclosing namespace.
using launchlint::fromJSON;
using launchlint::toJSON;

enum class Action : uint8_t {
  Inspect, ///< Load each kernel and read its attributes.
  Run,
  CountUnwritten,
  Perturb,  ///< Change one input element at a time and watch the outputs.
  Compare,  ///< Run each on data that encodes its position, against the first.
  Time,     ///< Compare on noise, then time the runs in turn.
  Trace,    ///< Run an instrumented kernel, and read its log.
  Overtake, ///< Read the target on another stream while the kernel is held up.
  Transfer, ///< Only allocate the target, and set so many of its bytes.
};
constexpr auto namesOf(Action /*Tag*/) {
  return std::array{"inspect", "run",   "count-unwritten", "perturb", "compare",
                    "time",    "trace", "overtake",        "transfer"};
}

struct Run {
  std::string Module; ///< The path of a cubin.
  Replay Launch;

  static void fields(auto &Self, auto Field) {
    Field("module", Self.Module);
    Field("launch", Self.Launch);
  }
};

/// \p First with regions that are also large enough for \p Other.
inline Run withRoomFor(Run First, const Replay &Other) {
  for (auto [Mine, Theirs] : llvm::zip(First.Launch.Regions, Other.Regions)) {
    Mine.Bytes = std::max(Mine.Bytes, Theirs.Bytes);
    Mine.Lead = std::max(Mine.Lead, Theirs.Lead);
  }
  return First;
}

/// The runs of a trial share the regions of the first.
struct Trial {
  Action Does = Action::Run;
  std::vector<Run> Runs;
  std::vector<int64_t> Offsets; ///< For Action::Perturb.

  static void fields(auto &Self, auto Field) {
    Field("action", Self.Does);
    Field("runs", Self.Runs);
    Field("offsets", Self.Offsets);
  }
};

struct Device {
  std::string Name;
  int64_t Capability = 0; ///< 90 for sm_90.
  int64_t CacheBytes = 0, ThreadsPerSm = 0;
  bool ReadsHostMemory = false;

  static void fields(auto &Self, auto Field) {
    Field("name", Self.Name);
    Field("capability", Self.Capability);
    Field("cacheBytes", Self.CacheBytes);
    Field("threadsPerSm", Self.ThreadsPerSm);
    Field("readsHostMemory", Self.ReadsHostMemory);
  }
};

/// What the driver says of a loaded kernel under one configuration.
struct Resources {
  int64_t Registers = 0;
  int64_t MaxThreads = 0; ///< In a block that can still be launched.
  int64_t SuggestedThreads = 0;
  int64_t Occupancy = 0; ///< In percent.

  static void fields(auto &Self, auto Field) {
    Field("registers", Self.Registers);
    Field("maxThreads", Self.MaxThreads);
    Field("suggestedThreads", Self.SuggestedThreads);
    Field("occupancy", Self.Occupancy);
  }
};

/// The elements of a region that an action singled out.
struct Tally {
  std::string Region;
  int64_t Count = 0, Of = 0, First = 0;
  /// For a comparison, the first such element in this run and in the reference.
  std::string Value, Expected;

  static void fields(auto &Self, auto Field) {
    Field("buffer", Self.Region);
    Field("count", Self.Count);
    Field("of", Self.Of);
    Field("first", Self.First);
    Field("value", Self.Value);
    Field("expected", Self.Expected);
  }
};

/// An instrumented place, reached with the watched element or by a watched
/// thread.
struct Visit {
  int64_t Order = 0, Thread = 0, Block = 0;
  int64_t Barriers = 0, WarpBarriers = 0; ///< That the thread had passed.
  int64_t Mask = 0;

  static void fields(auto &Self, auto Field) {
    Field("order", Self.Order);
    Field("thread", Self.Thread);
    Field("block", Self.Block);
    Field("barriers", Self.Barriers);
    Field("warpBarriers", Self.WarpBarriers);
    Field("mask", Self.Mask);
  }
};

struct Visits {
  bool Reached = false; ///< The flagged place, by any thread.
  int64_t DeclaredBytes = 0;
  std::vector<Visit> Flagged, Others;

  static void fields(auto &Self, auto Field) {
    Field("reached", Self.Reached);
    Field("declaredBytes", Self.DeclaredBytes);
    Field("flagged", Self.Flagged);
    Field("others", Self.Others);
  }
};

inline constexpr llvm::StringLiteral Success = "CUDA_SUCCESS";

struct Outcome {
  /// The names of the statuses that the driver returned.
  std::string Launch = Success.str(), Synchronize = Success.str();
  std::optional<Resources> Uses; ///< None if the kernel is not in the module.
  Tally Elements;
  std::vector<double> Milliseconds;
  Visits Logged;

  bool accepted() const { return Launch == Success; }
  bool passed() const { return accepted() && Synchronize == Success; }
  const std::string &status() const {
    return accepted() ? Synchronize : Launch;
  }
  static void fields(auto &Self, auto Field) {
    Field("launch", Self.Launch);
    Field("synchronize", Self.Synchronize);
    Field("resources", Self.Uses);
    Field("elements", Self.Elements);
    Field("milliseconds", Self.Milliseconds);
    Field("logged", Self.Logged);
  }
};

struct Observation {
  Device Gpu;
  /// One for each run, up to the first that fails.
  std::vector<Outcome> Outcomes;
  /// Why the trial could not be carried out; it says nothing of the kernel.
  std::string Failure;
  bool TimedOut = false;
  std::string ToolReport;

  bool passed() const {
    return Failure.empty() &&
           llvm::all_of(Outcomes, [](const Outcome &O) { return O.passed(); });
  }
  /// What went wrong, for one that did not pass.
  const std::string &problem() const {
    return Failure.empty() ? Outcomes.back().status() : Failure;
  }
  static void fields(auto &Self, auto Field) {
    Field("device", Self.Gpu);
    Field("outcomes", Self.Outcomes);
    Field("failure", Self.Failure);
    Field("timedOut", Self.TimedOut);
  }
};

} // namespace launchlint::probe
