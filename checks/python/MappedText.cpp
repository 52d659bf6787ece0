#include "python/MappedText.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using llvm::StringRef;

namespace launchlint::python {
namespace {

/// What the escape at the start of \p Rest means, and how long it is.
std::pair<std::string, size_t> readEscape(StringRef Rest, bool IsJson) {
  constexpr StringRef Letters = "ntrabfv0\\'\"/",
                      Meanings("\n\t\r\a\b\f\v\0\\'\"/", 12);
  if (Rest.starts_with("\\\n") || Rest.starts_with("\\\r\n"))
    return {"", Rest.find('\n') + 1};
  const char Letter = Rest.size() > 1 ? Rest[1] : ' ';
  const size_t Digits = Letter == 'x' ? 2 : Letter == 'u' ? 4 : 0;
  if (unsigned Code = 0;
      Digits > 0 && !Rest.substr(2, Digits).getAsInteger(16, Code)) {
    std::array<char, UNI_MAX_UTF8_BYTES_PER_CODE_POINT> Bytes{};
    char *End = Bytes.data();
    // Half of a surrogate pair has no form, and can only be in a comment.
    return {llvm::ConvertCodePointToUTF8(Code, End)
                ? std::string(Bytes.data(), End)
                : "?",
            2 + Digits};
  }
  if (const size_t At = Letters.find(Letter);
      At != StringRef::npos && (IsJson || Letter != '/'))
    return {{Meanings[At]}, 2};
  return {"\\", 1};
}

std::string replaced(StringRef Text, StringRef Old, StringRef New) {
  return llvm::join(llvm::split(Text, Old), New);
}

std::string escaped(StringRef Text, bool IsOneLine) {
  std::string Written = replaced(Text, "\\", "\\\\");
  if (!IsOneLine)
    return Written;
  for (const auto &[Old, New] :
       {std::pair("\"", "\\\""), {"\n", "\\n"}, {"\r", "\\r"}, {"\t", "\\t"}})
    Written = replaced(Written, Old, New);
  return Written;
}

} // namespace

MappedText::MappedText(const SourceFile &File) {
  Text = File.Text.substr(File.firstLine());
  Origins.reserve(Text.size());
  for (unsigned At = File.firstLine(); At < File.Text.size(); ++At)
    Origins.push_back({&File, At, At + 1, 0, true});
}

MappedText::MappedText(StringRef Text, Origin For) {
  For.IsVerbatim = false;
  append(Text, For);
}

std::vector<const SourceFile *> MappedText::files() const {
  std::vector<const SourceFile *> Files;
  for (const Origin &Byte : Origins)
    if (Byte.File && !llvm::is_contained(Files, Byte.File))
      Files.push_back(Byte.File);
  return Files;
}

Origin MappedText::originOf(size_t Begin, size_t End) const {
  if (Origins.empty())
    return {};
  Origin Whole = Origins[std::min(Begin, size() - 1)];
  if (Begin >= size())
    Whole.Begin = Whole.End;
  if (End <= Begin || Begin >= size())
    Whole.End = Whole.Begin;
  else if (const Origin &Last = Origins[std::min(End, size()) - 1];
           Last.File == Whole.File && Last.End > Whole.Begin)
    Whole.End = Last.End;
  return Whole;
}

MappedText MappedText::slice(size_t Begin, size_t End) const {
  MappedText Part;
  Part.Text = text().slice(Begin, End);
  Part.Origins = origins().slice(std::min(Begin, size()), Part.size());
  return Part;
}

void MappedText::append(StringRef Bytes, Origin From) {
  Text += Bytes;
  Origins.resize(Text.size(), From);
}

MappedText &MappedText::operator+=(const MappedText &More) {
  Text += More.Text;
  Origins.insert(Origins.end(), More.Origins.begin(), More.Origins.end());
  return *this;
}

void MappedText::addQuoting(uint8_t More) {
  for (Origin &Each : Origins)
    Each.Quoting |= More;
}

MappedText unquote(const MappedText &Written, uint8_t Quoting) {
  MappedText Meant;
  for (size_t At = 0; At < Written.size();) {
    const StringRef Rest = Written.text().substr(At);
    std::pair<std::string, size_t> Next{{Rest.front()}, 1};
    if (Rest.front() == '\\' && (Quoting & (quoting::Escapes | quoting::Json)))
      Next = readEscape(Rest, Quoting & quoting::Json);
    else if ((Quoting & quoting::Braces) &&
             (Rest.starts_with("{{") || Rest.starts_with("}}")))
      Next.second = 2;
    Meant.append(Next.first, Written.originOf(At, At + Next.second));
    At += Next.second;
  }
  Meant.addQuoting(Quoting);
  return Meant;
}

std::optional<std::string> quote(StringRef Text, uint8_t Quoting) {
  const bool IsOneLine = Quoting & quoting::OneLine;
  if ((Quoting & quoting::String) &&
      (Text.contains('\'') || Text.contains("\"\"") ||
       (IsOneLine && !(Quoting & quoting::Escapes) &&
        Text.find_first_of("\"\n") != StringRef::npos)))
    return std::nullopt;
  std::string Written = Text.str();
  if (Quoting & quoting::Percent)
    Written = replaced(Written, "%", "%%");
  if (Quoting & quoting::Braces)
    Written = replaced(replaced(Written, "{", "{{"), "}", "}}");
  if (Quoting & quoting::Escapes)
    Written = escaped(Written, IsOneLine);
  return Quoting & quoting::Json ? escaped(Written, true) : Written;
}

} // namespace launchlint::python
