#include "exec/Construction.h"
#include "exec/Machine.h"

#include "llvm/Support/SaveAndRestore.h"

namespace launchlint {
namespace {

/// A constructor's arguments are objects with constructors too.
constexpr unsigned MaxDepth = 2;

bool isPlainStruct(const ir::Type &Type) {
  return Type.Definition && !Type.Definition->IsLibrary &&
         llvm::all_of(Type.Definition->Members, [](const ir::Member &Part) {
           return Part.IsPublic && (!Part.IsBase || isPlainStruct(*Part.Of));
         });
}

} // namespace

void Members::noteEntry(const Call &C) {
  This = soleTarget(C.This);
  llvm::append_range(Arguments, C.Values);
  for (const auto [Value, Type] : llvm::zip(C.Values, C.Callee->Parameters)) {
    const Buffer *Object = soleTarget(Value);
    const ir::Type &Passed = Type->Element ? *Type->Element : *Type;
    Parameters.insert(Object);
    if (Passed.Name == "dim3" || isPlainStruct(Passed))
      PlainStructs.insert(Object);
  }
}

/// A public member is for anyone to set, unless the class itself is running.
bool Members::isClassesOwn(const ir::Member &Part, const Buffer &Object) const {
  return !Part.IsPublic || Part.Of->Const || &Object == This;
}

llvm::ArrayRef<Members::Use> Members::usesOf(const Buffer *Object) const {
  const auto Found = Uses.find(Object);
  return Found == Uses.end() ? llvm::ArrayRef<Use>()
                             : llvm::ArrayRef(Found->second);
}

/// An object that is a member of another is in the state that its owner puts it
/// in, whatever else its own class allows.
bool Members::hasOwner(const Buffer &Object, int64_t Offset) const {
  const Memory::Origin Holder = M.Mem.originOf(Object.Base);
  return llvm::any_of(usesOf(&Object),
                      [&](const Use &Each) {
                        return Each.Part->Of->Definition &&
                               Each.bytes().contains(Offset);
                      }) ||
         llvm::any_of(usesOf(Holder.Object), [&](const Use &Each) {
           return Each.bytes().contains(Holder.Offset.range());
         });
}

void Members::noteUse(Expr Address, const ir::Node &Member) {
  const ir::Class *Class = Member.Other->Definition;
  if (M.onDevice() || M.FollowsOnlyLaunchers || !Class || Class->IsLibrary ||
      Class->IsLambda)
    return;
  const Buffer *Object = soleTarget(Address);
  if (!Object || !M.Path.Now.fact(*Object, Fact::Epoch).is(0) ||
      M.Mem.contentOf(M.Path.Now, *Object) != Content::Input)
    return;
  const Int Offset = targetsOf(Address).front().Offset.constant().value_or(-1);
  const auto Part = llvm::find_if(Class->Members, [&](const ir::Member &Each) {
    return !Each.IsBase && Each.Offset == Member.Value;
  });
  if (!Range{0, INT32_MAX}.contains(Offset) || Part == Class->Members.end() ||
      !isClassesOwn(*Part, *Object) || hasOwner(*Object, Offset))
    return;
  if (const Use New{static_cast<int64_t>(Offset), Class, &*Part};
      !llvm::is_contained(Uses[Object], New))
    Uses[Object].push_back(New);
  if (M.Env.WantedMembers.contains(Class->Symbol) && Depth < MaxDepth &&
      Established.emplace(Object->Id, Offset, Class->Symbol).second)
    establish(*Object, Offset, *Member.Other);
}

void Members::establish(const Buffer &Object, int64_t Offset,
                        const ir::Type &Type) {
  const ir::Class &Class = *Type.Definition;
  const std::set<int64_t> &Wanted = M.Env.WantedMembers[Class.Symbol];
  std::vector<const ir::Member *> Parts;
  for (const ir::Member &Part : Class.Members)
    if (!Part.IsBase && Wanted.contains(Part.Offset) &&
        isClassesOwn(Part, Object))
      Parts.push_back(&Part);

  const uint32_t FirstId = ExprArena::nextId();
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  const Construction Made = construct(M, Type, std::move(Parts));
  for (const Cell &Value : Made.Values)
    M.Mem.setInitial(
        {Object.Id, Offset + Value.Offset, Value.Value, Value.Type});
  Assumed = Assumed && Made.Asserted;
  Invented.emplace_back(FirstId, ExprArena::nextId());
}

bool Members::want(const ExprSet &Symbols) {
  bool Grew = false;
  for (const Expr Sym : Symbols) {
    const Memory::Origin From = M.Mem.originOf(Sym);
    if (!From.Object || !From.Offset.constant())
      continue;
    for (const Use &Each : usesOf(From.Object)) {
      if (!Each.bytes().contains(From.Offset.range()) ||
          !M.Env.WantedMembers[Each.Class->Symbol]
               .insert(Each.Part->Offset)
               .second)
        continue;
      M.Env.Link.loadMethods(*Each.Class);
      Grew = true;
    }
  }
  return Grew;
}

const Buffer *Members::rootOf(Expr Sym) const {
  const Buffer *Root = Sym.symbol().Pointee;
  while (const Buffer *Object = M.Mem.originOf(Sym).Object) {
    Root = Object;
    Sym = Object->Base;
  }
  return Root;
}

bool Members::comesFromParameter(Expr Sym) const {
  const Buffer *Root = rootOf(Sym);
  if (Root)
    return Parameters.contains(Root);
  const uint32_t Id = Sym.node()->Id;
  return Sym.has(kind::Input) && llvm::none_of(Invented, [&](const auto &Made) {
           return Made.first <= Id && Id < Made.second;
         });
}

bool Members::isInParameterStruct(Expr Sym) const {
  const Buffer *Object = M.Mem.originOf(Sym).Object;
  return Object && PlainStructs.contains(Object);
}

std::optional<Slot> Members::slotOf(Expr Sym) const {
  const Memory::Origin From = M.Mem.originOf(Sym);
  for (const auto [I, Value] : llvm::enumerate(Arguments)) {
    const auto Position = static_cast<int64_t>(I);
    if (Value == Sym)
      return Slot{Position};
    if (From.Object && From.Object == soleTarget(Value) &&
        From.Offset.constant())
      return Slot{Position, static_cast<int64_t>(*From.Offset.constant())};
  }
  return std::nullopt;
}

void Members::forgetChangeable(Expr Object, const ir::Type &Type) {
  for (const ir::Member &Part : Type.Definition->Members)
    if (Part.IsBase && !Part.Of->Definition->IsLibrary)
      forgetChangeable(Object + Part.Offset, *Part.Of);
    else if (Part.IsBase || M.Env.Graph.mayChange(*Type.Definition, Part))
      M.Data.forgetPart(Object + Part.Offset, *Part.Of);
}

} // namespace launchlint
