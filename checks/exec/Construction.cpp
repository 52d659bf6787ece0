#include "exec/Construction.h"

#include "exec/Machine.h"

#include "llvm/Support/SaveAndRestore.h"

namespace launchlint {
namespace {

using ir::Function;
using ir::Member;

constexpr size_t MaxConstructors = 3, MaxSetters = 6;
constexpr uint64_t Steps = 40'000;

Expr freeChoice() {
  return makeSymbol({.Kind = kind::Input, .Domain = {0, 1}});
}

class Builder {
public:
  Builder(Machine &M, const ir::Type &Type, std::vector<const Member *> Parts)
      : M(M), Type(Type), Parts(std::move(Parts)),
        Writers(M.Env.Graph.writersOf(*Type.Definition)),
        Object(M.Mem.create("this", Space::HostHeap, Content::Undefined)) {
    // A running total, or what other code assigns to, can be anything.
    llvm::erase_if(this->Parts, [&](const Member *Part) {
      return llvm::any_of(Writers, [&](const CallGraph::Writer &Each) {
        return Each.Write.Offset == Part->Offset &&
               Each.In->Is != Function::Constructor &&
               (Each.Write.Accumulates ||
                (!Each.Write.ThroughThis && Part->IsPublic));
      });
    });
  }

  Construction build() {
    if (Parts.empty())
      return {{}, 1};
    runConstructors();
    runSetters();
    if (M.Path.dead() || M.Path.exhausted())
      return {{}, 1};
    Construction Made{{}, M.Path.condition()};
    for (const Member *Part : Parts)
      if (isSet(*Part))
        addValues(*Part, Made.Values);
    keepWhatItOwns();
    return Made;
  }

private:
  /// Null, 0, -1 and the 1 of a new dim3 all stand for "not yet".
  bool isSet(const Member &Part) const {
    const State &Now = M.Path.Now;
    return llvm::any_of(M.leaves(*Part.Of).All, [&](const Leaf &Each) {
      const Cell *Found = Now.find(Object.Id, Part.Offset + Each.Offset);
      if (!Found)
        return M.Mem.contentOf(Now, Object) == Content::Opaque;
      return Each.Type.Kind != Element::Real &&
             (!Found->Value.constant() || Found->Value.range().Hi > 1);
    });
  }

  void call(const Function &F) {
    // What a private method is given is up to its class, and not followed.
    Call C = M.Invoke.withUnknowns(F, F.Is == Function::Constructor ||
                                              F.has(Function::IsPublic)
                                          ? Content::Input
                                          : Content::Opaque);
    const ir::Node Site{.Is = ir::Code::Call, .Of = F.Result, .Where = F.Where};
    C.Site = &Site;
    C.This = Object.Base;
    M.Invoke.dispatch(std::move(C));
  }

  bool setsSomething(const Function &Constructor) {
    const llvm::SaveAndRestore Aside(M.Path.Now);
    call(Constructor);
    return !M.Path.dead() && llvm::any_of(Parts, [&](const Member *Part) {
      return isSet(*Part);
    });
  }

  void callOneOf(llvm::ArrayRef<const Function *> Choices) {
    if (Choices.size() == 1)
      return call(*Choices.front());
    M.Path.branch(
        freeChoice(), [&] { return callOneOf(Choices.drop_front()), Expr(0); },
        [&] { return call(*Choices.front()), Expr(0); });
  }

  void runConstructors() {
    std::vector<const Function *> Useful;
    for (const Function *Declared : Type.Definition->Constructors)
      if (const Function &F = M.Env.Link.resolve(*Declared);
          F.hasBody() && Useful.size() < MaxConstructors && setsSomething(F))
        Useful.push_back(&F);
    if (!Useful.empty())
      callOneOf(Useful);
  }

  bool isRunning(const Function &F) const {
    return llvm::any_of(M.Invoke.frames(), [&](const Frame *Each) {
      return Each->Function == &F;
    });
  }

