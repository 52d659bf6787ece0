#include "operations/Intrinsics.h"
#include "simulate/Compiler.h"
#include "simulate/Numbers.h"

#include "llvm/Support/xxhash.h"

namespace launchlint::simulate {
namespace {

using ir::Code;
using ir::Formula;
using O = ir::Operation;

constexpr Format Word32{Format::Unsigned, 4};

/// A value's own format, or that of an integer of its size.
std::optional<Format> bitsOfType(const ir::Type &Type) {
  if (const std::optional<Format> Own = formatOf(Type))
    return Own;
  if (Type.Bytes > 0 && Type.Bytes <= 8)
    return Format{Format::Unsigned, static_cast<uint8_t>(*Type.Bytes)};
  return std::nullopt;
}

/// What it points to, before any conversion to `void *`.
const ir::Type *pointeeOf(const ir::Node &Argument) {
  const ir::Node *Pointer = &Argument;
  while (Pointer->Is == Code::Cast && Pointer->Of->Element &&
         Pointer->Of->Element->Is == ir::Type::Void)
    Pointer = &(*Pointer)[0];
  return Pointer->Of->Element;
}

/// `a[i]` for `&a[i]`, which is what a finding quotes.
const Span &placeOf(const ir::Node &Pointer) {
  const ir::Node &Bare = Pointer.bare();
  return Bare.Is == Code::AddressOf ? Bare[0].Where : Bare.Where;
}

llvm::ArrayRef<ir::Node> argumentsOf(const ir::Node &N) {
  return llvm::ArrayRef(N.Operands)
      .drop_front(N.has(ir::HasObject) && !N.Does.has(O::OnObject) &&
                          !N.Does.has(O::OnReference)
                      ? 1
                      : 0);
}

llvm::StringRef nameOf(const ir::Node &N) {
  return !N.Name.empty() || !N.Callee ? N.Name : N.Callee->Name;
}

} // namespace

/// Hands over a result that is in a register, though its type may be a class.
Operand Compiler::give(const Node &N, Operand Result, Format As, Operand Into) {
  if (isSmall(*N.Of) || N.Of->Is == ir::Type::Void)
    return Result;
  const Register From = inRegister(Result);
  emit({.Code = Opcode::Store,
        .As = As,
        .A = From,
        .B = Into.In,
        .Plus = Into.Plus});
  return Into;
}

Operand Compiler::invent(const Node &N, llvm::ArrayRef<Node> Sources,
                         llvm::ArrayRef<Operand> Values, Operand Into) {
  const bool IsNumber = isSmall(*N.Of);
  Invocation Made{.Does = {O::Invent},
                  .Result = IsNumber ? *formatOf(*N.Of) : Format(),
                  .Salt = llvm::xxh3_64bits(nameOf(N)) +
                          (N.Callee ? 0 : N.Where.Begin)};
  for (auto [Source, Value] : llvm::zip(Sources, Values)) {
    const std::optional<Format> As = bitsOfType(*Source.Of);
    Operand Held = Value;
    if (As && (Source.has(ir::IsAddress) || !isSmall(*Source.Of))) {
      Held = {fresh()};
      emit({.Code = Opcode::Load,
            .As = *As,
            .To = Held.In,
            .B = Value.In,
            .Flags = Instruction::MayBeUnset,
            .Plus = Value.Plus});
    }
    if (As)
      Made.Arguments.push_back({Held, *As});
  }
  const Operand Result = invoke(std::move(Made));
  if (!IsNumber && N.Of->Bytes)
    overwrite(Into, N.Is == Code::Construct ? *N.Callee->Owner : *N.Of, Result);
  return IsNumber ? Result : Into;
}

Operand Compiler::calculate(const Node &N, Operand Into) {
  const llvm::ArrayRef<Node> Arguments = argumentsOf(N);
  Invocation Made{N.Does, *formatOf(*N.Of)};
  const bool Assigns = N.Does.has(O::Assigns);
  for (const Node &Each : Arguments.drop_front(Assigns ? 1 : 0)) {
    const Format As = *formatOf(*Each.Of);
    // The object of `p->operator float()`.
    if (&Each == &N[0] && N.has(ir::HasObject) &&
        Each.Of->Is == ir::Type::Pointer)
      return stop("'" + nameOf(N) + "' is not modelled");
    Made.Arguments.push_back({number(Each, As), As});
  }
  const Format As = Made.Result;
  if (!Assigns)
    return give(N,
                N.Does.By == Formula::Convert &&
                        Made.Arguments[0].As.Count == As.Count
                    ? convert(Made.Arguments[0].Held, Made.Arguments[0].As, As)
                    : invoke(std::move(Made)),
                As, Into);
  const Operand Target = place(N[0], /*IsAccessed=*/true).Address;
  const Register Old = N.Does.By == Formula::Exchange ? Zero : fresh();
  const uint8_t Flags = N[0].Of->Volatile ? Instruction::Volatile : 0;
  locate(N[0].Where);
  if (Old != Zero)
    emit({.Code = Opcode::Load,
          .As = As,
          .To = Old,
          .B = Target.In,
          .Flags = Flags,
          .Plus = Target.Plus});
  Made.Arguments.insert(Made.Arguments.begin(), {{Old}, As});
  const Register New = invoke(std::move(Made)).In;
  emit({.Code = Opcode::Store,
        .As = As,
        .A = New,
        .B = Target.In,
        .Flags = Flags,
        .Plus = Target.Plus});
  return Target;
}

Operand Compiler::overwriteResults(const Node &N, Operand Into) {
  llvm::SmallVector<Operand> Values;
  for (const Node &Each : N.Operands)
    Values.push_back(value(Each));
  locate(N.Where);
  const Operand Seed = invoke({.Does = {O::Invent},
                               .Arguments = {{{Zero, N.Where.Begin}}},
                               .Salt = PerThread});
  for (const auto [Each, Value] : llvm::zip(N.Operands, Values))
    if (const ir::Type *Target =
            Each.has(ir::IsAddress) ? Each.Of
            : N.Does.has(O::Writes) || N.Does.Is == O::Surface
                ? Each.Of->Element
                : nullptr;
        Target && !Target->Const && Target->Bytes)
      overwrite(Value, *Target, Seed);
  if (!isSmall(*N.Of) && N.Of->Bytes)
    overwrite(Into, *N.Of, Seed);
  return isSmall(*N.Of) ? invoke({{O::Invent}, *formatOf(*N.Of), {{Seed}}})
                        : Into;
}

Operand Compiler::atomic(const Node &N, Operand Into) {
  const O &Does = N.Does;
  const bool OfObject = N.has(ir::HasObject);
  const ir::Type *Holder = N[0].written().Of;
  const ir::Type *Type = N[0].Of->Element;
  if (OfObject) {
    const ir::Class *Class =
        (Holder->Element ? Holder->Element : Holder)->Definition;
    Type = Class && !Class->TypeArguments.empty() ? Class->TypeArguments[0]
                                                  : nullptr;
  }
  const std::optional<Format> As = Type ? formatOf(*Type) : std::nullopt;
  if (!As)
    return stop("an atomic on this type is not modelled");
  Operand Address = value(N[0]);
  if (Does.has(O::OnReference))
    Address = load({Address}, {.Is = ir::Type::Pointer});
  Invocation Made{Does, *As, {{Address}}};
  // cuda::thread_scope_block; the thread's own scope comes after it.
  constexpr int64_t BlockScope = 2;
  if (const ir::Class *Class =
          OfObject ? (Holder->Element ? Holder->Element : Holder)->Definition
                   : nullptr;
      Class && !Class->NumberArguments.empty() &&
      Class->NumberArguments.front() >= BlockScope)
    Made.Does.Among = ir::Scope::Block;
  const size_t Count = Does.By == Formula::None             ? 0
                       : Does.By == Formula::CompareAndSwap ? 2
                                                            : 1;
  const Operand Expected = Does.has(O::Assigns) ? value(N[1]) : Operand();
  for (size_t I = 1; I <= Count && I < N.Operands.size(); ++I) {
    const Format Own = formatOf(*N[I].Of).value_or(*As);
    Made.Arguments.push_back({Does.has(O::Assigns) && I == 1
                                  ? load({Expected}, *Type)
                                  : convert(number(N[I], Own), Own, *As),
                              *As});
  }
  // `++` adds one, and a dummy argument makes it postfix.
  if (const llvm::StringRef Name = nameOf(N);
      OfObject && (Name.ends_with("++") || Name.ends_with("--"))) {
    Made.Does.Flags &= N.Operands.size() > 1 ? ~O::GivesNew : ~0;
    Made.Arguments.resize(1);
    Made.Arguments.push_back({convert({Zero, 1}, Word32, *As), *As});
  }
  const Operand Wanted = Count == 2 ? Made.Arguments[1].Held : Operand();
  locate(OfObject ? N[0].Where : placeOf(N[0]));
  const Operand Old = invoke(std::move(Made));
  if (!Does.has(O::Assigns))
    return give(N, Old, *As, Into);
  store({Expected}, *Type, Old);
  return binary(Opcode::Equal, *As, Old, Wanted);
}

/// A large object goes word by word.
Operand Compiler::shuffle(const Node &N, Operand Into) {
  const size_t At = N.Does.has(O::Unmasked) ? 0 : 1;
  if (N.Operands.size() != At + 3 || !N[At].Of->Bytes)
    return stop("this shuffle is not modelled");
  const std::optional<Format> Whole =
      isSmall(*N[At].Of) ? formatOf(*N[At].Of) : std::nullopt;
  const Operand Mask = At == 1 ? value(N[0]) : Operand(), Given = value(N[At]),
                Lane = value(N[At + 1]), Width = value(N[At + 2]);
  locate(N.Where, nameOf(N));
  if (Whole)
    return invoke({N.Does, *Whole, {{Mask}, {Given}, {Lane}, {Width}}});
  const int64_t Bytes = *N[At].Of->Bytes;
  for (int64_t Done = 0; Done < Bytes; Done += Word32.Bytes) {
    const Format As{Format::Unsigned, static_cast<uint8_t>(std::min<int64_t>(
                                          Word32.Bytes, Bytes - Done))};
    const Register Part = fresh();
    emit({.Code = Opcode::Load,
          .As = As,
          .To = Part,
          .B = Given.In,
          .Plus = Given.Plus + Done});
    give(N, invoke({N.Does, As, {{Mask}, {{Part}}, {Lane}, {Width}}}), As,
         Into + Done);
  }
  return Into;
}

/// For an operation that takes its arguments as they are.
Operand Compiler::passOn(const Node &N, O Does) {
  Invocation Made{Does, formatOf(*N.Of).value_or(Format())};
  if (Does.has(O::Unmasked))
    Made.Arguments.emplace_back();
  for (const Node &Each : N.Operands) {
    const Format As = formatOf(*Each.Of).value_or(Format());
    Made.Arguments.push_back({number(Each, As), As});
  }
  Made.Arguments.resize(std::max<size_t>(Made.Arguments.size(), 4));
  if (Does.has(O::ByOne))
    Made.Arguments[1].Held = {Zero, 1};
  if (Does.Is == O::NamedBarrier && N.Operands.size() < 2)
    Made.Arguments[1].Held.Plus = -1;
  if (Does.Is != O::CopyBytes && Does.Is != O::CopyAsync) {
    locate(N.Where, nameOf(N));
    return invoke(std::move(Made));
  }
  Made.Of = pointeeOf(N[1]);
  locate(placeOf(N[0]));
  Made.TargetSite = Site;
  locate(placeOf(N[1]), nameOf(N));
  const Operand Target = Made.Arguments[0].Held;
  invoke(std::move(Made));
  return Target;
}

Operand Compiler::operate(const Node &N, Operand Into) {
  const O &Does = N.Does;
  const ir::Type *Pointee = N.Operands.empty() ? nullptr : N[0].Of->Element;
  auto Unmodelled = [&] {
    locate(N.Where);
    return stop(
        (N.Name.empty() ? "'" + N.Callee->QualifiedName + "'" : N.Name) +
        " is not modelled");
  };
  auto AsVolatile = [&](const ir::Type &Type) {
    ir::Type Seen = Type;
    Seen.Volatile |= Does.has(O::Volatile);
    return Seen;
  };
  switch (Does.Is) {
  case O::Compute:
    return calculate(N, Into);
  case O::Pack:
    if (N.Operands.size() == 1 && formatOf(*N.Of)) {
      const Format As = *formatOf(*N.Of), From = *formatOf(*N[0].Of);
      return give(N, convert(number(N[0], From), From, As), As, Into);
    }
    if (!N.Of->Definition ||
        N.Of->Definition->Members.size() != N.Operands.size())
      return Unmodelled();
    for (const auto [Member, Each] :
         llvm::zip(N.Of->Definition->Members, N.Operands)) {
      const Format From = *formatOf(*Each.Of),
                   To = formatOf(*Member.Of).value_or(From);
      give(N, convert(number(Each, From), From, To), To, Into + Member.Offset);
    }
    return Into;
  case O::Reinterpret:
    if (N[0].Of->Definition && N.Of->Definition && N.Of->Bytes) {
      const Operand From = value(N[0]);
      if (!isEmpty(*N.Of->Definition)) {
        fill(Into, *N.Of->Bytes);
        invoke({.Does = {O::CopyBytes},
                .Arguments = {{Into},
                              {From},
                              {{Zero, std::min(*N.Of->Bytes,
                                               N[0].Of->Bytes.value_or(0))}}}});
      }
      return Into;
    }
    if (const auto From = bitsOfType(*N[0].Of), To = bitsOfType(*N.Of);
        From && To)
      return give(N,
                  convert(number(N[0], *From), Format(),
                          {To->isReal() ? Format::Unsigned : To->Is,
                           static_cast<uint8_t>(To->size())}),
                  *To, Into);
    return Unmodelled();
  case O::Invent: {
    llvm::SmallVector<Operand> Values;
    for (const Node &Each : N.Operands)
      Values.push_back(value(Each));
    return invent(N, N.Operands, Values, Into);
  }
  case O::Surface:
    if (Does.has(O::Reads))
      return overwriteResults(N, Into);
    [[fallthrough]];
  case O::Ignore:
  case O::AwaitEarlierGrid:
  case O::Print:
    for (const Node &Each : N.Operands)
      if (Does.Is == O::Print && Each.Of->isScalar() && !Each.Of->Element &&
          !Each.has(ir::IsAddress)) {
        const Operand Printed = value(Each);
        locate(N.Where);
        invoke({Does, {}, {{Printed}}});
      } else if (Each.bare().Is != Code::Text) {
        discard(Each);
      }
    return {};

  case O::Overwrite:
    return overwriteResults(N, Into);
  case O::Assume:
  case O::NeedsBlock:
    return {};
  case O::Load:
  case O::Store: {
    if (!Pointee || N.Operands.size() != (Does.Is == O::Load ? 1U : 2U))
      return Unmodelled();
    const Operand Address = value(N[0]),
                  Given = Does.Is == O::Store ? value(N[1]) : Operand();
    locate(placeOf(N[0]));
    if (!isSmall(*Pointee))
      Does.Is == O::Load ? copy(Into, Address, *Pointee)
                         : copy(Address, Given, *Pointee);
    else if (Does.Is == O::Load)
      return load({Address}, AsVolatile(*Pointee));
    else
      store({Address}, AsVolatile(*Pointee), Given);
    return Into;
  }
  case O::Atomic:
    return atomic(N, Into);
  case O::Bind:
    store({Into}, {.Is = ir::Type::Pointer}, value(N[0]));
    return Into;
  case O::Swap: {
    const Place Left = place(N[0], /*IsAccessed=*/true),
                Right = place(N[1], /*IsAccessed=*/true);
    const ir::Type &Type = *N[0].Of;
    locate(N.Where);
    const Operand First = load(Left, Type);
    store(Left, Type, load(Right, Type));
    store(Right, Type, First);
    return {};
  }
  case O::Shuffle:
    return shuffle(N, Into);
  case O::ComputesValues:
    return {Zero, 1};
  case O::Scratch:
    if (!Known.contains(&Calls))
      Known[&Calls] = addObject({Space::Scratch});
    return Known[&Calls];
  case O::Undefine: {
    const Operand Address = value(N[0]);
    locate(N.Where);
    return invoke(
        {.Does = Does,
         .Arguments = {{Address}, {{Zero, N[0].Of->Bytes.value_or(0)}}}});
  }
  case O::Exit:
    emit({Opcode::Exit});
    return {};
  case O::Trap:
  case O::CopyBytes:
  case O::FillBytes:
  case O::ToShared:
  case O::FromShared:
  case O::CopyAsync:
  case O::CommitCopies:
  case O::WaitForCopies:
  case O::Fence:
  case O::Barrier:
  case O::NamedBarrier:
  case O::SyncWarp:
  case O::Vote:
  case O::ActiveMask:
  case O::Converge:
  case O::UseStorage:
  case O::InitPhases:
  case O::ArriveInPhase:
  case O::TestPhase:
  case O::ClusterSide:
  case O::MapToPeer:
    return passOn(N, Does);
  case O::None:
  case O::CopyUntracked:
  case O::Unmodelled:
    return Unmodelled();
  }
  llvm_unreachable("every operation has a case");
}

} // namespace launchlint::simulate
