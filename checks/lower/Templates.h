// Templates as written. Only their instances can be lowered, so these are the
// ways in which one without an instance still counts.
#pragma once

#include "ir/Module.h"
#include "lower/Definitions.h"

#include "llvm/ADT/MapVector.h"

namespace clang {
class Sema;
} // namespace clang

namespace launchlint {

class Templates {
public:
  explicit Templates(const Definitions &Defined);

  /// Instantiates those that lead to a launch and that nothing uses, and gives
  /// the instances. A header's are left to the files that use them, if this
  /// file has instances of their launches.
  std::vector<const clang::FunctionDecl *>
  instantiateUnused(clang::Sema &S) const;
  bool holdsLaunch(clang::SourceLocation At) const;
  /// Those of which \p Defined has no instance.
  std::vector<ir::Template> withoutInstances(const Definitions &Defined,
                                             SourceMap &Sources) const;

private:
  struct Pattern {
    llvm::SetVector<const clang::FunctionDecl *> Uses;
    llvm::SetVector<llvm::StringRef> Names;
    llvm::SmallVector<clang::SourceLocation, 1> Launches;
    bool HasCaller = false, ReachesLaunch = false;
    bool ReachesUnseenLaunch = false; ///< One that has no instance.
  };

  llvm::MapVector<const clang::FunctionDecl *, Pattern> Patterns;
};

} // namespace launchlint
