#include "rules/Fixes.h"

#include "judge/Layout.h"
#include "judge/Overrun.h"

#include "llvm/ADT/StringExtras.h"

namespace launchlint {
namespace {

/// The kernel's own name for the thread's position along an axis.
const Variable *indexVariable(const RuleContext &C, const AxisPosition &Along,
                              const Assignment &Values) {
  const Linear Wanted = linearize(Along.Position, kind::Varying, Values);
  for (const Variable &V : C.L.Body->Variables) {
    if (!V.TopLevel || !V.Declaration.valid() || V.Reassigned)
      continue;
    const Linear Form = linearize(V.Value, kind::Varying, Values);
    if (Form.Constant.is(0) && Form.Terms.size() == Wanted.Terms.size() &&
        llvm::all_of(Wanted.Terms, [&](const Term &T) {
          return Values.holds(equal(Form.coefficientOf(T.Atom), T.Coefficient));
        }))
      return &V;
  }
  return nullptr;
}

/// A surplus thread's write into the next row is one that the row's own thread
/// makes too: the buffer has one element for each position within the extents.
bool isFilledByOthers(RuleContext &C, const Access &Use, Expr Surplus) {
  const Layout Shape = layoutOf(Use, C.A, C.A.scenarios().front());
  if (!Use.Target->Bytes.valid() || !Shape.Complete || !Use.Guard.is(1))
    return false;
  Expr Dense = Use.Bytes, Fits = 1, Inside = 1;
  for (const Coordinate &Each : Shape.Coordinates) {
    Fits = Fits && equal(Each.Stride, Dense);
    Inside = Inside && Each.Value < Each.Extents.front();
    Dense = Dense * Each.Extents.front();
  }
  return C.J.rulesOut(!Fits || !equal(Dense, Use.Target->Bytes) ||
                      (Surplus && Inside));
}

} // namespace

Edit replaceWith(const Span &Where, const std::string &Text) {
  return {Where.File->Path, Where.Begin, Where.End - Where.Begin, Text};
}

std::optional<Span> endOfLineAfter(const Span &Statement) {
  const llvm::StringRef Rest =
      Statement.File->Text.substr(Statement.End).take_until([](char Next) {
        return Next == '\n' || Next == '\r';
      });
  if (!Rest.trim().empty() && !Rest.ltrim().starts_with("//"))
    return std::nullopt;
  const unsigned LineEnd = Statement.End + Rest.size();
  return Span{Statement.File, LineEnd, LineEnd};
}

Edit statementAfter(const Span &After, const std::string &Statement) {
  const std::optional<Span> End = endOfLineAfter(After);
  return End ? replaceWith(
                   *End,
                   (After.lineEnd() + After.indentation() + Statement).str())
             : replaceWith(After.back(), " " + Statement);
}

bool isName(llvm::StringRef Text) {
  return !Text.empty() && llvm::all_of(Text, [](char Next) {
    return llvm::isAlnum(Next) || Next == '_' || Next == '.';
  });
}

std::vector<Span> occurrences(llvm::StringRef Name, const Span &Within) {
  const llvm::StringRef Text = Within.text();
  auto InWord = [&](size_t At) {
    return At < Text.size() && (llvm::isAlnum(Text[At]) || Text[At] == '_');
  };
  std::vector<Span> Found;
  for (size_t At = Text.find(Name); isName(Name) && At != llvm::StringRef::npos;
       At = Text.find(Name, At + 1))
    if (!InWord(At - 1) && !InWord(At + Name.size())) {
      const unsigned Begin = Within.Begin + At;
      Found.push_back({Within.File, Begin,
                       Begin + static_cast<unsigned>(Name.size()), true});
    }
  return Found;
}

llvm::StringRef indentUnit(const Span &Function) {
  const size_t Outer = Function.indentation().size();
  for (const llvm::StringRef Line :
       llvm::drop_begin(llvm::split(Function.text().split('{').second, '\n')))
    if (const size_t Blanks = Line.find_first_not_of(" \t");
        !Line.trim().empty() && Blanks > Outer)
      return Line.slice(Outer, Blanks);
  return "  ";
}

std::string operandText(const Span &Where) {
  return isName(Where.text()) ? Where.text().str()
                              : "(" + Where.text().str() + ")";
}

bool threadsCooperate(const Kernel &K) {
  return !K.Barriers.empty() || K.SynchronizesWarps ||
         !K.WarpOperations.empty() || !K.UnknownWaits.empty() ||
         llvm::any_of(K.Accesses,
                      [](const Access &Use) { return Use.Target->isShared(); });
}

bool hasOtherEffects(const Kernel &K) {
  return !K.Gap.empty() || !K.Escapes.empty() || !K.LostAccesses.empty() ||
         K.HasSideEffects || !K.Assertions.empty();
}

std::optional<Fix> addGuard(RuleContext &C, const Access &Use,
                            const Assignment &Values) {
  const Kernel &K = *C.L.Body;
  const Assignment Scenario = Values.fork(kind::Varying);
  llvm::SmallVector<std::string> Tests;
  Span After;
  Expr Surplus = 0;
  const std::vector<AxisPosition> Positions = positionsOf(Use, C.A, Scenario);
  for (const AxisPosition &Along : llvm::reverse(Positions)) {
    const Expr Extent = C.A.axis(Along.Axis)->Extent;
    if (isImpossible(Use.Guard && Along.Position >= Extent, Scenario,
                     C.A.budget()))
      continue;
    const Variable *Index = indexVariable(C, Along, Scenario);
    const Variable *Limit = C.kernelVariable(Extent);
    if (!Index || !Limit)
      return std::nullopt;
    Tests.push_back(Index->Name + " >= " + Limit->Name);
    Surplus = Surplus || Along.Position >= Extent;
    for (const Span &Declared : {Index->Declaration, Limit->Declaration})
      if (Declared.valid() && Declared.End > After.End)
        After = Declared;
  }
  if (Tests.empty() ||
      (K.Where.covers(Use.Where) && Use.Where.Begin < After.End))
    return std::nullopt;
  const std::string Guard = "if (" + llvm::join(Tests, " || ") + ") return;";
  // The threads that leave must have had nothing else to do.
  const bool AreIdle = llvm::all_of(K.Accesses, [&](const Access &Other) {
    // A buffer that is not seen may be padded, and the padding meant to be
    // written.
    const Expr Bytes = Other.Target->Bytes;
    return !Other.writes() || !Other.Target->isGlobal() ||
           C.J.rulesOut(Other.Guard && Surplus &&
                        (Bytes.valid() ? Other.Offset < Bytes : 1)) ||
           isFilledByOthers(C, Other, Surplus);
  });
  if (!K.Barriers.empty())
    return Fix{.Where = locate(Use.Where),
               .Message = "skip the access when '" + llvm::join(Tests, " || ") +
                          "'; returning early would leave the barrier waiting"};
  Fix Added{locate(Use.Where),
            "add '" + Guard + "' before the first access",
            true,
            {statementAfter(After, Guard)}};
  Added.require(!threadsCooperate(K),
                "the other threads may need those that would leave");
  Added.require(AreIdle && !hasOtherEffects(K),
                "the threads that would leave may have other work to do");
  return Added;
}

Fix changeBlockSize(const RuleContext &C, Int Threads,
                    const std::string &Message) {
  Fix Changed{.Where = locate(C.L.Syntax.Block), .Message = Message};
  // Only a named size changes the grid along with the block. It is never safe:
  // other code may use the same name.
  Expr Size = C.L.Block[0];
  while (Size.op() == Op::Label && Size.operand(0).op() == Op::Label)
    Size = Size.operand(0);
  const Spelling *Defined = Size.op() == Op::Label ? C.spelling(Size) : nullptr;
  if (Defined && Defined->Whole.Exact && (C.L.Block[1] * C.L.Block[2]).is(1))
    Changed.Edits.push_back(replaceWith(Defined->Whole, toString(Threads)));
  return Changed;
}

Span declarationOf(const Span &Sizes, const LaunchSyntax &In) {
  if (!Sizes.Exact || !isName(Sizes.text()) || !In.Function.covers(Sizes))
    return Sizes.valid() ? Sizes : In.Whole;
  const size_t At = In.Function.text()
                        .take_front(Sizes.Begin - In.Function.Begin)
                        .rfind("dim3 " + Sizes.text().str());
  if (At == llvm::StringRef::npos)
    return Sizes;
  const unsigned Begin = In.Function.Begin + At;
  return {Sizes.File, Begin, Begin + 1};
}

} // namespace launchlint
