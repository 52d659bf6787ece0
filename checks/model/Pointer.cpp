#include "model/Pointer.h"

#include "llvm/ADT/STLExtras.h"

namespace launchlint {
namespace {

using Targets = llvm::SmallVector<PointerTarget, 1>;

/// Bounds the walk over choices that share their parts.
constexpr int MaxLeaves = 64;

void collect(Expr Pointer, Expr Offset, Expr When, Targets &Out, int &Left) {
  if (When.is(0) || Left <= 0)
    return;
  Expr A = Pointer.operand(0), B = Pointer.operand(1);
  if (!Pointer.node()->IsPointer || Pointer.op() == Op::Symbol) {
    --Left;
    PointerTarget Leaf{nullptr, Pointer, When};
    if (Pointer.node()->IsPointer)
      Leaf = {Pointer.symbol().Pointee, Offset, When};
    auto *Same = llvm::find_if(Out, [&](const PointerTarget &T) {
      return T.Target != nullptr && T.Target == Leaf.Target;
    });
    if (Same == Out.end())
      Out.push_back(Leaf);
    else
      *Same = {Leaf.Target, select(Same->When, Same->Offset, Leaf.Offset),
               Same->When || When};
  } else if (Pointer.op() == Op::Select) {
    collect(B, Offset, When && A, Out, Left);
    collect(Pointer.operand(2), Offset, When && !A, Out, Left);
  } else if (Pointer.op() == Op::Sub) {
    collect(A, Offset - B, When, Out, Left);
  } else if (A.node()->IsPointer) {
    collect(A, B + Offset, When, Out, Left);
  } else {
    collect(B, A + Offset, When, Out, Left);
  }
}

} // namespace

Targets targetsOf(Expr Pointer) {
  if (Pointer.op() == Op::Symbol && Pointer.node()->IsPointer)
    return {{Pointer.symbol().Pointee, 0, 1}};
  Targets Out;
  int Left = MaxLeaves;
  collect(Pointer, 0, 1, Out, Left);
  if (Left <= 0)
    return {{nullptr, makeOpaque(), 1}};
  if (Out.size() == 1)
    Out.front().When = 1;
  return Out;
}

const Buffer *soleTarget(Expr Pointer) {
  if (!Pointer.valid())
    return nullptr;
  Targets All = targetsOf(Pointer);
  return All.size() == 1 ? All.front().Target : nullptr;
}

} // namespace launchlint
