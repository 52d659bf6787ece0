// From a launch in the source to a Launch in the model, with its kernel run on
// the arguments that this call gives it.

#include "extract/Evaluator.h"

#include "clang/AST/Attr.h"
#include "clang/AST/Mangle.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace launchlint {
namespace {

constexpr uint64_t KernelSteps = 400'000;
/// Dispatch macros reach one site hundreds of times, with little new to see.
constexpr unsigned MaxBodiesPerSite = 16, MaxBodiesPerKernel = 6;
constexpr unsigned MaxContextsPerSite = 64;
constexpr uint64_t StepsPerSite = 40'000;

/// Offsets within cudaLaunchConfig_t.
constexpr int ConfigBlock = 12, ConfigSharedBytes = 24, ConfigStream = 32;

std::string displayName(const FunctionDecl *F) {
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  F->getNameForDiagnostic(Out, F->getASTContext().getPrintingPolicy(),
                          /*Qualified=*/false);
  return Name;
}

std::string mangledName(const FunctionDecl *F) {
  std::unique_ptr<MangleContext> Mangler(
      F->getASTContext().createMangleContext());
  if (F->isInvalidDecl() || !Mangler->shouldMangleDeclName(F))
    return F->getNameAsString();
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  Mangler->mangleName(GlobalDecl(F, KernelReferenceKind::Kernel), Out);
  return Name;
}

Dim3 indexSymbols(llvm::StringRef Variable, Kinds (*KindOf)(unsigned),
                  const std::array<int, 3> &Limits) {
  Dim3 Symbols;
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    Symbols[Axis] = makeSymbol({.Kind = KindOf(Axis),
                                .Name = (Variable + "." + axisName(Axis)).str(),
                                .Domain = {0, Limits[Axis] - 1}});
  return Symbols;
}

} // namespace

std::optional<Int> launchBoundsOf(const FunctionDecl *F) {
  const auto *Bounds = F->getMostRecentDecl()->getAttr<CUDALaunchBoundsAttr>();
  if (!Bounds || Bounds->getMaxThreads()->isValueDependent())
    return std::nullopt;
  std::optional<llvm::APSInt> Threads =
      Bounds->getMaxThreads()->getIntegerConstantExpr(F->getASTContext());
  return Threads && *Threads > 0 ? std::optional<Int>(Threads->getExtValue())
                                 : std::nullopt;
}

void Evaluator::noteGap(const std::string &Reason) {
  if (Running && Running->Gap.empty())
    Running->Gap = Reason;
}

Dim3 Evaluator::readDim3(Expr Address) {
  const Buffer *Object = soleTarget(Address);
  Dim3 Sizes;
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    Sizes[Axis] = read(Address + 4 * Axis, {Element::Integer, UInt32}, [&] {
      return (Object ? Object->Name : "") + "." + axisName(Axis);
    });
  }
  return Sizes;
}

Expr Evaluator::evalLaunch(const CUDAKernelCallExpr *E) {
  // A kernel that launches is examined later, as an entry point of its own.
  if (Running) {
    for (const Syntax *Argument : E->arguments())
      escape(eval(Argument));
    return 0;
  }
  const CallExpr *Config = E->getConfig();
  if (!Config || Config->getNumArgs() < 4)
    return evalUnmodelled(E);
  llvm::ArrayRef<const Syntax *> Parts =
      llvm::ArrayRef(Config->getArgs(), Config->getNumArgs()).take_back(4);
  Launch L;
  auto Sizes = [&](const Syntax *Part) {
    if (Part->getType()->isIntegerType()) // Left unconverted by an error.
      return Dim3{value(Part), 1, 1};
    return readDim3(eval(Part));
  };
  auto Written = [&](const Syntax *Part) {
    return isa<CXXDefaultArgExpr>(Part) ? Span() : U.Sources.span(Part);
  };
  L.Grid = Sizes(Parts[0]);
  L.Block = Sizes(Parts[1]);
  L.SharedBytes = value(Parts[2]);
  L.Stream = value(Parts[3]);
  L.Syntax.Grid = Written(Parts[0]);
  L.Syntax.Block = Written(Parts[1]);
  L.Syntax.SharedBytes = Written(Parts[2]);
  L.Syntax.Stream = Written(Parts[3]);
  L.Syntax.OmitsStream = isa<CXXDefaultArgExpr>(Parts[3]);

  // With a broken argument, Clang leaves the callee and the others unresolved.
  const Syntax *Callee = E->getCallee()->IgnoreParenImpCasts();
  Expr Target;
  if (const auto *Lookup = dyn_cast<OverloadExpr>(Callee)) {
    if (Lookup->getNumDecls() == 1)
      if (const auto *F = dyn_cast<FunctionDecl>(*Lookup->decls_begin()))
        Target = addressOf(F);
  } else {
    Target = value(E->getCallee());
  }
  ExprList Values;
  for (const Syntax *Argument : E->arguments())
    Values.push_back(E->isTypeDependent() ? value(Argument) : eval(Argument));
  launch(std::move(L), Target.valid() ? Target : makeOpaque(), E,
         [&](const FunctionDecl *F) {
           ExprList Passed = callWithUnknowns(F, Content::Opaque).Values;
           for (size_t I = 0; I < std::min(Passed.size(), Values.size()); ++I)
             if (!E->isTypeDependent() ||
                 (U.Types.scalar(E->getArg(I)->getType()) &&
                  U.Types.scalar(F->getParamDecl(I)->getType())))
               Passed[I] = E->isTypeDependent()
                               ? convert(Values[I], E->getArg(I)->getType(),
                                         F->getParamDecl(I)->getType())
                               : Values[I];
           return Passed;
         });
  return 0;
}

