#include "operations/Intrinsics.h"
#include "simulate/Compiler.h"
#include "simulate/Numbers.h"

#include "llvm/Support/SaveAndRestore.h"

namespace launchlint::simulate {
namespace {

using ir::Code;
using O = ir::Operation;

/// Which jumps lead out of a statement.
struct Exits {
  bool Breaks = false, Continues = false, Returns = false;

  explicit Exits(const ir::Node &N) { add(N, false, false); }
  bool any() const { return Breaks || Continues || Returns; }

private:
  void add(const ir::Node &N, bool InLoop, bool InSwitch) {
    Breaks |= N.Is == Code::Break && !InLoop && !InSwitch;
    Continues |= N.Is == Code::Continue && !InLoop;
    Returns |= N.Is == Code::Return || N.Is == Code::Goto;
    for (const ir::Node &Each : N.Operands)
      if (Each.Is >= Code::Block)
        add(Each, InLoop || N.Is == Code::Loop,
            InSwitch || N.Is == Code::Switch);
  }
};

bool hasLabel(const ir::Node &Root) {
  bool Has = false;
  ir::walk(Root, [&](const ir::Node &N) {
    Has |= N.Is == Code::Label || N.Is == Code::Case;
    return N.Is >= Code::Block && N.Is != Code::Switch;
  });
  return Has;
}

} // namespace

void Compiler::statement(const Node &N) {
  const unsigned Registers = Now.Registers;
  switch (N.Is) {
  case Code::Nothing:
  case Code::Assume:
    return;
  case Code::Declare:
    return declare(N);
  case Code::Block: {
    const llvm::SaveAndRestore Stack(Now.StackBytes);
    const size_t Kept = Own->Cleanups.size();
    for (const Node &Step : N.Operands)
      statement(Step);
    unwind(Kept);
    Own->Cleanups.resize(Kept);
    break;
  }
  case Code::Initialize:
    if (N[0].Is == Code::Bits) {
      const Operand Value = value(N[1]);
      store(place(N[0], /*IsAccessed=*/true), *N[0].Of, Value);
    } else {
      initialize(value(N[0]), *N[0].Of, N[1]);
    }
    break;
  case Code::Destroy:
    defer({.Callee = N.Callee, .This = value(N[0])});
    break;
  case Code::If:
    choice(N);
    break;
  case Code::Switch:
    cases(N);
    break;
  case Code::Case:
    Own->Cases[&N] = here();
    break;
  case Code::Loop:
    loop(N);
    break;
  case Code::Break:
  case Code::Continue:
  case Code::Return:
    leave(N);
    break;
  case Code::Goto:
    Own->Gotos.emplace_back(emit({Opcode::Jump}), N.Value);
    break;
  case Code::Label:
    Own->Labels[N.Value] = here();
    break;
  case Code::Try:
    statement(N[0]);
    break;
  default:
    discard(N);
  }
  Now.Registers = Registers;
}

/// With \p MayShare, nothing else changes the register of \p Value.
void Compiler::bind(size_t Local, Operand Value, bool MayShare) {
  const ir::Variable &V = Own->Body->Locals[Local];
  MayShare |= Value.isConstant();
  if (V.Of->Is == ir::Type::Reference || !V.Of->isScalar()) {
    Own->Locals[Local] = {MayShare ? Value : copyOf(Value)};
  } else if (Own->InMemory->test(Local) || !isSmall(*V.Of)) {
    Own->Locals[Local] = {allocate(*V.Of, &V)};
    store(*Own->Locals[Local], *V.Of, Value);
  } else if (MayShare && !V.IsModified) {
    Own->Fixed[Local] = Value;

  } else {
    Own->Locals[Local] = {.Held = copyOf(Value).In};
  }
}

void Compiler::declare(const Node &N) {
  if (N[0].Is != Code::Local)
    return;
  const size_t Local = N[0].Value;
  const ir::Variable &V = Own->Body->Locals[Local];
  const ir::Type &Type = *V.Of;
  const Node &Init = N[1];
  if (Type.isScalar() && Init.present()) {
    const unsigned First = Now.Registers;
    const Operand Value =
        V.Folded && isSmall(Type)
            ? Operand{Zero,
                      static_cast<int64_t>(wrapped(*V.Folded, *formatOf(Type)))}
            : value(Init);
    return bind(Local, Value, /*MayShare=*/Value.In >= First);
  }
  locate(V.Where, V.Name);
  if ((!Init.present() || (Init.Is == Code::Construct && Init.Callee &&
                           Init.Callee->has(ir::Function::IsTrivial) &&
                           Init.Callee->Parameters.empty())) &&
      isNeverSet(*Own->Body, Local))
    P.NeverSet.push_back(V.Where);
  if (isSmall(Type) && !Own->InMemory->test(Local)) {
    Own->Locals[Local] = {.Held = fresh()};
    emit({.Code = Opcode::Unset, .To = Own->Locals[Local]->Held});
    return;
  }
  const bool IsResult =
      V.IsResult && Own->Made.Result.In + Own->Made.Result.Plus != 0;
  const Operand Address = IsResult ? Own->Made.Result : allocate(Type, &V);
  Own->Locals[Local] = {Address};
  const llvm::SaveAndRestore Temporaries(Now.Registers);
  if (!Init.present() || Init.Is == Code::Construct)
    invoke({.Does = O{O::Undefine}.with(O::Writes),
            .Arguments = {{Address}, {{Zero, Type.Bytes.value_or(0)}}}});
  if (Init.present())
    initialize(Address, Type, Init);
  if (Type.Definition && Type.Definition->Destructor && !IsResult)
    Own->Cleanups.push_back({Address, Type.Definition->Destructor});
}

uint32_t Compiler::branch(Operand Truth, const Span &Where, Register Saved,
                          uint8_t Flags) {
  uint32_t Condition = 0;
  if ((Flags & Instruction::OnlyTests) == 0) {
    P.Conditions.push_back(
        {Now.Caller.valid() ? Now.Caller : Where, Now.Condition});
    Now.Condition = Condition = P.Conditions.size() - 1;
  }
  const Register Tested = inRegister(Truth);
  return emit({.Code = Opcode::Branch,
               .To = Saved,
               .A = Tested,
               .Flags = Flags,
               .Plus = Condition});
}

/// If an arm jumps away, what follows depends on the condition too.
void Compiler::choice(const Node &N) {
  const Operand Truth = condition(N[0]);
  if (Truth.isConstant() && !hasLabel(N))
    return statement(N[Truth.Plus != 0 ? 1 : 2]);
  const Exits Leaves(N);
  const uint32_t Outer = Now.Condition;
  const Register Saved = fresh();
  uint32_t Skip =
      branch(Truth, N[0].Where, Saved, Leaves.Breaks ? Instruction::Counts : 0);
  statement(N[1]);
  if (N[2].present()) {
    const uint32_t End = emit({Opcode::Jump});
    land(std::exchange(Skip, End));
    statement(N[2]);
  }
  land(Skip);
  if (!Leaves.any()) {
    emit({.Code = Opcode::Join, .A = Saved});
    Now.Condition = Outer;
  }
}

void Compiler::cases(const Node &N) {
  const Format As = formatOf(*N[0].Of).value_or(Format());
  const uint32_t Outer = Now.Condition;
  const Register Saved = fresh();
  emit({.Code = Opcode::Save, .To = Saved});
  const Operand Chosen = value(N[0]);
  std::vector<std::pair<uint32_t, const Node *>> Entries;
  const Node *Default = nullptr;
  ir::walk(N, [&](const Node &Label) {
    if (Label.Is == Code::Case && Label.Operands.empty()) {
      Default = &Label;
    } else if (Label.Is == Code::Case) {
      const llvm::SaveAndRestore Temporaries(Now.Registers);
      const Operand Low = value(Label[0]);
      const Operand Misses =
          Label[1].present()
              ? binary(Opcode::Or, {}, binary(Opcode::Less, As, Chosen, Low),
                       binary(Opcode::Greater, As, Chosen, value(Label[1])))
              : binary(Opcode::Unequal, As, Chosen, Low);
      Entries.emplace_back(branch(Misses, N[0].Where, Discard, 0), &Label);
    }
    return Label.Is >= Code::Block &&
           (Label.Is != Code::Switch || &Label == &N);
  });
  Own->Enclosing.push_back({.Cleanups = Own->Cleanups.size()});
  if (Default)
    Entries.emplace_back(emit({Opcode::Jump}), Default);
  else
    Own->Enclosing.back().Breaks.push_back(emit({Opcode::Jump}));
  for (const Node &Step : llvm::drop_begin(N.Operands))
    statement(Step);
  for (const auto &[Jump, Label] : Entries)
    P.Code[Jump].Target = Own->Cases.lookup_or(Label, here());
  Own->Cleanups.resize(Own->Enclosing.back().Cleanups);
  land(Own->Enclosing.back().Breaks);
  Own->Enclosing.pop_back();
  if (!Exits(N).any()) {
    emit({.Code = Opcode::Join, .A = Saved});
    Now.Condition = Outer;
  }
}

void Compiler::loop(const Node &N) {
  const uint32_t Outer = Now.Condition;
  const Register Saved = fresh(), Trips = copyOf({}).In;
  emit({.Code = Opcode::Save, .To = Saved});
  P.Loops.push_back({Trips, Now.Loop});
  const llvm::SaveAndRestore<uint32_t> Inner(Now.Loop, P.Loops.size() - 1);
  Own->Enclosing.push_back({.IsLoop = true, .Cleanups = Own->Cleanups.size()});
  auto Test = [&] {
    if (!N[0].present())
      return;
    const Operand Truth = condition(N[0]);
    const uint32_t Leaves =
        branch(Truth, N[0].Where, Discard, Instruction::Counts);
    Own->Enclosing.back().Breaks.push_back(Leaves);
  };
  const uint32_t Start = here();
  if (!N.has(ir::TestsLast))
    Test();
  statement(N[1]);
  land(Own->Enclosing.back().Continues);
  statement(N[2]);
  if (N.has(ir::TestsLast))
    Test();
  emit({.Code = Opcode::Repeat, .To = Trips, .Target = Start});
  land(Own->Enclosing.back().Breaks);
  Own->Enclosing.pop_back();
  if (!Exits(N).Returns) {
    emit({.Code = Opcode::Join, .A = Saved});
    Now.Condition = Outer;
  }
}

void Compiler::leave(const Node &N) {
  if (N.Is != Code::Return) {
    for (Breakable &Outer : llvm::reverse(Own->Enclosing))
      if (N.Is == Code::Break || Outer.IsLoop) {
        unwind(Outer.Cleanups);
        return (N.Is == Code::Break ? Outer.Breaks : Outer.Continues)
            .push_back(emit({Opcode::Jump}));
      }
    return;
  }
  const Call &Made = Own->Made;
  if (N[0].present() && Made.Callee->Result->Is == ir::Type::Void)
    discard(N[0]);
  else if (N[0].present() && Made.To == Discard)
    initialize(Made.Result, *Made.Callee->Result, N[0]);
  else if (N[0].present())
    store({.Held = Made.To}, *N[0].Of, value(N[0]));
  unwind(0);
  Own->Returns.push_back(emit({Opcode::Jump}));
}

void Compiler::unwind(size_t Kept) {
  for (size_t I = Own->Cleanups.size(); I > Kept; --I)
    defer({.Callee = Own->Cleanups[I - 1].Destructor,
           .This = Own->Cleanups[I - 1].Object});
}

} // namespace launchlint::simulate
