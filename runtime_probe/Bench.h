// Where trials are carried out. Verdicts depend on this interface alone.
#pragma once

#include "runtime_probe/Trial.h"

namespace launchlint::probe {

/// A program of the toolkit that a trial can run under.
enum class Tool : uint8_t { None, Memcheck, Racecheck, Synccheck, Profiler };

class Bench {
public:
  virtual ~Bench() = default;
  virtual bool has(Tool Wanted) const = 0;
  virtual Observation observe(const Trial &Wanted, Tool Under) = 0;
};

} // namespace launchlint::probe