Expr Evaluator::callLaunchApi(const Call &C) {
  const auto *Site = dyn_cast<CallExpr>(C.Site);
  const bool Extended = C.Name.starts_with("cudaLaunchKernelEx");
  if (!Site || C.Values.size() < (Extended ? 2 : 4))
    return {};
  auto Unnamed = [] { return std::string(); };
  Launch L;
  L.Syntax.IsApiCall = true;
  // Its attributes may ask for a cooperative launch.
  L.Cooperative = Extended || C.Name == "cudaLaunchCooperativeKernel";
  L.Grid = readDim3(C[Extended ? 0 : 1]);
  L.Block = readDim3(Extended ? C[0] + ConfigBlock : C[2]);
  L.SharedBytes =
      Extended ? read(C[0] + ConfigSharedBytes, SizeScalar, Unnamed) : C[4];
  L.Stream =
      Extended ? read(C[0] + ConfigStream, PointerScalar, Unnamed) : C[5];
  if (!Extended) {
    L.Syntax.Grid = U.Sources.span(C.Arguments[1]);
    L.Syntax.Block = U.Sources.span(C.Arguments[2]);
    L.Syntax.OmitsStream = isa<CXXDefaultArgExpr>(C.Arguments.back());
  }
  const size_t FirstPending = Pending.size();
  const unsigned KernelAt = Extended ? 1 : 0;
  launch(std::move(L),
         C.Arguments[KernelAt]->isGLValue() &&
                 C.Arguments[KernelAt]->getType()->isPointerType()
             ? read(C[KernelAt], PointerScalar, Unnamed)
             : C[KernelAt],
         Site, [&](const FunctionDecl *F) {
           ExprList Passed;
           for (auto [I, Parameter] : llvm::enumerate(F->parameters())) {
             const QualType Type = Parameter->getType();
             if (C.Name != "cudaLaunchKernelEx") {
               Expr Slot = C[Extended ? 2 : 3] + I * PointerScalar.bytes();
               Passed.push_back(
                   load(read(Slot, PointerScalar, Unnamed), Type, nullptr));
             } else if (I + 2 < C.Values.size()) {
               const QualType Given = C.Arguments[I + 2]->getType();
               Expr Value = Given->isArrayType()
                                ? C[I + 2]
                                : load(C[I + 2], Given, nullptr);
               Passed.push_back(Type->isArithmeticType()
                                    ? convert(Value, Given, Type)
                                    : Value);
             }
           }
           return Passed;
         });
  return fetchStatus(C.Site, /*Clears=*/false, FirstPending);
}

bool Evaluator::startsOnDevice() const {
  return isKernel(Entry) || hasAnnotation(Entry, "device");
}

std::string Evaluator::streamInScope() {
  for (auto [D, Address] : frame().Addresses)
    if (isa<ParmVarDecl>(D) && isStream(D->getType().getNonReferenceType()) &&
        !read(Address, PointerScalar, [&] { return plainName(D).str(); }).is(0))
      return plainName(D).str();
  return "";
}

