// What device queries and the occupancy API can return.

#include "library/Arguments.h"

namespace launchlint::library {
namespace {

constexpr ScalarType IntScalar{Element::Integer, Int32};

Expr hardware(llvm::StringRef Name, Range Domain, Int Typical) {
  return makeSymbol({.Kind = kind::Hardware,
                     .Name = Name.str(),
                     .Domain = Domain,
                     .Typical = Typical});
}

Expr smCount(Machine &M) {
  Expr &Count = M.Unknown.remembered({&M.Env.Arch});
  if (!Count.valid())
    Count = hardware("multiProcessorCount", {2, 256}, M.Env.Arch.SmCount);
  return Count;
}

Expr capability(Machine &M) {
  Expr &Number = M.Unknown.remembered({&M.Env.Capabilities});
  if (!Number.valid())
    Number = makeSymbol(
        {.Name = "compute capability", .Domain = *M.Env.Capabilities});
  return Number;
}

struct Property {
  llvm::StringRef Member; ///< Of cudaDeviceProp.
  int Attribute;          ///< The same for the runtime and the driver.
  int64_t Value;          ///< -1 for the number of SMs.
};

Expr findProperty(Machine &M, llvm::function_ref<bool(const Property &)> Is) {
  const Architecture &Arch = M.Env.Arch;
  const Property All[] = {
      {"maxThreadsPerBlock", 1, MaxBlockThreads},
      {"maxThreadsDim[0]", 2, MaxBlockDim[0]},
      {"maxThreadsDim[1]", 3, MaxBlockDim[1]},
      {"maxThreadsDim[2]", 4, MaxBlockDim[2]},
      {"maxGridSize[0]", 5, MaxGridDim[0]},
      {"maxGridSize[1]", 6, MaxGridDim[1]},
      {"maxGridSize[2]", 7, MaxGridDim[2]},
      {"sharedMemPerBlock", 8, DefaultSharedBytes},
      {"warpSize", 10, WarpSize},
      {"multiProcessorCount", 16, -1},
      {"maxThreadsPerMultiProcessor", 39, Arch.ThreadsPerSm},
      {"sharedMemPerMultiprocessor", 81, Arch.SharedKiBPerSm * 1024L},
      // Code that asks has a second way for the devices that cannot.
      {"pageableMemoryAccess", 88, 0},
      {"sharedMemPerBlockOptin", 97, Arch.OptInKiB * 1024L}};
  if (const bool IsMajor = Is({"major", 75, 0});
      M.Env.Capabilities && (IsMajor || Is({"minor", 76, 0})))
    return IsMajor ? capability(M) / 10 : capability(M) % 10;
  const Property *Found = llvm::find_if(All, Is);
  if (Found == std::end(All))
    return {};
  return Found->Value < 0 ? smCount(M) : label(Found->Member, Found->Value);
}

Expr propertyNamed(Machine &M, llvm::StringRef Member) {
  return findProperty(M, [&](const Property &P) { return P.Member == Member; });
}

Expr getProperties(Machine &M, const Call &C) {
  const ir::Type *Struct = pointeeAt(C, 0);
  if (!Struct || !Struct->Definition)
    return {};
  M.Data.forgetPart(C[0], *Struct);
  for (const ir::Member &Member : Struct->Definition->Members)
    for (const Leaf &Part : M.leaves(*Member.Of).All)
      if (const Expr Value = propertyNamed(M, Member.Name + Part.Path);
          Value.valid())
        M.Data.write(C[0] + Member.Offset + Part.Offset, Part.Type, Value);
  return 0;
}

Expr getAttribute(Machine &M, const Call &C) {
  const Expr Value =
      findProperty(M, [&](const Property &P) { return C[1].is(P.Attribute); });
  M.Data.write(C[0], IntScalar,
               Value.valid() ? Value
                             : M.Mem.unknown(IntScalar, Content::Opaque));
  return 0;
}

Expr countActiveBlocks(Machine &M, const Call &C) {
  const Int Fitting = M.Env.Arch.ThreadsPerSm /
                      std::clamp<Int>(C[2].range().Hi, 64, MaxBlockThreads);
  M.Data.write(C[0], IntScalar, hardware("blocks per SM", {1, 32}, Fitting));
  return 0;
}

Expr suggestBlock(Machine &M, const Call &C) {
  Expr Limit = MaxBlockThreads;
  if (const ir::Function *F = M.Statics.functionAt(soleTarget(C[2])))
    Limit = F->MaxThreads.value_or(MaxBlockThreads);
  if (C.Values.size() > 4)
    Limit = select(C[4] > 0, minimum(Limit, C[4]), Limit);
  // Whole warps, unless the caller's own limit is not.
  M.Data.write(
      C[1], IntScalar,
      minimum(hardware("suggested warps", {1, 32}, 32) * WarpSize, Limit));
  M.Data.write(C[0], IntScalar,
               smCount(M) * hardware("blocks per SM", {1, 32}, 2));
  return 0;
}

Expr setLimit(Machine &M, const Call &C) {
  constexpr int PendingLaunchCount = 4;
  if (C.Values.size() == 2 && C[0].range().contains(PendingLaunchCount))
    M.P.PendingLaunchLimit = C[1];
  return {};
}

constexpr Row Rows[] = {
    {"cudaGetDeviceProperties", getProperties},
    {"{cudaDevice,cuCtx}SetLimit", setLimit},
    {"{cuda,cu}DeviceGetAttribute", getAttribute},
    {"{cuda,cu}OccupancyMaxActiveBlocksPerMultiprocessor{,WithFlags}",
     countActiveBlocks},
    {"cudaOccupancyMaxPotentialBlockSize{,VariableSMem}{,WithFlags}",
     suggestBlock},
};

} // namespace

/// A device's properties are the same wherever they were asked for.
Expr deviceProperty(Machine &M, const ir::Node &Place) {
  const bool IsElement = Place.Is == ir::Code::Subscript &&
                         Place[1].written().Is == ir::Code::Integer;
  const ir::Node &Member = IsElement ? Place[0].written() : Place;
  if (Member.Is != ir::Code::Member || Member.Other->Name != "cudaDeviceProp")
    return {};
  return propertyNamed(
      M, IsElement ? std::string(Member.Name) + "[" +
                         std::to_string(Place[1].written().Value) + "]"
                   : std::string(Member.Name));
}

Table queryCalls() { return Rows; }

} // namespace launchlint::library
