#include "extract/TypeLayout.h"

#include "extract/Survey.h"

#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace launchlint {
namespace {

constexpr size_t MaxLeaves = 160;
constexpr uint64_t MaxArrayLeaves = 32;

bool hasLayout(const RecordDecl *Record) {
  Record = Record ? Record->getDefinition() : nullptr;
  return Record && !Record->isInvalidDecl() && Record->isCompleteDefinition() &&
         !Record->isDependentType();
}

} // namespace

bool isVector(const CXXRecordDecl *Class) {
  llvm::StringRef Name = plainName(Class);
  return (Name == "vector" && Class->isInStdNamespace()) ||
         Name == "device_vector" || Name == "host_vector" ||
         Name == "vector_base";
}

std::optional<ScalarType> TypeLayout::scalar(QualType Type) const {
  if (Type.isNull() || Type->isDependentType() || Type->isUndeducedType())
    return std::nullopt;
  if (Type->isPointerType() || Type->isReferenceType() || Type->isNullPtrType())
    return PointerScalar;
  if (Type->isBooleanType())
    return ScalarType{Element::Integer, {1, false}};
  const bool Real = Type->isRealFloatingType();
  if ((!Real && !Type->isIntegralOrEnumerationType()) || !size(Type))
    return std::nullopt;
  auto Bits =
      static_cast<uint8_t>(std::min<uint64_t>(Context.getTypeSize(Type), 64));
  return ScalarType{Real ? Element::Real : Element::Integer,
                    {Bits, Real || Type->isSignedIntegerOrEnumerationType()}};
}

std::optional<int64_t> TypeLayout::size(QualType Type) const {
  if (Type.isNull() || Type->isDependentType() || Type->containsErrors() ||
      Type->isIncompleteType() || Type->isUndeducedType() ||
      Type->isPlaceholderType() || Type->isFunctionType() ||
      !Type->isConstantSizeType())
    return std::nullopt;
  if (Type->isReferenceType())
    return PointerScalar.bytes();
  QualType Element = Context.getBaseElementType(Type);
  if (Element->isRecordType() && !hasLayout(Element->getAsRecordDecl()))
    return std::nullopt;
  return Context.getTypeSizeInChars(Type).getQuantity();
}

std::optional<int64_t> TypeLayout::offset(const FieldDecl *Member) const {
  if (!Member || Member->isBitField() || Member->isInvalidDecl() ||
      !hasLayout(Member->getParent()))
    return std::nullopt;
  return Context.getFieldOffset(Member) / 8;
}

std::optional<int64_t> TypeLayout::baseOffset(const CXXRecordDecl *Derived,
                                              const CXXRecordDecl *Base) const {
  if (!hasLayout(Derived) || !hasLayout(Base))
    return std::nullopt;
  for (const CXXBaseSpecifier &Direct : Derived->getDefinition()->bases())
    if (!Direct.isVirtual() &&
        declaresSameEntity(Direct.getType()->getAsCXXRecordDecl(), Base))
      return Context.getASTRecordLayout(Derived)
          .getBaseClassOffset(Base)
          .getQuantity();
  return std::nullopt;
}

const Leaves &TypeLayout::leaves(QualType Type) {
  auto [Entry, Added] = Known.try_emplace(Type.getCanonicalType().getTypePtr());
  if (Added)
    collect(Type, 0, "", Entry->second);
  return Entry->second;
}

void TypeLayout::collect(QualType Type, int64_t Offset, const std::string &Path,
                         Leaves &Out) const {
  if (Out.All.size() >= MaxLeaves || !size(Type)) {
    Out.Complete = false;
    return;
  }
  if (std::optional<ScalarType> Scalar = scalar(Type)) {
    Out.All.push_back({Offset, *Scalar, Path});
    return;
  }
  if (const ConstantArrayType *Array = Context.getAsConstantArrayType(Type);
      Array && Array->getZExtSize() <= MaxArrayLeaves) {
    const int64_t Step = size(Array->getElementType()).value_or(0);
    for (int64_t I = 0; I < Array->getSExtSize(); ++I)
      collect(Array->getElementType(), Offset + I * Step,
              Path + "[" + std::to_string(I) + "]", Out);
    return;
  }
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (!Class || Class->isUnion()) {
    Out.Complete = false;
    return;
  }
  Class = Class->getDefinition();
  if (isVector(Class)) {
    Out.All.push_back({Offset, PointerScalar, Path});
    Out.All.push_back(
        {Offset + VectorSizeOffset, SizeScalar, Path + ".size()"});
    return;
  }
  for (const CXXBaseSpecifier &Base : Class->bases()) {
    std::optional<int64_t> At =
        baseOffset(Class, Base.getType()->getAsCXXRecordDecl());
    Out.Complete &= At.has_value();
    if (At)
      collect(Base.getType(), Offset + *At, Path, Out);
  }
  for (const FieldDecl *Member : Class->fields()) {
    std::optional<int64_t> At = offset(Member);
    Out.Complete &= At.has_value();
    // A library's private members mean nothing to the reader of a message.
    bool Hidden = Member->getAccess() != AS_public && Sources.isSystem(Class);
    if (At)
      collect(Member->getType(), Offset + *At,
              Hidden || plainName(Member).empty()
                  ? Path
                  : Path + "." + plainName(Member).str(),
              Out);
  }
}

} // namespace launchlint
