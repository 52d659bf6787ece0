#include "parse/MacroGuess.h"

#include "project/SourceText.h"
#include "project/Words.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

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

/// \p Name, a part of \p Text, follows a word or a `*` and ends a declarator.
bool seemsDeclared(StringRef Name, StringRef Text) {
  const StringRef Before = Text.take_front(Name.begin() - Text.begin())
                               .rtrim(" \t*&>"),
                  After = Text.drop_front(Name.end() - Text.begin()).ltrim();
  return Before.ends_with("define") ||
         (!Before.empty() && (isAlnum(Before.back()) || Before.back() == '_') &&
          !Before.ends_with("return") && !After.empty() &&
          StringRef(";=[({:").contains(After.front()));
}

/// Such a name describes the platform; a build does not set it. Projects use
/// leading underscores too, but not these forms.
bool isOfPlatform(StringRef Name) {
  static const Regex Reserved("^(_[^_]|__[^A-Z]|__(CUDA|NV|HIP|ARM|USE|GLIBC|"
                              "GNU|INTEL|PGI|STDC|SYCL))|^_.*__$");
  return Reserved.match(Name);
}

} // namespace

std::vector<std::string>
macrosToEnable(StringRef Directive, bool ForElse,
               function_ref<bool(StringRef)> IsDefined) {
  static const Regex Test(
      "(!|not )?[ \t(]*(defined)?[ \t(]*([A-Za-z_][A-Za-z0-9_]*)"
      "[ \t)]*(([<>=!]=?)[ \t]*([0-9]*))?");
  StringRef Rest =
      Directive.take_until([](char C) { return C == '\n' || C == '/'; });
  const StringRef Keyword = Rest.take_while(isAlpha);
  Rest = Rest.drop_front(Keyword.size());
  const bool HasAnd = Rest.contains("&&") || Rest.contains(" and "),
             HasOr = Rest.contains("||") || Rest.contains(" or ");
  const bool NeedsAll = ForElse ? HasOr && !HasAnd : HasAnd && !HasOr;
  std::vector<std::string> Macros;
  for (SmallVector<StringRef> Parts;
       (NeedsAll || Macros.empty()) && Test.match(Rest, &Parts);
       Rest = Rest.drop_front(Parts[0].end() - Rest.begin())) {
    const StringRef Name = Parts[3], Relation = Parts[5], Number = Parts[6];
    const bool Negated = !Parts[1].empty() || Keyword.ends_with("ndef");

    if (Negated != ForElse || isOfPlatform(Name) || IsDefined(Name) ||
        Name == "and" || Name == "or")
      continue;
    if (Relation.empty())
      Macros.push_back(Name.str());
    else if (uint64_t Value = 0; !Number.getAsInteger(10, Value) &&
                                 is_contained({"==", ">=", ">"}, Relation))
      Macros.push_back(Name.str() + "=" +
                       utostr(Relation == ">" ? Value + 1 : Value));
  }
  return Macros;
}

std::string missingMacro(const std::set<std::string> &Undeclared,
                         ArrayRef<DisabledBlock> Disabled) {
  if (Undeclared.empty())
    return "";
  // Many blocks may use a name, so those that seem to declare it come first.
  std::map<StringRef, std::set<StringRef>> Declared;
  for (const DisabledBlock &Block : Disabled)
    forEachWord(Block.Text, [&](const Word &Each) {
      if (Undeclared.contains(Each.Text.str()) &&
          seemsDeclared(Each.Text, Block.Text))
        Declared[Block.Macro].insert(Each.Text);
    });
  std::tuple<size_t, ptrdiff_t, ptrdiff_t, StringRef> Best;
  for (const auto &[Macro, Words] : wordsByMacro(Disabled))
    if (const ptrdiff_t Count = count_if(
            Undeclared, [&](StringRef Name) { return Words.contains(Name); }))
      Best = std::max(
          Best, {Declared[Macro].size(), Count, -std::ssize(Words), Macro});
  return std::get<StringRef>(Best).str();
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
