// What the probe needs to put a finding, or a launch, to the test on a GPU.
#pragma once

#include "model/Replay.h"

#include <map>

namespace launchlint {

enum class Method : uint8_t {
  None,
  Rejection,  ///< The launch is refused, and a synchronize does not tell.
  Fault,      ///< The kernel dies of a bad address.
  Memcheck,   ///< Compute Sanitizer sees a bad shared or local address.
  Racecheck,  ///< It sees a race on shared memory.
  Synccheck,  ///< It sees a barrier that some threads miss.
  Coverage,   ///< Elements of the output are never written.
  Influence,  ///< Elements of the input have no effect on the output.
  Comparison, ///< The fixed kernel computes something else.
  Timing,     ///< The fixed kernel computes the same, faster.
  Trace,      ///< An instrumented copy of the kernel reports it.
  Overtaking, ///< Work on another stream sees the data from before the kernel.
  Transfer,   ///< A memset of that size fails, or leaves elements out.
  Absent,     ///< No launch of the watched program meets the fault's condition.
};
constexpr auto namesOf(Method /*Tag*/) {
  return std::array{"none",       "rejection", "fault",    "memcheck",
                    "racecheck",  "synccheck", "coverage", "influence",
                    "comparison", "timing",    "trace",    "overtaking",
                    "transfer",   "absent"};
}

/// A run that differs from the subject in the one thing that is blamed.
struct Control {
  std::string Difference; ///< Completes "it passes ...".
  Replay Run;

  static void fields(auto &Self, auto Field) {
    Field("difference", Self.Difference);
    Field("run", Self.Run);
  }
};

/// What an instrumented copy of the kernel is to show.
enum class Sought : uint8_t {
  Visit,        ///< Only that the line is reached.
  Stray,        ///< The element lies outside its array.
  Race,         ///< Two threads touch it with no barrier between.
  Repeat,       ///< Two threads write it.
  Unwritten,    ///< It is read before any write.
  OutsideMask,  ///< The thread is not in its own mask.
  AbsentLane,   ///< The other thread does not take part.
  AbsentThread, ///< It comes here less often than the thread does.
};
constexpr auto namesOf(Sought /*Tag*/) {
  return std::array{"visit",       "stray",        "race",
                    "repeat",      "unwritten",    "outside-mask",
                    "absent-lane", "absent-thread"};
}

struct Insertion {
  std::string File;
  int64_t Offset = 0;
  std::string Text;

  static void fields(auto &Self, auto Field) {
    Field("file", Self.File);
    Field("offset", Self.Offset);
    Field("text", Self.Text);
  }
};

struct Tracing {
  Sought For = Sought::Visit;
  std::vector<Insertion> Instruments;
  Replay Run;
  std::string Array;
  int64_t ElementBytes = 1;
  /// The array's size, unless the copy reports it with its declaration.
  int64_t ArrayBytes = 0;

  static void fields(auto &Self, auto Field) {
    Field("sought", Self.For);
    Field("instruments", Self.Instruments);
    Field("run", Self.Run);
    Field("array", Self.Array);
    Field("elementBytes", Self.ElementBytes);
    Field("arrayBytes", Self.ArrayBytes);
  }
};

struct Experiment {
  Method How = Method::None;
  /// With Method::None or Absent, why. Otherwise how the subject is set up.
  std::string Setting;
  Replay Subject;
  /// One of them must pass for the finding to be confirmed.
  std::vector<Control> Controls;
  /// Why a clean run of the subject would not refute the finding, if so.
  std::string BlindSpot;
  /// For Method::Influence, the bytes of the target at which elements start.
  std::vector<int64_t> Offsets;
  /// Is run if nothing else confirms the finding.
  std::optional<Tracing> Traced;
  /// The same experiment on gentler inputs, should this one decide nothing.
  std::vector<Experiment> Retries;

  static void fields(auto &Self, auto Field) {
    Field("method", Self.How);
    Field("setting", Self.Setting);
    Field("subject", Self.Subject);
    Field("controls", Self.Controls);
    Field("blindSpot", Self.BlindSpot);
    Field("offsets", Self.Offsets);
    Field("traced", Self.Traced);
    Field("retries", Self.Retries);
  }
};

/// How a launch keeps doing the same work with another block size.
struct Resizing {
  int64_t Axis = 0; ///< The one that grows or shrinks.
  bool GridFollows = true;
  int64_t MaxThreads = 0;

  /// None if no block of \p Threads has the original's other dimensions.
  std::optional<Replay> apply(Replay Run, int64_t Threads) const;
  static void fields(auto &Self, auto Field) {
    Field("axis", Self.Axis);
    Field("gridFollows", Self.GridFollows);
    Field("maxThreads", Self.MaxThreads);
  }
};

/// Launches that a watched program made and that agree in everything here.
struct Sighting {
  std::string Kernel; ///< Mangled.
  /// None once a program has used too many to keep.
  std::optional<Geometry> Config;
  /// Each parameter's bytes in hexadecimal; none once too many have been kept.
  std::optional<std::vector<std::string>> Arguments;
  int64_t Status = 0; ///< The error code that the launch returned.
  int64_t Count = 0;
  int64_t Fetched = 0; ///< How often the program then read the last error.
  int64_t Timed = 0, Nanoseconds = 0;

  static void fields(auto &Self, auto Field) {
    Field("kernel", Self.Kernel);
    Field("configuration", Self.Config);
    Field("arguments", Self.Arguments);
    Field("status", Self.Status);
    Field("count", Self.Count);
    Field("fetched", Self.Fetched);
    Field("timed", Self.Timed);
    Field("nanoseconds", Self.Nanoseconds);
  }
};

/// What only the compiler and the driver know of a kernel.
struct CompiledKernel {
  int64_t Registers = 0, SpilledBytes = 0;
  int64_t MaxThreads = 0;       ///< In a block that can still be launched.
  int64_t SuggestedThreads = 0; ///< By the occupancy API.
};

struct Planners;

/// What the probe tells the linter.
struct Planning {
  const Planners *Plan = nullptr;
  std::vector<Sighting> Seen; ///< Empty unless a program was watched.
  bool SawAll = false;        ///< None of its launches went unrecorded.
  /// By the file that defines it and its mangled name.
  std::map<std::pair<std::string, std::string>, CompiledKernel> Compiled;
};

/// Ways to replay a launch in one calling context, whatever was found there.
struct LaunchPlan {
  std::string KernelFile;
  std::vector<Replay> Ordinary; ///< Never empty.
  std::optional<Replay> Large;  ///< Sized for timing.
  std::optional<Resizing> Resize;
  /// The positions of the sightings that this launch can have made.
  std::vector<int64_t> Seen;
  /// The flags that the launch needs beyond its file's, to be compiled at all.
  std::vector<std::string> Macros;

  static void fields(auto &Self, auto Field) {
    Field("kernelFile", Self.KernelFile);
    Field("ordinary", Self.Ordinary);
    Field("large", Self.Large);
    Field("resize", Self.Resize);
    Field("seen", Self.Seen);
    Field("macros", Self.Macros);
  }
};

} // namespace launchlint
