#include "python/HostCode.h"

#include "llvm/ADT/SparseBitVector.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace launchlint::python {
namespace {

bool isInName(char Next) { return llvm::isAlnum(Next) || Next == '_'; }

/// Outside its strings.
llvm::SmallVector<StringRef> wordsIn(StringRef Code) {
  llvm::SmallVector<StringRef> Words;
  while (!Code.empty())
    if (Code.consume_front("\"")) {
      Code = Code.split('"').second;
    } else {
      Words.push_back(Code.take_while(isInName));
      Code = Code.drop_front(std::max<size_t>(Words.back().size(), 1));
    }
  return Words;
}

} // namespace

std::string identifierFor(StringRef Text) {
  constexpr size_t Longest = 40;
  constexpr StringRef Reserved =
      " alignas alignof asm auto bitand bitor bool case catch char compl "
      "concept"
      " const constexpr decltype default delete dim3 do double enum explicit"
      " export extern false float friend goto inline int launchlint long "
      "mutable"
      " namespace new noexcept nullptr operator private protected public"
      " register requires short signed sizeof static struct switch template"
      " this throw true typedef typeid typename typeof union unsigned using"
      " virtual void volatile xor  ";
  std::string Name = Text.take_front(Longest).str();
  std::ranges::replace_if(Name, std::not_fn(isInName), '_');
  if (Reserved.contains(" " + Name + " ") || llvm::isDigit(Name.front()))
    Name.insert(0, "py_");
  return Name;
}

std::string quoted(StringRef Text) {
  std::string Plain = Text.str();
  std::ranges::replace(Plain, '"', '\'');
  std::ranges::replace_if(
      Plain, [](char Next) { return Next == '\\' || !llvm::isPrint(Next); },
      ' ');
  return '"' + Plain + '"';
}

std::string HostCode::freshName(StringRef Wanted) {
  const std::string Stem = identifierFor(Wanted);
  std::string Name = Stem;
  for (unsigned Count = 2; !Names.insert(Name).second; ++Count)
    Name = Stem + "_" + llvm::utostr(Count);
  return Name;
}

Number HostCode::declare(StringRef Kind, StringRef Name, Node At) {
  return bind(
      Name,
      {.Code = At.standIn("launchlint::" + Kind + "(" + quoted(Name) + ")"),
       .Is = Kind == "flag" ? Number::Truth : Number::Integer,
       .Least = Kind == "flag" ? 0 : 1},
      At);
}

Number HostCode::bind(StringRef Name, Number Value, Node At) {
  const std::string Own = freshName(Name);
  Statements.push_back(
      {At.standIn((Value.Is == Number::Real ? "  double " : "  long ") + Own +
                  " = ") +
           Value.Code + At.standIn(";\n"),
       Own});
  Value.Code = At.standIn(Own);
  Value.Binds = Number::Primary;
  return Value;
}

MappedText HostCode::bindPointer(StringRef Name, const MappedText &Value,
                                 Node At) {
  const std::string Own = freshName(Name);
  Statements.push_back(
      {At.standIn("  auto *" + Own + " = ") + Value + At.standIn(";\n"), Own});
  return At.standIn(Own);
}

void HostCode::require(const Number &Holds, Node At) {
  if (!Holds.is(true))
    Statements.push_back(
        {At.standIn("  __builtin_assume(") + Holds.Code + At.standIn(");\n")});
}

void HostCode::addLaunch(size_t Program, MappedText Statement) {
  Statements.push_back({.Code = std::move(Statement), .Launches = Program});
}

MappedText HostCode::bodyFor(size_t Program) const {
  // For each statement, those that it rests on, itself among them.
  std::vector<llvm::SparseBitVector<>> RestsOn(Statements.size());
  llvm::StringMap<size_t> Definitions;
  llvm::SparseBitVector<> Kept;
  for (const auto [I, Each] : llvm::enumerate(Statements)) {
    RestsOn[I].set(I);
    for (const StringRef Word : wordsIn(Each.Code.text()))
      if (const auto Found = Definitions.find(Word); Found != Definitions.end())
        RestsOn[I] |= RestsOn[Found->second];
    if (!Each.Defines.empty())
      Definitions[Each.Defines] = I;
    if (Each.Launches == Program)
      Kept |= RestsOn[I];
  }
  for (bool Grew = !Kept.empty(); std::exchange(Grew, false);)
    for (const auto [I, Each] : llvm::enumerate(Statements))
      if (Each.Defines.empty() && !Each.Launches && Kept.intersects(RestsOn[I]))
        Grew |= (Kept |= RestsOn[I]);
  MappedText Body;
  for (const unsigned I : Kept)
    Body += Statements[I].Code;
  return Body;
}

} // namespace launchlint::python
