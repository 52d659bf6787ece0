// What the C++ that stands for Python code calls. python/Extraction.cpp
// declares these.

#include "library/Arguments.h"
#include "model/LaunchApi.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

namespace launchlint::library {
namespace {

using llvm::formatv;

constexpr size_t FirstArgument = 5;

std::string nameAt(Machine &M, const Call &C) {
  const ir::Node *Text = M.Statics.textAt(soleTarget(C[0]));
  return Text ? Text->Name : "";
}

/// Python's integers have no width, so theirs shows nothing of their size.
Expr declare(Machine &M, const Call &C) {
  const llvm::StringRef Kind = C.Callee->Name;
  Symbol New{.Kind = Kind == "opaque" ? kind::Opaque : kind::Input,
             .Name = nameAt(M, C),
             .Domain = Kind == "flag"   ? Range{0, 1}
                       : Kind == "axis" ? Range{0, INT32_MAX}
                                        : Range{INT32_MIN, INT32_MAX},
             .MeasuresData = Kind == "axis"};
  if (New.MeasuresData) {
    // The axes of one array are named after it.
    const Expr Array =
        llvm::xxh3_64bits(llvm::StringRef(New.Name).rsplit('.').first);
    Expr &Holder = M.Unknown.remembered({C.Callee, Array.node(), nullptr});
    if (!Holder.valid())
      Holder = M.Mem.create("", Space::Unknown, Content::Input).Base;
    New.HeldIn = soleTarget(Holder);
  }
  return makeSymbol(std::move(New));
}

Expr makeArray(Machine &M, const Call &C) {
  const bool HasLength = !C[1].is(-1), HasType = !C[2].is(0);
  Buffer &New = M.Mem.create(nameAt(M, C), Space::Device, Content::Input,
                             HasLength && HasType ? C[1] * C[2] : Expr(),
                             /*MayBeNull=*/false);
  New.Origin = C.Site->Where;
  New.Elements = HasLength ? C[1] : Expr();
  New.ElementBytes = static_cast<int64_t>(C[2].constant().value_or(0));
  if (C[3].is(0))
    M.Host.add({.Does = HostEvent::Allocates, .Target = &New}, C.Site->Where);
  return New.Base;
}

std::string describe(const ir::Type &Type) {
  if (Type.Is == ir::Type::Pointer)
    return "an array";
  return formatv("a {0}-bit {1}", Type.Bytes.value_or(0) * CHAR_BIT,
                 Type.isInteger() ? "integer" : "floating-point number");
}

/// The value that Python hands over for one parameter.
class Handover {
public:
  Handover(const ir::Type &Given, const ir::Type &Wanted, PythonLibrary By)
      : Given(Given), Wanted(Wanted), By(By),
        Plain(Given.IsEnum ? llvm::StringRef(Given.Name).rsplit(':').second
                           : "") {}

  bool isUntyped() const { return Plain == "untyped" || !Wanted.isScalar(); }
  bool isReal() const {
    return Plain == "real" ||
           (Given.Is != ir::Type::Pointer && !Given.isInteger());
  }
  /// A wider integer, of which the kernel reads the low part.
  bool isCut() const {
    return !isUntyped() && !isReal() && Given.isInteger() &&
           Wanted.isInteger() && Given.Bytes > Wanted.Bytes;
  }

  /// Empty if the kernel gets what is meant.
  std::string problem() const {
    if (isUntyped())
      return "";
    if (!Plain.empty() && By == PythonLibrary::PyCuda)
      return "is a plain Python number, which PyCUDA refuses";
    if (Given.Is == ir::Type::Pointer && Wanted.Is == ir::Type::Pointer)
      return problemOfElements(*Given.Element, *Wanted.Element);
    const bool WantsReal =
        Wanted.Is != ir::Type::Pointer && !Wanted.isInteger();
    if (isCut() || (Given.Bytes == Wanted.Bytes && isReal() == WantsReal))
      return "";
    return formatv(
        "is {0}, but the kernel reads {1}",
        Plain == "real"      ? "a Python float, which is passed as a double"
        : Plain == "integer" ? "a Python int, which is passed in 64 bits"
                             : describe(Given),
        describe(Wanted));
  }

private:
  /// Bytes may be read as anything, and anything as bytes or as vectors.
  static std::string problemOfElements(const ir::Type &Held,
                                       const ir::Type &Read) {
    if (!Held.isScalar() || !Read.isScalar() || Read.Is == ir::Type::Pointer ||
        Held.Bytes < 4 || Read.Bytes < 4 ||
        (Held.Bytes == Read.Bytes && Held.isInteger() == Read.isInteger()))
      return "";
    return formatv("is an array in which each element is {0}, but the kernel "
                   "reads {1}",
                   describe(Held), describe(Read));
  }

