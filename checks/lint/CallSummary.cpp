#include "lint/CallSummary.h"

#include "exec/Machine.h"
#include "library/Libraries.h"
#include "model/Finding.h"
#include "model/Linear.h"
#include "solve/Search.h"

namespace launchlint {
namespace {

using ir::Function;

constexpr uint64_t StepsPerCaller = 100'000;
constexpr size_t MaxCallers = 64;

class NoOtherFiles : public ModuleSource {
public:
  bool isProgram() override { return false; }
  std::vector<Mention> mentionsOf(llvm::StringRef, Reach) override {
    return {};
  }
  std::vector<std::string> macrosUsing(llvm::StringRef) override { return {}; }
  std::string unitFor(llvm::StringRef) override { return ""; }
  const ir::Module *load(llvm::StringRef, llvm::StringRef) override {
    return nullptr;
  }
};

/// Gives the factors of a product that are not constant.
Int splitProduct(Expr Value, ExprList &Factors) {
  Value = Value.bare();
  if (const std::optional<Int> Fixed = Value.constant())
    return *Fixed;
  if (Value.op() == Op::Mul)
    return splitProduct(Value.operand(0), Factors) *
           splitProduct(Value.operand(1), Factors);
  Factors.push_back(Value);
  return 1;
}

class Summariser {
public:
  Summariser(const ir::Module &In, llvm::StringRef Name)
      : In(In), Name(Name), Link(In, Alone), Graph(Link, {}),
        Env(Link, Graph, knownLibraries(), defaultArchitecture()) {}

  CallSummary run() {
    size_t Users = 0;
    for (const Function &F : In.Functions)
      if (llvm::any_of(
              F.Uses,
              [&](const ir::Use &Each) { return Each.Of->Name == Name; }) &&
          (++Users > MaxCallers || !followsUse(F, F)))
        return {};
    // A name that is there with no use is in code that did not parse.
    Made.IsComplete = Users > 0;
    return std::move(Made);
  }

private:
  /// Whether runs from \p From, or from above it, get to the calls that \p User
  /// makes or lets others make.
  bool followsUse(const Function &From, const Function &User,
                  unsigned Height = 0) {
    constexpr unsigned MaxHeight = 4;
    const bool IsPart =
        From.Is == Function::Lambda || From.Is == Function::Initializer;
    if (!IsPart && runFinds(From, User))
      return true;
    // A table of functions, or one that is handed out, is called further up.
    const std::vector<CallGraph::Caller> Above = Graph.callersOf(From);
    return Height < MaxHeight && !Above.empty() &&
           (IsPart || From.has(Function::IsInternal)) &&
           llvm::all_of(
               Above,
               [&](const CallGraph::Caller &Each) {
                 return followsUse(*Each.From, User, Height + 1);
               });
  }

  bool runFinds(const Function &Entry, const Function &User) {
    const auto [Known, IsNew] = Callers.try_emplace(&Entry);
    if (IsNew)
      Known->second = record(Entry);
    return llvm::all_of(User.Uses, [&](const ir::Use &Each) {
      return Each.Of->Name != Name ||
             (Each.How == ir::Use::Calls
                  ? Known->second.contains({&User, Each.Of}) &&
                        User.Error.empty()
                  : Known->second.contains({nullptr, Each.Of}));
    });
  }

  /// Who was seen to call what; null for a call through a pointer.
  using Seen = std::set<std::pair<const Function *, const Function *>>;

  Seen record(const Function &Entry) {
    const ExprArena Arena;
    Program Model;
    Machine M(Env, Model, Entry, /*FollowsKernels=*/false);
    M.MaxSteps = StepsPerCaller;
    Seen Calls;
    auto Watch = [&](const Call &C) {
      if (C.Callee->Name != Name)
        return;
      const bool IsDirect = C.Site->Is != ir::Code::CallPointer;
      Calls.insert({IsDirect ? M.frame().Function : nullptr, C.Callee});
      Made.Calls.push_back(describe(M, C));
    };
    M.Watch = Watch;
    M.Invoke.runEntry();
    // Later calls of one that was cut short are missing.
    std::erase_if(Calls, [&](const auto &Each) {
      return M.Path.exhausted() || Env.TooCostly.contains(Each.first);
    });
    return Calls;
  }

  CallSummary::Site describe(Machine &M, const Call &C) const {
    const Location At = locate(C.Site->Where);
    CallSummary::Site New{FunctionFamily::of(M.Entry),
                          FunctionFamily::of(*C.Callee),
                          At.File == In.Path ? At.Line : 0};
    for (const auto [I, Value, Type] : llvm::enumerate(
             llvm::ArrayRef(C.Values).take_front(C.Callee->Parameters.size()),
             llvm::ArrayRef(C.Callee->Parameters)
                 .take_front(C.Values.size()))) {
      const auto Position = static_cast<int64_t>(I);
      const ir::Type &Whole = Type->Element ? *Type->Element : *Type;
      if (Type->isInteger())
        New.Arguments.push_back(describe(M, {Position}, Value));
      else if (Whole.Definition && soleTarget(Value))
        for (const Leaf &Part : M.leaves(Whole).All)
          if (Part.Type.Kind == Element::Integer)
            New.Arguments.push_back(
                describe(M, {Position, Part.Offset},
                         M.Data.read(Value + Part.Offset, Part.Type)));
    }
    return New;
  }

  static CallSummary::Argument describe(Machine &M, Slot To, Expr Value) {
    const Expr Given = M.Path.condition();
    const Range Bound = boundWhere(Value, Given, {});
    CallSummary::Argument New{.To = To};
    if (!Bound.empty())
      New.Own = {static_cast<int64_t>(Int64.range().clamp(Bound.Lo)),
                 static_cast<int64_t>(Int64.range().clamp(Bound.Hi)),
                 multipleIn(Value, Given), Value.constant().has_value()};
    ExprList Factors;
    const Int Scale = splitProduct(Value, Factors);
    for (const Expr Each : Factors)
      if (const std::optional<Slot> From =
              Each.op() == Op::Symbol ? M.Fields.slotOf(Each) : std::nullopt)
        New.Factors.push_back(*From);
    if (New.Factors.size() < Factors.size() ||
        !Range{1, INT32_MAX}.contains(Scale))
      New.Factors.clear();
    else
      New.Scale = static_cast<int64_t>(Scale);
    return New;
  }

  const ir::Module &In;
  llvm::StringRef Name;
  NoOtherFiles Alone;
  Linker Link;
  CallGraph Graph;
  Environment Env;
  std::map<const Function *, Seen> Callers;
  CallSummary Made;
};

} // namespace

FunctionFamily FunctionFamily::of(const Function &F) {
  return {F.Name, F.QualifiedName, std::ssize(F.Parameters),
          F.has(Function::IsInternal) && F.Where.valid() &&
              F.Where.File->Path == F.In->Path,
          !F.Slots.empty() || F.has(Function::IsMain) ||
              F.has(Function::IsOperator) || F.has(Function::IsKernel) ||
              (F.Is != Function::Plain && F.Is != Function::Method)};
}

CallSummary summariseCalls(const ir::Module &In, llvm::StringRef Name) {
  return Summariser(In, Name).run();
}

} // namespace launchlint
