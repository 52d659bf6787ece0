// Control flow: branching, merging, and the jumps in between.

#include "extract/Evaluator.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace launchlint {
namespace {

/// A plain switch such as `debug` or `opts.verbose`, not a test of sizes.
bool isFlag(const clang::Expr *Condition) {
  Condition = Condition->IgnoreParenImpCasts();
  if (const auto *Not = dyn_cast<UnaryOperator>(Condition))
    return isFlag(Not->getSubExpr());
  const auto *Binary = dyn_cast<BinaryOperator>(Condition);
  if (Binary && Binary->isLogicalOp())
    return isFlag(Binary->getLHS()) && isFlag(Binary->getRHS());
  return !Binary;
}

size_t commonLength(const ExprList &A, const ExprList &B) {
  return llvm::mismatch(A, B).first - A.begin();
}

} // namespace

Expr Evaluator::branch(Expr Condition, llvm::function_ref<Expr()> Then,
                       llvm::function_ref<Expr()> Else) {
  Condition = Now.settle(Condition);
  if (Condition.constant() || Now.Dead)
    return Condition.is(0) ? Else() : Then();
  const size_t Depth = Now.Path.size();
  const unsigned JumpsBefore = Jumps;
  Steps += Now.Cells.size() / 32;
  State Taken = Now;
  Now.assume(Condition);
  Expr IfTrue = Then();
  std::swap(Now, Taken);
  Now.assume(!Condition);
  Expr IfFalse = Else();
  if (Taken.Dead)
    return IfFalse;
  if (Now.Dead) {
    Now = std::move(Taken);
    return IfTrue;
  }
  Expr Survived = 1;
  if (Jumps != JumpsBefore)
    Survived = allOf(llvm::ArrayRef(Taken.Path).drop_front(Depth)) ||
               allOf(llvm::ArrayRef(Now.Path).drop_front(Depth));
  Now.Cells = Mem.mergeCells(Taken, Now, Condition);
  Now.Path.truncate(Depth);
  Now.assume(Survived);
  if (IfTrue == Mem.unknownReal() || IfFalse == Mem.unknownReal())
    return Mem.unknownReal();
  return select(Condition, IfTrue, IfFalse);
}

void Evaluator::jump(std::vector<Jump> &To, Jump Leaving) {
  if (Now.Dead)
    return;
  ++Jumps;
  Leaving.From.Path = Now.Path;
  Leaving.From.Cells = std::exchange(Now.Cells, {});
  To.push_back(std::move(Leaving));
  Now.Dead = true;
}

// Latest first: each merge then meets the other arm of its own branch, and
// their conditions cancel.
Expr Evaluator::resume(std::vector<Jump> Arriving, Expr Value) {
  for (Jump &Next : llvm::reverse(Arriving)) {
    if (Next.From.Dead)
      continue;
    if (Now.Dead) {
      Now = std::move(Next.From);
      Value = Next.Value;
      continue;
    }
    const size_t Depth = commonLength(Next.From.Path, Now.Path);
    Expr Jumped = allOf(llvm::ArrayRef(Next.From.Path).drop_front(Depth));
    Expr Stayed = allOf(llvm::ArrayRef(Now.Path).drop_front(Depth));
    Now.Cells = Mem.mergeCells(Next.From, Now, Jumped);
    Now.Path.truncate(Depth);
    Now.assume(Jumped || Stayed);
    if (Next.Value == Mem.unknownReal() || !Value.valid())
      Value = Next.Value;
    else if (Next.Value.valid() && Value != Mem.unknownReal())
      Value = select(Jumped, Next.Value, Value);
  }
  return Value;
}

void Evaluator::abortPath() {
  if (Now.Dead)
    return;
  // What a kernel asserts of its arguments, the host must have seen to.
  constexpr Kinds PerThread = kind::Varying | kind::Opaque;
  if (Running && Recording && !Now.Path.empty() &&
      !Now.Path.back().has(PerThread)) {
    Expr Fails = 1;
    for (Expr Part : Now.Path)
      if (!Part.has(PerThread))
        Fails = Fails && Part;
    kernel().Requires = kernel().Requires && !Fails;
  }
  ++Jumps;
  ++Aborts;
  Now.Dead = true;
}

