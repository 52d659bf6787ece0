// How PyTorch, CuPy, PyCUDA and cuda.core compile a source and launch a kernel.
#include "python/Libraries.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace launchlint::python {
namespace {

constexpr size_t ByName = SIZE_MAX;

/// A string, or those of a list, each on lines of its own.
std::optional<MappedText> sourceOf(Interpreter &I, const Argument &Given) {
  MappedText All;
  if (!Given.Is || I.get<None>(Given))
    return All;
  for (Value *Each :
       I.itemsOf(Given.Is, Given.Where).value_or(Values{Given.Is})) {
    const MappedText *Text = I.get<MappedText>({Each, Given.Where});
    if (!Text)
      return std::nullopt;
    All += *Text;
    All += MappedText("\n", Text->size() > 0
                                ? Text->originOf(Text->size(), Text->size())
                                : Given.Where.origin());
  }
  return All;
}

void addOptions(Interpreter &I, const Argument &Given, StringRef Prefix,
                Program &To) {
  if (!Given.Is || I.get<None>(Given))
    return;
  for (Value *Each :
       I.itemsOf(Given.Is, Given.Where).value_or(Values{Given.Is}))
    if (const Argument Option{Each, Given.Where};
        I.get<MappedText>(Option) || I.get<Path>(Option))
      To.Options.push_back((Prefix + textOf(I, Option).text()).str());
    else
      To.Caveats = {assuming("the compiler's options that were not followed "
                             "have no bearing on it")};
}

/// None, with the reason noted, if the source is not followed.
std::optional<size_t> compile(Interpreter &I, const Call &C,
                              const Argument &Source, Program Made) {
  const std::optional<MappedText> Text = sourceOf(I, Source);
  // A name stands for each part that is not known.
  const bool IsKnown =
      Text && llvm::any_of(Text->origins(), std::mem_fn(&Origin::IsVerbatim));
  I.Found.note(C.Where,
               IsKnown ? ""
                       : "its source, " +
                             quoted(Source.Where.text().split('\n').first) +
                             ", is not followed");
  if (!IsKnown)
    return std::nullopt;
  // What a file beside the module includes lies beside that file.
  for (const SourceFile *File : Text->files())
    if (!isScript(File->Path))
      llvm::append_values(Made.Options, "-iquote",
                          llvm::sys::path::parent_path(File->Path).str());
  Made.Code = Made.Code + *Text;
  Made.CompiledAt = C.Where.origin();
  return I.Found.add(std::move(Made));
}

/// The C++ sources are a file of their own, but hold the launchers' callers.
Value *loadInline(Interpreter &I, const Call &C) {
  const Argument Cuda = C.find(2, "cuda_sources");
  const std::optional<Values> Listed = I.itemsOf(Cuda.Is, C.Where);
  if (!Cuda.Is || I.get<None>(Cuda) || (Listed && Listed->empty()))
    return nullptr;
  Program Made{.Options = {"-DTORCH_EXTENSION_NAME=extension"}};
  if (const Number *Bare = I.get<Number>(C.find(ByName, "no_implicit_headers"));
      !Bare || Bare->is(false))
    Made.Code = C.Where.standIn("#include <torch/types.h>\n"
                                "#include <cuda.h>\n"
                                "#include <cuda_runtime.h>\n");
  addOptions(I, C.find(ByName, "extra_cuda_cflags"), "", Made);
  addOptions(I, C.find(ByName, "extra_include_paths"), "-I", Made);
  Sequence Both{Listed.value_or(Values{Cuda.Is})};
  if (const std::optional<MappedText> Host =
          sourceOf(I, C.find(1, "cpp_sources"));
      Host && Host->text().split("PYBIND11_MODULE").first.contains('{'))
    Both.Items.push_back(
        I.make(C.Where.standIn("#include <torch/extension.h>\n") + *Host));
  compile(I, C, {I.make(std::move(Both)), Cuda.Where}, std::move(Made));
  return I.unknown(C.Where);
}

Value *compileForCuPy(Interpreter &I, const Call &C) {
  const bool IsKernel = C.Name == "RawKernel";
  Program Made{.IsLaunchedByPython = true};
  addOptions(I, C.find(IsKernel ? 2 : ByName, "options"), "", Made);
  const Argument Code = C.find(0, "code");
  return I.make(Compiled{
      PythonLibrary::CuPy,
      compile(I, C, Code.Is ? Code : C.find(ByName, "path"), std::move(Made)),
      IsKernel ? C.find(1, "name").Is : nullptr});
}

Value *compileForPyCuda(Interpreter &I, const Call &C) {
  Program Made{.IsLaunchedByPython = true};
  addOptions(I, C.find(2, "options"), "", Made);
  addOptions(I, C.find(ByName, "include_dirs"), "-I", Made);
  return I.make(Compiled{PythonLibrary::PyCuda,
                         compile(I, C, C.find(0, "source"), std::move(Made))});
}

/// `ProgramOptions` and `LaunchConfig` only hold what they are given.
Value *keepCall(Interpreter &I, const Call &C) { return I.make(Settings{C}); }

Value *compileForCore(Interpreter &I, const Call &C) {
  Program Made{.IsLaunchedByPython = true};
  if (const Settings *Options = I.get<Settings>(C.find(2, "options")))
    for (const auto &[Name, Prefix] : {std::pair("define_macro", "-D"),
                                       {"include_path", "-I"},
                                       {"std", "-std="}})
      addOptions(I, Options->Given.find(ByName, Name), Prefix, Made);
  return I.make(Compiled{PythonLibrary::CudaCore,
                         compile(I, C, C.find(0, "code"), std::move(Made))});
}

Value *keepCompiled(Interpreter & /*I*/, const Call &C) { return C.Self; }

Value *findKernel(Interpreter &I, const Call &C) {
  const Compiled *Module = as<Compiled>(C.Self);
  Compiled Kernel =
      Module ? *Module : Compiled{PythonLibrary::Other, std::nullopt};
  Kernel.KernelName = C.find(0, "name").Is;
  return I.make(Kernel);
}

struct Geometry {
  Argument Grid, Block, SharedBytes;
};

class LaunchWriter {
public:
  LaunchWriter(Interpreter &I, Node At) : I(I), At(At) {}

