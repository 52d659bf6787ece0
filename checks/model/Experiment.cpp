#include "model/Experiment.h"

namespace launchlint {

llvm::json::Value toJSON(const Experiment &Value) {
  return llvm::json::Object{{"mangledName", Value.MangledName}};
}

bool fromJSON(const llvm::json::Value &Json, Experiment &Value,
              llvm::json::Path Path) {
  llvm::json::ObjectMapper Fields(Json, Path);
  return Fields && Fields.map("mangledName", Value.MangledName);
}

} // namespace launchlint
