// One buffer whose rows are found with its own stride here, and with another
// buffer's there.
#include "rules/Rules.h"

#include "rules/Fixes.h"

namespace launchlint {
namespace {

/// An access's stride that is one of the kernel's arguments.
struct Strided {
  const Access *Use;
  Expr Row, Stride;
};

/// The variable that the index is applied to, as it is written.
llvm::StringRef baseOf(const Access &Use) {
  return Use.Where.Exact ? Use.Where.text().split('[').first : "";
}

std::vector<Strided> stridesIn(RuleContext &C) {
  std::vector<Strided> All;
  for (const Access *Use : C.accesses()) {
    if (!Use->Target->isGlobal() || baseOf(*Use).empty())
      continue;
    llvm::SmallVector<Strided, 2> Own;
    walk(Use->Offset, [&](Expr E) {
      for (unsigned Side = 0; Side < 2 && E.op() == Op::Mul; ++Side)
        if (const Expr Stride = E.operand(Side).bare(),
            Row = E.operand(1 - Side);
            Stride.op() == Op::Symbol && Stride.has(kind::Input) &&
            Row.has(kind::Varying) && C.A.isPassed(Stride))
          Own.push_back({Use, Row, Stride});
      return E.has(kind::Input);
    });
    // With more, the buffer may rightly be seen in several shapes.
    if (Own.size() == 1 &&
        inputsOf(Use->Offset).size() <= 1 + inputsOf(Own.front().Row).size())
      All.push_back(Own.front());
  }
  return All;
}

} // namespace

void checkTwoStrides(RuleContext &C, Buffers &Misplaced) {
  const std::vector<Strided> All = stridesIn(C);
  auto ElsewhereWith = [&](const Strided &Own) {
    return llvm::find_if(All, [&](const Strided &Other) {
      return Other.Stride == Own.Stride && Other.Use->Target != Own.Use->Target;
    });
  };
  for (const Strided &Right : All)
    for (const Strided &Wrong : All) {
      if (Right.Use->Target != Wrong.Use->Target ||
          Right.Stride == Wrong.Stride ||
          baseOf(*Right.Use) != baseOf(*Wrong.Use) ||
          Misplaced.contains(Wrong.Use->Target) ||
          ElsewhereWith(Right) != All.end() ||
          ElsewhereWith(Wrong) == All.end())
        continue;
      const std::string Name = bufferName(*Wrong.Use->Target);
      const Expr Fault = Wrong.Use->Guard && Wrong.Row > 0 &&
                         !equal(Right.Stride, Wrong.Stride);
      std::optional<Witness> Found =
          C.check({.Claim = formatv("'{0}' has one stride", Name),
                   .Where = Wrong.Use->Where,
                   .Fault = Fault,
                   .About = Obligation::Indexing,
                   .Does = Obligation::Inferred});
      if (!Found)
        continue;
      const std::string Own = C.kernelText(Right.Stride);
      Misplaced.insert(Wrong.Use->Target);
      C.report(Wrong.Use->Where,
               formatv("'{0}' steps by '{1}', the stride of '{2}'; elsewhere "
                       "'{3}' steps by '{4}'",
                       accessText(*Wrong.Use), C.kernelText(Wrong.Stride),
                       bufferName(*ElsewhereWith(Wrong)->Use->Target), Name,
                       Own),
               std::move(*Found), Fault)
          .upsets({Effects::Stride, {Wrong.Use}})
          .about(*Wrong.Use)
          .note(Right.Use->Where, "it has its own stride here")
          .fix(correctStride(C, *Wrong.Use, Wrong.Stride, Right.Stride,
                             /*Certain=*/false));
    }
}

} // namespace launchlint
