// The interpreter's store: scalars at byte offsets in objects. Variables,
// structs, references and closures are all built from this.
#pragma once

#include "model/Launch.h"
#include "model/Pointer.h"
#include "model/Traversal.h"

#include "llvm/ADT/StringSet.h"
#include <map>

namespace launchlint {

struct ScalarType {
  Element Kind = Element::Integer;
  IntType Width;

  unsigned bytes() const { return (Width.Bits + 7) / 8; }
  bool operator==(const ScalarType &) const = default;
};
inline constexpr ScalarType PointerScalar{Element::Pointer, UInt64};
inline constexpr ScalarType SizeScalar{Element::Integer, UInt64};
inline constexpr ScalarType UnsignedScalar{Element::Integer, UInt32};

/// What a read finds where nothing has been written.
enum class Content : uint8_t { Undefined, Input, Opaque };

/// Facts about an object that are not its bytes. They sit at negative offsets,
/// so that they branch and merge with everything else; unset, they are 0.
enum class Fact : int8_t {
  Epoch = -1, ///< Changes when the contents are forgotten.
  Freed = -2,
  Registered = -3,
  SharedOptIn = -4,
  Barriers = -5,     ///< Of the running kernel: barriers of the block passed.
  Unread = -6,       ///< Of a launch: its status has not been fetched.
  Unchecked = -7,    ///< Of a launch: its status has not been used.
  WarpBarriers = -8, ///< Of the running kernel: barriers of the warp passed.
  LargeClusters = -9,
  GridBarriers = -10,
  Waits = -11, ///< Of the running kernel: what may have been a barrier.
  WarpWaits = -12,
  Unset = -13, ///< Of a kernel's local: nothing has been stored in it.
  ClusterBarriers = -14,
};

/// Whether the fact at this offset is a count that loops add to.
inline bool countsBarriers(int64_t Offset) {
  return llvm::is_contained({Fact::Barriers, Fact::WarpBarriers,
                             Fact::ClusterBarriers, Fact::GridBarriers,
                             Fact::Waits, Fact::WarpWaits},
                            static_cast<Fact>(std::min<int64_t>(Offset, 0)));
}

struct Cell {
  unsigned Object = 0;
  int64_t Offset = 0;
  Expr Value;
  ScalarType Type;

  std::pair<unsigned, int64_t> key() const { return {Object, Offset}; }
};

/// One point of execution, standing for all the paths that meet its conditions.
struct State {
  bool Dead = false;
  ExprList Path;
  std::vector<Cell> Cells; ///< By key.

  const Cell *find(unsigned Object, int64_t Offset) const;
  void put(const Cell &New);
  Expr fact(const Buffer &Object, Fact Which) const;
  void setFact(const Buffer &Object, Fact Which, Expr Value);
  void assume(Expr Condition);
  /// 1 or 0 if the path settles \p Condition, else the condition itself.
  Expr settle(Expr Condition) const;
};

class Memory {
public:
  Memory(Program &P, const llvm::StringSet<> &Untraced);

  Buffer &create(llvm::StringRef Name, Space Where, Content Initial,
                 Expr Bytes = {}, bool MayBeNull = true);
  Buffer &object(unsigned Id) { return P.Buffers[Id]; }
  unsigned objectCount() const { return P.Buffers.size(); }
  Content contentOf(const State &S, const Buffer &Object) const;

  /// A fresh value that is an input or opaque.
  Expr unknown(ScalarType Type, Content From, llvm::StringRef Name = "");
  /// Every floating-point value that is not a known quotient.
  Expr unknownReal() const { return UnknownReal; }

  using Namer = llvm::function_ref<std::string()>;
  Expr read(const State &S, const Buffer &Object, Expr Offset, ScalarType Type,
            Namer Name);
  void write(State &S, const Buffer &Object, Expr Offset, ScalarType Type,
             Expr Value);
  void forget(State &S, const Buffer &Object,
              Content Becomes = Content::Opaque);
  /// The object's inputs from \p FirstId on are what a user typed or a file
  /// held.
  void noteUserInput(const State &S, const Buffer &Object, uint32_t FirstId);
  /// A loop has stored these, which holds until the object is next forgotten.
  void noteFilled(const State &S, const Buffer &Object, Filled Stored);
  /// Code that is not followed can reach the object through another.
  void expose(const Buffer &Object) { Exposed.insert(&Object); }
  /// What the object is known to hold, the latest store first.
  std::vector<Filled> contentsOf(const State &S, const Buffer &Object) const;
  /// The objects of the host that have been changed, once for each time.
  llvm::ArrayRef<unsigned> changes() const { return Changes; }
  /// Drops what was written to these bytes.
  static void erase(State &S, const Buffer &Object, int64_t Offset,
                    int64_t Bytes);
  /// What it held at the start is free, wherever it came from.
  void regardAsInput(const Buffer &Object) {
    InitialContent[Object.Id] = Content::Input;
  }
  /// Gives one scalar a value in every state, unless it has one.
  void setInitial(const Cell &Value);
  /// Makes the object's cells in \p S its contents in every state.
  void makeInitial(const State &S, const Buffer &Object);
  /// Drops the automatic objects created since \p FirstObject.
  void release(State &S, unsigned FirstObject) const;
  bool isAutomatic(unsigned Object) const;
  /// A `__shared__` variable that holds one value for the whole block.
  bool isSharedScalar(const Buffer &Object) const;

  struct Origin {
    const Buffer *Object = nullptr;
    Expr Offset;
  };
  /// Where a symbol was found, if it is what an object held all along.
  Origin originOf(Expr Sym) const { return Origins.lookup(Sym); }
  /// Counts the pointers that were lost by a write at a varying offset.
  unsigned scatteredPointers() const { return Scattered; }
  /// Counts those that were read from a local array at a varying offset.
  unsigned gatheredPointers() const { return Gathered; }

  /// Whether a merge has kept the more hopeful of two values of this fact.
  bool isPresumed(const Buffer &Object, Fact Which) const {
    return Presumed.contains({Object.Id, static_cast<int64_t>(Which)});
  }

  /// The state that is \p A where \p IsA holds and \p B elsewhere. Its path is
  /// left to the caller.
  std::vector<Cell> mergeCells(const State &A, const State &B, Expr IsA);

private:
  Expr initialValue(const State &S, const Buffer &Object, Expr Offset,
                    ScalarType Type, Namer Name);
  Expr readAnyOf(const State &S, const Buffer &Object, Expr Offset,
                 ScalarType Type);
  Expr newEpoch(Content Becomes);
  Expr merged(const Cell &Place, const State &A, const State &B, Expr IsA,
              Expr FromA, Expr FromB);
  Expr missingValue(const State &S, const Cell &Elsewhere);

  Program &P;
  const llvm::StringSet<> &Untraced;
  Expr UnknownReal;
  std::vector<Content> InitialContent;
  State Initial;
  llvm::DenseMap<std::tuple<unsigned, Expr, Expr, unsigned>, Expr> FirstReads;
  llvm::DenseMap<Expr, Origin> Origins;
  llvm::DenseSet<const Buffer *> FilledByUser, Exposed;
  llvm::DenseSet<std::pair<unsigned, int64_t>> Presumed;
  llvm::DenseMap<Expr, Filled> FilledInEpoch;
  std::vector<unsigned> Changes;
  int Epochs = 0;
  unsigned Scattered = 0, Gathered = 0;
};

} // namespace launchlint
