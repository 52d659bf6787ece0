#include "contract/Footprint.h"

#include "solve/Search.h"
#include "llvm/ADT/DenseSet.h"

namespace launchlint {
namespace {

/// Taken as a block's data where its accesses do not tell: one memory sector.
constexpr Int LeastBlockBytes = 32;
constexpr int64_t WorkForEstimate = 100'000;

class FootprintEstimate {
public:
  FootprintEstimate(const Launch &L, const Assignment &Values)
      : L(L), Scenario(Values.fork(kind::Varying)), LastBlock(Scenario.fork()) {
    for (unsigned Axis = 0; Axis < 3; ++Axis) {
      const Int Count = std::max<Int>(Scenario.at(exactly(L.Grid[Axis])), 1);
      Blocks *= Count;
      LastBlock.set(L.BlockIdx[Axis], Count - 1);
      LastBlock.set(L.ThreadIdx[Axis], 0);
      Started = Started && L.BlockIdx[Axis] < Count &&
                L.ThreadIdx[Axis] < maximum(L.Block[Axis], 1);
    }
  }

  Int total() {
    llvm::SmallDenseMap<const Buffer *, Int> Sizes;
    for (const BufferState &Passed : L.Buffers)
      if (Passed.Target->Bytes.valid() && Passed.Target->isGlobal())
        Sizes[Passed.Target] = Scenario.at(exactly(Passed.Target->Bytes));
    bool Follows = false;
    llvm::DenseSet<std::tuple<const Buffer *, Expr, Expr>> Seen;
    for (const Access &Use :
         L.Body ? llvm::ArrayRef(L.Body->Accesses) : llvm::ArrayRef<Access>()) {

      if (!Seen.insert({Use.Target, Use.Offset, Use.Guard}).second)
        continue;
      const std::optional<Int> End =
          Use.Target->isGlobal() ? furthest(Use) : std::nullopt;
      Follows |= End && Use.Offset.has(kind::BlockIdx);
      Sizes[Use.Target] = std::max(Sizes[Use.Target], End.value_or(0));
    }
    Int Sum = 0;
    for (Int Size : llvm::make_second_range(Sizes))
      Sum += std::max<Int>(Size, 0);
    return Follows ? Sum : std::max(Sum, Blocks * LeastBlockBytes);
  }

private:
  Expr exactly(Expr Value) {
    if (!Value.valid() || Value.op() == Op::Symbol || Value.op() == Op::Literal)
      return Value;
    if (auto Found = Exact.find(Value); Found != Exact.end())
      return Found->second;
    std::array<Expr, 3> Operands = Value.node()->Operands;
    for (Expr &Operand : Operands)
      Operand = exactly(Operand);
    // A negative value that is made unsigned is meant to become large.
    const bool Drops = Value.op() == Op::Wrap &&
                       Value.node()->Type.Bits >= 32 &&
                       Scenario.rangeOf(Operands[0]).Hi >= 0;
    const Expr Result = Drops ? Operands[0] : withOperands(Value, Operands);
    Exact[Value] = Result;
    return Result;
  }

  /// The end of the element at \p Where. Data that it depends on counts as 0.
  static std::optional<Int> endAt(Assignment Where, Expr End) {
    for (Expr Open : symbolsOf(End, kind::Opaque | kind::Counter))
      if (!Where.lookup(Open))
        Where.set(Open, Open.range().clamp(0));
    return Where[End];
  }

  /// The end of the furthest element that some thread is seen to reach.
  std::optional<Int> furthest(const Access &Use) {
    const Expr End = exactly(Use.Offset) + Use.Bytes,
               Guard = exactly(Use.Guard);
    // The last block may lie beyond what blockIdx can hold, and so beyond a
    // search.
    Assignment Corner = LastBlock.fork();
    startOpenLoops(Corner, Guard);
    std::optional<Int> Furthest;
    if (Corner[Guard] != Int(0))
      Furthest = std::max(endAt(Corner.fork(), End), rowsApart(Use, End));
    if (std::optional<Assignment> Last =
            findWitness(Started && Guard, Scenario, Work,
                        [](Expr) { return Choice{{}, Infinity}; }))
      Furthest = std::max(Furthest, endAt(std::move(*Last), End));
    return Furthest;
  }

  /// Blocks do not write the same element, whatever strides a scenario has made
  /// up: the rows along x lie one after another.
  std::optional<Int> rowsApart(const Access &Use, Expr End) const {
    if (Use.Does != Access::Write)
      return std::nullopt;
    Assignment FirstRow = LastBlock.fork();
    Int Rows = 1;
    for (unsigned Axis = 1; Axis < 3; ++Axis) {
      if (End.has(kind::blockIdx(Axis)))
        Rows *= LastBlock.at(L.BlockIdx[Axis]) + 1;
      FirstRow.set(L.BlockIdx[Axis], 0);
    }
    const Int Row = endAt(std::move(FirstRow), End).value_or(0);
    // A reach beyond one element a thread may span the other axes already.
    const Int Threads =
        (LastBlock.at(L.BlockIdx[0]) + 1) * Scenario.at(L.Block[0]);
    return std::min(Row, Threads * Use.Bytes) * Rows;
  }

  const Launch &L;
  const Assignment Scenario;
  Assignment LastBlock;
  Int Blocks = 1;
  Expr Started = 1;
  llvm::DenseMap<Expr, Expr> Exact;
  Budget Work{WorkForEstimate};
};

} // namespace

Int footprint(const Launch &L, const Assignment &Scenario) {
  return FootprintEstimate(L, Scenario).total();
}

} // namespace launchlint
