#include "lint/Description.h"

#include "contract/Siblings.h"
#include "model/Occupancy.h"
#include "model/Pointer.h"

namespace launchlint {
namespace {

constexpr size_t LongestText = 72, MaxAssumptions = 12;

/// None if it would be long, or hold a value that has no name. Operands that
/// are \p Levels below the top go by the name of a variable where they can.
std::optional<std::string> spell(const RuleContext &C, Expr Value,
                                 unsigned Levels) {
  ExprSet Expanded;
  Expanded.insert(Value);
  for (size_t Done = 0; Levels > 0; --Levels)
    for (const size_t End = Expanded.size(); Done < End; ++Done)
      for (const Expr Operand : Expanded[Done].node()->Operands)
        if (Operand.valid())
          Expanded.insert(Operand);
  bool Readable = true;
  const std::string Text = print(Value, [&](Expr E) {
    const bool IsSymbol = E.op() == Op::Symbol;
    const std::string Name =
        (IsSymbol ? E.symbol().Name.empty() : !Expanded.contains(E))
            ? C.P.HostNames.lookup(E)
            : "";
    Readable &= !IsSymbol || !Name.empty() || !E.symbol().Name.empty();
    return Name;
  });
  return Readable && Text.size() <= LongestText &&
                 !llvm::StringRef(Text).contains("...")
             ? std::optional(Text)
             : std::nullopt;
}

/// In as much detail as can be read at a glance.
std::optional<std::string> spell(const RuleContext &C, Expr Value) {
  if (const std::optional<Int> Fixed = Value.constant())
    return toString(*Fixed);
  for (const unsigned Levels : {16, 4, 2, 0})
    if (std::optional<std::string> Text = spell(C, Value, Levels))
      return Text;
  return std::nullopt;
}

std::string valueText(const RuleContext &C, Expr Value) {
  return spell(C, Value).value_or(C.P.HostNames.lookup_or(Value, "?"));
}

std::string sizesText(const RuleContext &C, const Dim3 &Sizes) {
  return formatv("({0}, {1}, {2})", valueText(C, Sizes[0]),
                 valueText(C, Sizes[1]), valueText(C, Sizes[2]));
}

Note bufferText(const RuleContext &C, const Field &Parameter) {
  const Buffer *Target = soleTarget(Parameter.Value);
  std::string Text = Parameter.Name + ": ";
  if (Target ? Target->Where == Space::Null : Parameter.Value.is(0))
    return {{}, Text + "null"};
  if (Target && !Target->Bytes.valid() && Target->ShownBytes.valid())
    return {locate(Target->ShownAt),
            Text + "at least " + valueText(C, Target->ShownBytes) + " bytes"};
  if (const std::optional<SiblingLength> Sibling =
          Target ? siblingLength(C.P, C.L, *Target) : std::nullopt)
    return {locate(Sibling->Of->Syntax.Whole),
            formatv("{0}at least {1} bytes, as '{2}' takes it to be", Text,
                    valueText(C, Sibling->Bytes), Sibling->Of->KernelName)};
  if (!Target || !Target->Bytes.valid())
    return {{}, Text + "size not known"};
  Text += valueText(C, Target->Bytes) + " bytes";
  if (!Target->Name.empty() && Target->Name != Parameter.Name)
    Text += " ('" + Target->Name + "')";
  if (!Target->Assumes.empty())
    Text += ", if " + Target->Assumes;
  return {locate(Target->Origin), Text};
}

} // namespace

std::vector<std::string> describeShape(const RuleContext &C) {
  const Launch &L = C.L;
  std::vector<std::string> Lines{"grid: " + sizesText(C, L.Grid),
                                 "block: " + sizesText(C, L.Block)};
  const Int Threads = volume(L.Block).constant().value_or(0);
  if (Threads < 1 || Threads > MaxBlockThreads)
    return Lines;
  Lines.push_back(formatv("warps: {0} a block ({1} threads)",
                          ceilDiv(Threads, WarpSize), Threads));
  if (const std::optional<Int> Dynamic = L.SharedBytes.constant();
      Dynamic && L.Body) {
    const Occupancy Fit =
        occupancyOf(C.arch(), Threads, *Dynamic + L.Body->StaticSharedBytes);
    Lines.push_back(formatv("occupancy: up to {0}% on sm_{1}, limited by {2}",
                            Fit.Percent, C.arch().Capability,
                            Fit.limiterName()));
  }
  return Lines;
}

CallingContext describeContext(RuleContext &C,
                               llvm::ArrayRef<const ir::Function *> Stack) {
  const Launch &L = C.L;
  CallingContext Known{.Kernel = L.KernelName,
                       .Grid = sizesText(C, L.Grid),
                       .Block = sizesText(C, L.Block),
                       .SharedBytes = valueText(C, L.SharedBytes)};
  for (const ir::Function *Each : Stack)
    if (Each->Is != ir::Function::Lambda || Stack.size() == 1)
      Known.Callers.push_back(
          {locate(Each->Where), Each->Is == ir::Function::Lambda
                                    ? "a lambda"
                                    : Each->QualifiedName});
  for (const Argument &Passed : L.Arguments)
    for (const Field &Part : Passed.Fields)
      if (Part.Type == Element::Pointer && !Part.Name.empty())
        Known.Buffers.push_back(bufferText(C, Part));
  for (const Expr Holds :
       conjuncts(L.Condition && (L.Body ? L.Body->Requires : 1)))
    if (const std::optional<std::string> Text = spell(C, Holds);
        Text && Holds.has(kind::Input) && !Holds.constant() &&
        Known.Assumptions.size() < MaxAssumptions &&
        std::ranges::count(Known.Assumptions, *Text, &Note::Message) == 0)
      Known.Assumptions.push_back({locate(C.P.Tests.lookup(Holds)), *Text});
  if (C.Options.Inspects && !C.A.scenarios().empty())
    for (const Expr Holds : conjuncts(C.J.evidentPreconditions()))
      if (const std::optional<std::string> Text = spell(C, Holds);
          Text && !C.J.rulesOut(!Holds))
        Known.Evident.push_back(
            {locate(L.Body ? L.Body->Where : Span()), *Text});
  return Known;
}

} // namespace launchlint
