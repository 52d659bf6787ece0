// Reads what nvcc, Compute Sanitizer and Nsight Compute print.
#pragma once

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/JSON.h"

namespace launchlint::probe {

/// The line of a compiler's output that best says why it failed.
std::string firstError(llvm::StringRef Output);

/// From `ptxas -v`: the bytes that each kernel spills, by its `kernelKey`.
llvm::StringMap<int64_t> spilledBytes(llvm::StringRef Output);

struct SanitizerError {
  std::string Headline;
  std::string Text; ///< All of it, with the places in the source.

  bool mentions(llvm::StringRef File, int64_t Line) const;
};
std::vector<SanitizerError> sanitizerErrors(llvm::StringRef Output);

/// The argument of `ncu --metrics`.
std::string profilerMetrics();
/// The counters of each profiled launch; none if they could not be read.
std::vector<llvm::json::Object> profilerCounters(llvm::StringRef Output);

} // namespace launchlint::probe
