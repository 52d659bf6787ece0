#include "exec/Machine.h"
#include "model/Linear.h"

namespace launchlint {
namespace {

bool isWhole(Expr Address, const ir::Type &Type) {
  const Buffer *Object = soleTarget(Address);
  return Object && Address == Object->Base && Object->Bytes.valid() &&
         Object->Bytes.constant() == Type.Bytes;
}

} // namespace

Expr Objects::automatic(llvm::StringRef Name, const ir::Type &Type,
                        Content Initial) {
  return M.Mem
      .create(Name, M.onDevice() ? Space::Local : Space::HostStack, Initial,
              Type.Bytes ? Expr(*Type.Bytes) : Expr())
      .Base;
}

Buffer &Objects::allocate(Space Where, Expr Bytes, const Span &Origin) {
  // A kernel that launches others allocates from the device's heap.
  Buffer &New = M.Mem.create("", M.startsOnDevice() ? Space::Device : Where,
                             Content::Undefined, Bytes);
  New.Origin = Origin;
  return New;
}

void Objects::release(Expr Pointer) {
  State &Now = M.Path.Now;
  for (const PointerTarget &T : targetsOf(Pointer))
    if (T.Target && !M.onDevice() && !KeptAlive.contains(T.Target))
      Now.setFact(*T.Target, Fact::Freed,
                  Now.fact(*T.Target, Fact::Freed) || T.When);
}

void Objects::showLength(Expr Pointer, Expr Bytes, const Span &Where) {
  const Buffer *Target = soleTarget(Pointer);
  if (!Target || Target->Where != Space::Unknown ||
      Target->ShownBytes.valid() || Bytes.has(kind::HostCounter) ||
      !targetsOf(Pointer).front().Offset.is(0))
    return;
  Buffer &Shown = M.Mem.object(Target->Id);
  Shown.ShownBytes = select(M.Path.condition(), Bytes, 0);
  Shown.ShownAt = Where;
}

Expr Objects::carved(Expr Result, const State &Before, const Call &C) {
  const Buffer *Arena = Result.valid() ? soleTarget(Result) : nullptr;
  if (!Arena || !Arena->isGlobal() || Arena->isHost() ||
      C.resultType().Is != ir::Type::Pointer)
    return Result;
  const Expr Start = targetsOf(Result).front().Offset;
  const int64_t ElementBytes = C.resultType().Element->Bytes.value_or(1);
  for (const Cell &Old : Before.Cells) {
    const Cell *New =
        Old.Offset < 0 ? nullptr : M.Path.Now.find(Old.Object, Old.Offset);
    if (!New || New->Value == Old.Value)
      continue;
    const bool IsPointer =
        soleTarget(Old.Value) == Arena && soleTarget(New->Value) == Arena;
    const Expr From =
        IsPointer ? targetsOf(Old.Value).front().Offset : Old.Value;
    Expr To = IsPointer ? targetsOf(New->Value).front().Offset : New->Value;
    if (To.node()->IsPointer ||
        !(From.is(0) ? Start.is(0) : contains(Start, From.bare())) ||
        llvm::none_of(C.Values,
                      [&](Expr Asked) { return contains(To, Asked.bare()); }))
      continue;
    // A cursor that is not scaled by the element's size counts elements.
    bool CountsBytes = IsPointer;
    walk(To, [&](Expr E) {
      CountsBytes |= E.op() == Op::Mul && (E.operand(0).is(ElementBytes) ||
                                           E.operand(1).is(ElementBytes));
      return E != From;
    });
    const Expr Sum = To.bare();
    const Expr Bytes =
        Sum.op() == Op::Add && Sum.operand(0).bare() == From.bare()
            ? Sum.operand(1) * (CountsBytes ? 1 : ElementBytes)
            : To * (CountsBytes ? 1 : ElementBytes) - Start;
    Buffer &Piece = M.Mem.create("", Arena->Where, Content::Opaque, Bytes,
                                 /*MayBeNull=*/false);
    Piece.Origin = C.Site->Where;
    Piece.IsPiece = true;
    // Its alignment is that of its place in the arena.
    return powerOfTwoIn(Start) >= 16 ? Piece.Base : Result;
  }
  return Result;
}

void Objects::keepAlive(Expr Pointer) {
  for (const PointerTarget &T : targetsOf(Pointer))
    KeptAlive.insert(T.Target);
}

Expr Objects::unknownFor(const ir::Node &N, Content From) {
  if (N.Of->Is == ir::Type::Void)
    return 0;
  const std::string Name = M.onDevice() ? "" : N.shortText();
  if (N.has(ir::IsAddress))
    return M.Mem.unknown(PointerScalar, From, Name);
  if (N.Of->Is == ir::Type::Unknown)
    return makeOpaque({}, Name);
  const std::optional<ScalarType> Scalar = scalarOf(*N.Of);
  return Scalar ? M.Mem.unknown(*Scalar, From, Name)
                : automatic(Name, *N.Of, From);
}

bool Objects::isTracked(const Buffer &Object) const {
  if (Object.Where == Space::Local || Object.Where == Space::Constant)
    return true;
  return M.onDevice() ? M.Mem.isSharedScalar(Object)
                      : Object.isHost() || Object.Where == Space::Unknown;
}

Expr Objects::read(Expr Address, ScalarType Type, Memory::Namer Name) {
  auto NameOrNone = [&] { return Name ? Name() : std::string(); };
  Expr Value;
  const auto Targets = targetsOf(Address);
  for (const PointerTarget &T : llvm::reverse(Targets)) {
    if (!T.Target && T.Offset.is(0))
      continue;
    const Expr Found =
        T.Target && isTracked(*T.Target)
            ? M.Mem.read(M.Path.Now, *T.Target, T.Offset, Type, NameOrNone)
            : M.Mem.unknown(Type, Content::Opaque);
    if (Found == M.Mem.unknownReal())
      return Found;
    Value = Value.valid() ? select(T.When, Found, Value) : Found;
  }
  return Value.valid() ? M.Names.withInputs(Value)
                       : M.Mem.unknown(Type, Content::Opaque);
}

void Objects::write(Expr Address, ScalarType Type, Expr Value) {
  for (const PointerTarget &T : targetsOf(Address)) {
    if (!T.Target || !M.Mem.isAutomatic(T.Target->Id))
      M.Status.use(Value); // Stored where others can read it.
    if (!T.Target || !isTracked(*T.Target))
      continue;
    Expr Stored = Value;
    // Which thread's value stays is not known.
    if (T.Target->isShared() && Value.has(kind::ThreadIdx | kind::Opaque))
      Stored = M.Mem.unknown(Type, Content::Opaque);
    else if (!T.When.is(1))
      Stored = select(T.When, Value, read(T.Target->Base + T.Offset, Type));
    M.Mem.write(M.Path.Now, *T.Target, T.Offset, Type, Stored);
  }
}

void Objects::zero(Expr Address, const ir::Type &Type) {
  const Leaves &Parts = M.leaves(Type);
  if (!Parts.Complete)
    forgetPart(Address, Type);
  for (const Leaf &Part : Parts.All)
    write(Address + Part.Offset, Part.Type,
          Part.Type.Kind == Element::Real ? ratio(0) : 0);
}

void Objects::forget(Expr Address, Content Becomes) {
  for (const PointerTarget &T : targetsOf(Address))
    if (T.Target && isTracked(*T.Target) && T.Target->Where != Space::Constant)
      M.Mem.forget(M.Path.Now, *T.Target, Becomes);
}

void Objects::forgetPart(Expr Address, const ir::Type &Type, Content Becomes) {
  const Buffer *Object = soleTarget(Address);
  const std::optional<Int> Offset =
      targetsOf(Address).front().Offset.constant();
  if (!Object || !Offset || *Offset < 0 || *Offset > INT32_MAX || !Type.Bytes ||
      Object->Where == Space::Constant || isWhole(Address, Type))
    return forget(Address, Becomes);
  if (!isTracked(*Object))
    return;
  Memory::erase(M.Path.Now, *Object, *Offset, *Type.Bytes);
  M.Path.Steps += M.leaves(Type).All.size();
  for (const Leaf &Part : M.leaves(Type).All)
    write(Address + Part.Offset, Part.Type, M.Mem.unknown(Part.Type, Becomes));
}

Expr Objects::load(Expr Address, const ir::Type &Type, const ir::Node *Where) {
  const std::optional<ScalarType> Scalar = scalarOf(Type);
  if (!Scalar) {
    const Expr Temporary = automatic("", Type);
    copy(Temporary, Address, Type, nullptr, Where);
    return Temporary;
  }
  if (const Buffer *Local =
          M.onDevice() && Where ? soleTarget(Address) : nullptr;
      Local && Local->Where == Space::Local)
    M.Device.noteUse(*Local, *Where);
  Expr Value = read(Address, *Scalar, [&] {
    std::string Text = M.onDevice() || !Where ? "" : Where->shortText();
    // Nameless, a value is known by the variable that it goes into.
    return Text.empty() && isWhole(Address, Type) ? soleTarget(Address)->Name
                                                  : Text;
  });
  if (const Buffer *From = soleTarget(Address);
      M.onDevice() && From && From->isGlobal() && Type.isInteger() &&
      !Type.Volatile && Value.op() == Op::Symbol) {
    Value.node()->Sym->IsData = true;
    Value.node()->Sym->Sources = {Address};
  }
  if (const Buffer *From = soleTarget(Address);
      From && From->Where == Space::Unknown && !M.onDevice() &&
      M.Path.records())
    M.P.Dereferenced.try_emplace(From->Base, M.Path.condition());
  if (Where && Type.isInteger())
    Value = M.Names.read(Value, *Where);
  M.Accesses.record(Address, Type, Access::Read, Where, Value);
  return Value;
}

void Objects::store(Expr Address, const ir::Type &Type, Expr Value,
                    const ir::Node *Where) {
  const std::optional<ScalarType> Scalar = scalarOf(Type);
  if (!Scalar)
    return copy(Address, Value, Type, Where);
  // Only after an error does an address become an integer without a cast.
  if (Type.isInteger() && Type.Width.Bits < 64 && Value.node()->IsPointer)
    Value = M.Mem.unknown(*Scalar, Content::Opaque);
  M.Accesses.record(Address, Type, Access::Write, Where, Value);
  if (!Where || !forgetMemberArray(Address, Where->written()))
    write(Address, *Scalar, Value);
  else
    M.Host.noteTableEntry(Where->written(), Value);
}

/// `table[i] = x` changes that member, and not the rest of its object.
bool Objects::forgetMemberArray(Expr Address, const ir::Node &Element) {
  const Buffer *Object = M.onDevice() ? nullptr : soleTarget(Address);
  if (!Object || Element.Is != ir::Code::Subscript || Element.Value <= 0 ||
      Element[0].written().Is != ir::Code::Member ||
      M.Accesses.subscriptsOf(&Element).empty() || !Element.Of->isInteger())
    return false;
  const Expr Offset = targetsOf(Address).front().Offset;
  const Expr Index = M.Accesses.subscriptsOf(&Element).back().Index;
  auto FixedPart = [](Expr Sum) {
    return linearize(Sum, [](Expr Part) { return !Part.constant(); }).Constant;
  };
  if (Offset.constant() || Index.constant())
    return false;
  const Expr Start = FixedPart(Offset) - FixedPart(Index) * *Element.Of->Bytes;
  forgetPart(Object->Base + Start, *Element[0].written().Of,
             M.Mem.contentOf(M.Path.Now, *Object) == Content::Input
                 ? Content::Input
                 : Content::Opaque);
  return true;
}

/// A type lists only its first scalars, and none of a union, so those that have
/// been set are added.
std::vector<Leaf> Objects::partsOf(const ir::Type &Type, Expr Address) {
  const Leaves &Listed = M.leaves(Type);
  std::vector<Leaf> Parts = Listed.All;
  const Buffer *Object = Listed.Complete ? nullptr : soleTarget(Address);
  const std::optional<Int> Start =
      Object ? targetsOf(Address).front().Offset.constant() : std::nullopt;
  for (const Cell &Each :
       Start ? llvm::ArrayRef(M.Path.Now.Cells) : llvm::ArrayRef<Cell>())
    if (const int64_t Offset = Each.Offset - *Start;
        Each.Object == Object->Id && Offset >= 0 && Offset < Type.Bytes &&
        std::ranges::count(Listed.All, Offset, &Leaf::Offset) == 0)
      Parts.push_back({Offset, Each.Type, "+" + std::to_string(Offset)});
  return Parts;
}

void Objects::copy(Expr To, Expr From, const ir::Type &Type,
                   const ir::Node *Target, const ir::Node *Source) {
  M.Accesses.record(From, Type, Access::Read, Source);
  M.Accesses.record(To, Type, Access::Write, Target);
  const Leaves &Parts = M.leaves(Type);
  const Buffer *Original = soleTarget(From), *Destination = soleTarget(To);
  if (To == From || (Destination && !isTracked(*Destination)))
    return;
  if (isWhole(To, Type) && Original && !isTracked(*Original))
    return forget(To);
  if (!Parts.Complete)
    forgetPart(To, Type,
               Original &&
                       M.Mem.contentOf(M.Path.Now, *Original) == Content::Input
                   ? Content::Input
                   : Content::Opaque);
  const std::vector<Leaf> Copied = partsOf(Type, From);
  M.Path.Steps += Copied.size();
  for (const Leaf &Part : Copied)
    write(To + Part.Offset, Part.Type, read(From + Part.Offset, Part.Type, [&] {
            return (Source && !M.onDevice() && !Source->shortText().empty()
                        ? Source->shortText()
                    : Original ? Original->Name
                               : "") +
                   Part.Path;
          }));
}

Expr Objects::advance(Expr Pointer, Expr Count, const ir::Type &Pointee) {
  if (!Pointee.Bytes && Pointee.Is != ir::Type::Void) {
    if (Pointee.Definition && !Pointee.Definition->Error.empty() &&
        M.Path.Recording)
      M.Device.noteGap(
          "the kernel indexes '" + Pointee.Definition->Name +
          "', which has a parse error: " + Pointee.Definition->Error);
    return Pointer + makeOpaque();
  }
  // Addresses are 64 bits wide, so a size_t that wrapped steps backwards.
  const Expr Bytes = wrap(Int64, Count) * Pointee.Bytes.value_or(1);
  if (M.onDevice() && Pointer.is(0))
    return select(equal(Bytes, 0), 0, M.Null.Base + Bytes);
  return Pointer + Bytes;
}

} // namespace launchlint
