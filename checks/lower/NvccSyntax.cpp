#include "lower/NvccSyntax.h"

#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace launchlint {
namespace {

constexpr const char *Blanks = " \t\r\n\\";

bool isInLaunchBrackets(const std::deque<Token> &Before) {
  int Depth = 0;
  for (const Token &T : llvm::reverse(Before)) {
    Depth += T.isOneOf(tok::r_paren, tok::r_brace) -
             T.isOneOf(tok::l_paren, tok::l_brace);
    if (Depth < 0 ||
        T.isOneOf(tok::lesslessless, tok::greatergreatergreater, tok::semi))
      return T.is(tok::lesslessless);
  }
  return false;
}

} // namespace

void NvccSyntax::noteTemplates(const Token &Previous, const Token &Last) {
  if (Previous.is(tok::kw_template) && Last.is(tok::less))
    InTemplateHead = true;
  else if (Last.isOneOf(tok::l_brace, tok::semi))
    InTemplateHead = false;
  else if (InTemplateHead && Previous.is(tok::identifier) &&
           Last.is(tok::l_paren))
    FunctionTemplates.insert(Previous.getIdentifierInfo()->getName());
}

/// As in `name<N, T>(`, which no one would write for two comparisons.
bool NvccSyntax::callsTemplate(llvm::StringRef Text) const {
  const llvm::StringRef Name =
      Text.take_while([](char C) { return isAsciiIdentifierContinue(C); });
  Text = Text.drop_front(Name.size()).ltrim();
  if (!Text.consume_front("<") || Text.starts_with("<") ||
      !FunctionTemplates.contains(Name))
    return false;
  for (int Depth = 1; Depth > 0; Text = Text.drop_front()) {
    if (Text.empty() || Text.starts_with("->"))
      return false;
    Depth += (Text.front() == '<') - (Text.front() == '>');
  }
  return Text.ltrim(Blanks).starts_with("(");
}

const char *NvccSyntax::textAfter(const Token &Last) const {
  const char *End =
      PP->getSourceManager().getCharacterData(Last.getLocation()) +
      Last.getLength();
  return End + strspn(End, Blanks);
}

void NvccSyntax::putAfter(const Token &Last, llvm::StringRef Word) {
  const SourceLocation At = Last.getLocation();
  const auto Distance =
      textAfter(Last) - PP->getSourceManager().getCharacterData(At);
  IdentifierInfo *Name = PP->getIdentifierInfo(Word);
  auto *Added = new (PP->getPreprocessorAllocator()) Token();
  Added->setKind(Name->getTokenID());
  Added->setIdentifierInfo(Name);
  Added->setLocation(
      At.isFileID() ? At.getLocWithOffset(static_cast<int>(Distance)) : At);
  PP->EnterTokenStream(*Added, /*DisableMacroExpansion=*/true,
                       /*IsReinject=*/true);
}

void NvccSyntax::mendAfter(const std::deque<Token> &Recent) {
  if (Recent.size() < 2)
    return;
  const Token &Last = Recent.back(), &Previous = Recent[Recent.size() - 2];
  noteTemplates(Previous, Last);
  // As in `<<<grid, {16, 16}>>>`.
  if (Last.isOneOf(tok::lesslessless, tok::comma) && *textAfter(Last) == '{' &&
      isInLaunchBrackets(Recent))
    putAfter(Last, "dim3");
  // As in `Sums<T>::dispatch<N>(x)`.
  if (!InTemplateHead &&
      Last.isOneOf(tok::coloncolon, tok::period, tok::arrow) &&
      Previous.isOneOf(tok::identifier, tok::greater, tok::greatergreater,
                       tok::r_paren, tok::r_square, tok::kw_this))
    if (const char *Text = textAfter(Last);
        callsTemplate({Text, strcspn(Text, ";{&|?.")}))
      putAfter(Last, "template");
}

} // namespace launchlint