void Evaluator::launch(
    Launch Configured, Expr KernelPointer, const CallExpr *Site,
    llvm::function_ref<ExprList(const FunctionDecl *)> Values) {
  const SourceLocation At = launchLocation(Site);
  if (!Recording || Now.Dead || ranOutOfSteps() || !U.Sites.contains(At))
    return;
  // Within `case 64:`, the value that was switched on is known after all.
  Substitution Settled;
  for (Expr Part : Now.Path)
    if (Part.op() == Op::Equal && Part.operand(0).has(kind::Opaque) &&
        Part.operand(1).constant())
      Settled.replace(Part.operand(0), Part.operand(1));
  for (Expr &Size : llvm::concat<Expr>(Configured.Grid, Configured.Block))
    Size = Settled(Size);
  Configured.Site = U.Sites.lookup(At);
  Configured.Call = frame().Id;
  Configured.Syntax.Whole = U.Sources.span(Site);
  Configured.Syntax.Function =
      U.Sources.span(frame().Function->getSourceRange());
  if (const auto *Statement = dyn_cast_or_null<Syntax>(frame().Statement);
      Statement && Statement->IgnoreImplicit() == Site)
    Configured.Syntax.Statement = U.Sources.statement(Site);
  Configured.Syntax.InBlock = frame().Block != nullptr;
  Configured.FromDevice = startsOnDevice();
  Configured.HostLoop = HostLoop;
  Configured.StreamInScope = streamInScope();
  Configured.ThreadIdx =
      indexSymbols("threadIdx", kind::threadIdx, MaxBlockDim);
  Configured.BlockIdx = indexSymbols("blockIdx", kind::blockIdx, MaxGridDim);

  for (const PointerTarget &T : targetsOf(KernelPointer)) {
    const FunctionDecl *F = functionAt(T.Target);
    if ((!T.Target && T.Offset.is(0)) ||
        ++U.Contexts[Configured.Site].All > MaxContextsPerSite)
      continue;
    Launch &L = P.Launches.emplace_back(Configured);
    L.Condition = pathCondition() && T.When;
    L.SharedOptIn = maximum(Now.fact(*Null, Fact::SharedOptIn),
                            F ? Now.fact(*T.Target, Fact::SharedOptIn) : 0);
    if (L.SharedOptIn.is(0) && L.SharedBytes.range().Hi > 0 &&
        (!F || U.Code.mayOptInElsewhere(Entry, F)))
      L.SharedOptIn = makeOpaque(UInt32.range());
    L.Event = P.Events.size();
    addEvent({.Does = HostEvent::Launches,
              .Index = P.Launches.size() - 1,
              .Stream = L.Stream,
              .StreamName = L.Syntax.Stream.text().str()},
             Site);
    followStatus(L, At);
    noteSpellings(L, {L.Grid[0], L.Grid[1], L.Grid[2], L.Block[0], L.Block[1],
                      L.Block[2], L.SharedBytes});
    if (Site->containsErrors())
      L.Gap = "the launch has a parse error: " + U.Sources.errorNear(At);
    if (!F) {
      if (L.Gap.empty())
        L.Gap = "the kernel is a function pointer whose target is not known";
      continue;
    }
    L.KernelName = displayName(F);
    L.MaxThreads = launchBoundsOf(F);
    const ExprList Passed = Values(F);
    describeArguments(L, F, Passed);
    Unit::ContextCount &Count = U.Contexts[L.Site];
    if (!F->getDefinition() || !F->getDefinition()->getBody())
      L.Gap = F->getTemplateInstantiationPattern() &&
                      F->getTemplateInstantiationPattern()->hasBody() &&
                      F->getTemplateSpecializationKind() !=
                          TSK_ExplicitInstantiationDeclaration
                  ? "the kernel has a parse error: " +
                        U.Sources.errorNear(F->getLocation())
                  : "the kernel's body is not in this file";
    else if (P.OnlyStatus || ++Count.OfKernel[F] > MaxBodiesPerKernel ||
             ++Count.WithBody > MaxBodiesPerSite || Count.Steps > StepsPerSite)
      L.Sampled = true;
    else
      runKernel(L, F->getDefinition(), Passed);
  }
}

