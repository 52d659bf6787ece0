#include "lower/UnknownNames.h"

#include "lower/Names.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/TypoCorrection.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace launchlint {
namespace {

/// As many as unknown.h declares.
constexpr size_t TypeCount = 60;

/// The tokens after \p Name, up to the end of its statement or declarator.
llvm::SmallVector<Token> tokensAfter(SourceLocation Name, const Sema &S) {
  constexpr size_t MaxTokens = 64;
  const SourceManager &SM = S.getSourceManager();
  const auto [File, Offset] = SM.getDecomposedSpellingLoc(Name);
  const llvm::StringRef Text = SM.getBufferData(File);
  Lexer Raw(SM.getLocForStartOfFile(File), S.getLangOpts(), Text.begin(),
            Text.begin() + Offset, Text.end());
  llvm::SmallVector<Token> Tokens;
  Token Next;
  Raw.LexFromRawLexer(Next);
  do {
    Raw.LexFromRawLexer(Next);
    Tokens.push_back(Next);
  } while (!Next.isOneOf(tok::eof, tok::semi, tok::l_brace) &&
           Tokens.size() < MaxTokens);
  return Tokens;
}

bool looksConstant(llvm::StringRef Name) {
  return llvm::none_of(Name, llvm::isLower) ||
         (Name.size() > 1 && Name[0] == 'k' && llvm::isUpper(Name[1]));
}

/// As in `Name x`, `Name *x =`, `(Name *)` and `<Name>`.
bool isUsedAsType(llvm::StringRef Name, llvm::ArrayRef<Token> After) {
  auto IsDeclarator = [](const Token &T) {
    return T.isOneOf(tok::star, tok::amp, tok::ampamp);
  };
  const llvm::ArrayRef<Token> Rest = After.drop_while(IsDeclarator);
  if (Rest.empty())
    return false;
  if (Rest.size() == After.size())
    return Rest[0].isOneOf(tok::raw_identifier, tok::l_brace) ||
           (Rest[0].isOneOf(tok::greater, tok::greatergreater) &&
            Rest.size() > 1 && !looksConstant(Name) &&
            !Rest[1].is(tok::numeric_constant));
  return Rest[0].isOneOf(tok::r_paren, tok::greater, tok::comma) ||
         (Rest[0].is(tok::raw_identifier) && Rest.size() > 1 &&
          Rest[1].isOneOf(tok::equal, tok::raw_identifier));
}

bool isInLaunchBrackets(llvm::ArrayRef<Token> After) {
  const Token *Bracket = llvm::find_if(After, [](const Token &T) {
    return T.isOneOf(tok::lesslessless, tok::greatergreatergreater);
  });
  return Bracket != After.end() && Bracket->is(tok::greatergreatergreater) &&
         !After.front().is(tok::l_paren);
}

} // namespace

NamedDecl *UnknownNames::valueFor(const DeclarationNameInfo &Name) const {
  const QualType Type = S.Context.IntTy.withConst();
  return VarDecl::Create(S.Context, S.Context.getTranslationUnitDecl(),
                         Name.getLoc(), Name.getLoc(),
                         Name.getName().getAsIdentifierInfo(), Type,
                         S.Context.getTrivialTypeSourceInfo(Type), SC_Extern);
}

NamedDecl *UnknownNames::global(const llvm::Twine &Name) const {
  const DeclContextLookupResult Found =
      S.Context.getTranslationUnitDecl()->lookup(
          &S.Context.Idents.get(Name.str()));
  return Found.empty() ? nullptr : Found.front();
}

NamedDecl *UnknownNames::typeFor(llvm::StringRef Name) {
  Types.insert(Name);
  const size_t Number = llvm::find(Types, Name) - Types.begin();
  return global("__launchlint_type_" + llvm::Twine(Number % TypeCount));
}

bool UnknownNames::namesValue(llvm::ArrayRef<Token> Argument,
                              Scope *Within) const {
  if (Argument.empty() ||
      Argument.back().isOneOf(tok::greater, tok::star, tok::amp))
    return false;
  if (!Argument.back().is(tok::raw_identifier))
    return true;
  IdentifierInfo &Last =
      S.Context.Idents.get(Argument.back().getRawIdentifier());
  if (Last.getTokenID() != tok::identifier)
    return llvm::is_contained({tok::kw_true, tok::kw_false}, Last.getTokenID());
  const NamedDecl *Known =
      Within ? S.LookupSingleName(Within, &Last, {}, Sema::LookupOrdinaryName)
             : nullptr;
  return Known ? isa<ValueDecl>(Known->getUnderlyingDecl())
               : looksConstant(Last.getName());
}

