// The part of CUPTI's binary interface that watching needs, declared here so
// that building needs no toolkit. Only the leading fields of records appear.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace launchlint::probe::cupti {

inline constexpr int DriverDomain = 1, RuntimeDomain = 2;
inline constexpr int OnEntry = 0;
inline constexpr int ConcurrentKernelActivity = 10;

// Callback identifiers, each also in its per-thread-stream form.
inline constexpr std::array DriverLaunches{307U, 442U, 477U, 478U};
inline constexpr std::array DriverLaunchesEx{652U, 653U};
inline constexpr std::array RuntimeLaunches{211U, 214U, 269U, 270U, 505U, 506U};
inline constexpr std::array RuntimeLaunchesEx{430U, 431U};
inline constexpr std::array LastErrorCalls{10U, 11U};

struct Call {
  int Site;
  const char *Function;
  const void *Parameters;
  const int *Status;
  const char *Kernel;
};

using Dim3 = std::array<uint32_t, 3>;

struct DriverLaunch {
  void *Kernel;
  Dim3 Grid, Block;
  uint32_t SharedBytes;
  void *Stream;
  void **Arguments;
};

struct RuntimeLaunch {
  void *Kernel;
  Dim3 Grid, Block;
  void **Arguments;
  size_t SharedBytes;
};

/// The runtime's size is wider, but starts at the same byte.
struct LaunchConfig {
  Dim3 Grid, Block;
  uint32_t SharedBytes;
};

struct LaunchEx {
  const LaunchConfig *Config;
  void *Kernel;
  void **Arguments;
};

struct KernelActivity {
  int Kind;
  std::array<uint32_t, 3> Settings;
  uint64_t Start, End, Completed;
  uint32_t Device, Context, Stream;
  Dim3 Grid, Block;
  uint32_t StaticSharedBytes, DynamicSharedBytes;
  uint32_t LocalBytes, TotalLocalBytes, Correlation;
  int64_t GridId;
  const char *Kernel;
};

} // namespace launchlint::probe::cupti