void Evaluator::describeArguments(Launch &L, const FunctionDecl *F,
                                  llvm::ArrayRef<Expr> Values) {
  for (auto [Parameter, Value] : llvm::zip(F->parameters(), Values)) {
    const QualType Type = Parameter->getType();
    Argument &Described = L.Arguments.emplace_back();
    Described.Bytes = U.Types.size(Type).value_or(0);
    for (const Leaf &Part : U.Types.leaves(Type).All) {
      std::string Name = plainName(Parameter).str() + Part.Path;
      Expr Held = U.Types.scalar(Type) ? Value
                                       : read(Value + Part.Offset, Part.Type,
                                              [&] { return Name; });
      Described.Fields.push_back({Name, static_cast<unsigned>(Part.Offset),
                                  Part.Type.bytes(), Part.Type.Kind, Held});
      for (const PointerTarget &T : targetsOf(Held)) {
        if (!T.Target)
          continue;
        if (T.Target->Name.empty())
          Mem.object(T.Target->Id).Name = Name;
        L.Buffers.push_back({T.Target, Now.fact(*T.Target, Fact::Freed),
                             Now.fact(*T.Target, Fact::Registered)});
      }
    }
  }
}

void Evaluator::runKernel(Launch &L, const FunctionDecl *F,
                          llvm::ArrayRef<Expr> Values) {
  Kernel &K = L.Body.emplace();
  K.MangledName = mangledName(F);
  K.Where = U.Sources.span(F->getSourceRange());

  // The kernel sees none of the host's state, only copies of its arguments.
  Call C{.Callee = F};
  State Device;
  for (auto [Parameter, Value, Described] :
       llvm::zip(F->parameters(), Values, L.Arguments)) {
    if (U.Types.scalar(Parameter->getType())) {
      C.Values.push_back(Value);
      continue;
    }
    const Buffer &Copy = Mem.create(plainName(Parameter), Space::Local,
                                    Content::Opaque, Described.Bytes);
    for (auto [Part, Held] : llvm::zip(U.Types.leaves(Parameter->getType()).All,
                                       Described.Fields)) {
      Mem.write(Device, Copy, Part.Offset, Part.Type, Held.Value);
      K.Variables.push_back({.Name = Held.Name,
                             .Value = Held.Value,
                             .Type = {},
                             .Declaration = {},
                             .TopLevel = true,
                             .Reassigned = U.Code.isModified(Parameter)});
    }
    C.Values.push_back(Copy.Base);
  }
  {
    llvm::SaveAndRestore OnDevice(Running, &L);
    llvm::SaveAndRestore Fresh(Now, std::move(Device));
    llvm::SaveAndRestore OwnSteps(Steps, uint64_t{0});
    llvm::SaveAndRestore OwnLimit(StepLimit, KernelSteps);
    llvm::SaveAndRestore OwnCost(Cost, 0U);
    llvm::SaveAndRestore OwnJumps(Jumps);
    llvm::SaveAndRestore OwnAborts(Aborts);
    llvm::SaveAndRestore Depth(KernelDepth, Frames.size() + 1);
    KernelFacts = &Mem.create("", Space::Function, Content::Opaque);
    DynamicShared = &Mem.create("dynamic shared memory", Space::DynamicShared,
                                Content::Opaque, L.SharedBytes);
    SharedVariables.clear();
    inlineCall(C);
    K.Cost = Cost;
    U.Contexts[L.Site].Steps += Steps;
    if (ranOutOfSteps())
      noteGap("the kernel is too large to follow to its end");
  }
  ExprList Indexing;
  for (const Access &Use : K.Accesses)
    Indexing.append({Use.Offset, Use.Guard, Use.Target->Bytes});
  noteSpellings(L, Indexing);
}

void Evaluator::noteSpellings(const Launch &L, llvm::ArrayRef<Expr> Roots) {
  walk(Roots, [&](Expr E) {
    if (auto Found = Written.find(E); Found != Written.end()) {
      auto [Source, InKernel] = Found->second;
      Spelling Where{.Whole = U.Sources.span(Source), .InKernel = InKernel};
      if (const auto *Operator = dyn_cast<BinaryOperator>(Source)) {
        Where.Left = U.Sources.span(Operator->getLHS());
        Where.Right = U.Sources.span(Operator->getRHS());
      }
      P.Spellings.try_emplace({&L, E}, Where);
    }
    return true;
  });
}

} // namespace launchlint
