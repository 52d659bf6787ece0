// Puts values of the model into the user's own words.

#include "rules/RuleContext.h"

#include "llvm/ADT/StringExtras.h"

namespace launchlint {
namespace {

constexpr size_t MaxValuesShown = 5;

/// A variable that an option may set says more than the option's own symbols.
bool isOption(const RuleContext &C, Expr E) {
  return E.op() == Op::Select && C.P.HostNames.contains(E) &&
         llvm::any_of(inputsOf(E), [](Expr Input) {
           return Input.symbol().Name.empty() && Input.range().Hi == 1;
         });
}

/// The inputs and the innermost named constants that values are built from.
std::vector<std::pair<std::string, Int>>
namedValues(const RuleContext &C, const Assignment &Values,
            llvm::ArrayRef<Expr> Roots) {
  std::vector<std::pair<std::string, Int>> Named;
  walk(Roots, [&](Expr E) {
    bool Innermost =
        E.op() == Op::Label && !E.has(kind::BlockDim | kind::GridDim);
    if (Innermost)
      walk(E.operand(0),
           [&](Expr Inner) { return Innermost &= Inner.op() != Op::Label; });
    const bool Chosen =
        E.op() == Op::Symbol &&
        ((E.symbol().Kind & (kind::Input | kind::Hardware)) != 0 ||
         C.A.unknownSizes().contains(E));
    const bool Iteration =
        E.has(kind::HostCounter) && C.P.HostNames.contains(E);
    if (!Innermost && !Chosen && !Iteration && !isOption(C, E))
      return true;
    std::string Name = C.hostText(E);
    if (Values[E] && Name != "?" &&
        !llvm::is_contained(llvm::make_first_range(Named), Name))
      Named.emplace_back(Name, Values.at(E));
    return false;
  });
  return Named;
}

/// The arm of a choice that is taken, or its condition if that arm is fixed.
Expr deciding(Expr Choice, const Assignment &Values) {
  const Expr Taken = Choice.operand(Values.holds(Choice.operand(0)) ? 1 : 2);
  return Taken.has(kind::Input) ? Taken : Choice.operand(0);
}

/// A label may be the kernel's name for a value, or another function's.
Expr withoutLabels(Expr Value) {
  ExprList Labels;
  walk(Value, [&](Expr E) {
    if (E.op() == Op::Label)
      Labels.push_back(E);
    return true;
  });
  llvm::sort(Labels,
             [](Expr X, Expr Y) { return X.node()->Id < Y.node()->Id; });
  Substitution Plain;
  for (const Expr Label : Labels)
    Plain.replace(Label, Plain(Label.operand(0)));
  return Plain(Value);
}

llvm::json::Value triple(const Dim3 &Sizes, const Assignment &Values) {
  llvm::json::Array Numbers;
  for (Expr Size : Sizes)
    Numbers.push_back(
        Values[Size] ? llvm::json::Value(static_cast<int64_t>(Values.at(Size)))
                     : nullptr);
  return Numbers;
}

std::string tupleText(const Dim3 &Parts, const Assignment &Values, Int Idle) {
  size_t Used = 3;
  while (Used > 1 && Values[Parts[Used - 1]] == Idle)
    --Used;
  llvm::SmallVector<std::string> Texts;
  for (Expr Part : llvm::ArrayRef(Parts).take_front(Used))
    Texts.push_back(Values[Part] ? toString(Values.at(Part)) : "?");
  return Used == 1 ? Texts.front() : "(" + llvm::join(Texts, ", ") + ")";
}

} // namespace

std::string dimsText(const Dim3 &Sizes, const Assignment &Values) {
  return tupleText(Sizes, Values, 1);
}

std::string indexText(const Dim3 &Index, const Assignment &Values) {
  // An index that a witness leaves open may as well be the first.
  return tupleText(
      {Values.at(Index[0]), Values.at(Index[1]), Values.at(Index[2])}, Values,
      0);
}

std::string bufferName(const Buffer &Target) {
  return Target.Name.empty() ? "the buffer" : Target.Name;
}

std::string accessText(const Access &Use) {
  llvm::StringRef Text = Use.Where.text();
  return Use.Where.Exact && Text.size() <= 60 && !Text.contains('\n')
             ? Text.str()
             : bufferName(*Use.Target);
}

std::string RuleContext::hostText(Expr Value) const {
  return print(Value, [&](Expr E) {
    return E.op() == Op::Symbol && !E.symbol().Name.empty()
               ? ""
               : P.HostNames.lookup(E);
  });
}

std::string RuleContext::conditionText(Expr Condition) const {
  const llvm::StringRef Before =
      L.Syntax.Function.covers(L.Syntax.Whole)
          ? L.Syntax.Whole.File->Text.slice(L.Syntax.Function.Begin,
                                            L.Syntax.Whole.End)
          : "";
  bool IsNamed = true;
  auto NameOf = [&](Expr E) -> std::string {
    if (E.constant())
      return toString(*E.constant());
    for (const auto &[Name, Value] : L.InScope)
      if (withoutLabels(Value).bare() == E.bare())
        return Name;
    // Such as `plan.width`, or a variable of an inner block.
    std::string Name =
        E.op() == Op::Symbol ? hostText(E) : P.HostNames.lookup(E);
    if (Name.size() > 1 && Before.contains(Name))
      return Name;
    IsNamed &= E.op() != Op::Symbol;
    return "";
  };
  llvm::SmallVector<std::string> Parts;
  const ExprList All = conjuncts(Condition);
  for (const Expr Part : All) {
    std::string Text = print(withoutLabels(Part), NameOf);
    if (All.size() > 1 && llvm::StringRef(Text).contains("||"))
      Text = formatv("({0})", Text);
    if (!llvm::is_contained(Parts, Text))
      Parts.push_back(std::move(Text));
  }
  const std::string Text = llvm::join(Parts, " && ");
  return IsNamed && !llvm::StringRef(Text).contains("...") ? Text : "";
}

std::string RuleContext::kernelText(Expr Value) const {
  return print(Value, [&](Expr E) {
    if (!L.Body)
      return std::string();
    // Before the parameters of the functions that the counter is passed to.
    for (const Loop &Around : L.Body->Loops)
      for (const Induction &Index : Around.Inductions)
        if (Index.Value == E)
          return Index.Name;
    for (const Variable &V : L.Body->Variables)
      if (V.Value == E)
        return V.Name;
    return std::string();
  });
}

const Variable *RuleContext::kernelVariable(Expr Value) const {
  if (!L.Body)
    return nullptr;
  // By identity first: two sizes can be equal by chance.
  for (bool ByValue : {false, true})
    for (const Variable &V : L.Body->Variables)
      if (V.TopLevel && !V.Reassigned &&
          (ByValue ? V.Value.bare() == Value.bare() : V.Value == Value))
        return &V;
  return nullptr;
}

const Spelling *RuleContext::spelling(Expr Value) const {
  auto Found = P.Spellings.find({&L, Value});
  return Found == P.Spellings.end() ? nullptr : &Found->second;
}

std::string RuleContext::with(const Assignment &Values,
                              llvm::ArrayRef<Expr> Involved) const {
  // Beside an input that was chosen, fixed constants are only clutter.
  ExprSet Chosen, Pending(Involved.begin(), Involved.end());
  for (size_t Done = 0; Done < Pending.size(); ++Done) {
    const Expr E = Pending[Done];
    if (!E.valid() || !E.has(kind::Input))
      continue;
    if (E.op() == Op::Symbol)
      Chosen.insert_range(inputsOf(E));
    else if (isOption(*this, E))
      Chosen.insert(E);
    else if (E.op() == Op::Select && Values[E.operand(0)])
      Pending.insert(deciding(E, Values));
    else
      Pending.insert_range(E.node()->Operands);
  }
  llvm::SmallVector<std::string> Texts;
  for (const auto &[Name, Value] : namedValues(
           *this, Values, Chosen.empty() ? Involved : Chosen.getArrayRef()))
    if (Texts.size() < MaxValuesShown)
      Texts.push_back(Name + " = " + toString(Value));
  return Texts.empty() ? "" : "with " + llvm::join(Texts, ", ") + " ";
}

std::string RuleContext::shape(const Assignment &Values) const {
  return dimsText(L.Grid, Values) + " x " + dimsText(L.Block, Values) +
         " threads";
}

std::string RuleContext::thread(const Assignment &Values) const {
  return "thread " + indexText(L.ThreadIdx, Values) + " of block " +
         indexText(L.BlockIdx, Values);
}

std::string RuleContext::kernelName() const {
  return L.KernelName.empty()
             ? "the kernel"
             : "'" + L.KernelName.substr(0, L.KernelName.find('<')) + "'";
}

llvm::json::Object
RuleContext::describeWitness(const Assignment &Values) const {
  llvm::json::Object Inputs;
  for (const auto &[Name, Value] : namedValues(*this, Values, L.numbers()))
    Inputs[asUtf8(Name)] = static_cast<int64_t>(Value);
  llvm::json::Object Described{{"inputs", std::move(Inputs)},
                               {"grid", triple(L.Grid, Values)},
                               {"block", triple(L.Block, Values)}};
  if (std::optional<Int> Bytes = Values[L.SharedBytes])
    Described["sharedBytes"] = static_cast<int64_t>(*Bytes);
  if (Values.lookup(L.ThreadIdx[0])) {
    Described["blockIdx"] = triple(L.BlockIdx, Values);
    Described["threadIdx"] = triple(L.ThreadIdx, Values);
  }
  return Described;
}

} // namespace launchlint