/// \p Arguments follow the `<`. Null if that is a comparison after all.
NamedDecl *UnknownNames::templateFor(llvm::ArrayRef<Token> Arguments,
                                     Scope *Within) const {
  std::string Kinds;
  size_t First = 0;
  int Depth = 1;
  for (const auto [I, T] : llvm::enumerate(Arguments)) {
    Depth += T.isOneOf(tok::less, tok::l_paren) -
             T.isOneOf(tok::greater, tok::r_paren) -
             2 * T.is(tok::greatergreater) -
             3 * T.is(tok::greatergreatergreater);
    if (Depth > 1 || (Depth == 1 && !T.is(tok::comma)))
      continue;
    if (T.is(tok::r_paren))
      return nullptr;
    const bool EndsInner = Depth == 0 && !T.is(tok::greater);
    Kinds += !EndsInner && namesValue(Arguments.slice(First, I - First), Within)
                 ? 'v'
                 : 't';
    First = I + 1;
    if (Depth <= 0)
      return global("__launchlint_template_" +
                    llvm::StringRef(Kinds).rtrim(Kinds.back()) +
                    llvm::Twine(Kinds.back()));
  }
  return nullptr;
}

/// Clang asks for no correction of `Table` in `unknown::Table<int> x`.
void UnknownNames::declareIn(NamespaceDecl &Outer, llvm::ArrayRef<Token> Path,
                             Scope *Within) {
  while (Path.size() > 2 && Path[0].is(tok::coloncolon) &&
         Path[1].is(tok::raw_identifier)) {
    IdentifierInfo &Name = S.Context.Idents.get(Path[1].getRawIdentifier());
    const SourceLocation At = Outer.getLocation();
    Path = Path.drop_front(2);
    if (!Outer.lookup(&Name).empty())
      continue;
    if (Path[0].is(tok::coloncolon)) {
      Outer.addDecl(NamespaceAliasDecl::Create(S.Context, &Outer, At, At, &Name,
                                               {}, At, &Outer));
    } else if (NamedDecl *StandIn = Path[0].is(tok::less)
                                        ? templateFor(Path.drop_front(), Within)
                                    : isUsedAsType(Name.getName(), Path)
                                        ? typeFor(Name.getName())
                                        : nullptr) {
      UsingDecl *Using = UsingDecl::Create(S.Context, &Outer, At, {},
                                           {&Name, At}, /*HasTypename=*/false);
      auto *Alias =
          UsingShadowDecl::Create(S.Context, &Outer, At, &Name, Using, StandIn);
      Using->addShadowDecl(Alias);
      Outer.addDecl(Alias);
    }
  }
}

TypoCorrection
UnknownNames::CorrectTypo(const DeclarationNameInfo &Typo, int /*LookupKind*/,
                          Scope *Within, CXXScopeSpec *Qualifier,
                          CorrectionCandidateCallback &Wanted,
                          DeclContext *MemberOf, bool /*EntersContext*/,
                          const ObjCObjectPointerType * /*ObjC*/) {
  const IdentifierInfo *Name = Typo.getName().getAsIdentifierInfo();
  const SourceManager &SM = S.getSourceManager();
  const auto *Home = dyn_cast_or_null<NamespaceDecl>(global("__launchlint"));
  if (!Name || !Home || MemberOf || Typo.getLoc().isInvalid() ||
      SM.isInSystemHeader(SM.getExpansionLoc(Typo.getLoc())) ||
      S.inTemplateInstantiation())
    return {};
  auto Offer = [&](NamedDecl *StandIn) {
    return StandIn && Wanted.ValidateCandidate(TypoCorrection(StandIn))
               ? TypoCorrection(StandIn)
               : TypoCorrection();
  };
  const llvm::SmallVector<Token> After = tokensAfter(Typo.getLoc(), S);
  const bool AllowsValue = Offer(global("warpSize")).operator bool();
  TypoCorrection Chosen;
  if (After.front().is(tok::less))
    Chosen = Offer(templateFor(llvm::ArrayRef(After).drop_front(), Within));
  else if (!After.front().is(tok::coloncolon) &&
           (!AllowsValue || isUsedAsType(Name->getName(), After)))
    Chosen = Offer(typeFor(Name->getName()));
  if (!Chosen && (After.front().is(tok::coloncolon) || !AllowsValue))
    Chosen = Offer(global("__launchlint_scope"));
  // Elsewhere Clang keeps what is around an undeclared value.
  if (!Chosen && AllowsValue && isInLaunchBrackets(After))
    Chosen = Offer(valueFor(Typo));
  if (Chosen) {
    // Clang looks the stand-in up again, by default where the name was sought.
    if (Qualifier && Qualifier->isNotEmpty())
      Chosen.setCorrectionSpecifier(NestedNameSpecifier::getGlobal());
    if (auto *Outer = Chosen.getCorrectionDeclAs<NamespaceDecl>())
      declareIn(*Outer, After, Within);
    Chosen.setCorrectionRange(Qualifier, Typo);
    Base = Home->lookup(&S.Context.Idents.get("unknown"))
               .find_first<CXXRecordDecl>();
    Tell(Typo.getLoc(), Name->getName());
  }
  return Chosen;
}

void UnknownNames::noteMember(IdentifierInfo &Name) {
  if (!Base || !Base->lookup(&Name).empty())
    return;
  const QualType Type = S.Context.getCanonicalTagType(Base);
  VarDecl *Member = VarDecl::Create(
      S.Context, Base, Base->getLocation(), Base->getLocation(), &Name, Type,
      S.Context.getTrivialTypeSourceInfo(Type), SC_Static);
  Member->setAccess(AS_public);
  Base->addDecl(Member);
}

} // namespace launchlint
