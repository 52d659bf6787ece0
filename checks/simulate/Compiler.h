// Turns a kernel's IR into bytecode. Each part has a file of its own.
#pragma once

#include "link/Linker.h"
#include "simulate/Bytecode.h"

#include "llvm/ADT/BitVector.h"

#include "llvm/ADT/Twine.h"
#include <map>

namespace launchlint::simulate {

class Compiler {
public:
  /// The kernel's code starts at 0.
  Compiler(const Linker &Link, const ir::Function &Kernel);
  const Program &program() const { return P; }
  /// Where the code for the call at \p At starts, with \p Pointer as its callee
  /// if it has no fixed one.
  uint32_t expand(uint32_t At, uint64_t Pointer);

private:
  using Node = ir::Node;

  /// An lvalue.
  struct Place {
    Operand Address;
    Register Held = Zero;         ///< Unless it is in memory.
    uint8_t Shift = 0, Width = 0; ///< Of a bit-field.
  };
  /// What is in use at one point of the code, and what is around it.
  struct Position {
    unsigned Registers = 2, StackBytes = 0;
    uint32_t Condition = 0, Loop = 0;
    Span Caller; ///< In a library, the user's call.
    unsigned Depth = 0;
  };
  struct Call {
    const ir::Function *Callee = nullptr;
    bool IsVirtual = false;
    Operand This, Result; ///< The latter is where an object is to be built.
    Register To = Discard;
    llvm::SmallVector<Operand> Arguments;
    Span Where;
    Position From;
    std::map<uint64_t, uint32_t> Entries;
  };
  struct Breakable {
    bool IsLoop = false;
    size_t Cleanups = 0;
    llvm::SmallVector<uint32_t> Breaks, Continues;
  };
  struct Cleanup {
    Operand Object;
    const ir::Function *Destructor;
  };
  /// The call whose body is being compiled.
  struct Frame {
    Call Made;
    const ir::Body *Body = nullptr;
    const llvm::BitVector *InMemory = nullptr;
    std::vector<std::optional<Place>> Locals;
    /// The locals that never change, and need no register of their own.
    std::vector<std::optional<Operand>> Fixed;
    std::vector<Cleanup> Cleanups;
    std::vector<Breakable> Enclosing;
    llvm::SmallVector<uint32_t> Returns;
    std::map<int64_t, uint32_t> Labels;
    std::vector<std::pair<uint32_t, int64_t>> Gotos;
    llvm::DenseMap<const Node *, uint32_t> Cases;
  };

  // Compiler.cpp: emitting code, and the program's objects.
  uint32_t emit(Instruction Made);
  uint32_t here() const { return P.Code.size(); }
  void land(llvm::ArrayRef<uint32_t> Jumps);
  void locate(const Span &Where, llvm::StringRef Name = "");
  Register fresh();
  Register inRegister(Operand Value);
  Operand copyOf(Operand Value);
  Operand binary(Opcode Code, Format As, Operand Left, Operand Right);
  Operand invoke(Invocation Made);
  Operand stop(const llvm::Twine &Reason);
  Operand addObject(Object New);
  Operand allocate(const ir::Type &Type, const ir::Variable *V = nullptr);
  Operand global(const ir::Variable &Declared);
  Operand text(const Node &N);
  Operand codeObject(const ir::Function *F, const ir::Class *Class);
  void copy(Operand To, Operand From, const ir::Type &Type);
  void fill(Operand To, int64_t Bytes);
  void overwrite(Operand At, const ir::Type &Type, Operand Seed);

  // Expressions.cpp
  /// A number; or the address of an lvalue or of an object.
  Operand value(const Node &N);
  /// The number that \p N holds, whatever its category.
  Operand number(const Node &N, Format As);
  void initialize(Operand At, const ir::Type &Type, const Node &Init);
  void build(const Node &N, Operand Into);
  void aggregate(const Node &N, Operand Into);
  Place place(const Node &N, bool IsAccessed);
  Place subscript(const Node &N, bool IsAccessed);
  Operand scalar(const Node &N);
  Operand load(const Node &Lvalue);
  Operand load(const Place &From, const ir::Type &Type);
  void store(const Place &To, const ir::Type &Type, Operand Value);
  std::pair<Place, Operand> assign(const Node &N);
  Operand convert(Operand Value, const ir::Type &From, const ir::Type &To);
  Operand convert(Operand Value, Format From, Format To);
  Operand arithmetic(Op Operator, Operand Left, Operand Right,
                     const ir::Type &Type);
  Operand compare(const Node &N);
  Operand advance(Operand Pointer, Operand Count, const ir::Type &Pointee,
                  bool Backwards);
  Operand condition(const Node &N);
  Operand logical(const Node &N);
  Operand choose(const Node &N, llvm::function_ref<Operand(const Node &)> Arm);
  void discard(const Node &N);

  // WideIntegers.cpp: 128 bits lie in memory, as objects do.
  Operand wide(Opcode Code, Operand Left, Operand Right, const ir::Type &Type);
  Operand convertWide(Operand Value, const ir::Type &From, const ir::Type &To);

  // Statements.cpp
  void statement(const Node &N);
  void declare(const Node &N);
  void bind(size_t Local, Operand Value, bool MayShare);
  uint32_t branch(Operand Truth, const Span &Where, Register Saved,
                  uint8_t Flags);
  void choice(const Node &N);
  void cases(const Node &N);
  void loop(const Node &N);
  void leave(const Node &N);
  void unwind(size_t Kept);

  // Calls.cpp
  Operand call(const Node &N, Operand Into);
  void construct(const Node &N, Operand Into);
  Operand dispatch(const Node &N, Call Made, llvm::ArrayRef<Node> Arguments);
  Operand withoutBody(const Node &N, const Call &Made,
                      llvm::ArrayRef<Node> Arguments);
  void defer(Call Made, Operand Pointer = {});
  void body(const ir::Function &F, Call Made);

  // Operations.cpp
  Operand operate(const Node &N, Operand Into);
  Operand give(const Node &N, Operand Result, Format As, Operand Into);
  Operand invent(const Node &N, llvm::ArrayRef<Node> Sources,
                 llvm::ArrayRef<Operand> Values, Operand Into);
  Operand calculate(const Node &N, Operand Into);
  Operand overwriteResults(const Node &N, Operand Into);
  Operand atomic(const Node &N, Operand Into);
  Operand shuffle(const Node &N, Operand Into);
  Operand passOn(const Node &N, ir::Operation Does);

  const Linker &Link;
  Program P;
  Position Now;
  uint32_t Site = 0;
  Frame *Own = nullptr;
  std::deque<Call> Calls;
  llvm::DenseMap<const void *, Operand> Known;
  std::map<const ir::Function *, llvm::BitVector> Escaping;
};

/// Whether values of the type are held in registers.
inline bool isSmall(const ir::Type &Type) {
  return Type.isScalar() && !(Type.isInteger() && Type.Bytes > 8);
}

inline bool isEmpty(const ir::Class &Class) {
  return Class.FullyListed &&
         llvm::all_of(Class.Members, [](const ir::Member &Each) {
           return Each.IsBase && Each.Of->Definition &&
                  isEmpty(*Each.Of->Definition);
         });
}

/// The locals of \p Code whose address is used.
llvm::BitVector localsInMemory(const ir::Body &Code);
/// It is read and updated, as by `+=`, but nothing could give it a first value.
bool isNeverSet(const ir::Body &Code, size_t Local);

} // namespace launchlint::simulate
