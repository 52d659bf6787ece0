#include "python/Interpreter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <set>

using llvm::StringRef;

namespace launchlint::python {
namespace {

/// For one entry point, whose branches choose among sources or kernels.
constexpr unsigned MaxRuns = 8;

/// What HostCode calls. library/Python.cpp gives the meanings, which it
/// does only for a system header; the line markers make it one.
constexpr llvm::StringLiteral Declarations = R"(
# 1 "launchlint" 3
namespace launchlint {
long input(const char *), axis(const char *), flag(const char *), opaque(const char *);
void *array(const char *name, long elements, long elementBytes, bool isWritten);
enum untyped : long {};
enum integer : long {};
enum real : long {};
template <int> struct entry {};
}
template <class K, class... A>
cudaError_t cudaLaunchFromPython(K *, int library, dim3 grid, dim3 block, long shared, A...);
# 1 "python"
)";

/// A function of the module, or a method of one of its classes.
struct EntryPoint {
  StringRef Class, Name;
  Node Definition;
};

void findEntryPoints(Node Body, StringRef Class, std::vector<EntryPoint> &All) {
  Body.walk([&](Node Each) {
    if (Each.kind() == "function_definition")
      All.push_back({Class, Each["name"].text(), Each});
    else if (Each.kind() == "class_definition" && Class.empty())
      findEntryPoints(Each["body"], Each["name"].text(), All);
    return Each.kind() != "function_definition" &&
           Each.kind() != "class_definition";
  });
}

class Extractor {
public:
  Extractor(const Script &Code, Sources &Files) : Code(Code), Files(Files) {}

  Extraction run() {
    for (const SavedCell &Each : Code.Saved)
      addCell(Each);
    follow({.Name = "module", .Definition = Code.root()});
    followFunctions();
    Extraction Result;
    for (auto [I, Each] : llvm::enumerate(Found.Programs))
      finish(Each, Entries[I], Result);
    for (Gap &Each : llvm::make_second_range(Found.Sites))
      if (Each.Reason.empty())
        Result.Followed.push_back(Each.Where);
      else
        Result.Gaps.push_back(std::move(Each));
    findUnusedSources(Result);
    Result.Programs = std::move(Found.Programs);
    return Result;
  }

private:
  struct HostFunctions {
    MappedText Code;
    llvm::StringSet<> Bodies;
    std::set<std::string> Names;
  };

  void addCell(const SavedCell &Cell) {
    const StringRef Suffix = llvm::sys::path::extension(Cell.Name);
    const bool IsHeader = llvm::is_contained({".h", ".cuh", ".hpp"}, Suffix);
    if (Cell.Name.empty() || IsHeader || Suffix == ".cu")
      Found.Programs.push_back({.Code = Cell.Source,
                                .Options = Cell.Options,
                                .CompiledAt = Cell.Source.originOf(0, 0),
                                .HeaderName = IsHeader ? Cell.Name : ""});
  }

  /// Callers come first, as they tell what the others are given. What a module
  /// offers to importers may be given anything, whatever its own test passes.
  void followFunctions() {
    std::vector<EntryPoint> All;
    findEntryPoints(Code.root(), "", All);
    const StringRef Text = Code.code().text();
    if (Text.contains("__main__"))
      for (const EntryPoint &Each : All)
        if (Each.Class.empty() && !Each.Name.starts_with("_") &&
            !Each.Definition["parameters"].children().empty())
          Found.CalledFunctions.erase(Each.Definition.identity());
    for (const bool IsCalled : {false, true})
      for (const EntryPoint &Each : All)
        if (IsCalled == (Text.count((Each.Name + "(").str()) > 1) &&
            !Found.CalledFunctions.contains(Each.Definition.identity()))
          follow(Each);
  }

  void follow(const EntryPoint &Entry) {
    std::vector<bool> Choices;
    std::set<size_t> Launched;
    for (unsigned Runs = 0; Runs < MaxRuns; ++Runs) {
      Interpreter Run(Files, Found, Choices);
      const bool IsMain = Entry.Definition.kind() == "module";
      Scope &Module = Run.load(Code, IsMain);
      if (!IsMain)
        Run.enter(Entry.Class.empty() ? nullptr
                                      : Module.Names[Entry.Class.str()],
                  Run.make(Function{Entry.Definition, &Module}));
      for (size_t I = 0; I < Found.Programs.size(); ++I)
        if (addHostFunction(Entry, Run, I))
          Launched.insert(I);
      if (Run.isExhausted())
        return Found.note(Code.root().first(),
                          "the Python code is too large to follow to its end");
      Choices = std::move(Run.Choices);
      while (!Choices.empty() && !Choices.back())
        Choices.pop_back();
      if (Choices.empty())
        return;
      Choices.back() = false;
    }
    for (const size_t I : Launched)
      Found.Programs[I].Caveats.push_back(
          unknownBecause("'" + Entry.Name.str() +
                         "' has more ways to its launches than are followed"));
  }

