#include "lower/Types.h"

#include "lower/Declarations.h"
#include "lower/Names.h"

#include "clang/AST/CXXInheritance.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace launchlint {
namespace {

bool hasLayout(const RecordDecl *Record) {
  Record = Record ? Record->getDefinition() : nullptr;
  return Record && !Record->isInvalidDecl() && Record->isCompleteDefinition() &&
         !Record->isDependentType();
}

} // namespace

std::optional<int64_t> TypeTable::size(QualType Type) const {
  if (Type->containsErrors() || Type->isIncompleteType() ||
      Type->isFunctionType() || !Type->isConstantSizeType())
    return std::nullopt;
  if (Type->isReferenceType())
    Type = Context.VoidPtrTy;
  const QualType Element = Context.getBaseElementType(Type);
  if (Element->isRecordType() && !hasLayout(Element->getAsRecordDecl()))
    return std::nullopt;
  return Context.getTypeSizeInChars(Type).getQuantity();
}

std::optional<int64_t> TypeTable::offset(const FieldDecl *Member) const {
  if (!Member || Member->isBitField() || Member->isInvalidDecl() ||
      !hasLayout(Member->getParent()))
    return std::nullopt;
  return Context.getFieldOffset(Member) / 8;
}

std::optional<int64_t> TypeTable::bitOffset(const FieldDecl *Member) const {
  if (!Member->isBitField() || Member->isInvalidDecl() ||
      !hasLayout(Member->getParent()))
    return std::nullopt;
  return Context.getFieldOffset(Member);
}

std::optional<int64_t> TypeTable::baseOffset(const CXXRecordDecl *Derived,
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

bool TypeTable::startsWith(const CXXRecordDecl *Derived,
                           const CXXRecordDecl *Base) const {
  while (!declaresSameEntity(Derived, Base)) {
    if (!hasLayout(Derived))
      return false;
    Derived = Context.getASTRecordLayout(Derived).getPrimaryBase();
  }
  return true;
}

const ir::Type *TypeTable::of(const RecordDecl *Record) {
  return of(Context.getCanonicalTagType(Record));
}

const ir::Type *TypeTable::of(QualType Type) {
  if (Type.isNull() || Type->isDependentType() || Type->isUndeducedType() ||
      Type->isPlaceholderType())
    Type = Context.DependentTy;
  Type = Type.getCanonicalType();
  if (const ir::Type *Known = Types.lookup(Type))
    return Known;
  ir::Type &Lowered = Out.addType();
  Types[Type] = &Lowered;
  if (!Type->isDependentType())
    describe(Type, Lowered);
  return &Lowered;
}

void TypeTable::describe(QualType Type, ir::Type &Lowered) {
  Lowered.Const = Type.isConstant(Context);
  Lowered.Volatile = Type.isVolatileQualified();
  Lowered.Bytes = size(Type);
  if (Lowered.Bytes && !Type->isReferenceType())
    Lowered.Alignment = Context.getTypeAlign(Type) / 8;
  if (const TagDecl *Tag = Type->getAsTagDecl())
    Lowered.Name = qualifiedName(Tag);
  else if (Type->isBuiltinType())
    Lowered.Name =
        Type.getUnqualifiedType().getAsString(Context.getPrintingPolicy());

  const bool Real = Type->isRealFloatingType();
  if (Type->isVoidType()) {
    Lowered.Is = ir::Type::Void;
  } else if (Type->isPointerType() || Type->isReferenceType() ||
             Type->isNullPtrType()) {
    Lowered.Is =
        Type->isReferenceType() ? ir::Type::Reference : ir::Type::Pointer;
    Lowered.Width = UInt64;
    Lowered.Element =
        of(Type->isNullPtrType() ? Context.VoidTy : Type->getPointeeType());
  } else if (Type->isBooleanType()) {
    Lowered.Is = ir::Type::Boolean;
    Lowered.Width = {1, false};
  } else if (Lowered.Bytes && (Real || Type->isIntegralOrEnumerationType())) {
    Lowered.Is = Real ? ir::Type::Real : ir::Type::Integer;
    Lowered.IsEnum = Type->isEnumeralType();
    Lowered.Width = {
        static_cast<uint8_t>(std::min<int64_t>(*Lowered.Bytes * 8, 64)),
        Real || Type->isSignedIntegerOrEnumerationType()};
  } else if (const ArrayType *Array = Context.getAsArrayType(Type)) {
    Lowered.Is = ir::Type::Array;
    Lowered.Element = of(Array->getElementType());
    if (const auto *Fixed = dyn_cast<ConstantArrayType>(Array))
      Lowered.Count = Fixed->getSExtSize();
  } else if (const RecordDecl *Record = Type->getAsRecordDecl()) {
    Lowered.Is = ir::Type::Record;
    Lowered.Definition = classOf(Record);
  } else if (Type->isFunctionType()) {
    Lowered.Is = ir::Type::Callable;
  }
}

const ir::Class *TypeTable::classOf(const RecordDecl *Record) {
  if (Record->getDefinition())
    Record = Record->getDefinition();
  if (const ir::Class *Known = Classes.lookup(Record))
    return Known;
  ir::Class &Lowered = Out.addClass();
  Classes[Record] = &Lowered;
  Lowered.Name = ownName(Record);
  Lowered.IsLibrary = Sources.isSystem(Record);
  if (!Lowered.IsLibrary) {
    Lowered.Symbol = symbolOf(Record);
    Lowered.Where = Sources.span(SourceRange(Record->getLocation()));
  }
  if (Record->isInvalidDecl())
    Lowered.Error = Sources.errorNear(Record->getLocation());
  if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Record))
    listArguments(Instance->getTemplateArgs().asArray(), Lowered);
  Lowered.FullyListed = hasLayout(Record) && !Record->isUnion();
  if (Lowered.FullyListed)
    listMembers(Record, Lowered);
  else if (hasLayout(Record) && Record->isAnonymousStructOrUnion())
    for (const FieldDecl *Member : Record->fields())
      Lowered.Alternatives.push_back(
          {.Name = plainName(Member).str(), .Of = of(Member->getType())});
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record); hasLayout(Class))
    listFunctions(Class, Lowered);
  return &Lowered;
}

