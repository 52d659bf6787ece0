#include "exec/Machine.h"

#include "llvm/Support/SaveAndRestore.h"

namespace launchlint {
namespace {

Space spaceOf(const ir::Variable &V) {
  // An enclosing function's local, or a reference to who knows what.
  if (V.Lives == ir::Storage::Automatic || V.Of->Is == ir::Type::Reference)
    return Space::Unknown;
  switch (V.Lives) {
  case ir::Storage::Constant:
    return Space::Constant;
  case ir::Storage::Managed:
    return Space::Managed;
  case ir::Storage::Device:
    return Space::Device;
  default:
    return Space::HostStatic;
  }
}

} // namespace

bool Globals::keepsInitialValue(const ir::Variable &V) const {
  // Only in main is it known that nothing has changed a variable yet.
  return V.Of->Const ||
         (!M.Env.Link.mayChange(V) && V.Of->Is != ir::Type::Pointer) ||
         (V.Lives == ir::Storage::Host && V.IsFileScope && !Disturbed &&
          M.Entry.has(ir::Function::IsMain));
}

void Globals::initialize(const ir::Variable &V, Buffer &Object) {
  const llvm::SaveAndRestore Fresh(M.Path.Now, State());
  const llvm::SaveAndRestore<Launch *> OnTheHost(M.Device.Running, nullptr);
  const llvm::SaveAndRestore Quiet(M.Path.Recording, false);
  const llvm::SaveAndRestore Outermost(M.Path.Exploring, 0U);
  const llvm::SaveAndRestore OwnJumps(M.Path.Jumps), OwnAborts(M.Path.Aborts);
  const llvm::SaveAndRestore Writable(Object.Where, Space::HostStatic);
  M.Invoke.run({.Callee = V.Initializer, .This = Object.Base});
  if (V.Of->isInteger()) {
    Expr Value = M.Data.read(Object.Base, *scalarOf(*V.Of));
    if (!Value.constant() && V.Folded)
      Value = wrap(V.Of->Width, *V.Folded);
    M.Data.write(Object.Base, *scalarOf(*V.Of),
                 M.Names.named(Value, V, /*Declares=*/false));
  }
  M.Mem.makeInitial(M.Path.Now, Object);
}

Expr Globals::addressOf(const ir::Variable &Declared) {
  if (M.onDevice() && (Declared.Lives == ir::Storage::Shared ||
                       Declared.Lives == ir::Storage::DynamicShared))
    return M.Device.sharedAddress(Declared);
  const ir::Variable &V = M.Env.Link.resolve(Declared);
  if (const Expr Known = Variables.lookup(&V); Known.valid())
    return Known;
  const bool Known = V.Initializer && keepsInitialValue(V);
  const Space Where = Known && V.Of->Const ? Space::Constant : spaceOf(V);
  Buffer &Object = M.Mem.create(
      V.Name, Where, Known ? Content::Undefined : Content::Opaque,
      V.Of->Bytes && Where != Space::Unknown ? Expr(*V.Of->Bytes) : Expr());
  Object.Origin = V.IsDefined ? V.Where : Span();
  Variables[&V] = Object.Base;
  if (Known)
    initialize(V, Object);
  else if (!V.IsDefined)
    M.Missing.noteVariable(Object, V);
  return Object.Base;
}

Expr Globals::addressOf(const ir::Function &Declared) {
  // Its definition is needed anyway, and one kernel must have one address.
  if (Declared.has(ir::Function::IsKernel))
    M.Env.Link.loadDefinition(Declared);
  const ir::Function &F = M.Env.Link.resolve(Declared);
  return Functions.addressOf(F, [&]() -> Buffer & {
    return M.Mem.create(F.Name, Space::Function, Content::Opaque);
  });
}

Expr Globals::addressOf(const ir::Class &Class) {
  return Classes.addressOf(Class, [&]() -> Buffer & {
    return M.Mem.create(Class.Name, Space::Function, Content::Opaque);
  });
}

Expr Globals::addressOfText(const ir::Node &Literal) {
  return Texts.addressOf(Literal, [&]() -> Buffer & {
    return M.Mem.create("", Space::Constant, Content::Opaque);
  });
}

const ir::Function *Globals::functionAt(const Buffer *Object) const {
  return Functions.Entities.lookup(Object);
}

const ir::Class *Globals::classAt(const Buffer *Object) const {
  return Classes.Entities.lookup(Object);
}

const ir::Node *Globals::textAt(const Buffer *Object) const {
  return Texts.Entities.lookup(Object);
}

void Globals::disturb(bool AlsoInternal) {
  Disturbed = true;
  for (const auto &[V, Address] : Variables)
    if ((AlsoInternal || !V->Symbol.empty()) && M.Env.Link.mayChange(*V))
      M.Mem.forget(M.Path.Now, *soleTarget(Address));
}

} // namespace launchlint
