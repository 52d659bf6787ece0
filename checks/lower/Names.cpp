#include "lower/Names.h"

#include "model/LaunchApi.h"

#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Index/USRGeneration.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace launchlint {
namespace {

constexpr const char *UnnamedClass = "@Sa";

/// Cooperative groups live in `__v1`, which is not declared inline.
bool carriesVersion(const NamespaceDecl *Scope) {
  llvm::StringRef Name = plainName(Scope);
  return Scope->isInline() || Name.empty() ||
         (Name.consume_front("__v") && llvm::all_of(Name, llvm::isDigit));
}

} // namespace

llvm::StringRef plainName(const NamedDecl *D) {
  return D && D->getIdentifier() ? D->getName() : "";
}

std::string ownName(const NamedDecl *D) {
  if (const auto *Method = dyn_cast<CXXMethodDecl>(D)) {
    if (isa<CXXConstructorDecl>(D))
      return ownName(Method->getParent());
    if (isa<CXXDestructorDecl>(D))
      return "~" + ownName(Method->getParent());
    if (const auto *Conversion = dyn_cast<CXXConversionDecl>(D))
      return Conversion->getConversionType()->isBooleanType() ? "operator bool"
                                                              : "operator T";
  }
  if (const auto *Tag = dyn_cast<TagDecl>(D); Tag && !Tag->getIdentifier())
    return plainName(Tag->getTypedefNameForAnonDecl()).str();
  return D->getNameAsString();
}

std::string qualifiedName(const NamedDecl *D) {
  std::string Name = ownName(D);
  if (const auto *F = dyn_cast<FunctionDecl>(D); F && F->isExternC())
    return Name;
  for (const DeclContext *Scope = D->getDeclContext(); Scope;
       Scope = Scope->getParent()) {
    const auto *Named = dyn_cast<NamedDecl>(Scope);
    const auto *Namespace = dyn_cast<NamespaceDecl>(Scope);
    if (!Named || (Namespace && carriesVersion(Namespace)))
      continue;
    const std::string Outer = ownName(Named);
    Name.insert(0, (Outer.empty() ? "(unnamed)" : Outer) + "::");
  }
  return Name;
}

std::string symbolOf(const Decl *D) {
  llvm::SmallString<128> Symbol;
  if (index::generateUSRForDecl(D, Symbol))
    return "";
  // That of a nested template can take megabytes.
  constexpr size_t LongestKept = 512;
  if (Symbol.size() <= LongestKept)
    return Symbol.str().str();
  return llvm::utohexstr(llvm::xxh3_64bits(Symbol)) +
         (isAmbiguous(Symbol) ? UnnamedClass : "");
}

bool isAmbiguous(llvm::StringRef Symbol) {
  return Symbol.contains(UnnamedClass);
}

bool hasAnnotation(const Decl *D, llvm::StringRef Name) {
  return llvm::any_of(D->specific_attrs<AnnotateAttr>(), [&](const auto *A) {
    return A->getAnnotation() == Name;
  });
}

bool isStandIn(const Decl *D) {
  for (; D; D = cast_or_null<Decl>(D->getDeclContext()))
    if (plainName(dyn_cast<NamedDecl>(D)).starts_with("__launchlint"))
      return true;
  return false;
}

bool isFollowedInLibrary(const FunctionDecl *F) {
  const std::string Name = qualifiedName(F);
  const auto [Library, Rest] = llvm::StringRef(Name).split("::");
  const bool RunsOnDevice = hasAnnotation(F, "device");
  if (Library == "__models" || (RunsOnDevice && Library.starts_with("WARP_")))
    return true;
  if (llvm::is_contained({"at", "torch"}, Library))
    return Rest.starts_with("cuda::detail::GET_BLOCKS") ||
           llvm::is_contained({"round_up", "round_down"}, Rest) ||
           (RunsOnDevice && (Rest.contains("TensorAccessor") ||
                             Rest.contains("IndexToOffset") ||
                             Rest.contains_insensitive("ceil")));
  if (Rest.empty() || Library.starts_with("_") ||
      llvm::is_contained({"std", "cuda", "cub", "thrust", "nvcuda", "nv", "c10",
                          "cooperative_groups", "caffe2", "pybind11", "fmt",
                          "boost", "Eigen", "testing"},
                         Library))
    return false;
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  return RunsOnDevice ||
         (Method ? isa<CXXConversionDecl>(Method) : !F->isTemplated());
}

const FunctionDecl *functionNamedBy(const Stmt *S) {
  const Decl *Used = nullptr;
  if (const auto *Reference = dyn_cast<DeclRefExpr>(S))
    Used = Reference->getDecl();
  else if (const auto *Member = dyn_cast<MemberExpr>(S))
    Used = Member->getMemberDecl();
  else if (const auto *Lookup = dyn_cast<OverloadExpr>(S);
           Lookup && Lookup->getNumDecls() > 0)
    Used = Lookup->decls_begin()->getUnderlyingDecl();
  const FunctionDecl *F = Used ? Used->getAsFunction() : nullptr;
  return F && F->getDefinition() ? F->getDefinition() : F;
}

SourceLocation launchLocation(const CallExpr *Call) {
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(Call))
    return Launch->getConfig() ? Launch->getConfig()->getCallee()->getBeginLoc()
                               : SourceLocation();
  const clang::Expr *Callee = Call->getCallee()->IgnoreParenImpCasts();
  return isLaunchFunction(plainName(functionNamedBy(Callee)))
             ? Callee->getExprLoc()
             : SourceLocation();
}

} // namespace launchlint
