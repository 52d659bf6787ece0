#include "library/ArgumentArray.h"

#include "llvm/Support/FormatVariadic.h"

namespace launchlint::library {
namespace {

using llvm::formatv;

constexpr int64_t EntryBytes = 8;

std::string describe(ScalarType Type) {
  if (Type.Kind == Element::Pointer)
    return "a pointer";
  return formatv("a {0}-bit {1}", Type.bytes() * CHAR_BIT,
                 Type.Kind == Element::Real ? "floating-point number"
                                            : "integer");
}

/// The driver keeps device addresses in integers.
bool readsAlike(ScalarType Given, ScalarType Wanted) {
  return Given.bytes() == Wanted.bytes() &&
         (Given.Kind == Element::Real) == (Wanted.Kind == Element::Real);
}

std::optional<ArgumentMismatch> compare(Machine &M, const PointerTarget &Entry,
                                        const ir::Type &Wanted) {
  const Buffer &Holder = *Entry.Target;
  if (Holder.Where == Space::Device)
    return {{.Problem = formatv("is the device pointer '{0}' itself, not the "
                                "address of that pointer",
                                Holder.Name)}};
  const std::optional<Int> Offset = Entry.Offset.constant();
  const std::optional<ScalarType> Scalar = scalarOf(Wanted);
  const Cell *Held =
      Offset && *Offset >= 0 ? M.Path.Now.find(Holder.Id, *Offset) : nullptr;
  if (Held && Scalar && !readsAlike(Held->Type, *Scalar))
    return {{.Problem = formatv("points to {0}, but the kernel reads {1}",
                                describe(Held->Type), describe(*Scalar)),
             .Given = {.Bytes = Held->Type.bytes(),
                       .Type = Held->Type.Kind,
                       .Value = Held->Value},
             .IsHarmless = Held->Type.Kind == Element::Integer &&
                           Scalar->Kind == Element::Integer &&
                           Held->Type.bytes() > Scalar->bytes()}};
  if (Offset && Wanted.Bytes && Holder.Bytes.valid() &&
      Holder.Bytes.constant() && (Holder.Bytes < *Offset + *Wanted.Bytes).is(1))
    return {{.Problem = formatv("points to {0} bytes, but the kernel reads {1}",
                                toString(*Holder.Bytes.constant() - *Offset),
                                *Wanted.Bytes)}};
  return std::nullopt;
}

/// Those that point somewhere. None unless the array is on the stack.
std::optional<size_t> countEntries(Machine &M, Expr Addresses) {
  const Buffer *Array = soleTarget(Addresses);
  if (!Array || Addresses != Array->Base || Array->Where != Space::HostStack ||
      !Array->Bytes.valid() || !Array->Bytes.constant() ||
      !M.Path.Now.fact(*Array, Fact::Epoch).is(0))
    return std::nullopt;
  for (size_t Count = 0;; ++Count)
    if (const Cell *Entry = M.Path.Now.find(Array->Id, Count * EntryBytes);
        !Entry || Entry->Value.is(0))
      return Count;
}

} // namespace

ExprList readArgumentArray(Machine &M, Expr Addresses,
                           const ir::Function &Kernel, Launch &L) {
  const std::optional<size_t> Count = countEntries(M, Addresses);
  const size_t Wanted = Kernel.Parameters.size();
  std::vector<ArgumentMismatch> Found;
  L.Syntax.TakesArray = true;
  if (Count && *Count > 0 && *Count != Wanted)
    Found.push_back(
        {.Problem = formatv("the array holds {0} arguments, but the kernel "
                            "takes {1}",
                            *Count, Wanted),
         .IsHarmless = *Count > Wanted});
  bool AllKnown = Count > 0U || Wanted == 0;
  ExprList Passed;
  for (const auto [I, Type] : llvm::enumerate(Kernel.Parameters)) {
    const Expr Address = M.Data.pointerAt(Addresses + I * EntryBytes);
    std::optional<ArgumentMismatch> Wrong;
    if (soleTarget(Address) && !Address.has(kind::Opaque))
      Wrong = compare(M, targetsOf(Address).front(), *Type);
    AllKnown &= soleTarget(Address) && !Address.has(kind::Opaque) &&
                soleTarget(Address)->Bytes.valid();
    Passed.push_back(Wrong && Wrong->IsHarmless
                         ? wrap(Type->Width, Wrong->Given.Value)
                         : M.Data.load(Address, *Type));
    if (!Wrong)
      continue;
    Wrong->Problem.insert(0, Kernel.hasBody()
                                 ? formatv("the argument for '{0}' ",
                                           Kernel.body().Locals[I].Name)
                                       .str()
                                 : formatv("argument {0} ", I + 1).str());
    Wrong->Parameter = I;
    Wrong->Where = Kernel.hasBody() ? Kernel.body().Locals[I].Where : Span();
    Found.push_back(std::move(*Wrong));
  }
  if (AllKnown || !Found.empty())
    L.Mismatches = std::move(Found);
  return Passed;
}

} // namespace launchlint::library
