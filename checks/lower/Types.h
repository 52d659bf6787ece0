// Lowers types, and is safe on the broken ones that parse errors leave.
#pragma once

#include "ir/Module.h"
#include "lower/SourceMap.h"

#include "clang/AST/DeclCXX.h"

namespace launchlint {

class Declarations;

class TypeTable {
public:
  TypeTable(clang::ASTContext &Context, SourceMap &Sources, ir::Module &Out,
            Declarations &Named)
      : Context(Context), Sources(Sources), Out(Out), Named(Named) {}

  const ir::Type *of(clang::QualType Type);
  const ir::Type *of(const clang::RecordDecl *Record);

  std::optional<int64_t> offset(const clang::FieldDecl *Member) const;
  /// None unless it is a bit-field.
  std::optional<int64_t> bitOffset(const clang::FieldDecl *Member) const;
  std::optional<int64_t> baseOffset(const clang::CXXRecordDecl *Derived,
                                    const clang::CXXRecordDecl *Base) const;
  /// Whether a pointer to \p Derived is one to \p Base as it stands.
  bool startsWith(const clang::CXXRecordDecl *Derived,
                  const clang::CXXRecordDecl *Base) const;

private:
  std::optional<int64_t> size(clang::QualType Type) const;
  void describe(clang::QualType Type, ir::Type &Lowered);
  const ir::Class *classOf(const clang::RecordDecl *Record);
  void listMembers(const clang::RecordDecl *Record, ir::Class &Lowered);
  void listArguments(llvm::ArrayRef<clang::TemplateArgument> Arguments,
                     ir::Class &Lowered);
  void listFunctions(const clang::CXXRecordDecl *Record, ir::Class &Lowered);

  clang::ASTContext &Context;
  SourceMap &Sources;
  ir::Module &Out;
  Declarations &Named;
  llvm::DenseMap<clang::QualType, const ir::Type *> Types;
  llvm::DenseMap<const clang::Decl *, const ir::Class *> Classes;
};

} // namespace launchlint
