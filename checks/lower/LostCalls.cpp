#include "lower/LostCalls.h"

#include "model/Finding.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace launchlint {
namespace {

/// The kernel among the arguments of the call `a::b(...)` that starts at \p At.
std::optional<Token> kernelGivenAt(SourceLocation At,
                                   const llvm::StringSet<> &Kernels,
                                   const ASTContext &Context) {
  auto After = [&](SourceLocation Place) {
    return Lexer::findNextToken(Place, Context.getSourceManager(),
                                Context.getLangOpts());
  };
  std::optional<Token> Next = After(At);
  if (!Next || Next->isNot(tok::coloncolon))
    return std::nullopt;
  for (bool InArguments = false;
       Next && !Next->isOneOf(tok::semi, tok::l_brace, tok::eof);
       Next = After(Next->getLocation())) {
    InArguments |= Next->is(tok::l_paren);
    if (InArguments && Next->is(tok::raw_identifier) &&
        Kernels.contains(Next->getRawIdentifier()))
      return Next;
  }
  return std::nullopt;
}

} // namespace

void addLostCalls(const Definitions &Defined, const ASTContext &Context,
                  SourceMap &Sources, std::vector<ir::Site> &Sites) {
  llvm::StringSet<> Kernels;
  for (const FunctionDecl *F : llvm::concat<const FunctionDecl *const>(
           Defined.Functions, Defined.Patterns))
    if (F->hasAttr<CUDAGlobalAttr>() && F->getIdentifier())
      Kernels.insert(F->getName());
  for (const SourceError &Error : Sources.facts().Errors) {
    if (Kernels.empty() || Error.At.isInvalid() || Error.At.isMacroID())
      continue;
    const std::optional<Token> Kernel =
        kernelGivenAt(Error.At, Kernels, Context);
    if (!Kernel)
      continue;
    const Span Where = Sources.span(SourceRange(Kernel->getLocation()));
    if (llvm::none_of(Sites, [&](const ir::Site &Each) {
          return Each.Where.File == Where.File &&
                 locate(Each.Where).Line == locate(Where).Line;
        }))
      Sites.push_back(
          {.Where = Where,
           .Kernel = Kernel->getRawIdentifier().str(),
           .WhyAbsent = "the kernel is handed to code that did not parse: " +
                        Sources.errorNear(Error.At)});
  }
}

} // namespace launchlint
