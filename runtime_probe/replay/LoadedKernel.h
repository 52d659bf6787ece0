// The user's compiled kernel, with the arguments of one replay.
#pragma once

#include "runtime_probe/replay/Buffers.h"

namespace launchlint::probe {

class LoadedKernel {
public:
  /// None if the module has no such kernel.
  static std::optional<LoadedKernel> find(const Run &Wanted);

  Resources resources(const Device &Gpu) const;
  void bind(const Buffers &Memory);
  cuda::Address addressOf(const char *Variable) const;
  cuda::Status enqueue();
  /// Launches and waits. False if \p Result now holds an error.
  bool run(Outcome &Result);

private:
  LoadedKernel(cuda::Handle Function, const Replay &Launch)
      : Function(Function), Launch(&Launch) {}

  cuda::Handle Function;
  const Replay *Launch;
  std::vector<Bytes> Parameters;
};

} // namespace launchlint::probe
