#include "parse/MacroGuess.h"

#include "project/SourceText.h"
#include "project/Words.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

#include <set>

using namespace llvm;

namespace launchlint {
namespace {

std::map<StringRef, std::set<StringRef>>
wordsByMacro(ArrayRef<DisabledBlock> Disabled) {
  std::map<StringRef, std::set<StringRef>> Hidden;
  for (const DisabledBlock &Block : Disabled)
    forEachWord(Block.Text, [&](const Word &Each) {
      Hidden[Block.Macro].insert(Each.Text);
    });
  return Hidden;
}

} // namespace

std::string macroToEnable(StringRef Directive, bool ForElse,
                          function_ref<bool(StringRef)> IsDefined) {
  static const Regex Test("(!?)[ \t(]*(defined)?[ \t(]*([A-Za-z_][A-Za-z0-9_]*)"
                          "[ \t)]*(([<>=!]=?)[ \t]*([0-9]*))?");
  StringRef Rest =
      Directive.take_until([](char C) { return C == '\n' || C == '/'; });
  const StringRef Keyword = Rest.take_while(isAlpha);
  Rest = Rest.drop_front(Keyword.size());
  for (SmallVector<StringRef> Parts; Test.match(Rest, &Parts);
       Rest = Rest.drop_front(Parts[0].end() - Rest.begin())) {
    const StringRef Name = Parts[3], Relation = Parts[5], Number = Parts[6];
    const bool Negated = !Parts[1].empty() || Keyword.ends_with("ndef");
    // Reserved names describe the platform; a build does not set them.
    if (Negated != ForElse || Name.starts_with('_') || IsDefined(Name))
      continue;
    if (Relation.empty())
      return Name.str();
    if (uint64_t Value = 0; !Number.getAsInteger(10, Value) &&
                            is_contained({"==", ">=", ">"}, Relation))
      return Name.str() + "=" + utostr(Relation == ">" ? Value + 1 : Value);
  }
  return "";
}

std::string missingMacro(ArrayRef<std::string> Errors,
                         ArrayRef<DisabledBlock> Disabled) {
  static const Regex Undeclared(
      ": (use of undeclared identifier|unknown type name|no member named|no "
      "template named|no type named) '([A-Za-z0-9_]+)'");
  std::set<StringRef> Names;
  for (const std::string &Message : Errors)
    if (SmallVector<StringRef> Groups; Undeclared.match(Message, &Groups))
      Names.insert(Groups[2]);
  if (Names.empty())
    return "";
  std::pair<ptrdiff_t, StringRef> Best;
  for (const auto &[Macro, Words] : wordsByMacro(Disabled))
    if (const ptrdiff_t Count = count_if(
            Names, [&](StringRef Name) { return Words.contains(Name); });
        Count > Best.first)
      Best = {Count, Macro};
  return Best.second.str();
}

std::string macroForLaunches(ArrayRef<DisabledBlock> Disabled) {
  const auto *Found = find_if(Disabled, [](const DisabledBlock &Block) {
    return scanText(Block.Text).MayLaunch;
  });
  return Found == Disabled.end() ? "" : Found->Macro;
}

std::map<std::string, std::string>
hiddenWords(ArrayRef<DisabledBlock> Disabled) {
  std::map<std::string, std::string> Joined;
  for (const auto &[Macro, Words] : wordsByMacro(Disabled))
    Joined[Macro.str()] = " " + join(Words, " ") + " ";
  return Joined;
}

} // namespace launchlint
