#include "model/Bytes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

namespace launchlint {

std::string asUtf8(llvm::StringRef Text) {
  return llvm::json::isUTF8(Text) ? Text.str() : llvm::json::fixUTF8(Text);
}

std::string packBytes(llvm::StringRef Bytes) {
  return llvm::json::isUTF8(Bytes) && !Bytes.starts_with('\0')
             ? Bytes.str()
             : '\0' + llvm::toHex(Bytes);
}

std::string unpackBytes(llvm::StringRef Packed) {
  std::string Bytes;
  return Packed.starts_with('\0') &&
                 llvm::tryGetFromHex(Packed.drop_front(), Bytes)
             ? Bytes
             : Packed.str();
}

} // namespace launchlint
