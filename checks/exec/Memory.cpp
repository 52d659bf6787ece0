#include "exec/Memory.h"

#include "llvm/ADT/STLExtras.h"

namespace launchlint {
namespace {

/// A table of more entries than this is not followed at a varying index.
constexpr size_t MaxTableEntries = 64;
/// Objects get addresses this far apart, so that no offset reaches the next.
constexpr int AddressBits = 40;
constexpr int Contents = 4;

template <typename Cells>
auto firstAt(Cells &All, unsigned Object, int64_t Offset) {
  return llvm::partition_point(
      All, [&](const Cell &C) { return C.key() < std::pair(Object, Offset); });
}

llvm::ArrayRef<Cell> bytesOf(const State &S, const Buffer &Object) {
  return {std::to_address(firstAt(S.Cells, Object.Id, 0)),
          std::to_address(firstAt(S.Cells, Object.Id, INT64_MAX))};
}

void markSet(State &S, const Buffer &Object) {
  if (Object.Where == Space::Local && !S.fact(Object, Fact::Unset).is(0))
    S.setFact(Object, Fact::Unset, 0);
}

} // namespace

const Cell *State::find(unsigned Object, int64_t Offset) const {
  auto At = firstAt(Cells, Object, Offset);
  return At != Cells.end() && At->key() == std::pair(Object, Offset) ? &*At
                                                                     : nullptr;
}

void State::put(const Cell &New) {
  auto At = firstAt(Cells, New.Object, New.Offset);
  if (At != Cells.end() && At->key() == New.key())
    *At = New;
  else
    Cells.insert(At, New);
}

Expr State::fact(const Buffer &Object, Fact Which) const {
  const Cell *Found = find(Object.Id, static_cast<int64_t>(Which));
  return Found ? Found->Value : 0;
}

void State::setFact(const Buffer &Object, Fact Which, Expr Value) {
  put({Object.Id, static_cast<int64_t>(Which), Value, {}});
}

void State::assume(Expr Condition) {
  for (Expr Part : conjuncts(Condition)) {
    Part = settle(Part);
    Dead |= Part.is(0);
    if (!Part.constant())
      Path.push_back(Part);
  }
}

Expr State::settle(Expr Condition) const {
  if (Condition.constant())
    return Condition;
  for (Expr Known : Path) {
    if (Known == Condition)
      return 1;
    if ((Known.op() == Op::Not && Known.operand(0) == Condition) ||
        (Condition.op() == Op::Not && Condition.operand(0) == Known))
      return 0;
  }
  return Condition;
}

Memory::Memory(Program &P, const llvm::StringSet<> &Untraced)
    : P(P), Untraced(Untraced), UnknownReal(makeOpaque()) {}

Buffer &Memory::create(llvm::StringRef Name, Space Where, Content Initial,
                       Expr Bytes, bool MayBeNull) {
  Buffer &New = P.Buffers.emplace_back();
  New.Id = P.Buffers.size() - 1;
  New.Name = Name.str();
  New.Where = Where;
  New.Bytes = Bytes;
  InitialContent.push_back(Initial);
  const Int Address = Int(New.Id + 1) << AddressBits;
  // A pointer from elsewhere may be null or misaligned.
  const bool Foreign = Where == Space::Unknown;
  New.Base =
      makeSymbol({.Kind = Foreign && Initial != Content::Input ? kind::Opaque
                                                               : kind::Address,
                  .Name = New.Name,
                  .Domain = {Foreign && MayBeNull ? 0 : Address,
                             Foreign ? Address + 255 : Address},
                  .Typical = Address,
                  .Pointee = &New});
  return New;
}

Content Memory::contentOf(const State &S, const Buffer &Object) const {
  Int Epoch = S.fact(Object, Fact::Epoch).range().Lo;
  return Epoch == 0 ? InitialContent[Object.Id]
                    : static_cast<Content>(Epoch % Contents);
}

Expr Memory::newEpoch(Content Becomes) {
  return ++Epochs * Contents + static_cast<int>(Becomes);
}

Expr Memory::unknown(ScalarType Type, Content From, llvm::StringRef Name) {
  const bool IsInput = From == Content::Input;
  if (Type.Kind == Element::Real)
    return UnknownReal;
  if (Type.Kind == Element::Pointer)
    return create(Name, Space::Unknown, IsInput ? From : Content::Opaque).Base;
  return makeSymbol(
      {.Kind = IsInput || Untraced.contains(Name) ? kind::Input : kind::Opaque,
       .Name = Name.str(),
       .Domain = Type.Width.range()});
}

Expr Memory::initialValue(const State &S, const Buffer &Object, Expr Offset,
                          ScalarType Type, Namer Name) {
  if (Type.Kind == Element::Real)
    return UnknownReal;
  auto Key =
      std::tuple(Object.Id, Offset, S.fact(Object, Fact::Epoch),
                 Type.Width.Bits * 4U + static_cast<unsigned>(Type.Kind));
  if (auto Found = FirstReads.find(Key); Found != FirstReads.end())
    return Found->second;
  Expr Value = unknown(Type, contentOf(S, Object), Name());
  Origins[Value] = {&Object, Offset};
  Value.node()->Sym->HeldIn = &Object;
  Value.node()->Sym->IsFromUser = FilledByUser.contains(&Object);
  // It was there all along, so no loop that first reads it has changed it.
  if (Offset.constant() && S.fact(Object, Fact::Epoch).is(0))
    backdate(Value);
  FirstReads[Key] = Value;
  return Value;
}

void Memory::setInitial(const Cell &Value) {
  if (!Initial.find(Value.Object, Value.Offset))
    Initial.put(Value);
}

Expr Memory::readAnyOf(const State &S, const Buffer &Object, Expr Offset,
                       ScalarType Type) {
  llvm::ArrayRef<Cell> Table = bytesOf(S, Object);
  if (Table.empty())
    Table = bytesOf(Initial, Object);
  else if (!bytesOf(Initial, Object).empty())
    return {};
  if (contentOf(S, Object) != Content::Undefined ||
      Table.size() > MaxTableEntries)
    return {};
  Expr Value;
  for (const Cell &C : llvm::reverse(Table))
    if (C.Type == Type && Offset.range().contains(C.Offset))
      Value = Value.valid() ? select(equal(Offset, C.Offset), C.Value, Value)
                            : C.Value;
  return Value;
}

Expr Memory::read(const State &S, const Buffer &Object, Expr Offset,
                  ScalarType Type, Namer Name) {
  std::optional<Int> At = Offset.constant();
  if (!At) {
    if (Expr Value = readAnyOf(S, Object, Offset, Type); Value.valid()) {
      Gathered +=
          Type.Kind == Element::Pointer && Object.Where == Space::HostStack ? 1
                                                                            : 0;
      return Value;
    }
    return bytesOf(S, Object).empty()
               ? initialValue(S, Object, Offset, Type, Name)
               : unknown(Type, Content::Opaque, Name());
  }
  const Cell *Found = *At < 0 ? nullptr : S.find(Object.Id, *At);
  if (!Found && *At >= 0 && S.fact(Object, Fact::Epoch).is(0))
    Found = Initial.find(Object.Id, *At);
  if (!Found)
    return initialValue(S, Object, *At, Type, Name);
  if (Found->Type.bytes() != Type.bytes() ||
      (Found->Type.Kind == Element::Real) != (Type.Kind == Element::Real))
    return unknown(Type, Content::Opaque, Name());
  Expr Value = Found->Value;
  while (Value.op() == Op::Select && S.settle(Value.operand(0)).constant())
    Value = Value.operand(S.settle(Value.operand(0)).is(1) ? 1 : 2);
  return Found->Type == Type || Type.Kind != Element::Integer
             ? Value
             : wrap(Type.Width, Value);
}

void Memory::write(State &S, const Buffer &Object, Expr Offset, ScalarType Type,
                   Expr Value) {
  std::optional<Int> At = Offset.constant();
  if (!At || !Range{0, INT32_MAX}.contains(*At)) {
    Scattered += Type.Kind == Element::Pointer ? 1 : 0;
    // As in `shape[i] = tensor.size(i)`.
    const bool IsInput = Value.bare().op() == Op::Symbol &&
                         Value.has(kind::Input) && Object.isHost() &&
                         contentOf(S, Object) != Content::Opaque;
    return forget(S, Object, IsInput ? Content::Input : Content::Opaque);
  }
  const auto Begin = static_cast<int64_t>(*At);
  bool Overlaps = llvm::any_of(bytesOf(S, Object), [&](const Cell &C) {
    return C.Offset != Begin && C.Offset < Begin + Type.bytes() &&
           Begin < C.Offset + C.Type.bytes();
  });
  if (Overlaps)
    forget(S, Object);
  S.put({Object.Id, Begin, Value, Type});
  markSet(S, Object);
  if (Object.isHost())
    Changes.push_back(Object.Id);
}

void Memory::forget(State &S, const Buffer &Object, Content Becomes) {
  S.Cells.erase(firstAt(S.Cells, Object.Id, 0),
                firstAt(S.Cells, Object.Id, INT64_MAX));
  S.setFact(Object, Fact::Epoch, newEpoch(Becomes));
  markSet(S, Object);
  if (Object.isHost())
    Changes.push_back(Object.Id);
}

void Memory::noteFilled(const State &S, const Buffer &Object, Filled Stored) {
  if (const Expr Epoch = S.fact(Object, Fact::Epoch); !Epoch.is(0))
    FilledInEpoch[Epoch] = Stored;
}

std::vector<Filled> Memory::contentsOf(const State &S,
                                       const Buffer &Object) const {
  constexpr size_t MaxCells = 1024;
  const Expr Epoch = S.fact(Object, Fact::Epoch);
  const llvm::ArrayRef<Cell> Own = bytesOf(S, Object),
                             First = Epoch.is(0) ? bytesOf(Initial, Object)
                                                 : llvm::ArrayRef<Cell>();
  std::vector<Filled> All;
  if (Own.size() + First.size() > MaxCells || Exposed.contains(&Object))
    return All;
  for (const Cell &Each : llvm::concat<const Cell>(Own, First))
    All.push_back(
        {Each.Offset, 1,
         Each.Type.Kind == Element::Integer ? Each.Value : UnknownReal,
         Each.Type.bytes()});
  if (const auto Loop = FilledInEpoch.find(Epoch); Loop != FilledInEpoch.end())
    All.push_back(Loop->second);
  return All;
}

void Memory::noteUserInput(const State &S, const Buffer &Object,
                           uint32_t FirstId) {
  FilledByUser.insert(&Object);
  for (const Cell &C : bytesOf(S, Object))
    if (C.Value.op() == Op::Symbol && C.Value.node()->Id >= FirstId)
      C.Value.node()->Sym->IsFromUser = true;
}

void Memory::erase(State &S, const Buffer &Object, int64_t Offset,
                   int64_t Bytes) {
  S.Cells.erase(firstAt(S.Cells, Object.Id, Offset),
                firstAt(S.Cells, Object.Id, Offset + Bytes));
}

bool Memory::isSharedScalar(const Buffer &Object) const {
  return Object.Where == Space::Shared &&
         InitialContent[Object.Id] == Content::Undefined;
}

void Memory::makeInitial(const State &S, const Buffer &Object) {
  if (!S.fact(Object, Fact::Epoch).is(0))
    InitialContent[Object.Id] = Content::Opaque;
  for (const Cell &C : bytesOf(S, Object))
    Initial.put(C);
}

bool Memory::isAutomatic(unsigned Object) const {
  Space Where = P.Buffers[Object].Where;
  return Where == Space::Local || Where == Space::HostStack;
}

void Memory::release(State &S, unsigned FirstObject) const {
  S.Cells.erase(
      std::remove_if(firstAt(S.Cells, FirstObject, INT64_MIN), S.Cells.end(),
                     [&](const Cell &C) { return isAutomatic(C.Object); }),
      S.Cells.end());
}

Expr Memory::missingValue(const State &S, const Cell &Elsewhere) {
  const Buffer &Object = object(Elsewhere.Object);
  if (Elsewhere.Offset < 0)
    return 0;
  // Reading it there would be undefined, so the other path's value will do.
  if (contentOf(S, Object) == Content::Undefined &&
      !Initial.find(Object.Id, Elsewhere.Offset))
    return Elsewhere.Value;
  return read(S, Object, Elsewhere.Offset, Elsewhere.Type,
              [&] { return Object.Name; });
}

Expr Memory::merged(const Cell &Place, const State &A, const State &B, Expr IsA,
                    Expr FromA, Expr FromB) {
  const Buffer &Object = object(Place.Object);
  auto Is = [&](Fact F) { return Place.Offset == static_cast<int64_t>(F); };
  if (Is(Fact::Epoch)) {
    const bool Input = contentOf(A, Object) != Content::Opaque &&
                       contentOf(B, Object) != Content::Opaque;
    return newEpoch(Input ? Content::Input : Content::Opaque);
  }
  // Set-up behind an "already done" flag has been done either way, and a count
  // of references that is not known is no sign that it reached zero.
  if ((Is(Fact::SharedOptIn) || Is(Fact::Registered) || Is(Fact::Freed)) &&
      IsA.has(kind::Opaque)) {
    Presumed.insert(Place.key());
    return Is(Fact::Freed) ? FromA && FromB : maximum(FromA, FromB);
  }
  // Other threads take the other arm, and they all write the same variable.
  if (isSharedScalar(Object) && IsA.has(kind::ThreadIdx | kind::Opaque))
    return unknown(Place.Type, Content::Opaque);
  return FromA == UnknownReal || FromB == UnknownReal
             ? UnknownReal
             : select(IsA, FromA, FromB);
}

std::vector<Cell> Memory::mergeCells(const State &A, const State &B, Expr IsA) {
  std::vector<Cell> Merged;
  Merged.reserve(std::max(A.Cells.size(), B.Cells.size()));
  auto Left = A.Cells.begin(), Right = B.Cells.begin();
  while (Left != A.Cells.end() || Right != B.Cells.end()) {
    const bool InA = Left != A.Cells.end() &&
                     (Right == B.Cells.end() || Left->key() <= Right->key());
    const bool InB = Right != B.Cells.end() &&
                     (Left == A.Cells.end() || Right->key() <= Left->key());
    Cell C = InA ? *Left : *Right;
    Expr FromA = InA ? Left->Value : missingValue(A, C);
    Expr FromB = InB ? Right->Value : missingValue(B, C);
    const bool SameType = !InA || !InB || Left->Type == Right->Type;
    Left += InA ? 1 : 0;
    Right += InB ? 1 : 0;
    if (FromA != FromB)
      C.Value = SameType ? merged(C, A, B, IsA, FromA, FromB)
                         : unknown(C.Type, Content::Opaque);
    Merged.push_back(C);
  }
  return Merged;
}

} // namespace launchlint
