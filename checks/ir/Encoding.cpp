// Every number is a LEB128, and every pointer the number of what it points to.

#include "ir/Encoding.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/LEB128.h"

namespace launchlint::ir {
namespace {

constexpr size_t MaxNumberBytes = 10;

template <typename T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;

template <typename Visitor> void contents(auto &Whole, Visitor &Visit) {
  Visit(Whole.Path, Whole.Sources, Whole.ErrorHandler, Whole.AssertionMacro,
        Whole.DisabledChecks, Whole.Sites, Whole.Templates);
  auto Each = [&](auto &All) {
    for (auto &Item : All)
      Visit(Item);
  };
  Each(Whole.Types);
  Each(Whole.Classes);
  Each(Whole.Globals);
  Each(Whole.Functions);
}

class Writer {
public:
  explicit Writer(Module &In) : Files(In.Files) {}

  void operator()(const auto &...Values) { (write(Values), ...); }
  std::string Bytes;

private:
  template <Number T> void write(T Value) {
    std::array<uint8_t, MaxNumberBytes> Encoded;
    const unsigned Length =
        llvm::encodeSLEB128(static_cast<int64_t>(Value), Encoded.data());
    Bytes.append(Encoded.begin(), Encoded.begin() + Length);
  }
  void write(const std::string &Text) {
    write(Text.size());
    Bytes += Text;
  }
  void write(const Span &Where) {
    if (!Where.valid())
      return write(0);
    if (LastFile >= Files.size() || Files[LastFile] != Where.File)
      LastFile = llvm::find(Files, Where.File) - Files.begin();
    if (LastFile == Files.size())
      Files.push_back(Where.File);
    (*this)(LastFile + 1, Where.Begin, Where.End - Where.Begin,
            Where.macros().size() * 2 + size_t{Where.Exact});
    for (const Span &Step : Where.macros())
      write(Step);
  }
  template <typename T> void write(const T *Entity) {
    write(Entity ? Entity->Number + 1 : 0);
  }
  template <typename T> void write(const std::optional<T> &Maybe) {
    write(Maybe.has_value());
    if (Maybe)
      write(*Maybe);
  }
  template <typename T> void write(const std::vector<T> &All) {
    write(All.size());
    for (const T &Item : All)
      write(Item);
  }
  template <typename T>
    requires std::is_class_v<T>
  void write(const T &Record) {
    T::fields(Record, *this);
  }

  std::vector<const SourceFile *> &Files;
  size_t LastFile = 0;
};

class Reader {
public:
  Reader(llvm::StringRef Bytes, const Module &In) : Left(Bytes), In(In) {}

  void operator()(auto &...Values) { (read(Values), ...); }
  bool readAll() const { return !Damaged && Left.empty(); }

  /// Whatever is counted takes a byte at least.
  size_t count() { return below(Left.size() + 1); }

private:
  size_t below(size_t Limit) {
    size_t Value = 0;
    read(Value);
    Damaged |= Value >= Limit;
    return Damaged ? 0 : Value;
  }
  template <typename T> const T *oneOf(const std::deque<T> &All) {
    const size_t Position = below(All.size() + 1);
    return Position == 0 ? nullptr : &All[Position - 1];
  }

  template <Number T> void read(T &Value) {
    unsigned Length = 0;
    const char *Problem = nullptr;
    // LLVM would shift a further byte past 64 bits.
    const llvm::StringRef Digits = Left.take_front(MaxNumberBytes);
    Value = static_cast<T>(llvm::decodeSLEB128(Digits.bytes_begin(), &Length,
                                               Digits.bytes_end(), &Problem));
    Damaged |= Problem != nullptr || Left.empty();
    Left = Left.substr(Length);
  }
  void read(std::string &Text) {
    const size_t Length = count();
    Damaged |= Length > Left.size();
    Text = Left.take_front(Length);
    Left = Left.substr(Length);
  }
  void read(Span &Where) {
    const size_t File = below(In.Files.size() + 1);
    if (File == 0)
      return;
    Where.File = In.Files[File - 1];
    (*this)(Where.Begin, Where.End);
    Where.End += Where.Begin;
    const size_t MacrosAndExact = below(Left.size() + 1);
    Where.Exact = MacrosAndExact % 2 == 1;
    std::vector<Span> Macros(MacrosAndExact / 2);
    for (Span &Step : Macros)
      read(Step);
    Where.setMacros(std::move(Macros));
  }
  void read(const Type *&Entity) { Entity = oneOf(In.Types); }
  void read(const Class *&Entity) { Entity = oneOf(In.Classes); }
  void read(const Variable *&Entity) { Entity = oneOf(In.Globals); }
  void read(const Function *&Entity) { Entity = oneOf(In.Functions); }
  template <typename T> void read(std::optional<T> &Maybe) {
    if (below(2) == 1)
      read(Maybe.emplace());
  }
  template <typename T> void read(std::vector<T> &All) {
    All.resize(count());
    for (T &Item : All)
      read(Item);
  }
  template <typename T>
    requires std::is_class_v<T>
  void read(T &Record) {
    T::fields(Record, *this);
  }

  llvm::StringRef Left;
  const Module &In;
  bool Damaged = false;
};

} // namespace

std::string encode(const Body &Code, Module &In) {
  Writer Out(In);
  Out(Code);
  return std::move(Out.Bytes);
}

Body decodeBody(llvm::StringRef Bytes, const Module &In) {
  Body Code;
  Reader From(Bytes, In);
  From(Code);
  if (!From.readAll())
    Code = {.Root = {.Is = Code::TooDeep}};
  return Code;
}

std::string encode(Module &Whole) {
  // Writing the contents completes the list of files, which must come first.
  Writer Contents(Whole), Head(Whole);
  contents(Whole, Contents);
  Head(Whole.Files.size());
  for (const SourceFile *File : Whole.Files)
    Head(File->Path);
  Head(Whole.Types.size(), Whole.Classes.size(), Whole.Globals.size(),
       Whole.Functions.size());
  return Head.Bytes + Contents.Bytes;
}

llvm::Expected<std::unique_ptr<Module>> decodeModule(llvm::StringRef Bytes,
                                                     FileOpener Open) {
  auto Whole = std::make_unique<Module>();
  Reader From(Bytes, *Whole);
  auto Repeat = [&](auto Add) {
    for (size_t Left = From.count(); Left > 0; --Left)
      Add();
  };
  Repeat([&] {
    std::string Path;
    From(Path);
    Whole->Files.push_back(Open(Path));
  });
  Repeat([&] { Whole->addType(); });
  Repeat([&] { Whole->addClass(); });
  Repeat([&] { Whole->addGlobal(); });
  Repeat([&] { Whole->addFunction(); });
  contents(*Whole, From);
  if (!From.readAll())
    return llvm::createStringError("the lowered file is damaged");
  return Whole;
}

} // namespace launchlint::ir
