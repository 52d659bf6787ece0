// Allocating, freeing and copying, as host code does it. Every call is taken to
// succeed: a path on which one failed is no evidence about a launch.

#include "library/Arguments.h"
#include "library/Streams.h"

namespace launchlint::library {
namespace {

/// What cudaMallocPitch rounds rows up to on current devices.
constexpr int PitchAlignment = 512;

/// The first argument says where the address goes.
Expr handOver(Machine &M, const Call &C, Buffer &New) {
  if (!C.Arguments.empty())
    New.Name = pointee(C.Arguments.front()).shortText();
  M.Data.write(C[0], PointerScalar, New.Base);
  M.Host.shareWithDevice(&New);
  M.Host.add({.Does = HostEvent::Allocates, .Target = &New}, C.Site->Where);
  return 0;
}

/// Keeps what a fix of the size needs.
Buffer &withSizeAt(const Call &C, size_t I, Buffer &New) {
  if (I >= C.Arguments.size())
    return New;
  New.SizeSpelling = C.Arguments[I].Where;
  if (const ir::Type *Pointee = pointee(C.Arguments.front()).Of->Element)
    New.ElementBytes = Pointee->Bytes.value_or(0);
  return New;
}

template <Space Where> Expr allocate(Machine &M, const Call &C) {
  return handOver(
      M, C, withSizeAt(C, 1, M.Data.allocate(Where, C[1], C.Site->Where)));
}

Buffer &pitched(Machine &M, const Call &C, Expr Width, Expr Rows) {
  const Expr Pitch = label("pitch", (Width + (PitchAlignment - 1)) /
                                        PitchAlignment * PitchAlignment);
  Buffer &New = M.Data.allocate(Space::Device, Pitch * Rows, C.Site->Where);
  New.Pitch = Pitch;
  New.RowBytes = Width;
  return New;
}

Expr allocateRows(Machine &M, const Call &C) {
  Buffer &New = pitched(M, C, C[2], C[3]);
  M.Data.write(C[1], SizeScalar, New.Pitch);
  return handOver(M, C, New);
}

/// Fills a cudaPitchedPtr from a cudaExtent.
Expr allocateSlices(Machine &M, const Call &C) {
  auto Extent = [&](int Axis) {
    return M.Data.read(C[1] + 8 * Axis, SizeScalar);
  };
  Buffer &New = pitched(M, C, Extent(0), Extent(1) * Extent(2));
  M.Data.write(C[0] + 8, SizeScalar, New.Pitch);
  M.Data.write(C[0] + 16, SizeScalar, New.RowBytes);
  M.Data.write(C[0] + 24, SizeScalar, Extent(1));
  return handOver(M, C, New);
}

template <size_t SizeAt> Expr allocateOnHeap(Machine &M, const Call &C) {
  return M.Data.allocate(Space::HostHeap, C[SizeAt], C.Site->Where).Base;
}

Expr allocateElements(Machine &M, const Call &C) {
  return M.Data.allocate(Space::HostHeap, C[0] * C[1], C.Site->Where).Base;
}

Expr release(Machine &M, const Call &C) {
  M.Data.release(C[0]);
  return 0;
}

Expr releaseOnDevice(Machine &M, const Call &C) {
  HostEvent Freeing{
      .Does = HostEvent::Frees, .Target = soleTarget(C[0]), .MayNotWait = true};
  if (C.Values.size() > 1)
    Freeing.Stream = C[1];
  M.Host.add(std::move(Freeing), C.Site->Where);
  return release(M, C);
}

Expr makeAccessible(Machine &M, const Call &C) {
  enqueue(M, C, C[0]);
  for (const PointerTarget &T : targetsOf(C[0]))
    if (T.Target) {
      M.Path.Now.setFact(*T.Target, Fact::Registered, 1);
      M.Host.shareWithDevice(T.Target);
      M.Host.add({.Does = HostEvent::Registers, .Target = T.Target},
                 C.Site->Where);
    }
  return 0;
}

Expr giveSameAddress(Machine &M, const Call &C) {
  M.Data.write(C[0], PointerScalar, C[1]);
  return 0;
}

/// The type of the one object that the first argument points to, if the call
/// fills just that.
const ir::Type *filledObject(const Call &C, Expr Bytes) {
  const ir::Type *Type = pointeeAt(C, 0);
  return Type && Type->Bytes && Bytes.is(*Type->Bytes) ? Type : nullptr;
}

void overwrite(Machine &M, const Call &C, HostEvent Copy, Expr From,
               Expr Bytes) {
  const Buffer *Target = Copy.Target = soleTarget(C[0]),
               *Source = Copy.Source = soleTarget(From);
  if (Copy.Stream.valid() && !Copy.Blocks)
    M.Host.shareWithDevice(Target);
  M.Host.add(std::move(Copy), C.Site->Where);
  const ir::Type *Whole = filledObject(C, Bytes);
  if (Whole && Source && Source->isHost())
    M.Data.copy(C[0], From, *Whole);
  else if (Whole) // A count that a kernel has made can be any number.
    M.Data.forgetPart(C[0], *Whole,
                      Target && Target->isHost() && Source && Whole->isInteger()
                          ? Content::Input
                          : Content::Opaque);
  // The elements of a caller's array are as free after the copy as before it.
  else if (!Target || Target->isHost() ||
           M.Mem.contentOf(M.Path.Now, *Target) != Content::Input)
    M.Data.forget(C[0]);
}

Expr copyOnHost(Machine &M, const Call &C) {
  overwrite(M, C, {.Does = HostEvent::Copies}, C[1], C[2]);
  return C[0];
}

HostEvent copyOf(Machine &M, const Call &C) {
  HostEvent Copy = workOf(M, C, HostEvent::Copies);
  Copy.Blocks = !llvm::StringRef(C.Callee->Name).contains("Async");
  Copy.UnknownTransfer = C.Callee->Name;
  return Copy;
}

/// For a call that takes the target first and the size third.
Transfer transferOf(Machine &M, const Call &C) {
  auto IsFreed = [&](Expr Pointer) {
    const Buffer *Memory = soleTarget(Pointer);
    // Memory that unseen code allocated, it may allocate again.
    return Memory && Memory->Where != Space::Unknown
               ? isTrue(M.Path.Now.fact(*Memory, Fact::Freed))
               : 0;
  };
  return {.Bytes = C[2],
          .TargetOffset = targetsOf(C[0]).front().Offset,
          .SourceOffset = targetsOf(C[1]).front().Offset,
          .SizeSpelling = C.Arguments[2].Where,
          .TargetFreed = IsFreed(C[0]),
          .SourceFreed = IsFreed(C[1])};
}

Expr copyBytes(Machine &M, const Call &C) {
  if (C.Arguments.size() < 3)
    return {};
  HostEvent Copy = copyOf(M, C);
  Copy.UnknownTransfer.clear();
  Transfer &Moved = Copy.Moves.emplace(transferOf(M, C));
  if (typeAt(C, 3).IsEnum && C[3].constant() &&
      Range{0, Transfer::Inferred}.contains(C[3].range())) {
    Moved.Way = static_cast<Transfer::Direction>(*C[3].constant());
    Moved.WaySpelling = C.Arguments[3].Where;
  }
  if (const Buffer *Source = soleTarget(C[1]); Source && Source->isHost())
    Moved.Holds = M.Mem.contentsOf(M.Path.Now, *Source);
  for (const Expr Side : {C[0], C[1]})
    M.Data.showLength(Side, C[2], C.Site->Where);
  overwrite(M, C, std::move(Copy), C[1], C[2]);
  return 0;
}

/// The symbol's offset follows the size.
RowTransfer symbolTransfer(const Call &C, size_t SymbolAt) {
  auto SideAt = [&](size_t I) -> RowTransfer::Side {
    return {targetsOf(C[I]).front().Offset + (I == SymbolAt ? C[3] : 0), C[2]};
  };
  return {C[2], 1, SideAt(0), SideAt(1), C.Arguments[2].Where};
}

Expr copyFromSymbol(Machine &M, const Call &C) {
  HostEvent Copy = copyOf(M, C);
  if (C.Arguments.size() > 3)
    Copy.MovesRows = symbolTransfer(C, 1);
  overwrite(M, C, std::move(Copy), C[1], C[2]);
  return 0;
}

void fill(Machine &M, const Call &C, std::optional<Transfer> Moved) {
  HostEvent Fill = workOf(M, C, HostEvent::Fills);
  Fill.Target = soleTarget(C[0]);
  Fill.Moves = std::move(Moved);
  if (!Fill.Moves)
    Fill.UnknownTransfer = C.Callee->Name;
  M.Host.add(std::move(Fill), C.Site->Where);
}

Expr fillBytes(Machine &M, const Call &C) {
  if (C.Arguments.size() < 3)
    return {};
  Transfer Moved = transferOf(M, C);
  Moved.FillByte = C[1];
  fill(M, C, std::move(Moved));
  M.Data.showLength(C[0], C[2], C.Site->Where);
  const Buffer *Target = soleTarget(C[0]);
  if (!Target)
    return {};
  if (M.Mem.contentOf(M.Path.Now, *Target) != Content::Input)
    M.Data.forget(C[0]);
  return 0;
}

/// A 2D call names the pitch of memory that was allocated out of sight.
void learnPitch(Machine &M, Expr Pointer, Expr Pitch, Expr RowBytes) {
  const Buffer *Target = soleTarget(Pointer);
  if (!Target || Target->Where != Space::Unknown || Target->Pitch.valid() ||
      Pitch.bare().op() != Op::Symbol)
    return;
  M.Mem.object(Target->Id).Pitch = Pitch;
  M.Mem.object(Target->Id).RowBytes = RowBytes;
}

Expr copyRows(Machine &M, const Call &C) {
  learnPitch(M, C[0], C[1], C[4]);
  learnPitch(M, C[2], C[3], C[4]);
  HostEvent Copy = copyOf(M, C);
  if (C.Arguments.size() > 5)
    Copy.MovesRows = {C[4],
                      C[5],
                      {targetsOf(C[0]).front().Offset, C[1]},
                      {targetsOf(C[2]).front().Offset, C[3]},
                      C.Arguments[4].Where};
  overwrite(M, C, std::move(Copy), C[2], C[4] * C[5]);
  return 0;
}

Expr fillRows(Machine &M, const Call &C) {
  fill(M, C, std::nullopt);
  learnPitch(M, C[0], C[1], C[3]);
  return {};
}

Expr fillOnHost(Machine &M, const Call &C) {
  const ir::Type *Whole = filledObject(C, C[2]);
  if (!Whole || !Whole->Definition || !C[1].is(0))
    return {};
  M.Data.zero(C[0], *Whole);
  return C[0];
}

Expr copyToSymbol(Machine &M, const Call &C) {
  enqueue(M, C, C[0], C[1]);
  const Buffer *Symbol = soleTarget(C[0]);
  if (!Symbol || Symbol->Where != Space::Constant)
    return {};
  if (C.Arguments.size() > 3)
    M.Host.add({.Does = HostEvent::Overwrites,
                .Target = Symbol,
                .Source = soleTarget(C[1]),
                .MovesRows = symbolTransfer(C, 0)},
               C.Site->Where);
  M.Mem.forget(M.Path.Now, *Symbol);
  if (C[3].is(0))
    for (const Leaf &Part : M.leaves(*pointee(C.Arguments[0]).Of).All)
      if ((C[2] >= Part.Offset + Part.Type.bytes()).is(1))
        M.Data.write(C[0] + Part.Offset, Part.Type,
                     M.Data.read(C[1] + Part.Offset, Part.Type, [&] {
                       return pointee(C.Arguments[1]).shortText() + Part.Path;
                     }));
  return 0;
}

Expr otherTransfer(Machine &M, const Call &C) {
  enqueue(M, C, C[0], C[1]);
  M.Host.add({.Does = HostEvent::RunsUnseen, .UnknownTransfer = C.Callee->Name},
             C.Site->Where);
  return {};
}

constexpr Row Rows[] = {
    {"{cudaMalloc,cuMemAlloc}{,Async,FromPoolAsync}", allocate<Space::Device>},
    {"{cudaMalloc,cuMemAlloc}Managed", allocate<Space::Managed>},
    {"{cudaMallocHost,cudaHostAlloc,cuMemAllocHost,cuMemHostAlloc}",
     allocate<Space::Pinned>},
    {"{cudaMalloc,cuMemAlloc}Pitch", allocateRows},
    {"cudaMalloc3D", allocateSlices},
    {"malloc", allocateOnHeap<0>},
    {"aligned_alloc", allocateOnHeap<1>},
    {"calloc", allocateElements},
    {"{cudaFree,cuMemFree}{,Async,Host}", releaseOnDevice},
    {"free", release},
    {"{cudaHostRegister,cuMemHostRegister,cudaMemPrefetchAsync,cudaMemAdvise}",
     makeAccessible},
    {"{cudaHost,cuMemHost}GetDevicePointer", giveSameAddress},
    {"{memcpy,memmove}", copyOnHost},
    {"memset", fillOnHost},
    {"{cudaMemcpy,cuMemcpyDtoH,cuMemcpyHtoD,cuMemcpyDtoD}{,Async}", copyBytes},
    {"{cudaMemset,cuMemsetD8}{,Async}", fillBytes},
    {"cudaMemcpyFromSymbol{,Async}", copyFromSymbol},
    {"cudaMemcpyToSymbol{,Async}", copyToSymbol},
    {"cudaMemcpy2D{,Async}", copyRows},
    {"cudaMemset2D{,Async}", fillRows},
    {"cudaMem{cpy,set}*", otherTransfer},
};

} // namespace

Table memoryCalls() { return Rows; }

} // namespace launchlint::library
