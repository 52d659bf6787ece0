// What one thread of a kernel does under one launch. Every expression is in
// terms of the host's values and the thread's indices.
#pragma once

#include "model/Expr.h"
#include "model/Span.h"

namespace launchlint {

enum class Space : uint8_t {
  Unknown, ///< Allocated out of sight.
  Device,
  Managed,
  Pinned,
  Constant,
  Shared,
  DynamicShared,
  Local,
  HostStack,
  HostHeap,
  HostStatic,
  Null,
  Function,
};

struct Buffer {
  unsigned Id = 0;
  std::string Name;
  Space Where = Space::Unknown;
  Expr Base;
  Expr Bytes;    ///< None if the allocation is not visible.
  Expr Pitch;    ///< Bytes from row to row, for a pitched allocation.
  Expr RowBytes; ///< Bytes asked for in each row, for a pitched allocation.
  Span Origin;
  /// The size as the allocation has it, and what its pointer is declared to
  /// point to.
  Span SizeSpelling;
  int64_t ElementBytes = 0;
  /// A PyTorch tensor's data, which the current stream may be working on.
  bool OfTensor = false;
  bool IsMadeHere = false; ///< A tensor to which the code has given its shape.
  Expr Elements;           ///< Of a tensor, whose type may not be known.
  /// Of a tensor that the code has laid out in other than row-major order.
  struct Axis {
    Expr Size, Stride;
  };
  std::vector<Axis> Axes;
  /// What its length rests on that the project does not state; empty if
  /// nothing.
  std::string Assumes;
  /// For one that is allocated out of sight: bytes that a copy, a memset or the
  /// request to an allocator shows it to have, and where.
  Expr ShownBytes;
  Span ShownAt;
  /// Carved from a larger allocation, which a copy may take as a whole.
  bool IsPiece = false;

  bool isShared() const {
    return Where == Space::Shared || Where == Space::DynamicShared;
  }
  bool isHost() const {
    return Where >= Space::HostStack && Where <= Space::HostStatic;
  }
  bool isGlobal() const { return Where <= Space::Pinned || isHost(); }
};

enum class Element : uint8_t { Integer, Real, Pointer, Aggregate };

/// An index into one dimension of an array of fixed size.
struct Subscript {
  Expr Index;
  uint64_t Bound = 0;
  bool OfMember = false; ///< The array is a member of a struct.
};

struct Access {
  enum Action : uint8_t { Read, Write, Update };

  const Buffer *Target = nullptr;
  Expr Offset; ///< In bytes.
  unsigned Bytes = 0;
  unsigned Alignment = 1;
  Action Does = Read;
  Element Type = Element::Aggregate;
  bool Atomic = false, Volatile = false;
  /// Atomic only among the threads of one block.
  bool HasBlockScope = false;
  Expr Guard; ///< Holds when the thread makes the access.
  /// How many barriers of its block, warp, cluster and grid the thread has
  /// passed. A proof rests on these.
  Expr Barriers = 0, WarpBarriers = 0, ClusterBarriers = 0, GridBarriers = 0;
  /// The first two, plus all that may have been a barrier. A witness rests on
  /// these.
  Expr Phase = 0, WarpPhase = 0;
  Expr Value; ///< The opaque value read, or the integer written.
  std::vector<Subscript> Subscripts;
  Span Where;
  /// What is written there is the address, as in `atomicAdd(sum, 1)`.
  bool NamesPointer = false;
  /// Stands for all that a library's collective does in its storage.
  bool IsInCollective = false;

  bool writes() const { return Does != Read; }
  bool reads() const { return Does != Write; }
};

/// A place that several threads must come to together.
struct Meeting {
  Expr Guard;
  Span Where;
  /// Holds for a thread that has returned from the kernel before it.
  Expr Returned;
  std::vector<Expr> Counters; ///< Of the loops around it.
};

struct Barrier : Meeting {};

/// A shuffle, vote or reduction across a warp.
struct WarpOperation : Meeting {
  Expr Mask, Width;
  /// A tile's mask names only its own lanes, of which there are this many.
  Expr Lanes;
  /// The lane of its group that a thread takes a value from; none for a vote.
  Expr Source;
  Span MaskSpelling;     ///< None where a library supplies the mask.
  size_t NextAccess = 0; ///< How many accesses come before it.
};

/// A library's operation on a whole block, built for blocks of one size.
struct Collective {
  std::string Name;
  Int Threads = 0;
  Expr Guard;
  Span Where;
  /// Each result depends on earlier threads alone, as in a scan with no total.
  bool IsPrefixOnly = false;
};

/// An `assert` or a trap.
struct Assertion {
  Expr Fails; ///< Holds for a thread that it stops.
  Span Where;
  /// It is about what the project cannot know, and so taken as a fact.
  bool IsPremise = false;
  /// It tests no value of the launch, as `assert(false)` in a stub.
  bool IsUnconditional = false;
  size_t NextAccess = 0; ///< How many accesses come before it.
};

/// A buffer in the hands of code that is not modelled.
struct Escape {
  enum Reach : uint8_t {
    Anywhere,
    /// The bytes are logged as accesses, but not when or by whom.
    LoggedBytes,
  };
  const Buffer *Target = nullptr;
  std::string By; ///< "'load_matrix_sync'", or "inline PTX".
  Span Where;
  bool MayWrite = true;
  Reach Touches = Anywhere;
};

/// Code that is not modelled, and may wait for other threads.
struct UnknownWait {
  std::string By;
  Span Where;
  bool IsInWarp = false;
};

/// A use of a local variable that is not set on every path.
struct UnsetLocal {
  std::string Name;
  Expr When;
  Span Where;
};

/// A variable that a loop changes by the same rule in each iteration.
struct Induction {
  enum Rule : uint8_t { Adds, Doubles, Halves };