void Evaluator::exec(const Stmt *S) {
  if (!S)
    return;
  if (const auto *Labelled = dyn_cast<LabelStmt>(S)) {
    std::vector<Jump> Arriving;
    llvm::erase_if(frame().Exits, [&](const Jump &J) {
      if (J.Label == Labelled->getDecl())
        Arriving.push_back(J);
      return J.Label == Labelled->getDecl();
    });
    resume(std::move(Arriving));
    return exec(Labelled->getSubStmt());
  }
  if (const auto *E = dyn_cast<Syntax>(S))
    return Now.Dead ? void() : static_cast<void>(eval(E));
  llvm::SaveAndRestore Depth(Nesting, Nesting + 1);
  if (Nesting > MaxNesting)
    Steps = StepLimit;
  if (Now.Dead || ++Steps > StepLimit)
    return;
  switch (S->getStmtClass()) {
  case Stmt::CompoundStmtClass:
    return execBlock(cast<CompoundStmt>(S));
  case Stmt::DeclStmtClass:
    for (const Decl *D : cast<DeclStmt>(S)->decls())
      if (const auto *V = dyn_cast<VarDecl>(D))
        declare(V, S);
    return;
  case Stmt::IfStmtClass:
    return execIf(cast<IfStmt>(S));
  case Stmt::SwitchStmtClass:
    return execSwitch(cast<SwitchStmt>(S));
  case Stmt::ReturnStmtClass:
    return execReturn(cast<ReturnStmt>(S));
  case Stmt::ForStmtClass: {
    const auto *For = cast<ForStmt>(S);
    exec(For->getInit());
    return execLoop({.Whole = S,
                     .Body = For->getBody(),
                     .Condition = For->getCond(),
                     .Increment = For->getInc(),
                     .BeforeCondition = For->getConditionVariableDeclStmt()});
  }
  case Stmt::WhileStmtClass: {
    const auto *While = cast<WhileStmt>(S);
    return execLoop({.Whole = S,
                     .Body = While->getBody(),
                     .Condition = While->getCond(),
                     .BeforeCondition = While->getConditionVariableDeclStmt()});
  }
  case Stmt::DoStmtClass:
    return execLoop({.Whole = S,
                     .Body = cast<DoStmt>(S)->getBody(),
                     .Condition = cast<DoStmt>(S)->getCond(),
                     .TestsFirst = false});
  case Stmt::CXXForRangeStmtClass: {
    const auto *For = cast<CXXForRangeStmt>(S);
    for (const Stmt *Setup : std::initializer_list<const Stmt *>{
             For->getInit(), For->getRangeStmt(), For->getBeginStmt(),
             For->getEndStmt()})
      exec(Setup);
    return execLoop({.Whole = S,
                     .Body = For->getBody(),
                     .Condition = For->getCond(),
                     .Increment = For->getInc(),
                     .BeforeBody = For->getLoopVarStmt()});
  }
  case Stmt::BreakStmtClass:
  case Stmt::ContinueStmtClass:
    for (Breakable *Outer : llvm::reverse(frame().Enclosing))
      if (isa<BreakStmt>(S) || Outer->IsLoop)
        return jump(isa<BreakStmt>(S) ? Outer->Breaks : Outer->Continues, {});
    return;
  case Stmt::GotoStmtClass: {
    const LabelDecl *Label = cast<GotoStmt>(S)->getLabel();
    if (Running && Label->getLocation() < S->getBeginLoc())
      noteGap("a loop made with goto is followed for one pass only");
    return jump(frame().Exits, {.From = {}, .Label = Label});
  }
  case Stmt::AttributedStmtClass:
    return exec(cast<AttributedStmt>(S)->getSubStmt());
  case Stmt::CXXTryStmtClass:
    return exec(cast<CXXTryStmt>(S)->getTryBlock());
  case Stmt::GCCAsmStmtClass:
    return execAsm(cast<GCCAsmStmt>(S));
  default:
    for (const Stmt *Child : S->children())
      exec(Child);
  }
}

void Evaluator::execBlock(const CompoundStmt *S) {
  llvm::SaveAndRestore Block(frame().Block, static_cast<const Stmt *>(S));
  llvm::SaveAndRestore Statement(frame().Statement);
  for (const Stmt *Child : S->body()) {
    frame().Statement = Child;
    exec(Child);
  }
}

void Evaluator::execBody(const Stmt *S) {
  llvm::SaveAndRestore Block(frame().Block, static_cast<const Stmt *>(nullptr));
  llvm::SaveAndRestore Statement(frame().Statement, S);
  exec(S);
}