  /// Each with the parts that it writes; first those that are told what to set.
  auto findSetters() const {
    llvm::MapVector<const Function *, std::vector<const Member *>> Setters;
    for (const bool Told : {true, false})
      for (const auto &[F, Write] : Writers)
        for (const Member *Part : Parts)
          if (Write.ThroughThis && Write.Offset == Part->Offset &&
              F->Is == Function::Method && !F->has(Function::IsOperator) &&
              F->Owner->Definition->Symbol == Type.Definition->Symbol &&
              F->Parameters.empty() != Told && !isRunning(*F))
            Setters[F].push_back(Part);
    return Setters;
  }

  void runSetters() {
    size_t Count = 0;
    for (const auto &[F, Written] : findSetters()) {
      // Without parameters, and with nothing left to set, it is a reset.
      const bool Needed = llvm::any_of(
          Written, [&](const Member *Part) { return !isSet(*Part); });
      if ((!Needed && (F->Parameters.empty() || !F->has(Function::IsPublic))) ||
          ++Count > MaxSetters)
        continue;
      const State Before = M.Path.Now;
      M.Path.branch(
          Needed ? 1 : freeChoice(), [&] { return call(*F), Expr(0); },
          [] { return Expr(0); });
      if (M.Path.dead() || llvm::none_of(Written, [&](const Member *Part) {
            return isSet(*Part);
          }))
        M.Path.Now = Before;
    }
  }

  void addValues(const Member &Part, std::vector<Cell> &Values) {
    for (const Leaf &Each : M.leaves(*Part.Of).All) {
      const int64_t Offset = Part.Offset + Each.Offset;
      const Expr Value = M.Data.read(Object.Base + Offset, Each.Type,
                                     [&] { return Part.Name + Each.Path; });
      if (Value.is(0))
        continue;
      Values.push_back({0, Offset, Value, Each.Type});
      if (const Buffer *Target = soleTarget(Value);
          Target && Target->Name.empty())
        M.Mem.object(Target->Id).Name = Part.Name;
      else if (Value.op() == Op::Symbol && Value.symbol().Name.empty())
        Value.node()->Sym->Name = Part.Name + Each.Path;
      else if (!Value.constant())
        M.P.HostNames[Value] = Part.Name + Each.Path;
    }
  }

  /// The state in which all this happened is about to be dropped.
  void keepWhatItOwns() {
    for (unsigned Id = Object.Id; Id < M.Mem.objectCount(); ++Id) {
      Buffer &Owned = M.Mem.object(Id);
      if (Owned.Where != Space::HostHeap)
        continue;
      M.Mem.makeInitial(M.Path.Now, Owned);
      if (!M.Path.Now.fact(Owned, Fact::Registered).is(0))
        Owned.Where = Space::Pinned;
    }
  }

  Machine &M;
  const ir::Type &Type;
  std::vector<const Member *> Parts;
  const std::vector<CallGraph::Writer> Writers;
  const Buffer &Object;
};

} // namespace

Construction construct(Machine &M, const ir::Type &Type,
                       std::vector<const Member *> Parts) {
  Flow &Path = M.Path;
  const std::string &Class = Type.Definition->Symbol;
  if (M.Env.CostlyClasses.contains(Class))
    return {{}, 1};
  const llvm::SaveAndRestore Fresh(Path.Now, State());
  const llvm::SaveAndRestore Quiet(Path.Recording, false);
  const llvm::SaveAndRestore Outermost(Path.Exploring, 0U);
  const llvm::SaveAndRestore OwnJumps(Path.Jumps), OwnAborts(Path.Aborts);
  const llvm::SaveAndRestore OwnSteps(Path.Steps, uint64_t{0});
  const llvm::SaveAndRestore OwnLimit(Path.StepLimit, Steps);
  const uint32_t FirstId = ExprArena::nextId();
  Construction Made = Builder(M, Type, std::move(Parts)).build();
  if (Path.exhausted())
    M.Env.CostlyClasses.insert(Class);
  // It was so all along, whichever loop first looks at the object.
  for (const Cell &Each : Made.Values)
    walk(Each.Value, [&](Expr Part) {
      if (Part.node()->Id >= FirstId)
        backdate(Part);
      return Part.node()->Id >= FirstId;
    });
  return Made;
}

} // namespace launchlint
