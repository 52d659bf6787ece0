// A kernel as flat code for a register machine. Each call is compiled in place
// when a thread first makes it, so there are no frames at run time.
#pragma once

#include "ir/Module.h"
#include "simulate/Value.h"

#include "llvm/ADT/SmallVector.h"

namespace launchlint::simulate {

using ir::Format;
using Register = uint16_t;
/// The first always holds 0, and the second takes what nobody reads.
inline constexpr Register Zero = 0, Discard = 1;

/// What a register holds, plus a constant.
struct Operand {
  Register In = Zero;
  int64_t Plus = 0;

  bool isConstant() const { return In == Zero; }
  Operand operator+(int64_t More) const {
    return {In, static_cast<int64_t>(static_cast<uint64_t>(Plus) + More)};
  }
};

inline constexpr std::array<llvm::StringRef, 4> IndexVariables{
    "threadIdx", "blockIdx", "blockDim", "gridDim"};

/// Unless a comment says otherwise, To = A op B, in the instruction's format.
enum class Opcode : uint8_t {
  Move,   ///< To = B.
  Assign, ///< The same, marked by the branches that led here.
  Unset,  ///< To = poison.
  Index,  ///< To = an index variable. Target counts their axes.
  Wrap,   ///< To = B, cut to the format.
  Scale,  ///< To = A + B's register times its constant.
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  Shl,
  Shr,
  And,
  Or,
  Xor,
  Less,
  Greater,
  AtMost,
  AtLeast,
  Equal,
  Unequal,
  Wide, ///< On the 128 bits at A and B, into those at To. Target is the opcode.
  RealAdd,
  RealSub,
  RealMul,
  RealDiv,
  RealCompare, ///< Target is an ir::Relation.
  Load,        ///< To = what is at B.
  Store,       ///< A goes to B.
  CheckIndex,  ///< A is to be below Target. If not, To becomes null.
  Jump,
  Repeat,  ///< Jumps back, and counts the trip in To.
  Branch,  ///< Jumps unless A. To keeps the mark of the branches before it.
  Save,    ///< To keeps that mark.
  Join,    ///< A brings it back.
  Call,    ///< Target is among the calls; A may be the function's address.
  Once,    ///< Jumps if the object at B has been initialised; else saves.
  Operate, ///< Target is among the invocations.
  Stop,    ///< Target is among the reasons.
  Exit,
};

struct Instruction {
  enum Flag : uint8_t {
    Volatile = 1 << 0,
    Counts = 1 << 1,     ///< A branch that decides how often a loop runs.
    OnlyTests = 1 << 2,  ///< A branch of `&&` or `||`, whose result is marked.
    MayBeUnset = 1 << 3, ///< A load around a bit-field.
    IsPointer = 1 << 4,
  };

  Opcode Code = Opcode::Exit;
  Format As = {};
  Register To = Discard, A = Zero, B = Zero;
  uint8_t Flags = 0;
  uint32_t Site = 0, Target = 0;
  int64_t Plus = 0; ///< B's constant. For a branch, its condition.
};

struct Argument {
  Operand Held;
  Format As;
};

/// The salt of a made-up function that gives each thread, and each call, a
/// value of its own.
inline constexpr uint64_t PerThread = 1;

/// An operation with its arguments.
struct Invocation {
  ir::Operation Does;
  Format Result;
  llvm::SmallVector<Argument, 4> Arguments;
  /// Of the memory that it fills or copies, if known.
  const ir::Type *Of = nullptr;
  llvm::StringRef Bytes;   ///< What a copy takes its source from instead.
  uint64_t Salt = 0;       ///< Tells made-up functions apart.
  uint32_t TargetSite = 0; ///< Where a copy writes, if that is spelled apart.
};

/// Where an instruction comes from.
struct Site {
  Span Where;
  /// The innermost condition that decides whether it is reached, and the
  /// innermost loop around it.
  uint32_t Condition = 0, Loop = 0;
  llvm::StringRef Name; ///< Of the variable or the library call.
};

struct Condition {
  Span Where;
  uint32_t Outer = 0;
};

struct Loop {
  Register Trips = Zero;
  uint32_t Outer = 0;
};

enum class Space : uint8_t {
  None,
  Local,
  Shared,
  DynamicShared,
  Scratch,
  Parameter,
  Variable, ///< In device or constant memory.
  Buffer,
  Code,
};

struct Object {
  Space Where = Space::None;
  std::string Name;
  Span Declared;
  int64_t Bytes = 0;
  uint32_t StackOffset = 0;
  const ir::Type *Of = nullptr;
  const ir::Function *Function = nullptr;
  const ir::Class *Class = nullptr; ///< For a table of virtual functions.
};

/// The first of each table stands for none.
struct Program {
  std::vector<Instruction> Code;
  std::vector<Site> Sites{1};
  std::vector<Condition> Conditions{1};
  std::vector<Loop> Loops{1};
  /// The kernel's parameters come next, in order.
  std::deque<Object> Objects{1};
  std::deque<Invocation> Invocations;
  std::vector<std::string> Reasons;
  /// The declarations of locals that no path sets.
  std::vector<Span> NeverSet;
  unsigned Registers = 2, StackBytes = 0;
};

} // namespace launchlint::simulate
