#include "simulate/Compiler.h"

#include "operations/Intrinsics.h"
#include "simulate/Numbers.h"

#include "llvm/Support/SaveAndRestore.h"

namespace launchlint::simulate {
namespace {

using O = ir::Operation;

constexpr unsigned MaxRegisters = 4000;
/// For one thread. A block of 1024 then takes 100 MB with its marks.
constexpr int64_t MaxStackBytes = 32 << 10;
constexpr int64_t MaxSharedBytes = 256 << 10;

} // namespace

Compiler::Compiler(const Linker &Link, const ir::Function &Kernel)
    : Link(Link) {
  Call Entry{.Where = Kernel.Where};
  const auto Parameters =
      llvm::ArrayRef(Kernel.body().Locals).take_front(Kernel.Parameters.size());
  for (const ir::Variable &Each : Parameters)
    Entry.Arguments.push_back(addObject({.Where = Space::Parameter,
                                         .Name = Each.Name,
                                         .Bytes = Each.Of->Bytes.value_or(0),
                                         .Of = Each.Of}));
  for (auto [Each, Passed] : llvm::zip(Parameters, Entry.Arguments))
    if (!Each.Of->Bytes) {
      stop("the type of '" + Each.Name + "' is not known");
    } else if (isSmall(*Each.Of)) {
      Passed = load({Passed}, *Each.Of);
    } else if (Each.IsModified) {
      const Operand Copy = allocate(*Each.Of, &Each);
      copy(Copy, Passed, *Each.Of);
      Passed = Copy;
    }
  body(Kernel, std::move(Entry));
  emit({Opcode::Exit});
}

uint32_t Compiler::emit(Instruction Made) {
  Made.Site = Site;
  P.Code.push_back(Made);
  return here() - 1;
}

void Compiler::land(llvm::ArrayRef<uint32_t> Jumps) {
  for (const uint32_t Each : Jumps)
    P.Code[Each].Target = here();
}

void Compiler::locate(const Span &Where, llvm::StringRef Name) {
  Site = P.Sites.size();
  P.Sites.push_back({Now.Caller.valid() ? Now.Caller
                     : Where.valid()    ? Where
                                        : P.Sites.back().Where,
                     Now.Condition, Now.Loop, Name});
}

Register Compiler::fresh() {
  if (Now.Registers >= MaxRegisters) {
    stop("the kernel has too many variables");
    return Discard;
  }
  P.Registers = std::max(P.Registers, Now.Registers + 1);
  return Now.Registers++;
}

Operand Compiler::copyOf(Operand Value) {
  const Register To = fresh();
  emit({.Code = Opcode::Move, .To = To, .B = Value.In, .Plus = Value.Plus});
  return {To};
}

Register Compiler::inRegister(Operand Value) {
  return Value.Plus == 0 ? Value.In : copyOf(Value).In;
}

Operand Compiler::binary(Opcode Code, Format As, Operand Left, Operand Right) {
  if (Left.isConstant() && Right.isConstant() && Code >= Opcode::Add &&
      Code <= Opcode::Unequal)
    return {Zero,
            static_cast<int64_t>(onIntegers(Code, As, Left.Plus, Right.Plus))};
  if (Left.isConstant() &&
      llvm::is_contained(
          {Opcode::Add, Opcode::Mul, Opcode::RealAdd, Opcode::RealMul}, Code))
    std::swap(Left, Right);
  const Register A = inRegister(Left), To = fresh();
  emit({.Code = Code,
        .As = As,
        .To = To,
        .A = A,
        .B = Right.In,
        .Plus = Right.Plus});
  return {To};
}

Operand Compiler::invoke(Invocation Made) {
  const Register To = fresh();
  emit({.Code = Opcode::Operate,
        .To = To,
        .Target = static_cast<uint32_t>(P.Invocations.size())});
  P.Invocations.push_back(std::move(Made));
  return {To};
}

Operand Compiler::stop(const llvm::Twine &Reason) {
  emit({.Code = Opcode::Stop,
        .Target = static_cast<uint32_t>(P.Reasons.size())});
  P.Reasons.push_back(Reason.str());
  return {};
}

Operand Compiler::addObject(Object New) {
  P.Objects.push_back(std::move(New));
  return {Zero, static_cast<int64_t>(addressOf(P.Objects.size() - 1))};
}

Operand Compiler::allocate(const ir::Type &Type, const ir::Variable *V) {
  if (!Type.Bytes)
    return stop("the size of a type is not known");
  if (Now.StackBytes + *Type.Bytes > MaxStackBytes)
    return stop("the kernel's local arrays are too large");
  const Operand Address =
      addObject({Space::Local, V ? V->Name : "", V ? V->Where : Span(),
                 *Type.Bytes, Now.StackBytes});
  Now.StackBytes += *Type.Bytes;
  P.StackBytes = std::max(P.StackBytes, Now.StackBytes);
  return Address;
}

Operand Compiler::global(const ir::Variable &Declared) {
  // The static locals of different instantiations may share a symbol.
  const ir::Variable &V =
      Declared.IsDefined ? Declared : Link.resolve(Declared);
  const bool IsDynamic = V.Lives == ir::Storage::DynamicShared,
             IsShared = V.Lives == ir::Storage::Shared;
  if (V.Of->Is == ir::Type::Unknown || V.Of->Is == ir::Type::Reference ||
      (IsShared && V.Of->Bytes.value_or(INT64_MAX) > MaxSharedBytes))
    return stop("'" + V.Name + "' is not modelled");
  // All dynamic arrays start at one address.
  const void *Key = IsDynamic ? static_cast<const void *>(&P) : &V;
  if (!Known.contains(Key))
    Known[Key] = addObject({IsDynamic  ? Space::DynamicShared
                            : IsShared ? Space::Shared
                                       : Space::Variable,
                            V.Name, V.Where, V.Of->Bytes.value_or(0)});
  const Operand Address = Known[Key];
  if (V.Initializer && V.Initializer->hasBody() && !IsShared &&
      (V.Of->Const || (!Link.mayChange(V) && V.Of->Is != ir::Type::Pointer))) {
    const Register Saved = fresh();
    const uint32_t Skip =
        emit({.Code = Opcode::Once, .To = Saved, .Plus = Address.Plus});
    defer({.Callee = V.Initializer, .This = Address});
    emit({.Code = Opcode::Join, .A = Saved});
    land(Skip);
  }
  return Address;
}

Operand Compiler::text(const Node &N) {
  if (!Known.contains(&N))
    Known[&N] = addObject({Space::Variable});
  const Operand Address = Known[&N];
  if (std::ssize(N.Name) == N.Value)
    invoke({.Does = {O::CopyBytes},
            .Arguments = {{Address}, {}, {{Zero, N.Value + 1}}},
            .Bytes = {N.Name.c_str(), N.Name.size() + 1}});
  return Address;
}

Operand Compiler::codeObject(const ir::Function *F, const ir::Class *Class) {
  const void *Key = F ? static_cast<const void *>(F) : Class;
  if (!Known.contains(Key))
    Known[Key] =
        addObject({.Where = Space::Code, .Function = F, .Class = Class});
  return Known[Key];
}

/// A vector type is moved at once, and so needs its alignment.
void Compiler::copy(Operand To, Operand From, const ir::Type &Type) {
  if (!Type.Bytes)
    stop("the size of a type is not known");
  // An empty base shares its byte with what follows it.
  else if (!Type.Definition || *Type.Bytes > 1 || !isEmpty(*Type.Definition))

    invoke({.Does = O{.Is = O::CopyBytes,
                      .Count = static_cast<uint8_t>(
                          Type.Alignment == 16 ||
                                  (Type.Alignment == 8 && Type.Bytes == 8)
                              ? Type.Alignment
                              : 0)}
                        .with(Type.Volatile ? O::Volatile : 0),
            .Arguments = {{To}, {From}, {{Zero, *Type.Bytes}}},
            .Of = &Type});
}

void Compiler::fill(Operand To, int64_t Bytes) {
  invoke({.Does = {O::FillBytes}, .Arguments = {{To}, {}, {{Zero, Bytes}}}});
}

void Compiler::overwrite(Operand At, const ir::Type &Type, Operand Seed) {
  invoke({.Does = {O::Overwrite}, .Arguments = {{At}, {Seed}}, .Of = &Type});
}

} // namespace launchlint::simulate
