#include "link/CallGraph.h"

#include "model/LaunchApi.h"

namespace launchlint {
namespace {

bool raisesSharedLimit(const ir::Function &F) {
  return llvm::is_contained({"cudaFuncSetAttribute", "cuFuncSetAttribute",
                             "cuKernelSetAttribute",
                             "cudaKernelSetAttributeForDevice"},
                            F.QualifiedName);
}

} // namespace

bool CallGraph::isErrorHandler(const ir::Function &F) const {
  return llvm::is_contained(ErrorHandlers, F.Name);
}

bool CallGraph::anyFileChecksErrors() const {
  auto IsMentioned = [&](llvm::StringRef Name) {
    return !Link.source().mentionsOf(Name, ModuleSource::Reach::Own).empty();
  };
  return llvm::any_of(LastErrorFunctions, IsMentioned) ||
         llvm::any_of(ErrorHandlers, IsMentioned);
}

void CallGraph::addEdges(const ir::Function &F) {
  for (const ir::Use &Use : F.Uses) {
    if (fetchesLastError(Use.Of->Name) || isErrorHandler(*Use.Of))
      Known.Checking.insert(&F);
    if (raisesSharedLimit(*Use.Of))
      Known.OptingIn.insert(&F);
    std::vector<const ir::Function *> Targets{&Link.resolve(*Use.Of)};
    if (Use.How == ir::Use::CallsVirtually)
      Targets = Known.Overriders.lookup(Use.Of->Symbol);
    for (const ir::Function *Target : Targets)
      if (Target != &F && Target->hasBody() &&
          !Target->has(ir::Function::IsKernel))
        Known.Callers[Target].push_back({&F, Use.How == ir::Use::TakesAddress});
  }
}

CallGraph::FunctionSet CallGraph::withCallers(FunctionSet Functions) const {
  for (size_t Done = 0; Done < Functions.size(); ++Done)
    if (const auto Found = Known.Callers.find(Functions[Done]);
        Found != Known.Callers.end())
      for (const Caller &Each : Found->second)
        Functions.insert(Each.From);
  return Functions;
}

void CallGraph::refresh() {
  if (std::exchange(ModulesSeen, Link.modules().size()) ==
      Link.modules().size())
    return;
  Known = Tables();
  std::vector<const ir::Function *> Defined;
  for (const ir::Module *Each : Link.modules())
    for (const ir::Function &F : Each->Functions)
      if (F.hasBody() && &Link.resolve(F) == &F)
        Defined.push_back(&F);
  for (const ir::Function *F : Defined) {
    for (const std::string &Slot : F->Slots)
      Known.Overriders[Slot].push_back(F);
    for (const ir::MemberWrite &Write : F->Writes)
      Known.Writers[Write.Owner->Symbol].push_back({F, Write});
  }
  for (const ir::Function *F : Defined)
    addEdges(*F);
  Known.Checking = withCallers(std::move(Known.Checking));
  for (const ir::Function *F : Defined)
    if (F->In == &Link.own() && !F->Sites.empty())
      Known.Launching.insert(F);
  Known.Launching = withCallers(std::move(Known.Launching));
}

std::vector<CallGraph::Caller> CallGraph::callersOf(const ir::Function &F) {
  refresh();
  return Known.Callers.lookup(&F);
}

std::vector<const ir::Function *>
CallGraph::overridersOf(const ir::Function &F) {
  refresh();
  return Known.Overriders.lookup(F.Symbol);
}

std::vector<CallGraph::Writer> CallGraph::writersOf(const ir::Class &Class) {
  refresh();
  return Known.Writers.lookup(Class.Symbol);
}

bool CallGraph::mayChange(const ir::Class &Class, const ir::Member &Part) {
  refresh();
  const auto [Entry, IsNew] = Known.Changeable.try_emplace(&Part);
  if (IsNew)
    Entry->second =
        llvm::any_of(Known.Writers[Class.Symbol], [&](const Writer &Each) {
          return Each.Write.Offset == Part.Offset &&
                 Each.In->Is != ir::Function::Constructor;
        });
  return Entry->second;
}

bool CallGraph::reachesLaunch(const ir::Function &F) {
  refresh();
  return Known.Launching.contains(&Link.resolve(F));
}

bool CallGraph::checksErrors(const ir::Function &F) {
  refresh();
  return Known.Checking.contains(&Link.resolve(F)) ||
         fetchesLastError(F.Name) || isErrorHandler(F);
}

bool CallGraph::checksErrorsAtOrAbove(const ir::Function &F) {
  refresh();
  FunctionSet Start;
  Start.insert(&F);
  return llvm::any_of(
      withCallers(std::move(Start)),
      [&](const ir::Function *Each) { return checksErrors(*Each); });
}

bool CallGraph::mayOptInElsewhere(const ir::Function &Entry,
                                  const ir::Function &Kernel) {
  refresh();
  return llvm::any_of(Known.OptingIn, [&](const ir::Function *Other) {
    FunctionSet Alone;
    Alone.insert(Other);
    bool NamesKernels = false, NamesThis = false;
    for (const ir::Use &Use : Other->Uses) {
      NamesKernels |= Use.Of->has(ir::Function::IsKernel);
      NamesThis |= Use.Of->QualifiedName == Kernel.QualifiedName;
    }
    return (NamesThis || !NamesKernels) &&
           !withCallers(std::move(Alone)).contains(&Entry);
  });
}

} // namespace launchlint