void TypeTable::listArguments(llvm::ArrayRef<TemplateArgument> Arguments,
                              ir::Class &Lowered) {
  for (const TemplateArgument &Argument : Arguments)
    if (Argument.getKind() == TemplateArgument::Type)
      Lowered.TypeArguments.push_back(of(Argument.getAsType()));
    else if (Argument.getKind() == TemplateArgument::Integral)
      Lowered.NumberArguments.push_back(
          Argument.getAsIntegral().tryExtValue().value_or(0));
    else if (Argument.getKind() == TemplateArgument::Pack)
      listArguments(Argument.pack_elements(), Lowered);
}

void TypeTable::listMembers(const RecordDecl *Record, ir::Class &Lowered) {
  auto Add = [&](std::optional<int64_t> Offset, ir::Member Part) {
    Lowered.FullyListed &= Offset.has_value();
    Part.Offset = Offset.value_or(0);
    if (Offset)
      Lowered.Members.push_back(std::move(Part));
  };
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Record))
    for (const CXXBaseSpecifier &Base : Class->bases())
      Add(baseOffset(Class, Base.getType()->getAsCXXRecordDecl()),
          {.Of = of(Base.getType()), .IsBase = true});
  for (const FieldDecl *Member : Record->fields()) {
    const bool Public =
        Member->getAccess() == AS_public || Member->getAccess() == AS_none;
    // What a library points to in private would bring in all of that library.
    const bool Hidden = !Public && Lowered.IsLibrary;
    Add(offset(Member), {.Name = Hidden ? "" : plainName(Member).str(),
                         .Of = of(Hidden && Member->getType()->isPointerType()
                                      ? Context.VoidPtrTy
                                      : Member->getType()),
                         .IsPublic = Public});
  }
}

void TypeTable::listFunctions(const CXXRecordDecl *Record, ir::Class &Lowered) {
  if (!Record->hasTrivialDestructor() && Record->getDestructor())
    Lowered.Destructor = Named.function(Record->getDestructor());
  if (Lowered.IsLibrary)
    return;
  Lowered.IsLambda = Record->isLambda();
  if (Lowered.IsLambda) {
    if (const CXXMethodDecl *Operator = Record->getLambdaCallOperator();
        Operator && !Operator->isDependentContext())
      Lowered.CallOperator = Named.function(Operator);
    return;
  }
  for (const CXXConstructorDecl *Constructor : Record->ctors())
    if (!Constructor->isCopyOrMoveConstructor() &&
        Constructor->isUserProvided() && !Constructor->isInvalidDecl())
      Lowered.Constructors.push_back(Named.function(Constructor));
  if (Lowered.Constructors.empty() && Record->hasInClassInitializer())
    Lowered.Constructors.push_back(Named.memberDefaults(Record));
  if (!Record->isPolymorphic())
    return;
  CXXFinalOverriderMap Final;
  Record->getFinalOverriders(Final);
  for (const auto &[Slot, BySubobject] : Final)
    for (const auto &[Subobject, Methods] : BySubobject)
      if (const CXXMethodDecl *Method = Methods.front().Method;
          !Method->isPureVirtual() && startsWith(Record, Method->getParent()))
        Lowered.Overriders.push_back(Named.function(Method));
}

} // namespace launchlint
