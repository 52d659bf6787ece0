#include "python/Interpreter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using llvm::StringRef;
using llvm::sys::path::parent_path;

namespace launchlint::python {
namespace {

/// A package's `__init__` may import all of a large project.
constexpr size_t MaxModules = 24;

/// These have tables, also where the project is the library itself.
bool isLibrary(StringRef Dotted) {
  return llvm::is_contained({"cupy", "pycuda", "numpy", "torch", "cuda", "math",
                             "os", "pathlib", "string", "textwrap"},
                            Dotted.split('.').first);
}

} // namespace

Scope &Interpreter::load(const Script &Code, bool IsMain) {
  Scope &Module = Scopes.emplace_back(Scope{.In = &Code});
  Modules[&Code] = make(Object{Object::Module, &Module});
  Module.Names["__name__"] =
      make(Code.root().standIn(IsMain ? "__main__" : "module"));
  Module.Names["__file__"] = make(Path{Code.File.Path});
  Frame Top{truth(true, {})};
  const llvm::SaveAndRestore InModule(Own, &Module);
  const llvm::SaveAndRestore InFrame(Running, &Top);
  const llvm::SaveAndRestore Always(Guard, Top.Entered);
  const llvm::SaveAndRestore Counted(Records, IsMain);
  const llvm::SaveAndRestore Outside(Loops, 0U);
  // One failing cell does not stop a notebook.
  for (const Node Statement : Code.root().children()) {
    run(Statement);
    Guard = Top.Entered;
  }
  if (Code.code().text().contains("global "))
    Code.root().walk([&](Node Each) {
      if (Each.kind() == "global_statement")
        for (const Node Name : Each.children())
          if (Value *Held = lookUp(Name);
              !as<None>(Held) && !as<Imported>(Held))
            assign(Name, unknown(Name, !as<Number>(Held)));
      return true;
    });
  return Module;
}

/// It is looked for from the script's folder upwards, and in `src` there.
Value *Interpreter::findModule(StringRef Dotted, const Script &From) {
  const size_t Dots = Dotted.size() - Dotted.ltrim('.').size();
  const std::string Relative =
      llvm::join(llvm::split(Dotted.drop_front(Dots), '.'), "/");
  StringRef Folder = From.File.Path;
  for (size_t Up = 0; Up < std::max<size_t>(Dots, 1); ++Up)
    Folder = parent_path(Folder);
  for (; Folder.size() > 1 && !isLibrary(Dotted);
       Folder = Dots > 0 ? "" : parent_path(Folder))
    for (const StringRef Below : {"/", "/src/"})
      for (const StringRef Suffix : {".py", "/__init__.py"}) {
        const Script *Code =
            Files.script((Folder + Below + Relative + Suffix).str());
        if (Code && !Modules.contains(Code) && Modules.size() < MaxModules)
          load(*Code, /*IsMain=*/false);
        if (Modules.contains(Code))
          return Modules[Code];
      }
  return make(Imported{Dotted.str()});
}

/// A module is loaded only when one of its names is used.
void Interpreter::runImport(Node Statement) {
  const Node From = Statement["module_name"];
  for (const Node Each : Statement.children()) {
    if (From && Each.begin() == From.begin())
      continue;
    if (Each.kind() == "wildcard_import") {
      if (const Object *Module = as<Object>(findModule(From.text(), *Own->In)))
        Own->Names.insert(Module->Members->Names.begin(),
                          Module->Members->Names.end());
      continue;
    }
    const Node Alias = Each["alias"];
    StringRef Name = Alias ? Each["name"].text() : Each.text();
    if (!From && !Alias)
      Name = Name.split('.').first;
    Own->Names[(Alias ? Alias.text() : Name).str()] =
        make(Import{From.text().str(), Name.str(), Own->In});
  }
}

Value *Interpreter::follow(const Import &Wanted, Node At) {
  if (Wanted.From.empty())
    return findModule(Wanted.Name, *Wanted.By);
  Value *Module = findModule(Wanted.From, *Wanted.By);
  const Object *Known = as<Object>(Module);
  // A package may import its own part, under the same name.
  if (Value *Member = Known ? Known->Members->Names[Wanted.Name] : nullptr;
      Member && as<Import>(Member) != &Wanted)
    return resolve(Member, At);
  const StringRef Dot = StringRef(Wanted.From).ends_with(".") ? "" : ".";
  return findModule((Wanted.From + Dot + Wanted.Name).str(), *Wanted.By);
}

} // namespace launchlint::python
