// Library types that own or wrap a buffer: vectors, Thrust's pointers and
// unique_ptr. Each is modelled as its data pointer, and a vector's length.

#include "extract/Evaluator.h"

#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace launchlint {
namespace {

QualType typeArgument(const CXXRecordDecl *Class, unsigned Position) {
  const auto *Instance =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(Class);
  if (!Instance || Position >= Instance->getTemplateArgs().size())
    return {};
  const TemplateArgument &Argument = Instance->getTemplateArgs()[Position];
  return Argument.getKind() == TemplateArgument::Type ? Argument.getAsType()
                                                      : QualType();
}

Space spaceOf(const CXXRecordDecl *Vector) {
  QualType Allocator = typeArgument(Vector, 1);
  llvm::StringRef Name =
      Allocator.isNull() ? "" : plainName(Allocator->getAsCXXRecordDecl());
  if (Name == "allocator")
    return Space::HostHeap;
  return Name == "device_allocator" ? Space::Device : Space::Unknown;
}

/// The braces of `{1, 2, 3}`, if evaluating them once more changes nothing.
const InitListExpr *listedElements(const clang::Expr *Argument) {
  const auto *List =
      dyn_cast<CXXStdInitializerListExpr>(Argument->IgnoreImplicit());
  const auto *Braces =
      List ? dyn_cast<InitListExpr>(List->getSubExpr()->IgnoreImplicit())
           : nullptr;
  return Braces &&
                 Braces->getType()
                     ->getBaseElementTypeUnsafe()
                     ->isIntegerType() &&
                 llvm::all_of(Braces->inits(),
                              [](const clang::Expr *Element) {
                                return !isa<CallExpr, UnaryOperator>(
                                    Element->IgnoreParenCasts());
                              })
             ? Braces
             : nullptr;
}

/// A vector's iterator, in libstdc++ and in libc++.
bool isIterator(QualType Type) {
  return llvm::is_contained({"__normal_iterator", "__wrap_iter"},
                            plainName(Type->getAsCXXRecordDecl()));
}

bool wrapsPointer(const CXXRecordDecl *Class) {
  return llvm::is_contained({"device_ptr", "device_reference", "unique_ptr"},
                            plainName(Class));
}

} // namespace

Expr Evaluator::heldPointer(Expr Wrapper) {
  return read(Wrapper, PointerScalar, [] { return std::string(); });
}

Expr Evaluator::pointerResult(const Call &C, Expr Pointer) {
  if (!C.Site->getType()->isRecordType() || C.Site->isGLValue())
    return Pointer;
  Expr Wrapper = automatic("", C.Site->getType(), Content::Opaque);
  write(Wrapper, PointerScalar, Pointer);
  return Wrapper;
}

Expr Evaluator::callVector(const Call &C, const CXXRecordDecl *Class) {
  const QualType ElementType = typeArgument(Class, 0);
  std::optional<int64_t> ElementBytes = U.Types.size(ElementType);
  if (!ElementBytes || ElementType->isBooleanType())
    return {};
  std::string Name = C.Object ? U.Sources.shortText(C.Object) : "";
  auto Length = [&](Expr Vector) {
    return read(Vector + VectorSizeOffset, SizeScalar,
                [&] { return Name + ".size()"; });
  };
  auto Data = [&](Expr Vector) {
    return read(Vector, PointerScalar, [&] { return Name; });
  };
  auto Reallocate = [&](Expr Elements, const Buffer *From = nullptr,
                        Content Initial = Content::Opaque) {
    Buffer &New =
        Mem.create("", spaceOf(Class), Initial, Elements * *ElementBytes);
    New.Origin = U.Sources.span(C.Site);
    write(C.This, PointerScalar, New.Base);
    write(C.This + VectorSizeOffset, SizeScalar, Elements);
    if (From)
      addEvent({.Does = HostEvent::Copies, .Target = &New, .Source = From},
               C.Site);
    return C.This;
  };

  const bool Fills = isa<CXXConstructorDecl>(C.Callee) ||
                     C.Callee->getOverloadedOperator() == OO_Equal ||
                     C.Name == "resize" || C.Name == "assign";
  if (Fills) {
    if (C.Arguments.empty())
      return Reallocate(0);
    if (const InitListExpr *Listed = listedElements(C.Arguments.front())) {
      Reallocate(Listed->getNumInits(), nullptr, Content::Undefined);
      initialize(Data(C.This), Listed->getType(), Listed);
      return C.This;
    }
    const QualType First = C.Arguments.front()->getType();
    if (First->isIntegerType() && !C.Arguments.front()->isGLValue())
      return Reallocate(C[0]);
    if (isVector(First->getAsCXXRecordDecl()))
      return Reallocate(Length(C[0]), soleTarget(Data(C[0])));
    return Reallocate(Mem.unknown(SizeScalar, Content::Opaque));
  }
  if (C.Name == "size")
    return Length(C.This);
  if (C.Name == "empty")
    return equal(Length(C.This), 0);
  const bool Indexes =
      C.Callee->getOverloadedOperator() == OO_Subscript || C.Name == "at";
  if (Indexes ||
      llvm::is_contained({"data", "front", "begin", "end"}, C.Name)) {
    Expr Pointer = Data(C.This);
    if (const Buffer *Owned = soleTarget(Pointer)) {
      // A vector that a caller passed in still says where its memory is.
      Buffer &Known = Mem.object(Owned->Id);
      Known.Name = Known.Name.empty() ? Name : Known.Name;
      if (Known.Where == Space::Unknown && !Known.Bytes.valid()) {
        Known.Where = spaceOf(Class);
        Known.Bytes = Length(C.This) * *ElementBytes;
      }
    }
    if (Indexes || C.Name == "end")
      Pointer = Pointer + (Indexes ? C[0] : Length(C.This)) * *ElementBytes;
    return pointerResult(C, Pointer);
  }
  if (!cast<CXXMethodDecl>(C.Callee)->isConst() && C.Name != "back") {
    Reallocate(Mem.unknown(SizeScalar, Content::Opaque));
    return unknownResult(C.Site);
  }
  return {};
}

