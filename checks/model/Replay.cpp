#include "model/Replay.h"

#include "model/Architecture.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

namespace launchlint {
namespace {

/// The sizes without the trailing ones that are 1.
llvm::ArrayRef<int64_t> significant(const Shape &Sizes) {
  llvm::ArrayRef<int64_t> Shown = Sizes;
  while (Shown.size() > 1 && Shown.back() == 1)
    Shown = Shown.drop_back();
  return Shown;
}

std::string asArgument(const Shape &Sizes) {
  llvm::ArrayRef<int64_t> Shown = significant(Sizes);
  if (Shown.size() == 1)
    return Sizes.str();
  return llvm::formatv("dim3({0})", llvm::iterator_range(Shown));
}

} // namespace

int64_t Shape::volume() const {
  uint64_t Product = 1;
  for (int64_t Size : *this)
    Product = llvm::SaturatingMultiply<uint64_t>(Product, Size);
  return static_cast<int64_t>(std::min<uint64_t>(Product, INT64_MAX));
}

std::string Shape::str() const {
  return llvm::formatv("{0:$[ x ]}", llvm::iterator_range(significant(*this)));
}

llvm::json::Value toJSON(const Shape &Value) {
  return llvm::json::Array(Value);
}

bool fromJSON(const llvm::json::Value &Json, Shape &Value,
              llvm::json::Path Path) {
  std::vector<int64_t> Sizes;
  if (!fromJSON(Json, Sizes, Path) || Sizes.size() != Value.size())
    return false;
  llvm::copy(Sizes, Value.begin());
  return true;
}

std::string Geometry::str() const {
  return "<<<" + asArgument(Grid) + ", " + asArgument(Block) +
         (SharedBytes == 0 ? "" : ", " + std::to_string(SharedBytes)) + ">>>";
}

Geometry Geometry::limitedTo(int64_t MaxThreads) const {
  Geometry Legal = *this;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Legal.Grid[Axis] = std::clamp<int64_t>(Grid[Axis], 1, MaxGridDim[Axis]);
    Legal.Block[Axis] = std::clamp<int64_t>(Block[Axis], 1, MaxBlockDim[Axis]);
  }
  for (int64_t &Size : llvm::reverse(Legal.Block))
    Size = std::clamp<int64_t>(MaxThreads / (Legal.Block.volume() / Size), 1,
                               Size);
  return Legal;
}

int64_t Replay::traffic() const {
  int64_t Total = 0;
  for (const Region &R : Regions)
    Total += (R.Read ? R.Bytes : 0) + (R.Written ? R.Bytes : 0);
  return Total;
}

std::string kernelKey(llvm::StringRef MangledName) {
  return llvm::demangle(MangledName);
}

} // namespace launchlint
