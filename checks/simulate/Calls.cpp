#include "operations/Intrinsics.h"
#include "simulate/Compiler.h"
#include "simulate/Numbers.h"

#include "llvm/Support/SaveAndRestore.h"

namespace launchlint::simulate {
namespace {

using ir::Code;
using ir::Function;

constexpr unsigned MaxCallDepth = 64;
constexpr size_t MaxInstructions = 400'000;
constexpr int64_t MaxConstructedElements = 1024;

/// It gives the callee a way to other memory than its own value.
bool exposesMemory(const ir::Type &Type) {
  if (Type.Is == ir::Type::Pointer || Type.Is == ir::Type::Reference)
    return true;
  if (Type.Is == ir::Type::Array)
    return exposesMemory(*Type.Element);
  return Type.Definition &&
         llvm::any_of(Type.Definition->Members, [](const ir::Member &Each) {
           return exposesMemory(*Each.Of);
         });
}

} // namespace

Operand Compiler::call(const Node &N, Operand Into) {
  if (N.Does.Is != ir::Operation::None)
    return operate(N, Into);
  if (N.Is == Code::Call && !N.Callee) {
    locate(N.Where);
    return stop("an expression is not modelled");
  }
  llvm::ArrayRef<Node> Arguments = N.Operands;
  Call Made{
      .Callee = N.Callee, .IsVirtual = N.has(ir::IsVirtual), .Result = Into};
  const Node *First = N.Is == Code::CallPointer || N.has(ir::HasObject)
                          ? &Arguments.consume_front()
                          : nullptr;
  // An object that is copied is accessed here, and the source comes first.
  const bool Copies = N.Callee && N.Callee->has(Function::Copies);
  auto Pass = [&](const Node &Each) {
    return Copies ? place(Each, /*IsAccessed=*/true).Address : value(Each);
  };
  if (First && !Copies)
    Made.This = Pass(*First);
  for (const Node &Each : Arguments)
    Made.Arguments.push_back(Pass(Each));
  if (First && Copies)
    Made.This = Pass(*First);
  return dispatch(N, std::move(Made), Arguments);
}

void Compiler::construct(const Node &N, Operand Into) {
  if (N.Does.Is != ir::Operation::None) {
    operate(N, Into);
    return;
  }
  const ir::Type *Element = N.Of;
  while (Element->Is == ir::Type::Array)
    Element = Element->Element;
  if (N.has(ir::ZeroesFirst) &&
      !(Element->Definition && isEmpty(*Element->Definition)))
    fill(Into, N.Of->Bytes.value_or(0));
  if (N.Callee->has(Function::IsTrivial) && N.Operands.empty())
    return;
  const int64_t Size = std::max<int64_t>(Element->Bytes.value_or(1), 1),
                Count = N.Of->Bytes.value_or(1) / Size;
  if (Count > MaxConstructedElements) {
    stop("a long array of objects is not modelled");
    return;
  }
  for (int64_t I = 0; I < Count; ++I) {
    const llvm::SaveAndRestore Temporaries(Now.Registers);
    Call Made{.Callee = N.Callee, .This = Into + I * Size};
    for (const Node &Each : N.Operands)
      Made.Arguments.push_back(N.Callee->has(Function::Copies)
                                   ? place(Each, /*IsAccessed=*/true).Address
                                   : value(Each));
    dispatch(N, Made, N.Operands);
    if (const ir::Class *Class = Element->Definition;
        Class && !Class->Overriders.empty())
      store({Made.This}, {.Is = ir::Type::Pointer}, codeObject(nullptr, Class));
  }
}

Operand Compiler::dispatch(const Node &N, Call Made,
                           llvm::ArrayRef<Node> Arguments) {
  Made.Where = N.Where;
  locate(N.Where);
  if (Made.Callee && !Made.IsVirtual) {
    Made.Callee = &Link.resolve(*Made.Callee);
    const Function &F = *Made.Callee;
    if (F.has(Function::Copies) &&
        (F.has(Function::IsTrivial) || !F.hasBody()) && !Arguments.empty()) {
      locate(Arguments[0].Where);
      const Span Target = N.has(ir::HasObject) ? N[0].Where : N.Where;
      const size_t Before = P.Invocations.size();
      copy(Made.This, Made.Arguments[0], *F.Owner);
      if (P.Invocations.size() > Before) {
        locate(Target);
        P.Invocations.back().TargetSite = Site;
      }
      return Made.This;
    }
    if (F.has(Function::NeverReturns))
      return invoke({{ir::Operation::Trap}});
    if (!F.hasBody())
      return withoutBody(N, Made, Arguments);
  }
  if (N.Is != Code::Construct && (N.has(ir::IsAddress) || N.Of->isScalar()))
    Made.To = copyOf({}).In;
  const Register Result = Made.To;
  Operand Pointer = Made.Callee ? Operand() : Made.This;
  if (Made.IsVirtual)
    Pointer = load({Made.This}, {.Is = ir::Type::Pointer});
  defer(std::move(Made), Pointer);
  return {Result};
}

/// A library's function that is given only values gives a made-up one.
Operand Compiler::withoutBody(const Node &N, const Call &Made,
                              llvm::ArrayRef<Node> Arguments) {
  const Function &F = *Made.Callee;
  const bool Constructs = F.Is == Function::Constructor;
  const bool ChangesObject = F.takesThis() && !F.has(Function::IsConst);
  auto IsValue = [](const Node &Each) {
    return !exposesMemory(*Each.Of) &&
           (!Each.has(ir::IsAddress) || Each.Of->Const ||
            Each.has(ir::IsExpiring));
  };
  // `a += b` on a library's own number, as on a complex one, changes only `a`.
  const bool Updates = F.has(Function::IsOperator) && N.has(ir::IsAddress) &&
                       !N.Operands.empty() && N.Of->Definition &&
                       N.Of->Definition == N[0].Of->Definition &&
                       !exposesMemory(*N.Of);
  if (!F.has(Function::IsLibrary))
    return stop("the body of '" + F.Name + "' was not found");
  if (!llvm::all_of(Arguments.drop_front(Updates && !F.takesThis() ? 1 : 0),
                    IsValue) ||
      (F.takesThis() && exposesMemory(*F.Owner)) ||
      (!Updates && !Constructs &&
       (N.has(ir::IsAddress) || ChangesObject || exposesMemory(*N.Of) ||
        N.Of->Is == ir::Type::Void)))
    return stop("'" + F.QualifiedName + "' is not modelled");
  llvm::SmallVector<Operand> Values = Made.Arguments;
  if (N.has(ir::HasObject))
    Values.insert(Values.begin(), Made.This);
  const Operand Target = Updates      ? Values.front()
                         : Constructs ? Made.This
                                      : Made.Result;
  const Operand Result = invent(N, N.Operands, Values, Target);
  return Updates ? Target : Result;
}

void Compiler::defer(Call Made, Operand Pointer) {
  const Register Callee = inRegister(Pointer);
  if (!Made.Where.valid())
    Made.Where = P.Sites[Site].Where;
  Made.From = Now;
  emit({.Code = Opcode::Call,
        .A = Callee,
        .Target = static_cast<uint32_t>(Calls.size())});
  Calls.push_back(std::move(Made));
}

uint32_t Compiler::expand(uint32_t At, uint64_t Pointer) {
  Call &Made = Calls[P.Code[At].Target];
  if (const auto Found = Made.Entries.find(Pointer);
      Found != Made.Entries.end())
    return Found->second;
  const uint32_t Entry = Made.Entries[Pointer] = here();
  const Function *F = Made.Callee;
  if (!F || Made.IsVirtual) {
    const Object &Target =
        P.Objects[objectAt(Pointer) < P.Objects.size() ? objectAt(Pointer) : 0];
    F = Target.Function;
    for (const Function *Each : Target.Class &&Made.Callee
                                    ? Target.Class->Overriders
                                    : std::vector<const Function *>())
      if (llvm::is_contained(Each->Slots, Made.Callee->Symbol))
        F = Each;
  } else {
    P.Code[At].Code = Opcode::Jump;
    P.Code[At].Target = Entry;
  }
  F = F ? &Link.resolve(*F) : nullptr;
  Now = Made.From;
  locate(Made.Where);
  if (!F)
    stop("the target of a call through a pointer is not known");
  else if (++Now.Depth > MaxCallDepth || here() > MaxInstructions)
    stop("its calls are too many or nested too deeply");
  else if (F->hasBody())
    body(*F, Made);
  else if (F->Is != Function::Destructor || !F->has(Function::IsLibrary))
    stop("the body of '" + F->Name + "' was not found");
  emit({.Code = Opcode::Jump, .Target = At + 1});
  return Entry;
}

void Compiler::body(const Function &F, Call Made) {
  if (!F.Error.empty()) {
    stop("it has a parse error");
    return;
  }
  const ir::Body &Code = F.body();
  if (!Escaping.contains(&F))
    Escaping[&F] = localsInMemory(Code);
  // A lambda of the user's is the user's code, even when a library calls it.
  if (!F.has(Function::IsLibrary))
    Now.Caller = {};
  else if (!Now.Caller.valid())
    Now.Caller = Made.Where;
  Made.Callee = &F;
  Frame Inner;
  Inner.Made = std::move(Made);
  Inner.Body = &Code;
  Inner.InMemory = &Escaping[&F];
  Inner.Locals.resize(Code.Locals.size());
  Inner.Fixed.resize(Code.Locals.size());
  const llvm::SaveAndRestore Outer(Own, &Inner);
  for (const auto [I, Passed] :
       llvm::enumerate(llvm::ArrayRef(Inner.Made.Arguments)
                           .take_front(F.Parameters.size())))
    bind(I, Passed, /*MayShare=*/true);
  const Register Saved = fresh();
  emit({.Code = Opcode::Save, .To = Saved});
  const size_t Conditions = P.Conditions.size();
  statement(Code.Root);
  if (!Inner.Returns.empty() && Inner.Returns.back() + 1 == here() &&
      P.Conditions.size() == Conditions && Inner.Labels.empty()) {
    P.Code.pop_back();
    Inner.Returns.pop_back();
  }
  land(Inner.Returns);
  for (const auto &[Jump, Label] : Inner.Gotos)
    P.Code[Jump].Target =
        Inner.Labels.contains(Label) ? Inner.Labels[Label] : here();
  if (P.Conditions.size() > Conditions)
    emit({.Code = Opcode::Join, .A = Saved});
}

} // namespace launchlint::simulate
