// Sizes and offsets of types, safe on the broken types that parse errors leave.
#pragma once

#include "extract/Memory.h"
#include "extract/SourceMap.h"

namespace launchlint {

/// A scalar within an object.
struct Leaf {
  int64_t Offset = 0;
  ScalarType Type;
  std::string Path; ///< Such as ".size.x".
};

struct Leaves {
  std::vector<Leaf> All;
  bool Complete = true;
};

/// Where a modelled vector keeps its length; its data pointer comes first.
inline constexpr int VectorSizeOffset = 8;
bool isVector(const clang::CXXRecordDecl *Class);

class TypeLayout {
public:
  TypeLayout(const clang::ASTContext &Context, const SourceMap &Sources)
      : Context(Context), Sources(Sources) {}

  /// None for a struct, an array, void or a broken type.
  std::optional<ScalarType> scalar(clang::QualType Type) const;
  std::optional<int64_t> size(clang::QualType Type) const;
  std::optional<int64_t> offset(const clang::FieldDecl *Member) const;
  std::optional<int64_t> baseOffset(const clang::CXXRecordDecl *Derived,
                                    const clang::CXXRecordDecl *Base) const;
  const Leaves &leaves(clang::QualType Type);

private:
  void collect(clang::QualType Type, int64_t Offset, const std::string &Path,
               Leaves &Out) const;

  const clang::ASTContext &Context;
  const SourceMap &Sources;
  std::map<const clang::Type *, Leaves> Known;
};

} // namespace launchlint
