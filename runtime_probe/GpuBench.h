// Carries out each trial in a process of its own, on a real GPU.
#pragma once

#include "runtime_probe/Bench.h"
#include "runtime_probe/Toolkit.h"
#include "runtime_probe/Workspace.h"

namespace launchlint::probe {

class GpuBench final : public Bench {
public:
  /// \p Replayer is the path of launchlint-replay; \p Seconds limits a trial.
  GpuBench(Workspace &Files, Toolkit Tools, std::string Replayer,
           unsigned Seconds)
      : Files(Files), Tools(std::move(Tools)), Replayer(std::move(Replayer)),
        Seconds(Seconds) {}

  bool has(Tool Wanted) const override;
  Observation observe(const Trial &Wanted, Tool Under) override;

private:
  std::vector<std::string> commandFor(Tool Wanted) const;

  Workspace &Files;
  Toolkit Tools;
  std::string Replayer;
  unsigned Seconds;
};

} // namespace launchlint::probe
