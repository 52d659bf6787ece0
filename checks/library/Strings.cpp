// std::string, as far as telling an empty message from another (a status often
// is one), and as the key of a map.

#include "library/Arguments.h"

namespace launchlint::library {
namespace {

constexpr int LengthOffset = 8;

Expr size(Machine &M, const Call &C) {
  return M.Data.read(C.This + LengthOffset, SizeScalar, [&] {
    return (C.Object ? C.Object->shortText() : "") + ".size()";
  });
}

Expr empty(Machine &M, const Call &C) { return equal(size(M, C), 0); }

Expr set(Machine &M, const Call &C) {
  const ir::Node *Text = M.Statics.textAt(soleTarget(C[0]));
  if (!C.Values.empty() && (!Text || typeAt(C, 1).isInteger()))
    return {};
  M.Data.write(C.This, PointerScalar,
               Text ? C[0] : M.Mem.unknown(PointerScalar, Content::Opaque));
  M.Data.write(C.This + LengthOffset, SizeScalar, Text ? Text->Value : 0);
  return C.This;
}

/// What a caller's map holds is an input, and the same for the same key.
Expr lookUp(Machine &M, const Call &C) {
  const Buffer *Map = soleTarget(C.This);
  if (!Map || M.Mem.contentOf(M.Path.Now, *Map) != Content::Input)
    return {};
  Expr Key =
      typeAt(C, 0).isScalar() ? valueAt(M, C, 0) : M.Data.pointerAt(C[0]);
  if (const ir::Node *Text = M.Statics.textAt(soleTarget(Key));
      Text && !Text->Name.empty())
    Key = label(Text->Name, 0);
  Expr &Found = M.Unknown.remembered({C.This.node(), Key.node()});
  if (!Found.valid())
    Found = M.Data.unknownFor(*C.Site, Content::Input);
  return Found;
}

constexpr Row Rows[] = {
    {"std::{,unordered_}map::{at,operator[[]]}", lookUp},
    {"std::basic_string::{basic_string,operator=,clear}", set},
    {"std::basic_string::{size,length}", size},
    {"std::basic_string::empty", empty},
    {"std::basic_string::~basic_string", succeed},
};

} // namespace

Leaves stringLeaves(const ir::Type & /*Type*/, TypeLayout & /*Types*/) {
  return {{{0, PointerScalar, ""}, {LengthOffset, SizeScalar, ".size()"}}};
}

Table stringCalls() { return Rows; }

} // namespace launchlint::library