  /// Without \p KnowsTypes, the library converts the arguments.
  void write(const Compiled &Kernel, const Geometry &Shape,
             const std::optional<Values> &Arguments, bool KnowsTypes = true) {
    const MappedText *Name = I.get<MappedText>({Kernel.KernelName, At});
    const std::string Reason =
        !Kernel.Program              ? "the kernel's source is not followed"
        : !Name || Name->size() == 0 ? "the kernel's name is not followed"
        : !Arguments                 ? "its arguments are not followed"
                                     : "";
    if (I.Records && !I.Guard.is(false))
      I.Found.note(At, Reason, Name ? Name->text().str() : "");
    if (I.Records && Reason.empty() && !I.Guard.is(false)) {
      MappedText Code =
          At.standIn("cudaLaunchFromPython(::" + Name->text() + ", " +
                     llvm::Twine(static_cast<int>(Kernel.By)) + ", ") +
          sides(Shape.Grid) + At.standIn(", ") + sides(Shape.Block) +
          At.standIn(", ") +
          (Shape.SharedBytes.Is ? I.someNumber(Shape.SharedBytes)
                                : literal(0, At))
              .Code;
      for (Value *Each : *Arguments)
        Code += At.standIn(", ") + argument(Each, KnowsTypes);
      I.Host.addLaunch(*Kernel.Program, At.standIn("  if (") + I.Guard.Code +
                                            At.standIn(") ") + Code +
                                            At.standIn(");\n"));
    }
    for (Value *Each : Arguments.value_or(Values()))
      Interpreter::touch(Each);
  }

private:
  MappedText sides(const Argument &Given) {
    if (!Given.Is)
      return At.standIn("dim3(1)");
    Values Sides{Given.Is};
    if (const std::optional<Values> Listed = I.itemsOf(Given.Is, Given.Where))
      Sides = *Listed;
    else if (const Unknown *Whole = I.get<Unknown>(Given))
      for (const char *Axis : {"[0]", "[1]", "[2]"})
        Sides.insert(Sides.end() - 1,
                     I.make(Unknown{Whole->Name + Axis, true}));
    MappedText Code = Given.Where.standIn("dim3(");
    for (const auto [Axis, Side] :
         llvm::enumerate(llvm::ArrayRef(Sides).take_front(3)))
      Code += Given.Where.standIn(Axis > 0 ? ", " : "") +
              I.someNumber({Side, Given.Where}).Code;
    return Code + Given.Where.standIn(")");
  }

  MappedText pointer(Array &Data) {
    MappedText &Known = Pointers[&Data];
    if (Known.size() > 0)
      return Known;
    const Node Made = Data.Made ? Data.Made : At;
    const bool HasLength = Data.Shape->Rank || Data.Shape->Size;
    const std::string Name = Data.Name.empty() ? Data.Shape->Name : Data.Name;
    const MappedText Elements =
        (HasLength ? I.sizeOf(*Data.Shape, Made) : literal(-1, Made)).Code;
    return Known = I.Host.bindPointer(
               "data",
               Made.standIn(
                   "(" + (Data.Type ? Data.Type->Spelling : StringRef("void")) +
                   " *)launchlint::array(" + quoted(Name) + ", ") +
                   Elements +
                   Made.standIn(
                       ", " + llvm::Twine(Data.Type ? Data.Type->Bytes : 0) +
                       (Data.FreshAt == I.Loops ? ", false)" : ", true)")),
               Made);
  }