Expr Evaluator::callIterator(const Call &C) {
  const OverloadedOperatorKind Operator = C.Callee->getOverloadedOperator();
  if (C.Arguments.size() == 2 && isIterator(C.Arguments[0]->getType()) &&
      (Operator == OO_EqualEqual || Operator == OO_ExclaimEqual))
    return compare(Operator == OO_EqualEqual ? BO_EQ : BO_NE, heldPointer(C[0]),
                   heldPointer(C[1]), U.Context.VoidPtrTy);
  if (!C.Object || !C.Arguments.empty() || !isIterator(C.ThisType))
    return {};
  if (Operator == OO_Star || Operator == OO_Arrow)
    return heldPointer(C.This);
  const QualType Pointer = typeArgument(C.ThisType->getAsCXXRecordDecl(), 0);
  if (Operator != OO_PlusPlus || Pointer.isNull() || !Pointer->isPointerType())
    return {};
  write(C.This, PointerScalar, advance(heldPointer(C.This), 1, Pointer));
  return C.This;
}

Expr Evaluator::callContainer(const Call &C) {
  if ((C.Name == "raw_pointer_cast" || C.Name == "device_pointer_cast") &&
      C.Arguments.size() == 1) {
    const Syntax *Argument = C.Arguments.front();
    const bool Plain =
        Argument->isPRValue() && Argument->getType()->isPointerType();
    return pointerResult(C, Plain ? C[0] : heldPointer(C[0]));
  }
  const CXXRecordDecl *Class = C.This.valid() && !C.ThisType.isNull()
                                   ? C.ThisType->getAsCXXRecordDecl()
                                   : nullptr;
  if (isVector(Class))
    return callVector(C, Class);
  if (!wrapsPointer(Class))
    return {};
  if (isa<CXXConstructorDecl>(C.Callee) && C.Arguments.size() == 1 &&
      C.Arguments.front()->isPRValue() &&
      C.Arguments.front()->getType()->isPointerType()) {
    write(C.This, PointerScalar, C[0]);
    return C.This;
  }
  const OverloadedOperatorKind Operator = C.Callee->getOverloadedOperator();
  const bool Unique = plainName(Class) == "unique_ptr";
  if (C.Name == "get" || Operator == OO_Amp ||
      (Unique && (Operator == OO_Arrow || Operator == OO_Star)))
    return pointerResult(C, heldPointer(C.This));
  return {};
}

Expr Evaluator::callMaker(const Call &C) {
  // make_float4, make_int2, make_cudaExtent and the like list their members.
  const QualType Type = C.Site->getType();
  if (!C.Name.starts_with("make_") || !Type->isRecordType() ||
      !C.Callee->getDeclContext()->getRedeclContext()->isTranslationUnit())
    return {};
  const std::vector<Leaf> &Members = U.Types.leaves(Type).All;
  if (Members.size() != C.Values.size() ||
      llvm::any_of(C.Arguments, [&](const Syntax *Argument) {
        return !U.Types.scalar(Argument->getType());
      }))
    return {};
  Expr Made = automatic("", Type);
  for (auto [Member, Value] : llvm::zip(Members, C.Values))
    write(Made + Member.Offset, Member.Type, Value);
  return Made;
}

} // namespace launchlint
