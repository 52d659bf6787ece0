#include "project/Words.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace launchlint {
namespace {

bool isWordCharacter(char C) { return isAlnum(C) || C == '_'; }

/// Lexing with Clang would take ten times as long, for all files of a project.
class Scanner {
public:
  Scanner(StringRef Text, function_ref<void(const Word &)> Visit,
          std::vector<StringRef> *Comments = nullptr)
      : Rest(Text), Visit(Visit), Comments(Comments) {}

  void run() {
    while (!Rest.empty())
      if (isWordCharacter(Rest.front()))
        word();
      else
        punctuation(take(1).front());
  }

private:
  StringRef take(size_t Length) {
    const StringRef Taken = Rest.take_front(Length);
    Rest = Rest.substr(Length);
    return Taken;
  }

  void word() {
    const StringRef Text = take(Rest.take_while(isWordCharacter).size());
    if (isDigit(Text.front())) {
      Rest.consume_front("'"); // As in 1'000.
      return;
    }
    if (is_contained({"R", "LR", "uR", "UR", "u8R"}, Text) &&
        Rest.consume_front("\"")) {
      Rest = Rest.split(")" + Rest.split('(').first.str() + "\"").second;
      return;
    }
    if (InDirective && ++WordsInDirective == 1)
      return directive(Text);
    const bool AtTopLevel = Depth == 0 && !InDirective;
    Visit({Text, AtTopLevel, Macro, AtTopLevel && AfterVoid});
    Instantiates |= Text == "template" && !Rest.ltrim().starts_with("<");
    AfterVoid = Text == "void" && !Instantiates;
    if (InDirective && Defines && WordsInDirective == 2)
      Macro = Text;
    OpensScope |=
        !InDirective && Depth == 0 && (Text == "namespace" || Text == "extern");
  }

  /// Each arm of an `#if` may open the same function's body.
  void directive(StringRef Name) {
    Defines = Name == "define";
    if (Name.starts_with("if"))
      DepthsAtIf.push_back(Depth);
    else if (Name.starts_with("el") && !DepthsAtIf.empty())
      Depth = DepthsAtIf.back();
    else if (Name == "endif" && !DepthsAtIf.empty())
      DepthsAtIf.pop_back();
  }

  void comment(size_t Length) {
    const StringRef Text = take(Length);
    if (Comments)
      Comments->push_back(Text);
  }

  void skipLiteral(char Quote) {
    while (!Rest.empty() && Rest.front() != '\n' &&
           !Rest.consume_front({&Quote, 1}))
      take(Rest.front() == '\\' ? 2 : 1);
  }

  void punctuation(char C) {
    AfterVoid &= isSpace(C);
    if (C == '/' && Rest.starts_with("/")) {
      comment(Rest.find('\n'));
    } else if (C == '/' && Rest.consume_front("*")) {
      comment(Rest.find("*/"));
      Rest.consume_front("*/");
    } else if (C == '"' || C == '\'') {
      skipLiteral(C);
    } else if (C == '\\') {
      Rest.consume_front("\r");
      Rest.consume_front("\n");
    } else if (C == '\n') {
      InDirective = false;
      Macro = "";
    } else if (C == '#' && !std::exchange(InDirective, true)) {
      WordsInDirective = 0;
    } else if (!InDirective && StringRef("{};(").contains(C)) {
      Depth += C == '{' && !OpensScope ? 1 : 0;
      Depth -= C == '}' && Depth > 0 ? 1 : 0;
      OpensScope = Instantiates = false;
    }
  }

  StringRef Rest, Macro;
  function_ref<void(const Word &)> Visit;
  std::vector<StringRef> *Comments;
  unsigned Depth = 0, WordsInDirective = 0;
  SmallVector<unsigned> DepthsAtIf;
  bool InDirective = false, Defines = false, OpensScope = false;
  bool AfterVoid = false, Instantiates = false;
};

} // namespace

void forEachWord(StringRef Text, function_ref<void(const Word &)> Visit) {
  Scanner(Text, Visit).run();
}

std::vector<StringRef> commentsIn(StringRef Text) {
  std::vector<StringRef> Comments;
  Scanner(Text, [](const Word &) {}, &Comments).run();
  return Comments;
}

} // namespace launchlint
