// optional, pair and tuple. The last two are constexpr and so are simply run,
// apart from their assignments.

#include "library/Arguments.h"

namespace launchlint::library {
namespace {

constexpr ScalarType FlagScalar{Element::Integer, {1, false}};

/// An optional is its value, then a flag.
int64_t flagOffset(const ir::Type *Optional) {
  const ir::Type *Held = typeArgument(Optional);
  return Held ? Held->Bytes.value_or(0) : 0;
}

/// Stores what is at \p From, converted.
void assign(Machine &M, Expr To, const ir::Type &Type, Expr From,
            const ir::Type &Given) {
  if (Type.isScalar() && Given.isScalar())
    M.Data.store(To, Type,
                 M.Math.convert(M.Data.load(From, Given), Given, Type));
  else if (Type.Definition && Type.Definition == Given.Definition)
    M.Data.copy(To, From, Type);
  else
    M.Data.forgetPart(To, Type);
}

Expr setOptional(Machine &M, const Call &C) {
  const ir::Type *Held = typeArgument(C.ThisType);
  const ir::Type &Given = typeAt(C, 0);
  const bool Empty = C.Values.empty() || Given.Name == "std::nullopt_t";
  if (!Held || C.Values.size() > 1)
    return {};
  if (Given.Name == "std::optional") {
    assign(M, C.This, *C.ThisType, C[0], Given);
    return C.This;
  }
  if (!Empty)
    assign(M, C.This, *Held, C[0], Given);
  M.Data.write(C.This + flagOffset(C.ThisType), FlagScalar, Empty ? 0 : 1);
  return C.This;
}

Expr isSet(Machine &M, const Call &C) {
  return M.Data.read(C.This + flagOffset(C.ThisType), FlagScalar,
                     [&] { return C.Object->shortText() + ".has_value()"; });
}

Expr value(Machine & /*M*/, const Call &C) { return C.This; }

Expr valueOr(Machine &M, const Call &C) {
  const ir::Type &Type = C.resultType();
  if (!Type.isInteger() && Type.Is != ir::Type::Pointer)
    return {};
  return select(isSet(M, C), M.Data.load(C.This, Type, C.Object),
                M.Math.convert(valueAt(M, C, 0), typeAt(C, 0), Type));
}

struct Place {
  Expr Address;
  const ir::Type *Of = nullptr;
};

/// The elements of a pair or a tuple by their number, references followed.
void findElements(Machine &M, Expr Object, const ir::Type &Type,
                  std::map<int64_t, Place> &Found) {
  if (!Type.Definition)
    return;
  const std::vector<int64_t> &Numbers = Type.Definition->NumberArguments;
  int64_t Number = Numbers.empty() ? 0 : Numbers.front();
  for (const ir::Member &Part : Type.Definition->Members) {
    const Expr Address = Object + Part.Offset;
    if (Part.IsBase || Part.Of->Name == "std::__tuple_impl")
      findElements(M, Address, *Part.Of, Found);
    else if (Part.Of->Is == ir::Type::Reference)
      Found[Number++] = {M.Data.pointerAt(Address), Part.Of->Element};
    else
      Found[Number++] = {Address, Part.Of};
  }
}

Expr assignElements(Machine &M, const Call &C) {
  std::map<int64_t, Place> Targets, Sources;
  findElements(M, C.This, *C.ThisType, Targets);
  findElements(M, C[0], typeAt(C, 0), Sources);
  if (Targets.size() != Sources.size())
    return {};
  for (const auto [To, From] : llvm::zip(llvm::make_second_range(Targets),
                                         llvm::make_second_range(Sources)))
    assign(M, To.Address, *To.Of, From.Address, *From.Of);
  return C.This;
}

constexpr Row Rows[] = {
    {"std::optional::{optional,operator=,reset}", setOptional},
    {"std::optional::{has_value,operator bool}", isSet},
    {"std::optional::{value,operator[*],operator->}", value},
    {"std::optional::value_or", valueOr},
    {"std::optional::~optional", succeed},
    {"std::{pair,tuple}::operator=", assignElements},
};

} // namespace

Expr hasValue(Machine &M, Expr Object, const ir::Type &Optional) {
  return M.Data.read(Object + flagOffset(&Optional), FlagScalar);
}

Leaves optionalLeaves(const ir::Type &Type, TypeLayout &Types) {
  const ir::Type *Held = typeArgument(&Type);
  Leaves Parts = Held ? Types.leaves(*Held) : Leaves();
  Parts.All.push_back({flagOffset(&Type), FlagScalar, ".has_value()"});
  return Parts;
}

/// What models/groups.h keeps in a tile whose type does not name its parent.
Leaves tileLeaves(const ir::Type &Type, TypeLayout & /*Types*/) {
  if (Type.Bytes < 2 * UnsignedScalar.bytes())
    return {};
  return {
      {{0, UnsignedScalar, ""}, {UnsignedScalar.bytes(), UnsignedScalar, ""}}};
}

Table valueCalls() { return Rows; }

} // namespace launchlint::library
