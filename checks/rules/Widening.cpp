#include "rules/Widening.h"

#include "rules/Fixes.h"

#include "llvm/ADT/StringExtras.h"

namespace launchlint {
namespace {

bool isSum(Expr E) {
  return E.op() == Op::Add || E.op() == Op::Sub || E.op() == Op::Mul ||
         E.op() == Op::Shl || E.op() == Op::Label || E.op() == Op::Wrap ||
         E.op() == Op::Div;
}

/// In a subscript, a test or a step of its own. As an argument it could pick
/// another overload, and as a value it would be narrowed or stored.
bool isUsedAsIndex(const Span &Use) {
  llvm::StringRef Before = Use.File->Text.take_front(Use.Begin);
  const llvm::StringRef After = Use.File->Text.substr(Use.End).ltrim();
  if (Before.rtrim().ends_with("&") && !Before.rtrim().ends_with("&&"))
    return false;
  if (After.starts_with("+=") || After.starts_with("++") ||
      Before.ends_with("++"))
    return true;
  for (int Closed = 0; !Before.empty(); Before = Before.drop_back()) {
    const char Last = Before.back();
    Closed += int{Last == ')' || Last == ']'} - int{Last == '(' || Last == '['};
    if (Last == '{' || Last == '}')
      return false;
    if (Closed >= 0)
      continue;
    const llvm::StringRef Head = Before.drop_back().rtrim();
    const llvm::StringRef Name = Head.take_back(
        Head.size() - Head.rtrim("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRS"
                                 "TUVWXYZ0123456789_")
                          .size());
    if (Last == '[' || Name == "if" || Name == "for" || Name == "while")
      return true;
    if (!Name.empty() || Head.ends_with(">"))
      return false;
    Closed = 0;
  }
  return false;
}

/// Unsigned arithmetic on the product goes below zero, as in `at - 100 < 50`,
/// or a negative value is taken for unsigned. In 64 bits either gives another
/// result.
bool mayRelyOnWrapping(RuleContext &C, llvm::ArrayRef<Expr> Products) {
  ExprList Roots;
  for (const Access &Use : C.L.Body->Accesses) {
    Roots.append({Use.Offset, Use.Guard});
    if (Use.Value.valid() && Use.writes())
      Roots.push_back(Use.Value);
  }
  ExprList Wraps;
  walk(Roots, [&](Expr E) {
    if (llvm::none_of(Products, [&](Expr Step) { return contains(E, Step); }))
      return false;
    if (E.op() == Op::Wrap && !E.node()->Type.Signed &&
        E.node()->Type.Bits == 32)
      Wraps.push_back(E);
    return true;
  });
  return llvm::any_of(Wraps, [&](Expr Step) {
    Substitution Exact;
    return !C.J.rulesOut(exactly(Step, narrowSteps(Step), Exact) < 0);
  });
}

class Widener {
public:
  Widener(RuleContext &C, Expr Index) : C(C), K(*C.L.Body), Index(Index) {}

  Fix run() {
    if (!castProducts() || !retypeVariables())
      return {.Message = Widened.Message};
    Widened.require(K.Gap.empty() && !mayRelyOnWrapping(C, Products),
                    "the code may count on the index wrapping below zero");
    Widened.Edits.assign(Edits.begin(), Edits.end());
    return Widened;
  }

private:
  bool castProducts() {
    for (const Expr Step : narrowSteps(Index)) {
      const Spelling *Product = Step.operand(0).op() == Op::Mul
                                    ? C.spelling(Step.operand(0))
                                    : nullptr;
      if (!Product || !Product->InKernel)
        continue;
      if (!Product->Left.Exact || !K.Where.covers(Product->Whole))
        return false;
      // A product that starts with a widened one is wide already.
      if (llvm::none_of(Products, [&](Expr Earlier) {
            return contains(Step.operand(0).operand(0), Earlier);
          }))
        Edits.insert(replaceWith(Product->Left, "static_cast<long long>(" +
                                                    Product->Left.text().str() +
                                                    ")"));
      Products.push_back(Step);
      Written.push_back(Product->Whole);
    }
    return true;
  }

  /// False if a variable would narrow the index again.
  bool retypeVariables() {
    llvm::SmallVector<const Variable *> Carriers;
    for (const Variable &V : K.Variables) {
      if (!Int32.range().join(UInt32.range()).contains(V.Value.range()) ||
          !contains(Index, V.Value) || llvm::none_of(Products, [&](Expr Step) {
            return contains(V.Value, Step);
          }))
        continue;
      if (!V.Type.Exact || !K.Where.covers(V.Type))
        return false;
      const llvm::StringRef Type = V.Type.text();
      if (llvm::is_contained({"int", "int32_t"}, Type))
        Edits.insert(replaceWith(V.Type, "long long"));
      else if (llvm::is_contained(
                   {"unsigned", "unsigned int", "uint", "uint32_t"}, Type))
        Edits.insert(replaceWith(V.Type, "unsigned long long"));
      Carriers.push_back(&V);
    }
    auto IsInCarrier = [&](const Span &Place) {
      return llvm::any_of(Carriers, [&](const Variable *V) {
        return V->Declaration.covers(Place);
      });
    };
    auto IsOnlyIndex = [&](const Span &Place) {
      return IsInCarrier(Place) || isUsedAsIndex(Place);
    };
    Widened.require(llvm::all_of(Written, IsOnlyIndex),
                    "the product is used for more than an index");
    for (const Variable *V : Carriers) {
      const std::vector<Span> Uses =
          occurrences(V->Name, {K.Where.File, V->Type.End, K.Where.End});
      Widened.require(llvm::all_of(Uses, IsOnlyIndex),
                      "'" + V->Name + "' is used for more than an index");
      // As in `int i = ..., hash = ...`.
      Widened.require(llvm::none_of(K.Variables,
                                    [&](const Variable &Other) {
                                      return Other.Type == V->Type &&
                                             Other.Name != V->Name;
                                    }),
                      "other variables share the type of '" + V->Name + "'");
    }
    return true;
  }

  RuleContext &C;
  const Kernel &K;
  Expr Index;
  Fix Widened{.Message = "compute the index in 64 bits",
              .Safe = true,
              .KeepsMeaning = true};
  std::set<Edit> Edits;
  ExprList Products;
  llvm::SmallVector<Span> Written;
};

} // namespace

ExprList narrowSteps(Expr Value) {
  ExprList Steps;
  walk(Value, [&](Expr E) {
    if (E.op() == Op::Wrap && E.node()->Type.Bits == 32)
      Steps.push_back(E);
    return isSum(E);
  });
  llvm::sort(Steps, [](Expr A, Expr B) { return A.node()->Id < B.node()->Id; });
  return Steps;
}

Expr exactly(Expr Value, llvm::ArrayRef<Expr> Steps, Substitution &Exact) {
  for (Expr Step : Steps)
    Exact.replace(Step, Exact(Step.operand(0)));
  return Exact(Value);
}

Fix widen(RuleContext &C, Expr Index) { return Widener(C, Index).run(); }

} // namespace launchlint
