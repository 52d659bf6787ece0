// CUB's block collectives, as contracts: every thread of a block of the size in
// the class's template arguments must make the call.

#include "analysis/OtherThread.h"
#include "library/Arguments.h"
#include "library/Warps.h"

namespace launchlint::library {
namespace {

/// Each item is logged as an access of its own.
constexpr int64_t MaxItems = 16;

/// One of the template's arguments that are not types.
int64_t number(const Call &C, size_t I) {
  const ir::Class *Class = C.ThisType ? C.ThisType->Definition : nullptr;
  return Class && I < Class->NumberArguments.size() ? Class->NumberArguments[I]
                                                    : 1;
}

/// The block's x comes first among them; \p Y is the place of y, before z.
Int threadsOf(const Call &C, size_t Y) {
  return Int(number(C, 0)) * number(C, Y) * number(C, Y + 1);
}

Expr changeOutputs(Machine &M, const Call &C) {
  for (const auto [Value, Argument] : llvm::zip(C.Values, C.Arguments)) {
    if (Argument.Of->Element && !Argument.has(ir::IsAddress)) {
      M.Device.escape(Value, *C.Site, !Argument.Of->Element->Const);
    } else if (Argument.has(ir::IsAddress) && !Argument.Of->Const) {
      M.Device.escape(Value, *C.Site);
      M.Data.forgetPart(Value, *Argument.Of);
    }
  }
  M.Device.kernel().Reads |= kind::ThreadIdx;
  return giveUnknown(M, C);
}

void needsBlockOf(Machine &M, const Call &C, Int Threads,
                  bool IsPrefixOnly = false) {
  if (M.Path.records() && C.ThisType)
    M.Device.kernel().Collectives.push_back({C.ThisType->Name, Threads,
                                             M.Path.condition(), C.Site->Where,
                                             IsPrefixOnly});
}

void touchStorage(Machine &M, const Call &C, Int Rank, Access::Action Does) {
  const Expr Storage = C.This.valid() ? M.Data.pointerAt(C.This) : Expr();
  const Buffer *Target = Storage.valid() ? soleTarget(Storage) : nullptr;
  if (!Target || !Target->isShared())
    return;
  M.Path.branch(
      equal(threadRank(M.Device.launch()), Rank),
      [&] {
        for (Access &Use :
             M.Accesses.record(Storage, {.Bytes = 1}, Does, C.Site))
          Use.IsInCollective = true;
        return Expr(0);
      },
      [] { return Expr(0); });
}

/// Each warp leaves its part in the storage, and after a barrier the first
/// thread reads them all. No barrier follows. Within one warp, CUB needs none.
Expr meet(Machine &M, const Call &C, Int Threads) {
  M.Device.kernel().SynchronizesWarps = true;
  if (Threads > WarpSize) {
    touchStorage(M, C, WarpSize, Access::Write);
    M.Device.passCollective(C.Site->Where);
    touchStorage(M, C, 0, Access::Read);
  } else {
    M.Device.mayWaitInWarp(*C.Site);
  }
  return changeOutputs(M, C);
}

template <size_t Y> Expr collective(Machine &M, const Call &C) {
  needsBlockOf(M, C, threadsOf(C, Y));
  return meet(M, C, threadsOf(C, Y));
}

/// The input and the output come first. Another reference takes the total.
Expr scan(Machine &M, const Call &C) {
  const auto Rest =
      llvm::drop_begin(C.Arguments, std::min<size_t>(2, C.Arguments.size()));
  needsBlockOf(M, C, threadsOf(C, 2),
               llvm::none_of(Rest, [](const auto &Argument) {
                 return Argument.has(ir::IsAddress);
               }));
  return meet(M, C, threadsOf(C, 2));
}

/// A last argument may say how many of the threads have a value.
Expr reduce(Machine &M, const Call &C) {
  const size_t Count = C.Values.size();
  return Count > 1 && typeAt(C, Count - 1).isInteger()
             ? meet(M, C, threadsOf(C, 2))
             : collective<2>(M, C);
}

/// Load(pointer, items[, valid]). Every algorithm touches the same elements.
template <Access::Action Does> Expr transfer(Machine &M, const Call &C) {
  const Int Threads = threadsOf(C, 3);
  const int64_t Items = number(C, 1);
  const ir::Type *Element = typeAt(C, 0).Element;
  needsBlockOf(M, C, Threads);
  for (int64_t I = 0; Element && I < std::min(Items, MaxItems); ++I) {
    const Expr Index = threadRank(M.Device.launch()) + Threads * I;
    M.Path.branch(
        C.Values.size() > 2 ? Index < C[2] : 1,
        [&] {
          M.Accesses.record(M.Data.advance(C[0], Index, *Element), *Element,
                            Does, &C.Arguments[0]);
          return Expr(0);
        },
        [] { return Expr(0); });
  }
  M.Device.mayWait(*C.Site);
  return changeOutputs(M, C);
}

Expr warpCollective(Machine &M, const Call &C) {
  if (C.Callee->Is == ir::Function::Constructor)
    return {};
  M.Device.kernel().Reads |= kind::ThreadIdx;
  return mayWaitInWarp(M, C);
}

Expr construct(Machine &M, const Call &C) {
  M.Device.escape(C[0], *C.Site, /*MayWrite=*/true, Escape::LoggedBytes);
  if (C.This.valid() && !C.Values.empty())
    M.Data.write(C.This, PointerScalar, C[0]);
  return C.This;
}

// A project may wrap its copy in a namespace.
#define CUB "{,*::}cub::"
constexpr Row Rows[] = {
    {CUB "Block*::Block{Reduce,Scan,Load,Store,Exchange,Discontinuity,"
         "RadixSort}",
     construct},
    {CUB "{Warp*::*,Shuffle*}", warpCollective},
    {CUB "BlockReduce::{Sum,Reduce}", reduce},
    {CUB "BlockScan::{In,Ex}clusive{Sum,Scan}", scan},
    {CUB "BlockExchange::*To*", collective<3>},
    {CUB "BlockDiscontinuity::Flag*", collective<1>},
    {CUB "BlockRadixSort::Sort*", collective<6>},
    {CUB "BlockLoad::Load", transfer<Access::Read>},
    {CUB "BlockStore::Store", transfer<Access::Write>},
};
#undef CUB

} // namespace

Table cubCalls() { return Rows; }

} // namespace launchlint::library
