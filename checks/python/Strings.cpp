// How sources are put together: literals, formatting, and files.
#include "python/Libraries.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace launchlint::python {
namespace {

constexpr size_t Nowhere = StringRef::npos;

/// The value for a field of a pattern, by its name or its position.
Argument fieldOf(Interpreter &I, const Call &Given, StringRef Name,
                 size_t &Next) {
  size_t Position = Name.empty() ? Next++ : SIZE_MAX;
  Name.getAsInteger(10, Position);
  Argument Found = Given.find(Position, Name);
  if (const Dictionary *Table =
          Found.Is ? nullptr : I.get<Dictionary>(Given.find(0)))
    for (const auto &[Key, Item] : Table->Items)
      if (as<MappedText>(Key) && as<MappedText>(Key)->text() == Name)
        Found = {Item, Given.Where};
  return Found.Is
             ? Found
             : Argument{I.make(Unknown{Name.empty() ? "value" : Name.str()}),
                        Given.Where};
}

/// \p Field gets the text from a \p Sign on, and gives the name in it and its
/// length. A sign that is written twice stands for itself.
Value *fill(Interpreter &I, MappedText Pattern, StringRef Signs,
            uint8_t Quoting, const Call &Given,
            std::pair<StringRef, size_t> (*Field)(StringRef)) {
  Pattern.addQuoting(Quoting);
  const StringRef Text = Pattern.text();
  MappedText Filled;
  size_t Next = 0;
  for (size_t At = 0; At < Text.size();) {
    const size_t Sign = std::min(Text.find_first_of(Signs, At), Text.size());
    Filled += Pattern.slice(At, Sign);
    const StringRef Rest = Text.substr(Sign);
    if (Rest.size() < 2 || Rest[0] == Rest[1]) {
      Filled.append(Rest.take_front(), Pattern.originOf(Sign, Sign + 2));
      At = Sign + 2;
      continue;
    }
    const auto [Name, Length] = Field(Rest);
    At = Sign + std::clamp<size_t>(Length, 1, Rest.size());
    Argument Part = fieldOf(I, Given, Name, Next);
    const Number *Computed = I.get<Number>(Part);
    const MappedText Own = Computed && !Computed->Constant && !Name.empty()
                               ? Given.Where.standIn(identifierFor(Name))
                               : textOf(I, Part);
    Filled += I.get<MappedText>(Part)
                  ? Own
                  : MappedText(Own.text(), Pattern.originOf(Sign, At));
  }
  return I.make(std::move(Filled));
}

Value *format(Interpreter &I, const Call &C) {
  return fill(I, *as<MappedText>(C.Self), "{}", quoting::Braces, C,
              [](StringRef Rest) {
                return std::pair(Rest.slice(1, Rest.find_first_of("}:!")),
                                 Rest.find('}') + 1);
              });
}

Value *substitute(Interpreter &I, const Call &C) {
  return fill(I, *as<MappedText>(C.Self), "$", 0, C, [](StringRef Rest) {
    const bool HasBraces = Rest.starts_with("${");
    const StringRef Name =
        Rest.substr(HasBraces ? 2 : 1).take_while([](char Next) {
          return llvm::isAlnum(Next) || Next == '_';
        });
    return std::pair(Name, Name.size() + (HasBraces ? 3 : 1));
  });
}

Value *replace(Interpreter &I, const Call &C) {
  const MappedText &Whole = *as<MappedText>(C.Self);
  const MappedText *Old = I.get<MappedText>(C.find(0));
  if (!Old || Old->size() == 0 || C.Positional.size() != 2)
    return nullptr;
  const MappedText New = textOf(I, C.find(1));
  MappedText Result;
  size_t At = 0;
  for (size_t Next = 0; (Next = Whole.text().find(Old->text(), At)) != Nowhere;
       At = Next + Old->size())
    Result += Whole.slice(At, Next) +
              MappedText(New.text(), Whole.originOf(Next, Next + Old->size()));
  return I.make(Result + Whole.slice(At));
}

Value *join(Interpreter &I, const Call &C) {
  const std::optional<Values> Items = I.itemsOf(C.find(0).Is, C.Where);
  if (!Items)
    return nullptr;
  MappedText All;
  for (const auto [Position, Each] : llvm::enumerate(*Items)) {
    if (Position > 0)
      All += *as<MappedText>(C.Self);
    All += textOf(I, {Each, C.Where});
  }
  return I.make(std::move(All));
}

Value *split(Interpreter &I, const Call &C) {
  llvm::SmallVector<StringRef> Words;
  llvm::SplitString(as<MappedText>(C.Self)->text(), Words);
  Sequence All;
  for (const StringRef Word : Words)
    All.Items.push_back(I.make(C.Where.standIn(Word)));
  return C.Positional.empty() ? I.make(std::move(All)) : nullptr;
}

/// For what changes only blanks or the encoding.
Value *keepSelf(Interpreter & /*I*/, const Call &C) { return C.Self; }
Value *keepArgument(Interpreter & /*I*/, const Call &C) { return C.find(0).Is; }

Value *toText(Interpreter &I, const Call &C) {
  return !C.find(0).Is || I.get<Path>(C.find(0)) ? C.find(0).Is
                                                 : I.make(textOf(I, C.find(0)));
}

Value *joinPath(Interpreter &I, const Call &C) {
  llvm::SmallString<128> Whole(C.Self ? as<Path>(C.Self)->Name : "");
  for (const Argument &Each : C.Positional) {
    if (!I.get<Path>(Each) && !I.get<MappedText>(Each))
      return nullptr;
    llvm::sys::path::append(Whole, textOf(I, Each).text());
    if (C.Name == "open")
      break;
  }
  return I.make(Path{Whole.str().str()});
}

Value *folderOf(Interpreter &I, const Call &C) {
  const Path *File = C.Self ? as<Path>(C.Self) : I.get<Path>(C.find(0));
  if (!File)
    return nullptr;
  Value *Folder = I.make(Path{llvm::sys::path::parent_path(File->Name).str()});
  return C.Name == "with_name" && C.find(0).Is
             ? I.operate(Folder, "/", C.find(0).Is, C.Where)
             : Folder;
}

/// A relative name may start at the script's folder or at one above it.
Value *read(Interpreter &I, const Call &C) {
  const std::string &Name = as<Path>(C.Self)->Name;
  for (const SavedCell &Each : llvm::reverse(I.script()->Saved))
    if (Each.Name == llvm::sys::path::remove_leading_dotslash(Name))
      return I.make(Each.Source);
  const SourceFile *File = nullptr;
  if (llvm::sys::path::is_absolute(Name))
    File = I.Files.open(Name);
  else
    for (StringRef Folder = I.script()->File.Path; !File && Folder.size() > 1;)
      File = I.Files.open(
          ((Folder = llvm::sys::path::parent_path(Folder)) + "/" + Name).str());
  constexpr size_t MaxBytes = 1 << 20;
  return File && File->Text.size() < MaxBytes ? I.make(MappedText(*File))
                                              : nullptr;
}

constexpr Row Rows[] = {
    {"str.format", format},
    {"str.{,safe_}substitute", substitute},
    {"str.replace", replace},
    {"str.join", join},
    {"str.split", split},
    {"str.{strip,lstrip,rstrip,encode,decode} Path.{resolve,absolute,open}",
     keepSelf},
    {"textwrap.dedent string.Template inspect.cleandoc os.fspath "
     "os.path.{abspath,realpath,normpath}",
     keepArgument},
    {"str", toText},
    {"open {,pathlib.}Path os.path.join Path.joinpath", joinPath},
    {"{os.path.dirname,Path.with_name}", folderOf},
    {"Path.{read,read_text}", read},
};

} // namespace

