#include "runtime_probe/Data.h"

#include "llvm/Support/Format.h"
#include "llvm/Support/ScopedPrinter.h"

#include <cmath>
#include <cstring>

namespace launchlint::probe {
namespace {

/// A prime, so that no row length or tile makes two rows alike.
constexpr int64_t Period = 1'000'003;
/// Two such bytes are a half-precision number no greater than about 1.
constexpr int64_t NoiseLevels = 60;
/// Allows for a sum that was taken in another order.
constexpr double Tolerance = 1e-4;

template <typename T> T load(const char *From) {
  T Value;
  std::memcpy(&Value, From, sizeof Value);
  return Value;
}

void store(const Region &R, char *To, double Value) {
  const auto Single = static_cast<float>(Value);
  const auto Whole = static_cast<int64_t>(Value);
  const void *From = &Whole;
  if (R.Real && R.ElementBytes == sizeof Value)
    From = &Value;
  else if (R.Real)
    From = &Single;
  std::memcpy(To, From, R.ElementBytes);
}

double realAt(const Region &R, const char *From) {
  return R.ElementBytes == sizeof(double) ? load<double>(From)
                                          : load<float>(From);
}

std::string describe(const Region &R, const char *From) {
  if (R.Real)
    return llvm::to_string(llvm::format("%.7g", realAt(R, From)));
  int64_t Whole = 0;
  std::memcpy(&Whole, From, R.ElementBytes);
  return std::to_string(llvm::SignExtend64(Whole, R.ElementBytes * CHAR_BIT));
}

bool agree(const Region &R, const char *Got, const char *Expected) {
  if (std::memcmp(Got, Expected, R.ElementBytes) == 0)
    return true;
  if (!R.Real)
    return false;
  const double A = realAt(R, Got), B = realAt(R, Expected);
  return std::abs(A - B) <= Tolerance * std::min(std::abs(A), std::abs(B));
}

} // namespace

Bytes pattern(const Region &R, std::optional<unsigned> Seed) {
  if (R.HoldsIndices)
    Seed = Seed.value_or(0);
  const int64_t Count =
      std::clamp<int64_t>(R.Bytes / R.ElementBytes + 1, 4096, Period);
  Bytes Data(Count * R.ElementBytes);
  for (int64_t I = 0; I < Count && !R.Zeroed; ++I) {
    auto Value = static_cast<double>(I + 1);
    if (Seed) {
      const int64_t Mixed = (I * 2654435761 >> 7) + *Seed;
      Value = static_cast<double>(1 + Mixed % NoiseLevels);
      if (R.Real)
        Value = 0.5 + Value / 64;
    }
    store(R, &Data[I * R.ElementBytes], Value);
  }
  return Data;
}

Bytes outlier(const Region &R) {
  Bytes Data(R.ElementBytes);
  store(R, Data.data(), R.ElementBytes < 4 ? 120 : 10000);
  return Data;
}

Tally differences(const Region &R, const Bytes &Got, const Bytes &Expected) {
  Tally Found{.Region = R.Name,
              .Of = static_cast<int64_t>(Got.size()) / R.ElementBytes};
  if (Got == Expected)
    return Found;
  for (int64_t I = 0; I < Found.Of; ++I) {
    const int64_t At = I * R.ElementBytes;
    if (agree(R, &Got[At], &Expected[At]) || Found.Count++ > 0)
      continue;
    Found.First = I;
    Found.Value = describe(R, &Got[At]);
    Found.Expected = describe(R, &Expected[At]);
  }
  return Found;
}

void keepUnchanged(const Region &R, const Bytes &Got, const Bytes &Pattern,
                   std::vector<bool> &Unchanged) {
  for (size_t I = 0; I < Unchanged.size(); ++I) {
    const size_t At = I * R.ElementBytes;
    if (std::memcmp(&Got[At], &Pattern[At % Pattern.size()], R.ElementBytes) !=
        0)
      Unchanged[I] = false;
  }
}

} // namespace launchlint::probe