  std::string Name;
  Rule Changes = Adds;
  Expr Start, Step;
  Expr Value; ///< In terms of the loop's counter.
  IntType Type;
};

/// A `return` or a `break` within a loop.
struct LoopExit {
  Expr Test; ///< The last on the way to it.
  Span Where;
};

/// A variable that one iteration leaves to the next, by no fixed rule.
struct Leftover {
  std::string Name;
  Expr Value;                     ///< At the start of an iteration.
  const Buffer *Target = nullptr; ///< If it is a pointer.
  /// How many bytes an iteration moves it on, if that is known.
  Expr Step;
};

struct Loop {
  Expr Counter;
  Expr Guard;   ///< Holds when the thread enters an iteration.
  Expr Repeats; ///< What the loop's exits test to go round again.
  Expr Trips;   ///< None if unknown.
  std::vector<Induction> Inductions;
  size_t FirstAccess = 0, EndAccess = 0;
  Span Where;
  std::vector<LoopExit> Exits;
  std::vector<Leftover> Leftovers;

  bool holds(size_t Access) const {
    return FirstAccess <= Access && Access < EndAccess;
  }
};

struct Branch {
  Expr Guard, Condition;
  /// Operations in each arm, with loops and calls counted through.
  unsigned ThenCost = 0, ElseCost = 0;
  Span Where;
};

/// A parameter or local, with the value that it starts with.
struct Variable {
  std::string Name;
  Expr Value;
  Span Type;
  Span Declaration; ///< The whole statement; none for a parameter.
  /// Declared in the kernel's outermost block, or a parameter.
  bool TopLevel = false;
  bool Reassigned = false;
};

/// Where an operator, or the initialiser of a named constant, was written.
struct Spelling {
  Span Whole, Left, Right;
  bool InKernel = false;
  bool IsCommaList = false; ///< `(32, 8)` where a dim3 is wanted.
};

/// A launch that a kernel's own threads make.
struct ChildLaunch {
  Span Where;
  Expr Guard;
};

struct Kernel {
  std::string MangledName;
  Span Where;
  Span GridBarrier; ///< The first grid-wide barrier, if there is one.
  uint64_t StaticSharedBytes = 0;
  /// The built-in indices and sizes that the kernel reads.
  Kinds Reads = 0;
  /// What its premises say of the arguments.
  Expr Requires = 1;
  /// How many accesses come before its first cudaGridDependencySynchronize.
  size_t AwaitsEarlierGridAt = SIZE_MAX;
  bool SynchronizesWarps = false;
  /// It prints, writes to a surface, launches a kernel or has inline PTX.
  bool HasSideEffects = false;
  bool UsesImage = false; ///< A texture or a surface with rows.

  unsigned Cost = 0; ///< As in Branch.
  std::vector<Access> Accesses;
  /// Each coordinate of a surface access that traps outside the surface, as an
  /// offset of its own.
  std::vector<Access> SurfaceCoordinates;
  std::vector<Barrier> Barriers;
  std::vector<WarpOperation> WarpOperations;
  std::vector<Collective> Collectives;
  std::vector<ChildLaunch> Children;
  std::vector<Loop> Loops;
  std::vector<Branch> Branches;
  std::vector<Variable> Variables;
  std::vector<Assertion> Assertions;
  std::vector<UnsetLocal> UnsetLocals;

  // What the model leaves out.
  std::vector<Escape> Escapes;
  std::vector<UnknownWait> UnknownWaits;
  /// Accesses through an address that lies in no known buffer.
  std::vector<Span> LostAccesses;
  /// Why part of the kernel was not followed; empty if all was.
  std::string Gap;
  /// What the model of a loop takes for granted; empty if nothing.
  std::string Assumes;

  bool escapes(const Buffer *Target) const {
    return std::ranges::count(Escapes, Target, &Escape::Target) > 0;
  }
  /// Beyond its own warp, and in a way that is not modelled.
  bool mayWait() const {
    return std::ranges::count(UnknownWaits, false, &UnknownWait::IsInWarp) > 0;
  }

  llvm::ArrayRef<Access> accessesIn(const Loop &Each) const {
    return llvm::ArrayRef(Accesses).slice(Each.FirstAccess,
                                          Each.EndAccess - Each.FirstAccess);
  }
  size_t positionOf(const Access &Use) const { return &Use - Accesses.data(); }
};

} // namespace launchlint
