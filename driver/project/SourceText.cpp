#include "project/SourceText.h"

#include "model/LaunchApi.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace launchlint {
namespace {

constexpr size_t None = StringRef::npos;

/// The end of three \p Bracket that start at \p At, with blanks between them
/// or without; None if there are no three.
size_t endOfTriple(StringRef Text, size_t At, char Bracket) {
  for (int Count = 0; Count < 3; ++Count, ++At) {
    if (Count > 0)
      At = Text.find_first_not_of(" \t", At);
    if (At >= Text.size() || Text[At] != Bracket)
      return None;
  }
  return At;
}

struct Brackets {
  size_t Open, OpenEnd, Close, CloseEnd;
};

/// The next `<<< ... >>> (` from \p From on.
std::optional<Brackets> findLaunch(StringRef Text, size_t From) {
  constexpr size_t LongestConfiguration = 2000;
  for (size_t Open = Text.find('<', From); Open != None;
       Open = Text.find('<', Open + 1)) {
    const size_t OpenEnd = endOfTriple(Text, Open, '<');
    if (OpenEnd == None || Text.take_front(Open).rtrim().ends_with("operator"))
      continue;
    StringRef Near = Text.take_front(OpenEnd + LongestConfiguration);
    Near = Near.take_front(Near.find(';', OpenEnd));
    for (size_t Close = Near.find('>', OpenEnd); Close != None;
         Close = Near.find('>', Close + 1))
      if (size_t End = endOfTriple(Text, Close, '>');
          End != None &&
          Text.drop_front(End).ltrim(" \t\r\n\\").starts_with("("))
        return Brackets{Open, OpenEnd, Close, End};
  }
  return std::nullopt;
}

/// Where \p Name next stands as a word before `(` or `<`.
size_t findCall(StringRef Text, StringRef Name, size_t From = 0) {
  for (size_t At = Text.find(Name, From); At != None;
       At = Text.find(Name, At + 1)) {
    StringRef After = Text.drop_front(At + Name.size()).ltrim();
    if ((At == 0 || !(isAlnum(Text[At - 1]) || Text[At - 1] == '_')) &&
        (After.starts_with("(") || After.starts_with("<")))
      return At;
  }
  return None;
}

void scanDirective(StringRef Line, TextFacts &Facts) {
  if (Line = Line.ltrim(); !Line.consume_front("include"))
    return;
  Line = Line.ltrim();
  const bool Angled = Line.consume_front("<");
  if (Angled || Line.consume_front("\""))
    Facts.Includes.push_back(
        {Line.split(Angled ? '>' : '"').first.str(), Angled});
  else
    Facts.Opaque = true;
}

/// Every file of a project is scanned, and few have a part that the names
/// share.
bool namesLaunchFunction(StringRef Text) {
  return any_of(std::array{"Launch", "Node"},
                [&](const char *Part) { return Text.contains(Part); }) &&
         any_of(launchFunctions(),
                [&](StringRef Name) { return Text.contains(Name); });
}

/// `#ifdef __CUDA_ARCH__` only tells the device from the host.
bool testsArchitecture(StringRef Text) {
  constexpr StringLiteral Macro = "__CUDA_ARCH_";
  for (size_t At = Text.find(Macro); At != None;
       At = Text.find(Macro, At + 1)) {
    const StringRef Before = Text.take_front(At).rtrim(" \t(");
    if (!Text.substr(At).starts_with("__CUDA_ARCH__") ||
        none_of(std::array{"defined", "ifdef", "ifndef", "//", "/*"},
                [&](const char *Word) { return Before.ends_with(Word); }))
      return true;
  }
  return false;
}

/// `void main()` is a shader's, which a host file may hold as text.
bool mayDefineMain(StringRef Text) {
  for (size_t At = findCall(Text, "main"); At != None;
       At = findCall(Text, "main", At + 1))
    if (At > 0 && isSpace(Text[At - 1]) &&
        !Text.take_front(At).rtrim().ends_with("void"))
      return true;
  return Text.contains("WinMain(");
}

} // namespace

TextFacts scanText(StringRef Text) {
  TextFacts Facts{.Opaque = Text.contains('\0')};
  Text.consume_front("\xEF\xBB\xBF");
  for (StringRef Line : split(Text, '\n'))
    if (Line = Line.ltrim(); Line.consume_front("#"))
      scanDirective(Line, Facts);
  Facts.MayLaunch =
      Text.contains("<<<") || findLaunch(Text, 0) || namesLaunchFunction(Text);
  Facts.MayDefineKernel = Text.contains("__global__");
  Facts.TestsArchitecture = testsArchitecture(Text);
  Facts.MayDefineMain = mayDefineMain(Text);
  return Facts;
}

std::optional<std::string> joinLaunchBrackets(StringRef Text) {
  std::optional<std::string> Joined;
  auto Join = [&](size_t Begin, size_t End) {
    if (End - Begin == 3)
      return;
    if (!Joined)
      Joined = Text.str();
    std::fill_n(Joined->data() + Begin, End - Begin, ' ');
    std::fill_n(Joined->data() + Begin, 3, Text[Begin]);
  };
  for (auto Launch = findLaunch(Text, 0); Launch;
       Launch = findLaunch(Text, Launch->CloseEnd)) {
    Join(Launch->Open, Launch->OpenEnd);
    Join(Launch->Close, Launch->CloseEnd);
  }
  return Joined;
}

} // namespace launchlint
