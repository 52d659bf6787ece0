// What an intrinsic or a PTX instruction does, as plain data. Lowering attaches
// it to the call, so nothing that runs the IR has to know a name.
#pragma once

#include <cstdint>

namespace launchlint::ir {

/// How numbers are combined: by a calculation, an atomic, a shuffle or a vote.
enum class Formula : uint8_t {
  None,
  Convert, ///< As a cast does.
  ConvertNearest,
  ConvertDown,
  ConvertUp,
  Low, ///< Of a pair.
  High,
  Exchange, ///< Gives its second operand.
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  Fma,
  Negate,
  Abs,
  Min,
  Max,
  And,
  Or,
  Xor,
  Less,
  Greater,
  AtMost,
  AtLeast,
  Equal,
  Unequal,
  IsNan,
  IsInf,
  IsFinite,
  SignBit,
  CopySign,
  Floor,
  Ceil,
  Trunc,
  Round,
  Rint,
  Saturate,
  Reciprocal,
  Sqrt,
  Rsqrt,
  Cbrt,
  Hypot,
  Pow,
  Ldexp,
  Exp,
  Exp2,
  Exp10,
  Expm1,
  Log,
  Log2,
  Log10,
  Log1p,
  Sin,
  Cos,
  Tan,
  Asin,
  Acos,
  Atan,
  Atan2,
  Sinh,
  Cosh,
  Tanh,
  Erf,
  Erfc,
  Popcount,
  LeadingZeros,
  FirstSet,
  ReverseBits,
  MulHigh,
  Mul24,
  AbsoluteDifference,
  DotOfBytes,
  PermuteBytes,
  FunnelLeft,
  FunnelRight,
  Increment, ///< Wraps at its second operand, as atomicInc does.
  Decrement,
  CompareAndSwap,
  Up, ///< Shuffles that have none of these, or Xor, name their lane.
  Down,
  Ballot,
  Match,
};

enum class Scope : uint8_t { Thread, Warp, Block, Cluster, Device };

struct Operation {
  /// The comments list the arguments.
  enum Kind : uint8_t {
    None,
    Compute,     ///< The operands of the formula.
    Pack,        ///< The result's members.
    Reinterpret, ///< A value whose bits are the result's.
    Invent,      ///< What a value that is not computed depends on.
    Overwrite,   ///< The same; it also fills each pointer and reference.
    Ignore,
    Print,
    Surface, ///< [Value,] surface, Count coordinates, boundary mode.
    Assume,  ///< Condition.
    Trap,
    Exit,

    Load,   ///< Pointer.
    Store,  ///< Pointer, value.
    Atomic, ///< Pointer, operands. With no formula it only reads.
    Bind,   ///< What an atomic reference is to refer to.
    Swap,
    CopyBytes, ///< To, from, size. Both are aligned to Count, if that is set.
    FillBytes, ///< To, byte, size.
    ToShared,  ///< Pointer. It gives PTX's 32-bit address.
    FromShared,
    CopyAsync, ///< To, from, size[, bytes at the end that are zeros instead].
    CommitCopies,
    WaitForCopies, ///< How many groups may still be under way.
    /// [Group,] to, from, size. What ends the copy is not modelled.
    CopyUntracked,

    Fence, ///< For the block alone if that is its scope.

    Barrier,      ///< [Predicate.] Add counts the predicates.
    NamedBarrier, ///< Number[, threads].
    InitPhases,   ///< An mbarrier, how many it expects.
    /// An mbarrier, how many arrive. It gives the phase. With Writes, the
    /// thread's copies end with that phase; with Assigns, later ones expect
    /// fewer.
    ArriveInPhase,
    /// An mbarrier, a phase or its parity. It waits, unless it has Arrives.
    TestPhase,
    ClusterSide, ///< Axis.
    MapToPeer,   ///< A pointer to shared memory, the rank of a block in the
                 ///< cluster.
    AwaitEarlierGrid,
    SyncWarp, ///< Mask.
    Shuffle,  ///< Mask, value, lane or distance, width.
    Vote,     ///< Mask, value.
    ActiveMask,
    Converge, ///< The lanes that are here act together, as for `mma`.
    /// It may use its operands in any way, and wait for threads in its scope.
    Unmodelled,

    // What the collectives in driver/headers/models are built from.
    ComputesValues, ///< Gives 1 where threads are run, 0 in a symbolic run.
    NeedsBlock,     ///< Name, threads, whether only earlier threads matter.
    Scratch,        ///< Gives memory of the block that no check looks at.
    Undefine,       ///< A reference that is left with no meaningful value.
    UseStorage, ///< Pointer, size, alignment. It reads or writes, or else only
                ///< lends.
  };
  enum Flag : uint16_t {
    OnObject = 1 << 0,    ///< A method whose object is the first argument.
    OnReference = 1 << 1, ///< The same, and the object holds the pointer.
    Assigns = 1 << 2,     ///< The first argument takes the result.
    Volatile = 1 << 3,
    Reads = 1 << 4,
    Writes = 1 << 5,
    Image = 1 << 6,      ///< A texture or surface that has rows.
    Unmasked = 1 << 7,   ///< It has no mask, and takes the lanes that are here.
    InTile = 1 << 8,     ///< The size of an aligned tile stands for the mask.
    Arrives = 1 << 9,    ///< Without waiting.
    InLibrary = 1 << 10, ///< A barrier that its caller may not rely on.
    GivesNew = 1 << 11,  ///< An atomic that gives the value after the update.
    Ordered = 1 << 12,   ///< An atomic that acquires and releases.
    OfTruth = 1 << 13,   ///< A vote that takes any value but 0 for 1.
    ByOne = 1 << 14,     ///< An arrival that names no count.
  };

  Kind Is = None;
  Formula By = Formula::None;
  Scope Among = Scope::Thread;
  uint8_t Count = 0;
  uint16_t Flags = 0;

  bool has(Flag Which) const { return (Flags & Which) != 0; }
  constexpr Operation with(unsigned More) const {
    return {Is, By, Among, Count, static_cast<uint16_t>(Flags | More)};
  }
  static void fields(auto &Self, auto &Visit) {
    Visit(Self.Is);
    if (Self.Is != None)
      Visit(Self.By, Self.Among, Self.Count, Self.Flags);
  }
};

/// How a number, or a pair of them, lies in at most 64 bits.
struct Format {
  enum Kind : uint8_t {
    Unsigned,
    Signed,
    Boolean,
    Half,
    BFloat,
    Float,
    Double
  };

  Kind Is = Unsigned;
  uint8_t Bytes = 8; ///< Of each number.
  uint8_t Count = 1;

  bool isReal() const { return Is >= Half; }
  unsigned size() const { return Bytes * Count; }
  bool operator==(const Format &) const = default;
};

} // namespace launchlint::ir
