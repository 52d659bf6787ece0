#include "exec/Machine.h"
#include "solve/Search.h"

#include "llvm/ADT/StringExtras.h"

namespace launchlint {

MissingCode::Skipped MissingCode::skip(const Call &C, uint32_t FirstId,
                                       uint32_t EndId) const {
  return {C.Callee,           FirstId,          EndId, {}, {},
          M.Path.condition(), M.P.Events.size()};
}

void MissingCode::noteCall(const Call &C, Expr Result, uint32_t FirstId) {
  Skipped Made = skip(C, FirstId, ExprArena::nextId());
  auto Add = [&](Expr Value) {
    if (const Buffer *Object = soleTarget(Value))
      Made.Objects.push_back(Object);
    else if (Value.valid() && Value.has(kind::Input))
      Made.Tested.insert_range(inputsOf(Value));
  };
  Add(C.This);
  Add(Result);
  llvm::for_each(C.Values, Add);
  Calls.push_back(std::move(Made));
}

/// It may free what the object points to.
void MissingCode::noteDestructor(const Call &C) {
  Skipped Made = skip(C, 0, 0);
  const Buffer *Object = soleTarget(C.This);
  for (const Cell &Part : M.Path.Now.Cells)
    if (Object && Part.Object == Object->Id && Part.Type == PointerScalar)
      if (const Buffer *Owned = soleTarget(Part.Value))
        Made.Tested.insert(Owned->Base);
  if (!Made.Tested.empty())
    Calls.push_back(std::move(Made));
}

void MissingCode::noteVariable(const Buffer &Object, const ir::Variable &V) {
  Variables.emplace_back(&Object, &V);
}

bool MissingCode::loadFor(const Launch &L, const ExprSet &Symbols) {
  llvm::DenseSet<const Buffer *> ReadFrom;
  std::vector<uint32_t> Ids;
  for (Expr Sym : Symbols)
    for (Ids.push_back(Sym.node()->Id);
         const Buffer *Object = M.Mem.originOf(Sym).Object;
         Sym = Object->Base) {
      ReadFrom.insert(Object);
      Ids.push_back(Object->Base.node()->Id);
    }
  llvm::sort(Ids);

  Linker &Link = M.Env.Link;
  bool Loaded = false;
  for (Skipped &Each : Calls) {
    if (!Each.Callee || Each.Events > L.Event || Link.isMissing(*Each.Callee))
      continue;
    const bool GaveValue = llvm::lower_bound(Ids, Each.FirstId) !=
                           llvm::lower_bound(Ids, Each.EndId);
    const bool SawValue = intersects(Each.Tested, Symbols) ||
                          llvm::any_of(Each.Objects, [&](const Buffer *Object) {
                            return ReadFrom.contains(Object);
                          });
    // The other arms of a dispatcher get the same arguments, and do not matter.
    if (!GaveValue &&
        (!SawValue || boundWhere(1, Each.Condition && L.Condition, {}).empty()))
      continue;
    const ir::Function &Callee = *std::exchange(Each.Callee, nullptr);
    Loaded |= Link.loadDefinition(Callee) || Link.resolve(Callee).hasBody();
  }
  for (const auto &[Object, V] : Variables)
    if (ReadFrom.contains(Object))
      Loaded |= Link.loadDefinition(*V);
  return Loaded;
}

std::string MissingCode::whyNoBody(const ir::Function &F) const {
  const std::vector<std::string> Rivals = M.Env.Link.rivalDefinitions(F);
  if (!Rivals.empty())
    return "is defined in more than one file: " + llvm::join(Rivals, ", ");
  return M.Env.Link.modules().size() > Linker::MaxModules
             ? "was not looked for: too many other files have been read"
             : "was not found in the project";
}

} // namespace launchlint
