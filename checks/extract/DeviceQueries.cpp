// What device queries and the occupancy API can return.

#include "extract/Evaluator.h"

#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace launchlint {
namespace {

Expr hardware(llvm::StringRef Name, Range Domain, Int Typical) {
  return makeSymbol({.Kind = kind::Hardware,
                     .Name = Name.str(),
                     .Domain = Domain,
                     .Typical = Typical});
}

/// The member of cudaDeviceProp that says the same as an attribute.
llvm::StringRef propertyFor(Int Attribute) {
  static const std::map<Int, llvm::StringRef> Table = {
      {1, "maxThreadsPerBlock"},
      {2, "maxThreadsDim[0]"},
      {3, "maxThreadsDim[1]"},
      {4, "maxThreadsDim[2]"},
      {5, "maxGridSize[0]"},
      {6, "maxGridSize[1]"},
      {7, "maxGridSize[2]"},
      {8, "sharedMemPerBlock"},
      {10, "warpSize"},
      {16, "multiProcessorCount"},
      {39, "maxThreadsPerMultiProcessor"},
      {81, "sharedMemPerMultiprocessor"},
      {97, "sharedMemPerBlockOptin"}};
  auto Found = Table.find(Attribute);
  return Found == Table.end() ? "" : Found->second;
}

} // namespace

Expr Evaluator::deviceProperty(llvm::StringRef Name) {
  const Architecture &Arch = *U.Options.Arch;
  if (Name == "multiProcessorCount") {
    Expr &Count = PureResults[{&Arch}];
    if (!Count.valid())
      Count = hardware(Name, {2, 256}, Arch.SmCount);
    return Count;
  }
  int64_t Value =
      llvm::StringSwitch<int64_t>(Name)
          .Case("maxThreadsPerBlock", MaxBlockThreads)
          .Case("maxThreadsDim[0]", MaxBlockDim[0])
          .Case("maxThreadsDim[1]", MaxBlockDim[1])
          .Case("maxThreadsDim[2]", MaxBlockDim[2])
          .Case("maxGridSize[0]", MaxGridDim[0])
          .Case("maxGridSize[1]", MaxGridDim[1])
          .Case("maxGridSize[2]", MaxGridDim[2])
          .Case("sharedMemPerBlock", DefaultSharedBytes)
          .Case("warpSize", WarpSize)
          .Case("maxThreadsPerMultiProcessor", Arch.ThreadsPerSm)
          .Case("sharedMemPerMultiprocessor", Arch.SharedKiBPerSm * 1024L)
          .Case("sharedMemPerBlockOptin", Arch.OptInKiB * 1024L)
          .Default(0);
  return Value == 0 ? Expr() : label(Name, Value);
}

Expr Evaluator::callDeviceQuery(const Call &C) {
  constexpr ScalarType IntScalar{Element::Integer, Int32};
  if (C.Name == "cudaGetDeviceProperties" && !C.Arguments.empty()) {
    const CXXRecordDecl *Class =
        C.Arguments.front()->getType()->getPointeeCXXRecordDecl();
    if (!Class || !Class->hasDefinition())
      return {};
    forget(C[0]);
    for (const FieldDecl *Member : Class->getDefinition()->fields())
      for (const Leaf &Part : U.Types.leaves(Member->getType()).All)
        if (Expr Value = deviceProperty(plainName(Member).str() + Part.Path);
            Value.valid())
          write(C[0] + U.Types.offset(Member).value_or(0) + Part.Offset,
                Part.Type, Value);
    return 0;
  }
  if (C.Name == "cudaDeviceGetAttribute") {
    Expr Value = deviceProperty(propertyFor(C[1].constant().value_or(0)));
    write(C[0], IntScalar,
          Value.valid() ? Value : Mem.unknown(IntScalar, Content::Opaque));
    return 0;
  }
  if (C.Name.starts_with("cudaOccupancyMaxActiveBlocksPerMultiprocessor")) {
    Int Fitting = U.Options.Arch->ThreadsPerSm /
                  std::clamp<Int>(C[2].range().Hi, 64, MaxBlockThreads);
    write(C[0], IntScalar, hardware("blocks per SM", {1, 32}, Fitting));
    return 0;
  }
  if (C.Name.starts_with("cudaOccupancyMaxPotentialBlockSize")) {
    Expr Limit = MaxBlockThreads;
    if (const FunctionDecl *F = functionAt(soleTarget(C[2])))
      Limit = launchBoundsOf(F).value_or(MaxBlockThreads);
    if (C.Values.size() > 4)
      Limit = select(C[4] > 0, minimum(Limit, C[4]), Limit);
    // Whole warps, unless the caller's own limit is not.
    Expr Threads =
        minimum(hardware("suggested warps", {1, 32}, 32) * WarpSize, Limit);
    write(C[1], IntScalar, Threads);
    write(C[0], IntScalar,
          deviceProperty("multiProcessorCount") *
              hardware("blocks per SM", {1, 32}, 2));
    return 0;
  }
  return {};
}

} // namespace launchlint
