#include "rules/Causes.h"

#include "rules/Fixes.h"

#include "llvm/ADT/StringMap.h"

namespace launchlint {
namespace {

Cause rewrite(const Span &Where, const std::string &Explanation,
              const std::string &Text) {
  return {Where,
          Explanation,
          {.Where = locate(Where),
           .Message = "write '" + Text + "'",
           .Edits = {replaceWith(Where, Text)}}};
}

/// The first cause that \p Explain finds in a part of \p Roots whose text is
/// known.
std::optional<Cause> findIn(
    const RuleContext &C, llvm::ArrayRef<Expr> Roots,
    llvm::function_ref<std::optional<Cause>(Expr, const Spelling &)> Explain) {
  std::optional<Cause> Found;
  walk(Roots, [&](Expr E) {
    if (const Spelling *Written = C.spelling(E);
        !Found && Written && Written->Whole.Exact)
      Found = Explain(E, *Written);
    return !Found;
  });
  return Found;
}

std::optional<Cause> commaForConstructor(Expr Size, const Spelling &Written) {
  if (!Written.IsCommaList)
    return std::nullopt;
  return rewrite(
      Written.Whole,
      formatv("'{0}' is the comma operator, and gives only its last value{1}",
              Written.Whole.text(),
              Size.constant() ? ", " + toString(*Size.constant()) : ""),
      "dim3" + Written.Whole.text().str());
}

std::optional<Cause> ceilOfIntegers(Expr Quotient, const Spelling &Written,
                                    const Assignment &Values) {
  if (Quotient.op() != Op::Div || !Written.Left.Exact || !Written.Right.Exact ||
      !Values.holds(Quotient.operand(0) % Quotient.operand(1) > 0))
    return std::nullopt;
  const SourceFile *File = Written.Whole.File;
  llvm::StringRef Before = File->Text.take_front(Written.Whole.Begin).rtrim();
  llvm::StringRef After = File->Text.substr(Written.Whole.End).ltrim();
  if (!Before.consume_back("(") || !After.consume_front(")") ||
      !(Before.consume_back("ceil") || Before.consume_back("ceilf")))
    return std::nullopt;
  Before.consume_back("std::");
  if (isName(Before.take_back()))
    return std::nullopt;
  const Span Call{File, static_cast<unsigned>(Before.size()),
                  static_cast<unsigned>(After.begin() - File->Text.begin()),
                  true};
  const std::string Rounded = formatv(
      "({0} + {1} - 1) / {1}", Written.Left.text(), Written.Right.text());
  const bool StandsAlone =
      llvm::StringRef("=(,<").contains(Before.rtrim().take_back()) &&
      llvm::StringRef(";),>").contains(After.ltrim().take_front());
  return rewrite(Call,
                 "this divides integers, so 'ceil' gets a value that is "
                 "already rounded down",
                 StandsAlone ? Rounded : "(" + Rounded + ")");
}

/// Each block starts its own size after the one before. This finds the part of
/// an index that says otherwise: a block's index times another built-in size,
/// or added to a built-in.
std::optional<Cause> wrongBlockStart(const RuleContext &C, const Access &Use,
                                     Expr Part, const Spelling &Written) {
  if ((Part.op() != Op::Add && Part.op() != Op::Mul) || !Written.Left.Exact ||
      !Written.Right.Exact)
    return std::nullopt;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    for (unsigned Side = 0; Side < 2; ++Side) {
      if (Part.operand(Side) != C.L.BlockIdx[Axis])
        continue;
      const Expr Other = Part.operand(1 - Side);
      const bool IsSize = Other.op() == Op::Label &&
                          Other.has(kind::BlockDim | kind::GridDim) &&
                          !Other.has(kind::Index);
      const auto [Index, Rest] = Written.Left.text().contains("blockIdx")
                                     ? std::pair(Written.Left, Written.Right)
                                     : std::pair(Written.Right, Written.Left);
      const std::string Size = std::string("blockDim.") + axisName(Axis);
      const std::string Start =
          formatv("each block starts '{0}' threads after the one before", Size);
      if (Part.op() == Op::Add && IsSize && Other.has(kind::blockDim(Axis)))
        return rewrite(
            Written.Whole,
            "this adds the block's size to its index, where each block starts "
            "at their product",
            formatv("{0} * {1}", Written.Left.text(), Written.Right.text()));
      if (Part.op() == Op::Add && Other == C.L.ThreadIdx[Axis] &&
          !C.L.Block[Axis].is(1))
        return rewrite(Index, "this counts the blocks, but " + Start,
                       formatv("{0} * {1}", Index.text(), Size));
      if (Part.op() == Op::Mul && IsSize && Rest.text().contains("Dim.") &&
          Use.Offset.has(kind::threadIdx(Axis)) &&
          !Use.Offset.has(kind::blockDim(Axis)) &&
          !C.A.alwaysEqual(Other, C.L.Block[Axis]))
        return rewrite(Rest,
                       formatv("'{0}' {1}, but {2}", Rest.text(),
                               Other.has(kind::GridDim)
                                   ? "counts the blocks"
                                   : "is the size of another axis",
                               Start),
                       Size);
    }
  return std::nullopt;
}

/// The accesses end exactly where the buffer would, were its size one of
/// elements.
std::optional<Cause> elementsForBytes(RuleContext &C, const Overrun &Past,
                                      const Assignment &Scenario) {
  const Access &Use = *Past.Use;
  const Span &Size = Use.Target->SizeSpelling;
  if (!Past.Allocated || Use.Bytes < 2 || !Size.Exact ||
      Size.text().contains("sizeof"))
    return std::nullopt;
  const Expr Meant = Use.Target->Bytes * Use.Bytes,
             End = Use.Offset + Use.Bytes;
  const Expr Surplus = volume(C.L.Block) * Use.Bytes;
  if (!C.A.findThreadIn(Scenario, Use.Guard && equal(End, Meant)) ||
      !isImpossible(C.A.started() && Use.Guard && End >= Meant + Surplus,
                    Scenario, C.A.budget()))
    return std::nullopt;
  const std::string Name = bufferName(*Use.Target);
  return rewrite(Size,
                 formatv("this size is a count of elements, but is taken as "
                         "bytes; each element has {0}",
                         Use.Bytes),
                 formatv("{0} * {1}", operandText(Size),
                         isName(Name) && Use.Target->ElementBytes == Use.Bytes
                             ? "sizeof(*" + Name + ")"
                             : toString(Use.Bytes)));
}

/// Only the thread whose index equals the limit goes too far.
std::optional<Cause> guardIncludesEnd(RuleContext &C, const Overrun &Past,
                                      const Assignment &Scenario) {
  static const llvm::StringMap<llvm::StringRef> Stricter{
      {"<=", "<"}, {">=", ">"}, {">", ">="}, {"<", "<="}};
  for (const Expr Test : conjuncts(Past.Use->Guard)) {
    if (Test.op() != Op::Not || Test.operand(0).op() != Op::Less)
      continue;
    // Either `if (i <= n)`, or `if (i > n) return`.
    const Spelling *Written =
        C.spelling(Test) ? C.spelling(Test) : C.spelling(Test.operand(0));
    const Expr Limit = Test.operand(0).operand(0),
               Index = Test.operand(0).operand(1);
    if (!Written || !Written->Left.Exact || !Written->Right.Exact ||
        !Index.has(kind::Varying) || Limit.has(kind::Varying))
      continue;
    const llvm::StringRef Text = Written->Whole.File->Text;
    const llvm::StringRef Sign =
        Text.slice(Written->Left.End, Written->Right.Begin).trim();
    if (!Stricter.contains(Sign) ||
        !isImpossible(C.A.started() && Past.Fault && Index < Limit, Scenario,
                      C.A.budget()))
      continue;
    const std::string Mended =
        (Text.slice(Written->Whole.Begin, Sign.begin() - Text.begin()) +
         Stricter.lookup(Sign) +
         Text.slice(Sign.end() - Text.begin(), Written->Whole.End))
            .str();
    return rewrite(Written->Whole,
                   formatv("this lets the thread through for which '{0}' "
                           "equals '{1}', one past the last element",
                           Written->Left.text(), Written->Right.text()),
                   Mended);
  }
  return std::nullopt;
}

} // namespace

std::optional<Cause> findShapeCause(const RuleContext &C, const Access &Use) {
  std::optional<Cause> Found = findIn(C, C.L.numbers(), commaForConstructor);
  if (!Found)
    Found = findIn(C, Use.Offset, [&](Expr E, const Spelling &Written) {
      return wrongBlockStart(C, Use, E, Written);
    });
  if (Found)
    Found->MisplacesThreads = true;
  return Found;
}

std::optional<Cause> findShortfallCause(const RuleContext &C, const Access &Use,
                                        const Assignment &Values) {
  std::optional<Cause> Found = findShapeCause(C, Use);
  if (!Found)
    Found = findIn(C, C.L.Grid, [&](Expr E, const Spelling &Written) {
      return ceilOfIntegers(E, Written, Values);
    });
  return Found;
}

std::optional<Cause> findOverrunCause(RuleContext &C, const Overrun &Past) {
  const Assignment Scenario = Past.Values.fork(kind::Varying);
  std::optional<Cause> Found = elementsForBytes(C, Past, Scenario);
  if (!Found && !Past.BeforeStart && !Past.Neighbour)
    Found = guardIncludesEnd(C, Past, Scenario);
  return Found ? Found : findShapeCause(C, *Past.Use);
}

void blame(RuleContext &C, Diagnosis &D, Cause Found) {
  if (Found.MisplacesThreads)
    D.Upsets.Misplaced = placedInGrid(C);
  D.note(Found.Where, Found.Explanation)
      .fix(std::move(Found.Mended))
      .causedAt(Found.Where);
}

} // namespace launchlint
