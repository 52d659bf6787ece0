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
  Expr Guard; ///< Holds when the thread makes the access.
  Expr Phase; ///< The number of barriers that the thread has passed.
  /// The same for barriers of its own warp.
  Expr WarpPhase = 0;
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

struct Barrier {
  Expr Guard;
  Span Where;
  /// Holds for a thread that has returned from the kernel before it.
  Expr Returned;
};

/// A shuffle, vote or reduction across a warp.
struct WarpOperation {
  Expr Guard, Mask, Width;
  /// The lane of its group that a thread takes a value from; none for a vote.
  Expr Source;
  Span Where;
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

/// A variable that a loop changes by the same rule in each iteration.
struct Induction {
  enum Rule : uint8_t { Adds, Doubles, Halves };

  std::string Name;
  Rule Changes = Adds;
  Expr Start, Step;
  Expr Value; ///< In terms of the loop's counter.
  IntType Type;
};

/// A `return` within a loop.
struct LoopExit {
  Expr Guard, Test; ///< The whole path to it, and the last part of that.
  Span Where;
};

/// A pointer that each iteration moves on by a different amount.
struct Drift {
  std::string Name;
  const Buffer *Target = nullptr;
  Expr Step; ///< In bytes, in terms of the loop's counter.
};

struct Loop {
  Expr Counter;
  Expr Guard;   ///< Holds when the thread enters an iteration.
  Expr Repeats; ///< What the loop's exits test to go round again.
  Expr Trips;   ///< None if unknown.
  std::vector<Induction> Inductions;
  size_t FirstAccess = 0, EndAccess = 0;
  Span Where;
  std::vector<LoopExit> Returns;
  std::vector<Drift> Drifts;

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

struct Kernel {
  std::string MangledName;
  Span Where;
  Span GridBarrier; ///< The first grid-wide barrier, if there is one.
  uint64_t StaticSharedBytes = 0;
  /// The built-in indices and sizes that the kernel reads.
  Kinds Reads = 0;
  /// Conditions on the arguments that the kernel itself asserts.
  Expr Requires = 1;
  bool SynchronizesWarps = false;
  bool UsesImage = false; ///< A texture or a surface with rows.

  /// Calls something that may wait for other threads and is not modelled.
  bool MayWait = false;
  unsigned Cost = 0; ///< As in Branch.
  std::vector<Access> Accesses;
  /// Each coordinate of a surface access that traps outside the surface, as an
  /// offset of its own.
  std::vector<Access> SurfaceCoordinates;
  std::vector<Barrier> Barriers;
  std::vector<WarpOperation> WarpOperations;
  std::vector<Collective> Collectives;
  std::vector<Loop> Loops;
  std::vector<Branch> Branches;
  std::vector<Variable> Variables;
  /// Buffers handed to code that is not modelled: it may access anything.
  std::vector<const Buffer *> Escaped;

  size_t positionOf(const Access &Use) const { return &Use - Accesses.data(); }
};

} // namespace launchlint
