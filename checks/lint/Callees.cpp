#include "lint/Callees.h"

#include "link/Linker.h"

#include <deque>
#include <set>

namespace launchlint {

std::vector<std::string> launchersCalledBy(const ir::Module &Own,
                                           ModuleSource &Others) {
  // About as far as the search for a launch's callers goes.
  const unsigned MaxFilesCrossed = Others.isProgram() ? 8 : 2;
  Linker Link(Own, Others);
  std::deque<std::pair<const ir::Function *, unsigned>> Pending;
  llvm::DenseSet<const ir::Function *> Seen;
  for (const ir::Function &F : Own.Functions)
    if (F.hasBody() && F.Where.valid() && F.Where.File->Path == Own.Path &&
        Seen.insert(&F).second)
      Pending.emplace_back(&F, 0);

  std::set<std::string> Units;
  for (; !Pending.empty(); Pending.pop_front()) {
    const auto [Caller, Crossed] = Pending.front();
    if (Caller->In != &Own && !Caller->Sites.empty())
      Units.insert(Caller->In->Path);
    for (const ir::Use &Each : Caller->Uses) {
      const bool IsElsewhere = !Each.Of->hasBody();
      if (Each.Of->has(ir::Function::IsLibrary) ||
          Each.Of->has(ir::Function::IsKernel) ||
          (IsElsewhere && Crossed == MaxFilesCrossed))
        continue;
      if (IsElsewhere)
        Link.loadDefinition(*Each.Of);
      if (const ir::Function &Callee =
              IsElsewhere ? Link.resolve(*Each.Of) : *Each.Of;
          Callee.hasBody() && Seen.insert(&Callee).second)
        Pending.emplace_back(&Callee, Crossed + unsigned{IsElsewhere});
    }
  }
  return {Units.begin(), Units.end()};
}

} // namespace launchlint
