#include "lower/Declarations.h"

#include "lower/Models.h"
#include "lower/Names.h"
#include "operations/Intrinsics.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Mangle.h"

using namespace clang;

namespace launchlint {
namespace {

using Traits = ir::Function;

/// In a template's instance, Clang puts a zero for an initialiser that failed.
bool lostInitializer(const VarDecl *V) {
  return isa_and_present<ImplicitValueInitExpr>(V->getAnyInitializer());
}

bool usesLostConstant(const Stmt *S, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 8;
  const auto *Reference = dyn_cast_or_null<DeclRefExpr>(S);
  if (const auto *V =
          Reference ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr)
    return lostInitializer(V) ||
           (Depth < MaxDepth &&
            usesLostConstant(V->getAnyInitializer(), Depth + 1));
  return S && llvm::any_of(S->children(), [&](const Stmt *Child) {
           return usesLostConstant(Child, Depth);
         });
}

std::optional<int64_t> constantOf(const clang::Expr *E,
                                  const ASTContext &Context) {
  clang::Expr::EvalResult Folded;
  if (!E || E->getType().isNull() || E->isValueDependent() ||
      E->containsErrors() || !E->EvaluateAsInt(Folded, Context) ||
      (Context.getDiagnostics().hasErrorOccurred() && usesLostConstant(E)))
    return std::nullopt;
  return Folded.Val.getInt().extOrTrunc(64).getSExtValue();
}

ir::Storage storageOf(const VarDecl *V) {
  if (hasAnnotation(V, "shared"))
    return V->hasExternalStorage() ? ir::Storage::DynamicShared
                                   : ir::Storage::Shared;
  if (hasAnnotation(V, "constant"))
    return ir::Storage::Constant;
  if (hasAnnotation(V, "managed"))
    return ir::Storage::Managed;
  if (hasAnnotation(V, "device"))
    return ir::Storage::Device;
  return V->hasLocalStorage() ? ir::Storage::Automatic : ir::Storage::Host;
}

std::string mangledName(const FunctionDecl *F) {
  const std::unique_ptr<MangleContext> Mangler(
      F->getASTContext().createMangleContext());
  if (F->isInvalidDecl() || !Mangler->shouldMangleDeclName(F))
    return F->getNameAsString();
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  Mangler->mangleName(GlobalDecl(F, KernelReferenceKind::Kernel), Out);
  return Name;
}

/// Of a library, only the small value-like parts are worth following.
bool isWorthFollowing(const FunctionDecl *F, bool IsLibrary) {
  const auto *Method = dyn_cast<CXXMethodDecl>(F);
  if (!F->getBody() || F->isDependentContext() ||
      (Method && Method->getParent()->isLambda() && Method->isImplicit() &&
       !isa<CXXConstructorDecl>(Method)))
    return false;
  return !IsLibrary || (!F->isImplicit() && isFollowedInLibrary(F)) ||
         (F->isConstexpr() &&
          (!Method || Method->getParent()->hasTrivialDestructor()));
}

} // namespace

std::optional<Declarations::Due> Declarations::nextBody() {
  if (Queue.empty())
    return std::nullopt;
  const Due Next = Queue.front();
  Queue.pop_front();
  return Next;
}

ir::Operation Declarations::operation(const FunctionDecl *F,
                                      const CXXRecordDecl *Class) {
  const auto [Known, IsNew] = Operations.try_emplace({F, Class});
  if (!IsNew)
    return Known->second;
  const std::string Name = intrinsicName(F, Class);
  // A project may have its own copy of CUB, but its own `min` is its own.
  if (function(F)->has(Traits::IsLibrary) ||
      StringRef(Name).starts_with("cub::"))
    Known->second = operationNamed(Name);
  return Known->second;
}

const ir::Function *Declarations::function(const FunctionDecl *F,
                                           const Span &Place) {
  const FunctionDecl *First = F->getCanonicalDecl();
  if (const ir::Function *Known =
          Functions.lookup({First, Place.File, Place.Begin, Place.End}))
    return Known;
  ir::Function &Lowered = Out.addFunction();
  Functions[{First, Place.File, Place.Begin, Place.End}] = &Lowered;
  const FunctionDecl *Definition = F->getDefinition();
  F = Definition ? Definition : First;
  const bool IsLibrary =
      Sources.isSystem(F) || (!Definition && F->getBuiltinID() != 0);
  auto Set = [&](Traits::Trait Which, bool Holds) {
    Lowered.Traits |= Holds ? Which : 0;
  };
  Set(Traits::IsLibrary, IsLibrary);
  Set(Traits::IsKernel, F->hasAttr<CUDAGlobalAttr>());
  Set(Traits::IsDeviceOnly, hasAnnotation(F, "device"));
  Set(Traits::IsInternal, !F->isExternallyVisible());
  Set(Traits::IsPublic,
      F->getAccess() == AS_public || F->getAccess() == AS_none);
  Set(Traits::IsTrivial, F->isTrivial());
  Set(Traits::NeverReturns, F->getMostRecentDecl()->isNoReturn());
  Set(Traits::IsMain, F->isMain());
  Set(Traits::IsOperator, !F->getIdentifier());
  Lowered.Name = ownName(F);
  Lowered.QualifiedName = qualifiedName(F);
  Lowered.Result = Types.of(F->getReturnType());
  for (const ParmVarDecl *Parameter : F->parameters())
    // After an error the type is a stand-in.
    Lowered.Parameters.push_back(Types.of(
        Parameter->isInvalidDecl() ? QualType() : Parameter->getType()));
  if (!IsLibrary) {
    Lowered.Where = Sources.span(F->getSourceRange());
    Lowered.Symbol = isLambdaCallOperator(F) ? "" : symbolOf(F);
    if (isAmbiguous(Lowered.Symbol))
      Lowered.Symbol += ir::Function::OrdinalMark +
                        std::to_string(Namesakes[Lowered.Symbol]++);
  }
  if (const auto *Method = dyn_cast<CXXMethodDecl>(F))
    describeMethod(Method, Lowered);
  if (Lowered.has(Traits::IsKernel))
    describeKernel(F, Lowered);

  const FunctionDecl *Pattern = F->getTemplateInstantiationPattern();
  if (Definition && isWorthFollowing(F, IsLibrary)) {
    Lowered.Error = IsLibrary ? "" : Sources.errorWithin(F->getSourceRange());
    Queue.push_back({&Lowered, F, Place});
  } else if (Lowered.has(Traits::IsKernel) && Pattern && Pattern->hasBody() &&
             F->getTemplateSpecializationKind() !=
                 TSK_ExplicitInstantiationDeclaration) {
    Lowered.Error = Sources.errorNear(F->getLocation());
  }
  return &Lowered;
}

void Declarations::describeMethod(const CXXMethodDecl *Method,
                                  ir::Function &Lowered) {
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(Method);
  if (Constructor)
    Lowered.Is = ir::Function::Constructor;
  else if (isa<CXXDestructorDecl>(Method))
    Lowered.Is = ir::Function::Destructor;
  else if (isLambdaCallOperator(Method))
    Lowered.Is = ir::Function::Lambda;
  else if (Method->isInstance())
    Lowered.Is = ir::Function::Method;
  if (Method->isConst())
    Lowered.Traits |= Traits::IsConst;
  if (Constructor ? Constructor->isCopyOrMoveConstructor()
                  : Method->isCopyAssignmentOperator() ||
                        Method->isMoveAssignmentOperator())
    Lowered.Traits |= Traits::Copies;
  Lowered.Owner = Types.of(Method->getParent());
  if (Method->isVirtual())
    listSlots(Method, Method->getParent(), Lowered);
}

/// A call through any other base would have to adjust `this`.
void Declarations::listSlots(const CXXMethodDecl *Method,
                             const CXXRecordDecl *Class,
                             ir::Function &Lowered) {
  if (!Types.startsWith(Class, Method->getParent()))
    return;
  Lowered.Slots.push_back(symbolOf(Method));
  for (const CXXMethodDecl *Overridden : Method->overridden_methods())
    listSlots(Overridden, Class, Lowered);
}

void Declarations::describeKernel(const FunctionDecl *F,
                                  ir::Function &Lowered) {
  llvm::raw_string_ostream Name(Lowered.DisplayName);
  F->getNameForDiagnostic(Name, Context.getPrintingPolicy(),
                          /*Qualified=*/false);
  if (F->hasBody() && !F->isDependentContext())
    Lowered.MangledName = mangledName(F);
  F = F->getMostRecentDecl();
  if (const auto *Bounds = F->getAttr<CUDALaunchBoundsAttr>())
    if (const auto Threads = constantOf(Bounds->getMaxThreads(), Context);
        Threads > 0)
      Lowered.MaxThreads = Threads;
  for (const auto &[Kind, Sides] :
       {std::pair("block_size", &Lowered.FixedShape),
        std::pair("cluster_dims", &Lowered.ClusterShape)})
    for (const AnnotateAttr *Shape : F->specific_attrs<AnnotateAttr>())
      if (Shape->getAnnotation() == Kind && Sides->empty())
        for (const clang::Expr *Side : Shape->args())
          Sides->push_back(constantOf(Side, Context).value_or(1));
}

const ir::Function *Declarations::memberDefaults(const CXXRecordDecl *Record) {
  ir::Function &Lowered = Out.addFunction();
  Lowered.Name = ownName(Record);
  Lowered.QualifiedName = qualifiedName(Record) + "::" + Lowered.Name;
  Lowered.Is = ir::Function::Constructor;
  Lowered.Traits = Traits::IsInternal;
  Lowered.Owner = Types.of(Record);
  Lowered.Result = Types.of(Context.VoidTy);
  Queue.push_back({&Lowered, Record});
  return &Lowered;
}

void Declarations::describe(const VarDecl *V, ir::Variable &Lowered) {
  Lowered.Name = plainName(V);
  Lowered.Of = Types.of(
      V->isInvalidDecl() || lostInitializer(V) ? QualType() : V->getType());
  Lowered.Lives = storageOf(V);
  Lowered.IsLibrary = Sources.isSystem(V);
  Lowered.IsParameter = isa<ParmVarDecl>(V);
  const clang::Expr *Init =
      Lowered.IsParameter ? nullptr : V->getAnyInitializer();
  if (Lowered.Of->isInteger() && Lowered.Of->Const)
    Lowered.Folded = constantOf(Init, Context);
  if (Lowered.IsLibrary)
    return;
  Lowered.Where = Sources.span(V->getSourceRange());
  if (!Lowered.Of->isInteger())
    return;
  Lowered.InitializerSpelling = Sources.span(Init);
  Lowered.TypeSpelling = Sources.span(
      SourceRange(V->getTypeSpecStartLoc(), V->getTypeSpecEndLoc()));
}

const ir::Variable *Declarations::global(const VarDecl *V) {
  if (const ir::Variable *Known = Globals.lookup(V->getCanonicalDecl()))
    return Known;
  ir::Variable &Lowered = Out.addGlobal();
  Globals[V->getCanonicalDecl()] = &Lowered;
  const VarDecl *Initialized = nullptr;
  const clang::Expr *Init = V->getAnyInitializer(Initialized);
  V = Init ? Initialized : V->getDefinition() ? V->getDefinition() : V;
  describe(V, Lowered);
  Lowered.IsFileScope = V->isFileVarDecl();
  Lowered.IsDefined = Init || V->hasDefinition() != VarDecl::DeclarationOnly;
  if (V->hasExternalFormalLinkage() && !Lowered.IsLibrary)
    Lowered.Symbol = symbolOf(V);
  // A static local that is computed from other locals is set where it stands.
  const bool Standalone =
      Init && !Init->getType().isNull() && !Lowered.IsParameter &&
      (V->isFileVarDecl() || V->isUsableInConstantExpressions(Context) ||
       (V->isStaticLocal() && !Init->isValueDependent() &&
        V->hasConstantInitialization()));
  if (!Standalone || Lowered.Of->Is == ir::Type::Unknown ||
      Lowered.Of->Is == ir::Type::Reference)
    return &Lowered;
  ir::Function &Initializer = Out.addFunction();
  Initializer.Name = Lowered.Name;
  Initializer.QualifiedName = "initialiser of " + Lowered.Name;
  Initializer.Is = ir::Function::Initializer;
  Initializer.Traits =
      Traits::IsInternal | (Lowered.IsLibrary ? Traits::IsLibrary : 0);
  Initializer.Result = Types.of(Context.VoidTy);
  Initializer.Where = Lowered.Where;
  Lowered.Initializer = &Initializer;
  Queue.push_back({&Initializer, V});
  return &Lowered;
}

} // namespace launchlint
