// Built-in indices, barriers, warp operations, atomics and cooperative groups.

#include "analysis/OtherThread.h"
#include "extract/Evaluator.h"

#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace launchlint {
namespace {

constexpr int BoundaryModeTrap = 2;

/// The size of a thread_block_tile; 0 for any other group.
Int tileSize(const CXXRecordDecl *Group) {
  const auto *Tile = dyn_cast_or_null<ClassTemplateSpecializationDecl>(Group);
  if (!Tile || !plainName(Tile).contains("tile") ||
      Tile->getTemplateArgs().size() == 0 ||
      Tile->getTemplateArgs()[0].getKind() != TemplateArgument::Integral)
    return 0;
  return Tile->getTemplateArgs()[0].getAsIntegral().getExtValue();
}

/// &a[i] is better shown as a[i].
const clang::Expr *pointee(const clang::Expr *Pointer) {
  Pointer = Pointer->IgnoreParenCasts();
  const auto *AddressOf = dyn_cast<UnaryOperator>(Pointer);
  return AddressOf && AddressOf->getOpcode() == UO_AddrOf
             ? AddressOf->getSubExpr()
             : Pointer;
}

bool isInGroups(const Decl *D) {
  for (const DeclContext *Scope = D->getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (plainName(dyn_cast<NamespaceDecl>(Scope)) == "cooperative_groups")
      return true;
  return false;
}

} // namespace

Expr Evaluator::builtinIndex(llvm::StringRef Variable, unsigned Axis) {
  if (Axis > 2)
    return {};
  auto Size = [&](const Dim3 &Sizes, Kinds Role) {
    kernel().Reads |= Role;
    return label((Variable + "." + axisName(Axis)).str(), Sizes[Axis], Role);
  };
  if (Variable == "blockDim")
    return Size(Running->Block, kind::blockDim(Axis));
  if (Variable == "gridDim")
    return Size(Running->Grid, kind::gridDim(Axis));
  if (Variable != "threadIdx" && Variable != "blockIdx")
    return {};
  Expr Index =
      (Variable == "threadIdx" ? Running->ThreadIdx : Running->BlockIdx)[Axis];
  kernel().Reads |= Index.symbol().Kind;
  return Index;
}

void Evaluator::passBarrier(const Stmt *Where, bool Certain) {
  Now.setFact(*KernelFacts, Fact::Phase,
              Now.fact(*KernelFacts, Fact::Phase) + 1);
  if (!Recording || Now.Dead || ranOutOfSteps())
    return;
  if (Certain)
    kernel().Barriers.push_back({pathCondition(), U.Sources.span(Where)});
  else
    kernel().MayWait = true;
}

void Evaluator::noteWarpOperation(const Call &C, Expr Mask, Expr Width,
                                  Expr Operand) {
  if (!Recording)
    return;
  const Expr Lane = threadRank(*Running) % Width;
  Expr Source;
  if (C.Name.contains("shfl_up"))
    Source = Lane - Operand;
  else if (C.Name.contains("shfl_down"))
    Source = Lane + Operand;
  else if (C.Name.contains("shfl_xor"))
    Source = apply(Op::BitXor, Lane, Operand);
  else if (C.Name.contains("shfl"))
    Source = Operand % Width;
  else if (C.Name == "reduce")
    Source = Width - 1;
  kernel().WarpOperations.push_back(
      {pathCondition(), Mask, Width, Source, U.Sources.span(C.Site)});
}

/// surf2Dwrite(value, surface, x, y, mode) and its kin.
void Evaluator::noteSurfaceAccess(const Call &C) {
  llvm::StringRef Name = C.Name;
  unsigned Dimensions = 0;
  if (!Recording || Now.Dead || !Name.consume_front("surf") ||
      Name.consumeInteger(10, Dimensions) ||
      (Name != "Dread" && Name != "Dwrite"))
    return;
  const size_t First = C.Site->getType()->isVoidType() ? 2 : 1;
  const size_t Mode = First + Dimensions;
  if (Mode < C.Values.size() && !C[Mode].is(BoundaryModeTrap))
    return;
  for (size_t I = First; I < std::min(Mode, C.Values.size()); ++I)
    kernel().SurfaceCoordinates.push_back(
        {.Target = &Mem.create(U.Sources.shortText(C.Arguments[First - 1]),
                               Space::Unknown, Content::Opaque),
         .Offset = C[I],
         .Bytes = 1,
         .Does = Name == "Dread" ? Access::Read : Access::Write,
         .Guard = pathCondition(),
         .Phase = 0,
         .Value = {},
         .Subscripts = {},
         .Where = U.Sources.span(C.Arguments[I])});
}

Expr Evaluator::callMemoryIntrinsic(const Call &C) {
  if (C.Arguments.empty() || !C.Arguments.front()->getType()->isPointerType())
    return {};
  const QualType Type = C.Arguments.front()->getType()->getPointeeType();
  const Syntax *Where = pointee(C.Arguments.front());
  if (C.Name.starts_with("atomic")) {
    Expr Old = unknownResult(C.Site);
    // Adding nothing is the usual way to read a flag that another block sets.
    const bool OnlyReads =
        C.Name.starts_with("atomicCAS")
            ? C[1] == C[2]
            : C[1].is(0) && (C.Name.starts_with("atomicAdd") ||
                             C.Name.starts_with("atomicOr"));
    for (Access &Made : record(
             C[0], Type, OnlyReads ? Access::Read : Access::Update, Where, Old))
      Made.Atomic = true;
    forget(C[0]);
    return Old;
  }
  if (llvm::is_contained(
          {"__ldg", "__ldca", "__ldcg", "__ldcs", "__ldlu", "__ldcv"}, C.Name))
    return load(C[0], C.Name == "__ldcv" ? Type.withVolatile() : Type, Where);
  if (llvm::is_contained({"__stcg", "__stcs", "__stwb", "__stwt"}, C.Name)) {
    store(C[0], Type, C[1], Where);
    return 0;
  }
  return {};
}

Expr Evaluator::callGroup(const Call &C) {
  const CXXRecordDecl *Group = nullptr;
  if (!C.ThisType.isNull())
    Group = C.ThisType->getAsCXXRecordDecl();
  else if (const auto *Method = dyn_cast<CXXMethodDecl>(C.Callee))
    Group = Method->getParent();
  else if (!C.Arguments.empty())
    Group =
        C.Arguments.front()->IgnoreImpCasts()->getType()->getAsCXXRecordDecl();
  const bool IsBlock = plainName(Group) == "thread_block";
  const bool IsGrid = plainName(Group) == "grid_group";
  const Int Tile = tileSize(Group);
  const llvm::StringRef Name = C.Name;

  auto Count = [&](llvm::StringRef Sizes) {
    return builtinIndex(Sizes, 0) * builtinIndex(Sizes, 1) *
           builtinIndex(Sizes, 2);
  };
  auto Rank = [&](llvm::StringRef Index, llvm::StringRef Sizes) {
    return (builtinIndex(Index, 2) * builtinIndex(Sizes, 1) +
            builtinIndex(Index, 1)) *
               builtinIndex(Sizes, 0) +
           builtinIndex(Index, 0);
  };
  auto Triple = [&](llvm::StringRef Variable) {
    Expr Result = automatic("", C.Site->getType());
    for (unsigned Axis = 0; Axis < 3; ++Axis)
      write(Result + 4 * Axis, {Element::Integer, UInt32},
            builtinIndex(Variable, Axis));
    return Result;
  };
  const bool Size = Name == "size" || Name == "num_threads";

  if (Name == "sync" || Name == "synchronize" || Name == "wait" ||
      Name == "reduce" || Name.contains("scan") || Name.starts_with("shfl") ||
      Name == "ballot" || Name == "any" || Name == "all") {
    if (Tile > 0 && Tile <= WarpSize) {
      kernel().SynchronizesWarps = true;
      if (Name != "sync")
        noteWarpOperation(C, UINT32_MAX, Tile, C[1]);
    } else {
      kernel().SynchronizesWarps |= !IsBlock && !IsGrid;
      passBarrier(C.Site, (IsBlock || IsGrid) && Name == "sync");
    }
    if (IsGrid && Recording && !kernel().GridBarrier.valid())
      kernel().GridBarrier = U.Sources.span(C.Site);
    return unknownResult(C.Site);
  }
  if (IsBlock || IsGrid) {
    if (Name == "thread_rank")
      return (IsGrid ? Rank("blockIdx", "gridDim") * Count("blockDim") : 0) +
             Rank("threadIdx", "blockDim");
    if (Size)
      return (IsGrid ? Count("gridDim") : 1) * Count("blockDim");
    if (Name == "block_rank")
      return Rank("blockIdx", "gridDim");
    if (Name == "num_blocks")
      return Count("gridDim");
    if (Name == "group_index" || Name == "block_index")
      return Triple("blockIdx");
    if (IsBlock && Name == "thread_index")
      return Triple("threadIdx");
    if (Name == "group_dim" || Name == "dim_blocks" ||
        (IsBlock && Name == "dim_threads"))
      return Triple(IsBlock ? "blockDim" : "gridDim");
  } else if (Tile > 0) {
    if (Name == "thread_rank")
      return Rank("threadIdx", "blockDim") % Tile;
    if (Size)
      return Tile;
    if (Name == "meta_group_rank")
      return Rank("threadIdx", "blockDim") / Tile;
    if (Name == "meta_group_size")
      return (Count("blockDim") + (Tile - 1)) / Tile;
  }
  // Any other group knows the indices, though the model does not see how.
  if (!Name.empty() && !Name.starts_with("this_") && Name != "tiled_partition")
    kernel().Reads |= kind::Index;
  return Name.starts_with("memcpy") ? Expr() : unknownResult(C.Site);
}

Expr Evaluator::callDeviceLibrary(const Call &C) {
  const llvm::StringRef Name = C.Name;
  if (isInGroups(C.Callee))
    return callGroup(C);
  if (Name.starts_with("__syncthreads")) {
    passBarrier(C.Site, /*Certain=*/true);
    return unknownResult(C.Site);
  }
  if (Name == "__trap" || Name == "__brkpt") {
    abortPath();
    return 0;
  }
  if (Name == "__builtin_assume") {
    branch(
        isTrue(C[0]), [] { return Expr(0); },
        [&] { return abortPath(), Expr(0); });
    return 0;
  }
  const bool Shuffles = Name.starts_with("__shfl");
  if (Shuffles || Name == "__syncwarp" || Name == "__activemask" ||
      (Name.starts_with("__") && Name.ends_with("_sync"))) {
    kernel().SynchronizesWarps = true;
    if (Name.ends_with("_sync"))
      noteWarpOperation(C, C[0], Shuffles ? C[3] : WarpSize, C[2]);
    return unknownResult(C.Site);
  }
  kernel().UsesImage |=
      Name.starts_with("tex2D") || Name.starts_with("tex3D") ||
      Name.starts_with("surf2D") || Name.starts_with("surf3D");
  noteSurfaceAccess(C);
  // A generator's state is one element, however the library uses it.
  if (Name.starts_with("curand"))
    for (auto [Value, Argument] : llvm::zip(C.Values, C.Arguments))
      if (Argument->getType()->getPointeeCXXRecordDecl() &&
          Argument->getType()->isPointerType())
        record(Value, Argument->getType()->getPointeeType(), Access::Update,
               pointee(Argument));
  if (Name == "printf")
    return unknownResult(C.Site);
  if (Name.starts_with("__pipeline_wait") || Name.ends_with("wait") ||
      Name.ends_with("_matrix_sync") || Name.starts_with("__barrier")) {
    passBarrier(C.Site, /*Certain=*/false);
    return {};
  }
  if (Expr Result = callMemoryIntrinsic(C); Result.valid())
    return Result;
  return callMaker(C);
}

} // namespace launchlint
