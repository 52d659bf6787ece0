// One launch in plain numbers: enough to run a kernel, compiled or simulated,
// without the program around it.
#pragma once

#include "model/Record.h"

#include <array>
#include <functional>

namespace launchlint {

/// The size of a grid or block.
struct Shape : std::array<int64_t, 3> {
  int64_t volume() const;
  /// The thread or block that has this rank.
  Shape indexOf(int64_t Rank) const {
    const Shape &Sides = *this;
    if (Rank < Sides[0])
      return {Rank, 0, 0};
    return {Rank % Sides[0], Rank / Sides[0] % Sides[1],
            Rank / Sides[0] / Sides[1]};
  }
  /// Such as "256" or "32 x 8".
  std::string str() const;
};
llvm::json::Value toJSON(const Shape &Value);
bool fromJSON(const llvm::json::Value &Json, Shape &Value,
              llvm::json::Path Path);

struct Geometry {
  Shape Grid{1, 1, 1}, Block{1, 1, 1};
  int64_t SharedBytes = 0;

  /// Such as "<<<3907, 256>>>".
  std::string str() const;
  /// The nearest legal grid and block with no more than \p MaxThreads a block.
  Geometry limitedTo(int64_t MaxThreads) const;
  auto operator<=>(const Geometry &) const = default;
  static void fields(auto &Self, auto Field) {
    Field("grid", Self.Grid);
    Field("block", Self.Block);
    Field("sharedBytes", Self.SharedBytes);
  }
};

enum class Placement : uint8_t {
  Device,     ///< With slack on both sides.
  GuardAfter, ///< Unmapped pages start where it ends.
  GuardBefore,
  Host,
  Freed,
};
constexpr auto namesOf(Placement /*Tag*/) {
  return std::array{"device", "guard-after", "guard-before", "host", "freed"};
}

/// An element that must have one value for the kernel to take a branch.
struct Poke {
  int64_t Offset = 0, Bytes = 0, Bits = 0;

  static void fields(auto &Self, auto Field) {
    Field("offset", Self.Offset);
    Field("bytes", Self.Bytes);
    Field("bits", Self.Bits);
  }
};

/// What a kernel does with the integers that it reads from a buffer.
enum class IndexUse : uint8_t {
  Other,
  /// They pick a shared element to read, which is seldom the thread's own.
  Lookups,
  /// They pick a counter to add to, so they repeat.
  Keys,
  /// A whole block reads one, to pick an element of its own row.
  Picks,
};

/// A buffer that the probe allocates and fills, or the simulator makes up.
struct Region {
  std::string Name;
  /// It spans [-Lead, Bytes) around the address that pointers are relative to.
  int64_t Bytes = 0, Lead = 0;
  Placement Place = Placement::Device;
  int64_t GuardBytes = 0;
  int64_t Misalignment = 0; ///< Of its address, on the device.
  int64_t ElementBytes = 4;
  bool Real = true;
  bool Read = false, Written = false;
  bool HoldsIndices = false; ///< Its values must stay small.
  bool Zeroed = false;       ///< Holds zeros, apart from the pokes.
  std::vector<Poke> Pokes;
  /// The project gives its length. Otherwise that is only assumed.
  bool IsStated = false;
  /// From this byte on, nothing has written it before the launch.
  std::optional<int64_t> UnwrittenFrom;
  IndexUse UsedAs = IndexUse::Other;
  /// For a run: the integer at an offset, of a size, that the program has put
  /// there. Unset if none is known.
  std::function<std::optional<int64_t>(int64_t, int64_t)> Holds = {};

  static void fields(auto &Self, auto Field) {
    Field("name", Self.Name);
    Field("bytes", Self.Bytes);
    Field("lead", Self.Lead);
    Field("placement", Self.Place);
    Field("guardBytes", Self.GuardBytes);
    Field("misalignment", Self.Misalignment);
    Field("elementBytes", Self.ElementBytes);
    Field("real", Self.Real);
    Field("read", Self.Read);
    Field("written", Self.Written);
    Field("holdsIndices", Self.HoldsIndices);
    Field("zeroed", Self.Zeroed);
    Field("pokes", Self.Pokes);
    Field("stated", Self.IsStated);
  }
};

/// Where a value of a launch comes from.
enum class Provenance : uint8_t {
  Stated,
  Chosen, ///< From an input, which a witness may choose.
  MadeUp, ///< From code that was not followed.
};

constexpr auto namesOf(Provenance /*Tag*/) {
  return std::array{"stated", "chosen", "made-up"};
}

/// A number or pointer within a kernel's parameters.
struct Scalar {
  std::string Name;
  int64_t Parameter = 0, Offset = 0, Bytes = 0;
  int64_t Bits = 0; ///< For a pointer into a region, the offset.
  std::optional<int64_t> Region;
  Provenance From = Provenance::Stated;

  bool operator==(const Scalar &) const = default;
  static void fields(auto &Self, auto Field) {
    Field("name", Self.Name);
    Field("parameter", Self.Parameter);
    Field("offset", Self.Offset);
    Field("bytes", Self.Bytes);
    Field("bits", Self.Bits);
    Field("region", Self.Region);
    Field("from", Self.From);
  }
};

/// Which touches an instrumented kernel logs. Blocks and threads go by rank.
struct Watchpoint {
  enum Base : uint8_t { None, Target, Declared, DynamicShared };

  int64_t From = None; ///< What the offsets are counted from.
  int64_t Offset = 0;
  /// Offsets in this range but outside the array go to a spare buffer instead.
  int64_t FirstStray = 0, EndOfStrays = 0;
  int64_t Block = -1; ///< Negative for all.
  int64_t Thread = 0, OtherThread = 0;

  static void fields(auto &Self, auto Field) {
    Field("from", Self.From);
    Field("offset", Self.Offset);
    Field("firstStray", Self.FirstStray);
    Field("endOfStrays", Self.EndOfStrays);
    Field("block", Self.Block);
    Field("thread", Self.Thread);
    Field("otherThread", Self.OtherThread);
  }
};

struct Replay {
  std::string Kernel; ///< Mangled.
  Geometry Config;
  Provenance SharedBytesFrom = Provenance::Stated;
  int64_t SharedOptIn = 0;
  bool Cooperative = false;
  std::optional<Shape> Cluster;
  bool AllowsLargeClusters = false;
  bool WaitsForKernel = false; ///< Before work on another stream looks.
  Watchpoint Watched;
  std::vector<int64_t> ParameterBytes;
  std::vector<Scalar> Scalars;
  std::vector<Region> Regions;
  /// The region that an experiment looks at, and how much of it.
  int64_t Target = 0, TargetBytes = 0;

  /// The bytes that the kernel reads plus those that it writes, each once.
  int64_t traffic() const;
  static void fields(auto &Self, auto Field) {
    Field("kernel", Self.Kernel);
    Field("configuration", Self.Config);
    Field("sharedBytesFrom", Self.SharedBytesFrom);
    Field("sharedOptIn", Self.SharedOptIn);
    Field("cooperative", Self.Cooperative);
    Field("cluster", Self.Cluster);
    Field("allowsLargeClusters", Self.AllowsLargeClusters);
    Field("waitsForKernel", Self.WaitsForKernel);
    Field("watched", Self.Watched);
    Field("parameterBytes", Self.ParameterBytes);
    Field("scalars", Self.Scalars);
    Field("regions", Self.Regions);
    Field("target", Self.Target);
    Field("targetBytes", Self.TargetBytes);
  }
};

/// The name by which Clang's and nvcc's manglings of one kernel compare equal.
std::string kernelKey(llvm::StringRef MangledName);

} // namespace launchlint
