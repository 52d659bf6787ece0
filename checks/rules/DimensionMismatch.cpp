#include "rules/Rules.h"

namespace launchlint {

namespace {

bool isSizedBy(const RuleContext &C, unsigned Axis, Expr Limit) {
  const std::optional<GridAxis> &Divided = C.A.axis(Axis);
  return Divided
             ? C.A.alwaysEqual(Divided->Extent, Limit)
             : !C.L.Grid[Axis].is(1) && C.A.alwaysEqual(C.L.Grid[Axis], Limit);
}

bool checkLostWork(RuleContext &C) {
  const std::optional<Shown<Shortfall>> &Missed = C.shortfall();
  if (!Missed || Missed->Why > Shortfall::TooFewThreads ||
      isSizedBy(C, Missed->Axis, Missed->Limit))
    return false;
  const unsigned Axis = Missed->Axis;
  const std::string Limit = C.hostText(Missed->Limit);
  std::string Message;
  for (unsigned Other = 0; Other < 3; ++Other)
    if (Other != Axis && isSizedBy(C, Other, Missed->Limit))
      Message =
          formatv("the kernel runs '{0}' along {1}, but the grid has it on {2}",
                  Limit, axisName(Axis), axisName(Other));
  if (Message.empty() && Axis > 0 && C.L.Grid[Axis].is(1) &&
      C.L.Block[Axis].is(1))
    Message = formatv(
        "the kernel runs '{0}' along {1}, but the launch has no {1} axis",
        Limit, axisName(Axis));
  if (Message.empty() && C.A.axis(Axis) && C.A.axis(Axis)->RoundsUp)
    for (unsigned Other = 0; Other < 3; ++Other)
      if (Other != Axis && isSizedBy(C, Other, C.A.axis(Axis)->Extent))
        Message =
            formatv("the kernel runs '{0}' along {1}, but the grid's {1} is "
                    "sized from '{2}'",
                    Limit, axisName(Axis), C.hostText(C.A.axis(Axis)->Extent));
  if (Message.empty())
    return false;
  const Assignment &Values = Missed->Found.Values;
  const Int Index = Missed->Offset / Missed->Use->Bytes;

  C.report(C.L.Syntax.Grid, Message, Missed->Found)
      .upsets({Effects::Axis, {Missed->Use}})
      .about(*Missed->Use, Missed->Extent)
      .fact("index", Index)
      .note(Missed->Use->Where,
            formatv("{0}the launch starts {1}, and none of them reaches index "
                    "{2} of '{3}'",
                    C.with(Values, {Missed->Limit, volume(C.L.Grid)}),
                    C.shape(Values), Index, bufferName(*Missed->Use->Target)))
      .advise(C.L.Syntax.Grid,
              formatv("size the grid's {0} from '{1}'", axisName(Axis), Limit));
  return true;
}

void checkRepeatedWork(RuleContext &C) {
  const Kernel &K = *C.L.Body;
  const auto *Write = llvm::find_if(C.accesses(), [](const Access *Use) {
    return Use->writes() && !Use->Atomic && Use->Target->isGlobal() &&
           Use->Offset.has(kind::Index);
  });
  if (Write == C.accesses().end() || !C.L.Gap.empty() || K.mayWait())
    return;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    for (bool IsGrid : {true, false}) {
      const Expr Size = (IsGrid ? C.L.Grid : C.L.Block)[Axis];
      // A size that is handed in may be 1 by contract.
      if ((K.Reads & (IsGrid ? kind::blockIdx(Axis) : kind::threadIdx(Axis))) !=
              0 ||
          (Size.bare().op() == Op::Symbol && !C.A.isPassed(Size)))
        continue;
      if (Size.is(1))
        continue;
      std::optional<Witness> Found =
          C.check({.Claim = formatv("no work is repeated along the {0}'s {1}",
                                    IsGrid ? "grid" : "block", axisName(Axis)),
                   .Fault = Size > 1 && (*Write)->Guard,
                   .Does = Obligation::Inferred}); // Repeating may do no harm.
      if (!Found)
        continue;
      const std::string Repeats =
          formatv("{0}each element is written {1} times here",
                  C.with(Found->Values, Size), Found->Values.at(Size));
      const char *Index = IsGrid ? "blockIdx" : "threadIdx";
      C.report(IsGrid ? C.L.Syntax.Grid : C.L.Syntax.Block,
               formatv("the {0} extends along {1}, but {2} never reads {3}.{1}",
                       IsGrid ? "grid" : "block", axisName(Axis),
                       C.kernelName(), Index),
               std::move(*Found))
          .upsets({.Is = Effects::Axis,
                   .Astray = (IsGrid ? C.L.BlockIdx : C.L.ThreadIdx)[Axis] > 0})
          .about(**Write, (*Write)->Target->Bytes)
          .note((*Write)->Where, Repeats)
          .advise(C.L.Syntax.Whole,
                  formatv("use {0}.{1} in the index, or drop that axis", Index,
                          axisName(Axis)));
      return;
    }
}

} // namespace

void checkDimensionMismatch(RuleContext &C) {
  if (!C.L.Body)
    return;
  // An axis that is given another's work is also launched for nothing.
  if (!checkLostWork(C))
    checkRepeatedWork(C);
}

} // namespace launchlint