  const ir::Type &Given, &Wanted;
  PythonLibrary By;
  llvm::StringRef Plain; ///< The name of a type that is Python's own.
};

ExprList passArguments(Machine &M, const Call &C, PythonLibrary By,
                       const ir::Function &Kernel, Launch &L) {
  ExprList Passed = M.Invoke.withUnknowns(Kernel, Content::Input).Values;
  const size_t Count = C.Values.size() - FirstArgument;
  std::vector<ArgumentMismatch> Found;
  if (Count != Passed.size())
    Found.push_back({.Problem = formatv("{0} arguments are given, but the "
                                        "kernel takes {1}",
                                        Count, Passed.size()),
                     .IsHarmless = Count > Passed.size()});
  bool AllKnown = true;
  // PyCUDA packs them into one buffer, each at its own alignment.
  uint64_t GivenEnd = 0, WantedEnd = 0;
  for (size_t I = 0; I < std::min(Count, Passed.size()); ++I) {
    const ir::Type &Given = typeAt(C, FirstArgument + I),
                   &Wanted = *Kernel.Parameters[I];
    const Handover Each(Given, Wanted, By);
    const uint64_t WantedBytes = std::max<int64_t>(Wanted.Bytes.value_or(1), 1),
                   GivenBytes =
                       Each.isUntyped() ? WantedBytes : Given.Bytes.value_or(1);
    GivenEnd = llvm::alignTo(GivenEnd, GivenBytes) + GivenBytes;
    WantedEnd = llvm::alignTo(WantedEnd, WantedBytes) + WantedBytes;
    std::string Problem = Each.problem();
    if (Problem.empty() && By == PythonLibrary::PyCuda && AllKnown &&
        GivenEnd - GivenBytes != WantedEnd - WantedBytes)
      Problem = "is read from the wrong place, as an integer up to here is "
                "wider than its parameter";
    AllKnown &= !Each.isUntyped() || Wanted.Is == ir::Type::Pointer;
    const bool IsPointer = Given.Is == ir::Type::Pointer;
    if (Wanted.isInteger() && !IsPointer && !Each.isReal())
      Passed[I] = M.Math.convert(C[FirstArgument + I], Given, Wanted);
    else if (IsPointer && Wanted.Is == ir::Type::Pointer && Problem.empty())
      Passed[I] = C[FirstArgument + I];
    if (Problem.empty() || !Kernel.hasBody())
      continue;
    const auto &Declared = Kernel.body().Locals[I];
    Found.push_back(
        {.Problem =
             formatv("the argument for '{0}' {1}", Declared.Name, Problem),
         .Where = Declared.Where,
         .Parameter = !IsPointer && By != PythonLibrary::PyCuda
                          ? std::optional(I)
                          : std::nullopt,
         .Given = {.Bytes = static_cast<unsigned>(GivenBytes),
                   .Type = Each.isReal() ? Element::Real : Element::Integer,
                   .Value = C[FirstArgument + I]}});
  }
  if (AllKnown || !Found.empty())
    L.Mismatches = std::move(Found);
  return Passed;
}

Expr launch(Machine &M, const Call &C) {
  if (C.Values.size() < FirstArgument)
    return {};
  const auto By = static_cast<PythonLibrary>(C[1].constant().value_or(0));
  Launch L{.Syntax = {.Grid = C.Arguments[2].Where,
                      .Block = C.Arguments[3].Where,
                      .SharedBytes = C.Arguments[4].Where,
                      .IsApiCall = true,
                      .TakesArray = true,
                      .IsInPython = true},
           .Grid = M.Launches.readDim3(C[2]),
           .Block = M.Launches.readDim3(C[3]),
           .SharedBytes = C[4],
           .Stream = makeOpaque()};
  if (By == PythonLibrary::CuPy)
    for (Expr &Side : llvm::concat<Expr>(L.Grid, L.Block))
      Side = maximum(Side, 1);
  const size_t First = M.Status.followed();
  M.Launches.launch(std::move(L), valueAt(M, C, 0), *C.Site,
                    [&](const ir::Function &Kernel, Launch &Started) {
                      return passArguments(M, C, By, Kernel, Started);
                    });
  // Each library raises an exception if the launch fails.
  M.Status.use(M.Status.fetch(C.Site->Where, /*Clears=*/true, First));
  return 0;
}

constexpr Row Rows[] = {
    {"launchlint::{input,axis,flag,opaque}", declare},
    {"launchlint::array", makeArray},
    {"cudaLaunchFromPython", launch},
};

} // namespace

Table pythonCalls() { return Rows; }

} // namespace launchlint::library
