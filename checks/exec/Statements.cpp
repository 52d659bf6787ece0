#include "exec/LoopSummary.h"
#include "exec/Machine.h"

#include "llvm/Support/SaveAndRestore.h"

namespace launchlint {

using ir::Code;
using ir::Node;

void Statements::exec(const Node &N) {
  if (N.Is == Code::Label)
    return execLabel(N);
  if (M.Path.dead() || !N.present())
    return;
  if (N.Is < Code::Block)
    return static_cast<void>(M.Eval.eval(N));
  if (++M.Path.Steps > M.Path.StepLimit)
    return;
  switch (N.Is) {
  case Code::Block: {
    const size_t Owned = M.frame().Cleanups.size();
    for (const Node &Step : N.Operands)
      exec(Step);
    return M.Invoke.leaveScope(Owned);
  }
  case Code::Declare:
    return declare(N);
  case Code::Initialize:
    return M.Eval.initialize(M.Eval.eval(N[0]), *N[0].Of, N[1]);
  case Code::Destroy:
    return M.Invoke.destroy({M.Eval.eval(N[0]), N.Callee, &N[0]});
  case Code::If:
    return execIf(N);
  case Code::Switch:
    return execSwitch(N);
  case Code::Loop:
    return runLoop(M, N);
  case Code::Break:
  case Code::Continue:
    return execBreak(N);
  case Code::Return:
    return execReturn(N);
  case Code::Goto:
    if (N.has(ir::GoesBack))
      M.Device.noteGap("a loop made with goto is followed for one pass only");
    return M.Path.jump(M.frame().Exits, {.From = {}, .Where = &N});
  case Code::Assume:
    return M.require(M.Eval.condition(N[0]), N[0]);
  case Code::Try:
    return execTry(N);
  case Code::Case:
    return M.Device.noteGap(
        "a case label within another statement is not followed");
  default:
    return;
  }
}

/// Runs the initialiser as the first call does. What any call may change has no
/// known value.
void Statements::declareStatic(const ir::Variable &V, const Node &Init) {
  const Expr Address = M.Statics.addressOf(V);
  if (!Init.present() || V.Lives != ir::Storage::Host || M.onDevice())
    return;
  if (!V.IsModified && V.Of->Is != ir::Type::Reference)
    M.Eval.initialize(Address, *V.Of, Init);
  else if (V.Of->isScalar())
    M.Eval.eval(Init);
}

void Statements::declare(const Node &N) {
  const ir::Variable &V = *M.frame().variableAt(N[0]);
  const ir::Type &Type = *V.Of;
  const Node &Init = N[1];
  if (N[0].Is == Code::Global)
    return declareStatic(V, Init);
  Expr &Address = M.frame().Addresses[N[0].Value];
  if (Type.Is == ir::Type::Unknown ||
      (Init.present() && Init.Of->Is == ir::Type::Unknown)) {
    M.Status.use(M.Eval.eval(Init));
    Address = M.Data.automatic(V.Name, Type, Content::Opaque);
  } else if (Type.Is == ir::Type::Reference) {
    Address = M.Eval.eval(Init);
  } else if (Type.isScalar() && Init.present()) {
    Expr Value = M.Eval.eval(Init);
    if (V.Folded && !Value.constant())
      Value = wrap(Type.Width, *V.Folded);
    Value = M.Names.named(Value, V, /*Declares=*/true);
    Address = M.Data.automatic(V.Name, Type);
    M.Data.store(Address, Type, Value);
  } else if (V.IsResult && M.frame().Result.valid()) {
    Address = M.frame().Result;
    if (Init.present())
      M.Eval.initialize(Address, Type, Init);
  } else if (Type.Is == ir::Type::Record && Init.present() &&
             !Init.has(ir::IsAddress)) {
    // A library or unseen code may have built it elsewhere, which is as good.
    Address = M.Eval.eval(Init, M.Data.automatic(V.Name, Type));
    if (const Buffer *Built = soleTarget(Address))
      M.Mem.object(Built->Id).Name = V.Name;
  } else {
    Address = M.Data.automatic(V.Name, Type);
    M.Mem.object(soleTarget(Address)->Id).Origin =
        Type.Is == ir::Type::Array ? V.Where : Span();
    if (M.onDevice() && Type.isScalar())
      M.Path.Now.setFact(*soleTarget(Address), Fact::Unset, 1);
    if (Init.present())
      M.Eval.initialize(Address, Type, Init);
  }
  if (Type.Definition && Type.Definition->Destructor && !V.IsResult)
    M.frame().Cleanups.push_back({Address, Type.Definition->Destructor, &N[0]});
}

bool Statements::onlyChecksErrors(const Node &N) const {
  bool Checks = false, Launches = false;
  ir::walk(N, [&](const Node &Part) {
    Checks |= Part.Callee && M.Env.Graph.checksErrors(*Part.Callee);
    Launches |=
        Part.Site || (Part.Callee && M.Env.Graph.reachesLaunch(*Part.Callee));
    return !Launches;
  });
  return Checks && !Launches;
}

void Statements::execIf(const Node &N) {
  Flow &Path = M.Path;
  const Expr Condition = M.Eval.condition(N[0]);
  const bool DebugCheck = N.has(ir::TestsFlag) && !N[2].present() &&
                          !M.onDevice() && M.Status.anyUnchecked() &&
                          onlyChecksErrors(N[1]);
  const bool Logged = M.onDevice() && Path.Recording && !Condition.constant();
  Branch Costs{.Guard = Logged ? Path.condition() : Expr(),
               .Condition = Condition,
               .Where = N[0].Where};
  llvm::SmallVector<size_t, 2> ArmStarts;
  auto Arm = [&](const Node &Body, unsigned &ArmCost) {
    const unsigned Before = Path.Cost;
    if (Logged)
      ArmStarts.push_back(M.Device.kernel().Accesses.size());
    exec(Body);
    ArmCost = Path.Cost - Before;
    return Expr(0);
  };
  const llvm::SaveAndRestore Tested(M.Device.Test, &N[0]);
  const size_t Depth = Path.Now.Path.size();
  const unsigned JumpsBefore = Path.Jumps, AbortsBefore = Path.Aborts;
  Path.branch(
      Condition, [&] { return Arm(N[1], Costs.ThenCost); },
      [&] { return Arm(N[2], Costs.ElseCost); });
  // Data that makes a kernel trap says nothing about the threads that go on.
  if (M.onDevice() && Condition.has(kind::Opaque) &&
      !Condition.has(kind::Varying) && Path.Now.Path.size() > Depth &&
      Path.Jumps - JumpsBefore == Path.Aborts - AbortsBefore)
    Path.Now.Path.truncate(Depth);
  if (ArmStarts.size() == 2)
    M.Accesses.joinArms(ArmStarts[0], ArmStarts[1], Costs.Guard, Condition);
  if (Logged && Condition.has(kind::ThreadIdx))
    M.Device.kernel().Branches.push_back(Costs);
  if (DebugCheck)
    M.Status.takeAsChecked(assuming("the flag that turns the check on is set"));
}

void Statements::execSwitch(const Node &N) {
  Flow &Path = M.Path;
  Frame &Own = M.frame();
  const Expr Value = M.Eval.eval(N[0]);
  M.Status.use(Value);
  if (Path.dead())
    return;
  const State Before = Path.Now;
  const unsigned AbortsBefore = Path.Aborts;
  const size_t ExitsBefore = Own.Exits.size();
  llvm::SmallDenseMap<const Node *, Expr> Matches;
  Expr NoMatch = 1;
  bool HasDefault = false;
  for (const Node &Label : llvm::reverse(N.Operands)) {
    HasDefault |= Label.Is == Code::Case && Label.Operands.empty();
    if (Label.Is != Code::Case || Label.Operands.empty())
      continue;
    const Expr Low = M.Eval.eval(Label[0]);
    const Expr Match = Label[1].present()
                           ? Value >= Low && Value <= M.Eval.eval(Label[1])
                           : equal(Value, Low);
    Matches[&Label] = Match;
    NoMatch = !Match && NoMatch;
  }
  auto Enter = [&](Expr When) {
    if (When.is(0))
      return;
    std::vector<Jump> Entering{{.From = Before}};
    Entering.front().From.assume(When);
    Path.resume(std::move(Entering));
  };

  Breakable Switch{.IsLoop = false, .Cleanups = Own.Cleanups.size()};
  Own.Enclosing.push_back(&Switch);
  Path.Now.Dead = true;
  for (const Node &Step : llvm::drop_begin(N.Operands))
    if (Step.Is == Code::Case)
      Enter(Matches.lookup_or(&Step, NoMatch));
    else
      exec(Step);
  Own.Enclosing.pop_back();
  M.Invoke.leaveScope(Switch.Cleanups);
  if (!HasDefault)
    Enter(NoMatch);
  Path.resume(std::move(Switch.Breaks));
  const bool Continued = llvm::any_of(
      Own.Enclosing, [](const Breakable *B) { return !B->Continues.empty(); });
  if (Path.Aborts == AbortsBefore && Own.Exits.size() == ExitsBefore &&
      !Continued)
    Path.Now.Path = Before.Path;
}

void Statements::execBreak(const Node &N) {
  const bool Breaks = N.Is == Code::Break;
  for (Breakable *Outer : llvm::reverse(M.frame().Enclosing))
    if (Breaks || Outer->IsLoop) {
      M.Invoke.unwind(Outer->Cleanups);
      return M.Path.jump(Breaks ? Outer->Breaks : Outer->Continues,
                         {.From = {}, .Where = &N});
    }
}

void Statements::execReturn(const Node &N) {
  Frame &Own = M.frame();
  Expr Value;
  if (N[0].present() && Own.Result.valid())
    M.Eval.initialize(Own.Result, *Own.Function->Result, N[0]);
  else if (N[0].present())
    Value = M.Eval.eval(N[0]);
  M.Invoke.unwind(0);
  M.Path.jump(Own.Exits, {.From = {}, .Value = Value, .Where = &N});
}

void Statements::execLabel(const Node &N) {
  std::vector<Jump> Arriving;
  llvm::erase_if(M.frame().Exits, [&](const Jump &Exit) {
    const bool Arrives = Exit.isGoto() && Exit.Where->Value == N.Value;
    if (Arrives)
      Arriving.push_back(Exit);
    return Arrives;
  });
  M.Path.resume(std::move(Arriving));
}

/// A handler runs for the sake of its launches, from the state before the try.
/// What follows is judged as if nothing was thrown, unless something must be.
void Statements::execTry(const Node &N) {
  Frame &Own = M.frame();
  const State Before = M.Path.Now;
  const unsigned JumpsBefore = M.Path.Jumps, AbortsBefore = M.Path.Aborts;
  exec(N[0]);
  const bool AlwaysThrows = M.Path.dead() && M.Path.Jumps - JumpsBefore ==
                                                 M.Path.Aborts - AbortsBefore;
  for (const Node &Handler : llvm::drop_begin(N.Operands)) {
    State After = std::exchange(M.Path.Now, Before);
    const llvm::SaveAndRestore Outside(Own.Enclosing, {});
    const size_t Exits = Own.Exits.size(), Launches = M.Status.followed();
    ir::forEachWritten(N[0], [&](const Node &Written, bool /*Updates*/) {
      if (Written.Is == Code::Local && Own.Addresses[Written.Value].valid())
        M.Data.forgetPart(Own.Addresses[Written.Value], *Written.Of);
    });
    M.Status.takeAsChecked(
        std::nullopt); // Something has gone wrong, and was seen.
    M.Path.Now.assume(makeOpaque({0, 1}));
    exec(Handler);
    if (M.Status.followed() > Launches || (AlwaysThrows && After.Dead)) {
      M.Path.resume({{.From = std::move(After)}});
      continue;
    }
    Own.Exits.resize(Exits);
    M.Path.Now = std::move(After);
  }
}

} // namespace launchlint