  bool addHostFunction(const EntryPoint &Entry, const Interpreter &Run,
                       size_t Program) {
    const MappedText Body = Run.Host.bodyFor(Program);
    HostFunctions &Known = Entries[Program];
    if (Body.size() == 0)
      return false;
    if (!Run.Assumption.empty())
      Found.Programs[Program].Caveats.push_back(assuming(Run.Assumption));
    // Two calls may read alike and still be two launches.
    const Origin End = Body.originOf(Body.size(), Body.size());
    if (!Known.Bodies.insert(Body.text().str() + llvm::utostr(End.End)).second)
      return true;
    const std::string Name = identifierFor(Entry.Name);
    Known.Names.insert(Name);
    for (const StringRef Variable : Run.Host.names().keys())
      if (Body.text().contains(Variable))
        Known.Names.emplace(Variable);
    Known.Code +=
        Entry.Definition.standIn("void " + Name + "(launchlint::entry<" +
                                 llvm::utostr(Known.Bodies.size()) + ">) {\n");
    Known.Code += Body;
    Known.Code += Entry.Definition.standIn("}\n");
    return true;
  }

  static void finish(Program &Own, const HostFunctions &Host,
                     Extraction &Result) {
    if (Host.Bodies.empty()) {
      if (Own.IsLaunchedByPython && Own.Code.text().contains("__global__"))
        Result.Gaps.push_back(
            {Own.CompiledAt, "no launch of this source's kernels was found"});
      return;
    }
    Result.Followed.push_back(Own.CompiledAt);
    Own.HostCodeAt = Own.Code.size();
    std::string Start = "\n";
    for (const std::string &Name : Host.Names)
      Start += "#undef " + Name + "\n";
    Own.Code += MappedText(Start + Declarations.str() + "namespace python {\n",
                           Own.CompiledAt);
    Own.Code += Host.Code;
    Own.Code += MappedText("}\n", Own.CompiledAt);
  }

  /// A string with a kernel that reaches no compiler may still be compiled by
  /// code that was not followed.
  void findUnusedSources(Extraction &Result) const {
    constexpr llvm::StringLiteral Keyword = "__global__ ";
    llvm::DenseSet<unsigned> Used;
    for (const Program &Each : Found.Programs)
      for (size_t At = Each.Code.text().find(Keyword); At != StringRef::npos;
           At = Each.Code.text().find(Keyword, At + 1))
        if (const Origin &From = Each.Code.origins()[At];
            From.File == &Code.File)
          Used.insert(From.Begin);
    const bool HasLostSource = llvm::any_of(Result.Gaps, [&](const Gap &Each) {
      return Each.Where.File == &Code.File &&
             StringRef(Each.Reason).starts_with("its source");
    });
    Code.root().walk([&](Node Each) {
      const bool IsDocumentation = Each.kind() == "expression_statement" &&
                                   Each.first().kind() == "string";
      if (Each.kind() != "string")
        return !IsDocumentation && Each.text().contains(Keyword);
      if (const size_t At = Each.text().find(Keyword);
          At != StringRef::npos && Each.text().substr(At).contains("void") &&
          !HasLostSource &&
          !Used.contains(Code.code().origins()[Each.begin() + At].Begin))
        Result.Gaps.push_back(
            {Code.code().originOf(Each.begin(), Each.begin() + 1),
             "this string is not seen to reach a compiler"});
      return false;
    });
  }

  const Script &Code;
  Sources &Files;
  Discoveries Found;
  std::map<size_t, HostFunctions> Entries;
};

} // namespace

const SourceFile *Sources::open(StringRef Path) {
  llvm::SmallString<128> Plain(Path);
  llvm::sys::path::remove_dots(Plain, /*remove_dot_dot=*/true);
  const auto [Known, IsNew] = Files.try_emplace(Plain.str().str());
  Entry &Own = Known->second;
  if (IsNew)
    Own.Text = Read(Plain);
  if (IsNew && Own.Text)
    Own.File = {Known->first, *Own.Text};
  return Own.Text ? &Own.File : nullptr;
}

const Script *Sources::script(StringRef Path) {
  const SourceFile *File = open(Path);
  if (!File)
    return nullptr;
  std::unique_ptr<Script> &Parsed = Files[File->Path].Parsed;
  if (!Parsed)
    Parsed = std::make_unique<Script>(*File);
  return Parsed.get();
}

void Discoveries::note(Node Site, std::string Reason, std::string Kernel) {
  const auto [Known, IsNew] = Sites.try_emplace(Site.identity());
  if (IsNew || Reason.empty())
    Known->second = {Site.origin(), std::move(Reason), std::move(Kernel)};
}

size_t Discoveries::add(Program New) {
  const auto Known = llvm::find_if(Programs, [&](const Program &Each) {
    return Each.CompiledAt.File == New.CompiledAt.File &&
           Each.CompiledAt.Begin == New.CompiledAt.Begin &&
           Each.Code.text() == New.Code.text() && Each.Options == New.Options;
  });
  if (Known != Programs.end())
    return Known - Programs.begin();
  Programs.push_back(std::move(New));
  return Programs.size() - 1;
}

bool mayHoldCuda(StringRef Text) {
  return llvm::any_of(std::array{"__global__", "load_inline", "cupy", "pycuda",
                                 "cuda.core", "RawKernel", "SourceModule"},
                      [&](const char *Word) { return Text.contains(Word); });
}

Extraction extract(const Script &Code, Sources &Files) {
  return Extractor(Code, Files).run();
}

} // namespace launchlint::python
