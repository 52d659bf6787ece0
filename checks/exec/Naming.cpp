#include "exec/Machine.h"

namespace launchlint {

Expr Naming::named(Expr Value, const ir::Variable &V, bool Declares) {
  if (V.Name.empty() || V.IsLibrary)
    return Value;
  if (const Buffer *Target = soleTarget(Value); Target && Target->Name.empty())
    M.Mem.object(Target->Id).Name = V.Name;
  if (!V.Of->isInteger() || Value.has(kind::Status))
    return Value;
  if (M.onDevice()) {
    M.Device.noteVariable(V, Value);
  } else if (!Value.constant()) {
    M.P.HostNames.try_emplace(Value, V.Name);
  } else {
    if (M.Env.Given.contains(V.Name) && (Declares || V.IsFileScope))
      Value = wrap(V.Of->Width, M.Env.Given.at(V.Name));
    if (Value.op() != Op::Label || Declares)
      Value = label(V.Name, Value);
    if (V.InitializerSpelling.valid() && !V.IsModified)
      Written[Value] = {.Whole = V.InitializerSpelling};
  }
  return Value;
}

/// Where branches have met or a value was lost, it has no name but what it is
/// read as. The entry point's name for it is the one that its user knows.
Expr Naming::read(Expr Value, const ir::Node &Where) {
  if (M.onDevice())
    return Value;
  const Expr Lost = Value.bare();
  const bool IsNameless = Lost.op() == Op::Symbol &&
                          Lost.symbol().Kind == kind::Opaque &&
                          Lost.symbol().Name.empty() && !Lost.node()->IsPointer;
  if (IsNameless && M.Path.Recording) {
    M.P.HostNames.try_emplace(Lost, Where.shortText());
    return withInputs(Value);
  }
  if (Value.op() == Op::Select &&
      (M.frame().Function == &M.Entry || !M.P.HostNames.contains(Value)))
    if (std::string Text = Where.shortText(); !Text.empty())
      M.P.HostNames[Value] = std::move(Text);
  return Value;
}

Expr Naming::withInputs(Expr Value) {
  if (M.Env.Untraced.empty() || M.onDevice() || !Value.has(kind::Opaque))
    return Value;
  Substitution Traced;
  for (const Expr Lost : symbolsOf(Value, kind::Opaque)) {
    const std::string Name = Lost.symbol().Name.empty()
                                 ? M.P.HostNames.lookup(Lost)
                                 : Lost.symbol().Name;
    if (Lost.node()->IsPointer || !M.Env.Untraced.contains(Name))
      continue;
    const auto [Input, IsNew] = InputsFor.try_emplace(Lost);
    if (IsNew) {
      Input->second = makeSymbol(
          {.Kind = kind::Input, .Name = Name, .Domain = Lost.range()});
      Input->second.node()->Sym->HeldIn = Lost.symbol().HeldIn;
      backdate(Input->second);
    }
    Traced.replace(Lost, Input->second);
  }
  return Traced(Value);
}

void Naming::noteOperator(Expr Result, const ir::Node &Operator) {
  if (M.Path.Recording && !Operator.has(ir::IsImplicit))
    Written[Result] = {Operator.Where, Operator[0].Where, Operator[1].Where,
                       M.onDevice()};
}

Expr Naming::firstSide(Expr Value, const ir::Node &Argument) {
  const ir::Node &List = Argument.written();
  const llvm::StringRef Text = Argument.Where.text();
  if (List.Is != ir::Code::Sequence || List.has(ir::IsImplicit) ||
      !Argument.Where.Exact || !Text.starts_with("(") || !List[0].Of ||
      !List[0].Of->isInteger() || !List.Where.text().contains(','))
    return Value;
  Value = label(Text, Value);
  Written[Value] = {.Whole = Argument.Where, .IsCommaList = true};
  return Value;
}

void Naming::attach(const Launch &L, llvm::ArrayRef<Expr> Roots) {
  walk(Roots, [&](Expr E) {
    if (const auto Found = Written.find(E); Found != Written.end())
      M.P.Spellings.try_emplace({&L, E}, Found->second);
    return true;
  });
}

} // namespace launchlint