void Evaluator::execIf(const IfStmt *S) {
  exec(S->getInit());
  exec(S->getConditionVariableDeclStmt());
  if (S->isConsteval())
    return exec(S->isNegatedConsteval() ? S->getThen() : S->getElse());
  Expr Condition;
  if (bool Known = false;
      S->isConstexpr() && !S->getCond()->isValueDependent() &&
      S->getCond()->EvaluateAsBooleanCondition(Known, U.Context))
    Condition = Known;
  else
    Condition = condition(S->getCond());

  const bool DebugCheck = !Running && !Pending.empty() && !S->getElse() &&
                          isFlag(S->getCond()) &&
                          U.Code.onlyChecks(S->getThen());
  Branch Costs{.Guard = {}, .Condition = Condition, .Where = {}};
  const bool Logged = Running && Recording && !Condition.constant();
  if (Logged)
    Costs.Guard = pathCondition();
  llvm::SmallVector<size_t, 2> ArmStarts;
  auto Arm = [&](const Stmt *Body, unsigned &ArmCost) {
    const unsigned Before = Cost;
    if (Logged)
      ArmStarts.push_back(kernel().Accesses.size());
    execBody(Body);
    ArmCost = Cost - Before;
    return Expr(0);
  };
  branch(
      Condition, [&] { return Arm(S->getThen(), Costs.ThenCost); },
      [&] { return Arm(S->getElse(), Costs.ElseCost); });
  if (ArmStarts.size() == 2)
    joinArms(ArmStarts[0], ArmStarts[1], Costs.Guard, Condition);
  if (Logged && Condition.has(kind::ThreadIdx)) {
    Costs.Where = U.Sources.span(S->getCond());
    kernel().Branches.push_back(Costs);
  }
  if (DebugCheck)
    assumeChecked();
}

void Evaluator::execSwitch(const SwitchStmt *S) {
  exec(S->getInit());
  exec(S->getConditionVariableDeclStmt());
  Expr Value = value(S->getCond());
  useStatus(Value);
  if (Now.Dead)
    return;
  const State Before = Now;
  const unsigned AbortsBefore = Aborts;
  const size_t ExitsBefore = frame().Exits.size();
  llvm::SmallDenseMap<const SwitchCase *, Expr> Matches;
  Expr NoMatch = 1;
  bool HasDefault = false;
  for (const SwitchCase *Label = S->getSwitchCaseList(); Label;
       Label = Label->getNextSwitchCase()) {
    const auto *Case = dyn_cast<CaseStmt>(Label);
    HasDefault |= !Case;
    if (!Case)
      continue;
    Expr Low = value(Case->getLHS());
    Matches[Case] = Case->getRHS()
                        ? Value >= Low && Value <= value(Case->getRHS())
                        : equal(Value, Low);
    NoMatch = !Matches[Case] && NoMatch;
  }
  auto Enter = [&](Expr When) {
    if (When.is(0))
      return;
    std::vector<Jump> Entering{{.From = Before}};
    Entering.front().From.assume(When);
    resume(std::move(Entering));
  };

  Breakable Switch{.IsLoop = false};
  frame().Enclosing.push_back(&Switch);
  Now.Dead = true;
  const Stmt *Only = S->getBody();
  const auto *Block = dyn_cast_or_null<CompoundStmt>(Only);
  llvm::SaveAndRestore InBlock(frame().Block, Only);
  for (const Stmt *Child :
       Block ? llvm::ArrayRef<const Stmt *>(Block->body_begin(), Block->size())
             : llvm::ArrayRef(Only)) {
    while (const auto *Label = dyn_cast_or_null<SwitchCase>(Child)) {
      Enter(isa<CaseStmt>(Label) ? Matches.lookup(Label) : NoMatch);
      Child = Label->getSubStmt();
    }
    frame().Statement = Block ? Child : nullptr;
    exec(Child);
  }
  frame().Enclosing.pop_back();
  if (!HasDefault)
    Enter(NoMatch);
  resume(std::move(Switch.Breaks));
  const bool Continued =
      llvm::any_of(frame().Enclosing,
                   [](const Breakable *B) { return !B->Continues.empty(); });
  if (Aborts == AbortsBefore && frame().Exits.size() == ExitsBefore &&
      !Continued)
    Now.Path = Before.Path;
}

void Evaluator::execReturn(const ReturnStmt *S) {
  Expr Value;
  if (const Syntax *Returned = S->getRetValue()) {
    const QualType Type = frame().Function->getReturnType();
    if (frame().Result.valid())
      initialize(frame().Result, Type, Returned);
    else
      Value = Type->isReferenceType() ? eval(Returned) : value(Returned);
  }
  jump(frame().Exits, {.From = {}, .Value = Value, .Where = S});
}

void Evaluator::execAsm(const GCCAsmStmt *S) {
  for (unsigned I = 0; I < S->getNumInputs(); ++I)
    for (Expr Address :
         symbolsOf(value(S->getInputExpr(I)), kind::Address | kind::Opaque))
      escape(Address);
  for (unsigned I = 0; I < S->getNumOutputs(); ++I) {
    const Syntax *Output = S->getOutputExpr(I);
    if (std::optional<ScalarType> Type = U.Types.scalar(Output->getType()))
      store(eval(Output), Output->getType(),
            Mem.unknown(*Type, Content::Opaque), Output);
  }
  const std::string Text = S->getAsmString();
  const llvm::StringRef Code = llvm::StringRef(Text).trim();
  if (Code.starts_with("trap") || Code.starts_with("exit"))
    abortPath();
  else if (Running && Code.contains("bar") && !Code.starts_with("membar"))
    passBarrier(S, /*Certain=*/false);
}

} // namespace launchlint