Table stringCalls() { return Rows; }

MappedText textOf(Interpreter &I, const Argument &Given) {
  Value *Of = I.resolve(Given.Is, Given.Where);
  if (const MappedText *Text = as<MappedText>(Of))
    return *Text;
  if (const Path *File = as<Path>(Of))
    return Given.Where.standIn(File->Name);
  if (const Number *Known = as<Number>(Of); Known && Known->Constant)
    return Given.Where.standIn(
        Known->Is == Number::Real
            ? std::to_string(*Known->Constant)
            : std::to_string(static_cast<int64_t>(*Known->Constant)));
  Unknown *Other = as<Unknown>(Of);
  const Number *Usual = Other ? as<Number>(Other->Default) : nullptr;
  if (!Other || !(Usual ? Usual->Constant.has_value()
                        : as<MappedText>(Other->Default) != nullptr))
    return Given.Where.standIn(
        identifierFor(Other ? Other->Name : Given.Where.text()));
  MappedText Default = textOf(I, {Other->Default, Given.Where});
  if (I.Assumption.empty())
    I.Assumption = "'" + Other->Name + "' keeps its default";
  // So it is in the rest of the code too.
  if (Usual && Other->AsNumber)
    I.requireEqual(*Other->AsNumber, *Usual, Given.Where);
  *Of = Value(*Other->Default);
  return Default;
}

Value *formatWithPercent(Interpreter &I, const MappedText &Pattern,
                         const Argument &Parts) {
  Call Given{Parts.Where};
  for (Value *Each :
       I.itemsOf(Parts.Is, Parts.Where).value_or(Values{Parts.Is}))
    Given.Positional.push_back({Each, Parts.Where});
  return fill(I, Pattern, "%", quoting::Percent, Given, [](StringRef Rest) {
    const StringRef Name =
        Rest.starts_with("%(") ? Rest.slice(2, Rest.find(')')) : "";
    return std::pair(
        Name,
        Rest.find_if(llvm::isAlpha, 1 + Name.size() + (Name.empty() ? 0 : 2)) +
            1);
  });
}

Value *Interpreter::evaluateString(Node Literal) {
  MappedText All;
  uint8_t Quoting = 0;
  for (const Node Part : Literal.children()) {
    if (Part.kind() == "string") {
      All += *as<MappedText>(evaluateString(Part));
    } else if (const StringRef Text = Part.text();
               Part.kind() == "string_start") {
      Quoting = quoting::String |
                (Text.contains_insensitive('r') ? 0 : quoting::Escapes) |
                (Text.contains_insensitive('f') ? quoting::Braces : 0) |
                (Text.count(Text.back()) == 1 ? quoting::OneLine : 0);
    } else if (Part.kind() == "string_content") {
      All += unquote(Part.mapped(), Quoting);
    } else if (Part.kind() == "interpolation") {
      const Node Inner = Part["expression"];
      All += textOf(*this, {evaluate(Inner), Inner});
    }
  }
  return make(std::move(All));
}

} // namespace launchlint::python
