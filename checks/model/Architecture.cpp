#include "model/Architecture.h"

namespace launchlint {

llvm::ArrayRef<Architecture> architectures() {
  static constexpr Architecture Table[] = {
      {50, 2048, 32, 64, 48, 5, "GTX 750 Ti"},
      {52, 2048, 32, 96, 48, 16, "GTX 980"},
      {53, 2048, 32, 64, 48, 2, "Jetson TX1"},
      {60, 2048, 32, 64, 48, 56, "P100"},
      {61, 2048, 32, 96, 48, 28, "GTX 1080 Ti"},
      {62, 2048, 32, 64, 48, 2, "Jetson TX2"},
      {70, 2048, 32, 96, 96, 80, "V100"},
      {72, 2048, 32, 96, 96, 8, "AGX Xavier"},
      {75, 1024, 16, 64, 64, 40, "T4"},
      {80, 2048, 32, 164, 163, 108, "A100"},
      {86, 1536, 16, 100, 99, 82, "RTX 3090"},
      {87, 1536, 16, 164, 163, 16, "AGX Orin"},
      {88, 1536, 16, 100, 99, 12, "sm_88 device"},
      {89, 1536, 24, 100, 99, 128, "RTX 4090"},
      {90, 2048, 32, 228, 227, 132, "H100"},
      {100, 2048, 32, 228, 227, 148, "B200"},
      {101, 1536, 24, 228, 227, 20, "Thor"},
      {103, 2048, 32, 228, 227, 160, "B300"},
      {110, 1536, 24, 228, 227, 20, "Thor"},
      {120, 1536, 24, 100, 99, 170, "RTX 5090"},
      {121, 1536, 24, 100, 99, 48, "GB10"}};
  return Table;
}

const Architecture &defaultArchitecture() { return *findArchitecture("sm_90"); }

const Architecture *findArchitecture(llvm::StringRef Name) {
  if (!Name.consume_front("sm_"))
    Name.consume_front("compute_");
  unsigned Capability = 0;
  if (Name.rtrim("af").getAsInteger(10, Capability))
    return nullptr;
  for (const Architecture &A : architectures())
    if (A.Capability == Capability)
      return &A;
  return nullptr;
}

} // namespace launchlint
