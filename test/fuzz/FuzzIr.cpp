// Gives libFuzzer's input to the reader of cached IR. In use, a checksum stands
// before that reader.

#include "ir/Encoding.h"

using namespace launchlint;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  const std::string Bytes(Data, Data + Size);
  static const SourceFile File{"/p/a.cu", "int main() {}"};
  auto Open = [](llvm::StringRef) { return &File; };

  ir::decodeBody(Bytes, ir::Module());
  const auto Read = llvm::expectedToOptional(ir::decodeModule(Bytes, Open));
  if (!Read)
    return 0;
  for (const ir::Function &Each : (*Read)->Functions)
    ir::decodeBody(Each.Encoded, **Read);
  // What was accepted must come back the same from another stay in the cache.
  const std::string Written = ir::encode(**Read);
  if (ir::encode(*llvm::cantFail(ir::decodeModule(Written, Open))) != Written)
    std::abort();
  return 0;
}
