// What the probe needs to put a finding to the test on a GPU.
#pragma once

#include "llvm/Support/JSON.h"

namespace launchlint {

struct Experiment {
  std::string MangledName;
};

llvm::json::Value toJSON(const Experiment &Value);
bool fromJSON(const llvm::json::Value &Json, Experiment &Value,
              llvm::json::Path Path);

} // namespace launchlint
