#include "runtime_probe/plan/Sightings.h"

#include "llvm/ADT/StringExtras.h"

namespace launchlint {
namespace {

/// Holds when \p Part has the value that it has in the parameter \p Bytes.
Expr hasValueIn(const Field &Part, llvm::StringRef Bytes) {
  uint64_t Bits = 0;
  if (Part.Type != Element::Integer || Part.Bytes > sizeof Bits ||
      Part.Offset + Part.Bytes > Bytes.size())
    return 1;
  llvm::copy(Bytes.substr(Part.Offset, Part.Bytes),
             reinterpret_cast<char *>(&Bits));
  const IntType Type{static_cast<uint8_t>(Part.Bytes * CHAR_BIT),
                     Part.Value.range().Lo < 0};
  return equal(Part.Value, wrap(Type, Bits));
}

Expr gives(const Launch &L, const Sighting &Seen) {
  Expr Same = 1;
  if (const std::optional<Geometry> &Config = Seen.Config) {
    Same = equal(L.SharedBytes, Config->SharedBytes);
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      Same = Same && equal(L.Grid[Axis], Config->Grid[Axis]) &&
             equal(L.Block[Axis], Config->Block[Axis]);
  }
  if (Seen.Arguments)
    for (auto [Arg, Hex] : llvm::zip(L.Arguments, *Seen.Arguments))
      for (const Field &Part : Arg.Fields)
        Same = Same && hasValueIn(Part, llvm::fromHex(Hex));
  return Same;
}

} // namespace

std::vector<Occurrence> occurrencesOf(const Contract &A,
                                      llvm::ArrayRef<Sighting> Seen) {
  std::vector<Occurrence> Found;
  const Launch &L = A.launch();
  const std::string Key = kernelKey(L.Body->MangledName);
  for (auto [Position, Each] : llvm::enumerate(Seen)) {
    if (kernelKey(Each.Kernel) != Key)
      continue;
    Budget Work{100'000};
    SearchResult Solved = solve(gives(L, Each), {}, Work);
    if (!Solved.Impossible)
      Found.push_back(
          {.Position = static_cast<int64_t>(Position),
           .Values = Solved.Witness ? std::move(*Solved.Witness) : Assignment(),
           .Complete = Solved.Witness && Each.Config && Each.Arguments});
  }
  return Found;
}

} // namespace launchlint