  MappedText argument(Value *Given, bool KnowsTypes) {
    Given = I.resolve(Given, At);
    const Unknown *Other = as<Unknown>(Given);
    if (Array *Data = as<Array>(Other ? Other->AsArray : Given))
      return pointer(*Data);
    if (as<None>(Given))
      return At.standIn("(void *)0");
    const Number Scalar = I.someNumber({Given, At});
    KnowsTypes &= I.numberOf(Given, At).has_value();
    StringRef Type = Scalar.Type ? Scalar.Type->Spelling
                     : Scalar.Is == Number::Integer
                         ? StringRef("launchlint::integer")
                     : Scalar.Is == Number::Real ? StringRef("launchlint::real")
                                                 : "void";
    if (Type == "void" || !KnowsTypes)
      Type = "launchlint::untyped";
    return At.standIn("(" + Type + ")(") +
           (Scalar.Is == Number::Real ? I.Host.declare("opaque", "", At)
                                      : Scalar)
               .Code +
           At.standIn(")");
  }

  Interpreter &I;
  Node At;
  std::map<const Array *, MappedText> Pointers;
};

std::optional<Values> argumentsFrom(const Call &C, size_t First) {
  Values All;
  for (const Argument &Each :
       llvm::drop_begin(C.Positional, std::min(First, C.Positional.size())))
    All.push_back(Each.Is);
  return C.IsOpen ? std::nullopt : std::optional(All);
}

Value *launchPrepared(Interpreter &I, const Call &C) {
  // In an older form, `prepare` has set the block and the arguments start here.
  if (!I.get<Sequence>(C.find(1))) {
    I.Found.note(C.Where, "its block is not followed");
    return nullptr;
  }
  LaunchWriter(I, C.Where)
      .write(*as<Compiled>(C.Self),
             {C.find(0), C.find(1), C.find(ByName, "shared_size")},
             argumentsFrom(C, C.Name.contains("async") ? 3 : 2),
             /*KnowsTypes=*/false);
  return I.unknown(C.Where);
}

Value *launchByCore(Interpreter &I, const Call &C) {
  const Settings *Config = I.get<Settings>(C.find(1));
  const Compiled *Kernel = I.get<Compiled>(C.find(2));
  // With a cluster, its grid counts clusters.
  if (Config && Kernel && !Config->Given.find(ByName, "cluster").Is)
    LaunchWriter(I, C.Where)
        .write(*Kernel,
               {Config->Given.find(0, "grid"),
                Config->Given.find(ByName, "block"),
                Config->Given.find(ByName, "shmem_size")},
               argumentsFrom(C, 3));
  else
    I.Found.note(C.Where, "its kernel or its configuration is not followed");
  return nullptr;
}

#define CORE "cuda.core{,.experimental}."

constexpr Row Rows[] = {
    {"{,torch.utils.cpp_extension.}load_inline", loadInline},
    {"{,cupy.}Raw{Kernel,Module}", compileForCuPy},
    {"{,pycuda.compiler.}{,Dynamic}SourceModule", compileForPyCuda},
    {CORE "Program", compileForCore},
    {CORE "{ProgramOptions,LaunchConfig}", keepCall},
    {CORE "launch", launchByCore},
    {"compiled.{compile,prepare}", keepCompiled},
    {"compiled.get_kernel {compiled,ndarray}.get_function", findKernel},
    {"compiled.prepared_{,timed_,async_}call", launchPrepared},
};

} // namespace

Table launchCalls() { return Rows; }

Value *launchKernel(Interpreter &I, const Compiled &Kernel, const Call &C) {
  LaunchWriter Writer(I, C.Where);
  if (Kernel.By == PythonLibrary::PyCuda)
    Writer.write(Kernel,
                 {C.find(ByName, "grid"), C.find(ByName, "block"),
                  C.find(ByName, "shared")},
                 argumentsFrom(C, 0));
  else if (Kernel.By != PythonLibrary::Other || I.script()->mentionsLibrary())
    Writer.write(
        Kernel,
        {C.find(0, "grid"), C.find(1, "block"), C.find(3, "shared_mem")},
        I.itemsOf(C.find(2, "args").Is, C.Where));
  return I.make(None());
}

void noteUnknownCall(Interpreter &I, const Call &C) {
  if (I.Records && I.script()->mentionsLibrary() &&
      (as<Sequence>(C.find(ByName, "block").Is) ||
       (C.Positional.size() == 3 &&
        llvm::all_of(C.Positional, [](const Argument &Each) {
          return as<Sequence>(Each.Is);
        }))))
    I.Found.note(C.Where, "the kernel is not followed",
                 C.Where["function"].text().str());
}

} // namespace launchlint::python
