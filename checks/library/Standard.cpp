// The C and C++ libraries, apart from their classes.

#include "library/Arguments.h"

namespace launchlint::library {
namespace {

Expr exchangeValue(Machine &M, const Call &C) {
  const ir::Type &Type = typeAt(C, 0);
  if (!Type.isScalar())
    return {};
  const Expr Old = valueAt(M, C, 0);
  M.Data.store(C[0], Type,
               M.Math.convert(valueAt(M, C, 1), typeAt(C, 1), Type));
  return Old;
}

Expr exitProgram(Machine &M, const Call &C) {
  M.Status.use(C[0]);
  if (C[0].range().contains(0))
    M.Status.finishPath(C.Site->Where);
  M.trap(C.Site->Where);
  return 0;
}

/// Text that the user typed. The same text gives the same number.
Expr parseNumber(Machine &M, const Call &C) {
  const Buffer *Text = soleTarget(C[0]);
  Expr Fresh;
  Expr &Number =
      Text && Text->Where == Space::Unknown && C.Values.size() == 1
          ? M.Unknown.remembered({C.Callee, C[0].node(),
                                  M.Path.Now.fact(*Text, Fact::Epoch).node()})
          : Fresh;
  if (Number.valid())
    return Number;
  Number = M.Data.unknownFor(*C.Site, Content::Input);
  if (Number.op() == Op::Symbol) {
    Number.node()->Sym->Name.clear(); // Better known by its variable.
    Number.node()->Sym->IsFromUser = true;
  }
  return Number;
}

/// From a file that the user chose.
Expr readInput(Machine &M, const Call &C) {
  const uint32_t FirstId = ExprArena::nextId();
  for (const auto [Value, Argument] : llvm::zip(C.Values, C.Arguments)) {
    const ir::Node &Target = pointee(Argument);
    if (Argument.has(ir::IsAddress))
      M.Data.forgetPart(Value, *Argument.Of, Content::Input);
    else if (Target.Is == ir::Code::Member && Target.Of->isInteger())
      M.Data.forgetPart(Value, *Target.Of, Content::Input);
    else if (Argument.Of->Element && !Argument.Of->Element->Const)
      M.Data.forget(Value, Content::Input);
    if (const Buffer *Filled = soleTarget(Value); Filled && Value != C.This)
      M.Mem.noteUserInput(M.Path.Now, *Filled, FirstId);
  }
  return C.This.valid() ? C.This : giveUnknown(M, C);
}

constexpr Row Anywhere[] = {

    {"{std,cuda::std}::exchange", exchangeValue},
};

constexpr Row OnTheHost[] = {
    {"{exit,_exit,_Exit,quick_exit}", exitProgram},
    {"{atoi,atol,atoll,std::stoi}", parseNumber},
    {"{strto,std::sto}{l,ul,ll,ull}", parseNumber},
    {"{scanf,fscanf,sscanf,fread}", readInput},
    {"std::basic_istream::{operator>>,read}", readInput},
};

} // namespace

Table standardCalls() { return Anywhere; }
Table hostCalls() { return OnTheHost; }

} // namespace launchlint::library
