// Records travel between the probe's processes as JSON files.
#pragma once

#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

namespace launchlint::probe {

inline llvm::Error writeJson(llvm::StringRef Path,
                             const llvm::json::Value &Json) {
  return llvm::writeToOutput(Path, [&](llvm::raw_ostream &Out) {
    Out << Json;
    return llvm::Error::success();
  });
}

template <typename T> llvm::Expected<T> readJson(llvm::StringRef Path) {
  auto Text = llvm::MemoryBuffer::getFile(Path);
  if (!Text)
    return llvm::createFileError(Path, Text.getError());
  return llvm::json::parse<T>((*Text)->getBuffer());
}

} // namespace launchlint::probe
