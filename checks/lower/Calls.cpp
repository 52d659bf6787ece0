#include "lower/Calls.h"

#include "lower/Expressions.h"
#include "lower/Models.h"
#include "lower/Names.h"
#include "operations/Intrinsics.h"

#include "clang/Basic/Builtins.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace launchlint {

using ir::Code;
using ir::Node;

namespace {

bool passesArgumentOn(const FunctionDecl *F) {
  return llvm::is_contained(
      {Builtin::BImove, Builtin::BIforward, Builtin::BIaddressof,
       Builtin::BI__addressof, Builtin::BI__builtin_addressof,
       Builtin::BIas_const, Builtin::BI__builtin_assume_aligned},
      F->getBuiltinID());
}

/// The free function that \p Callee can only be, with this many arguments.
const FunctionDecl *onlyCandidate(const clang::Expr *Callee, size_t Count) {
  Callee = Callee->IgnoreParenImpCasts();
  llvm::SmallVector<const NamedDecl *> Candidates;
  if (const auto *Lookup = dyn_cast<OverloadExpr>(Callee))
    llvm::append_range(Candidates, Lookup->decls());
  else if (const auto *Reference = dyn_cast<DeclRefExpr>(Callee))
    Candidates.push_back(Reference->getDecl());
  llvm::erase_if(Candidates, [&](const NamedDecl *D) {
    const auto *F = dyn_cast<FunctionDecl>(D->getUnderlyingDecl());
    return F &&
           (Count < F->getMinRequiredArguments() || Count > F->getNumParams());
  });
  const auto *F =
      Candidates.size() == 1
          ? dyn_cast<FunctionDecl>(Candidates.front()->getUnderlyingDecl())
          : nullptr;
  return F && !isa<CXXMethodDecl>(F) && !F->isDependentContext() ? F : nullptr;
}

} // namespace

void CallLowering::markSite(SourceLocation At, Node &Launch) const {
  if (const auto Site = In.Named.Sites.find(At); Site != In.Named.Sites.end())
    Launch.Site = Site->second;
}

Node CallLowering::argument(const clang::Expr *E) {
  Node Passed = In.Expressions->lower(E);
  // The caller destroys what it passes by value.
  if (Passed.has(ir::IsAddress) || !Passed.Of->Definition ||
      !Passed.Of->Definition->Destructor)
    return Passed;
  Node Owned =
      In.implicit(Code::Temporary, E->getType(), operands(std::move(Passed)));
  Owned.Callee = Owned.Of->Definition->Destructor;
  return Owned;
}

Node CallLowering::model(const clang::Expr *E) {
  const clang::Expr *Model = modelOf(In.Named.Sema, E);
  if (!Model)
    return {};
  const Span Where = In.Sources.span(E);
  const llvm::SaveAndRestore<Span> Here(In.Place,
                                        In.Place.valid() ? In.Place : Where);
  Node Call = In.Expressions->lower(Model);
  Call.Where = Where;
  return Call;
}

void CallLowering::attachOperation(Node &Call, const FunctionDecl *F,
                                   const CXXRecordDecl *Class) {
  using ir::Operation;
  if (Call.Callee->has(ir::Function::Copies) ||
      Call.Callee->has(ir::Function::IsTrivial))
    return;
  const Operation Does = In.Named.operation(F, Class);
  auto IsNumber = [](const Node &Each) {
    return formatOf(*Each.Of).has_value();
  };
  const auto Arguments = llvm::drop_begin(
      Call.Operands,
      Call.has(ir::HasObject) && !Does.has(Operation::OnObject) ? 1 : 0);
  // The names of arithmetic are overloaded for much else.
  if ((Does.Is == Operation::Compute || Does.Is == Operation::Pack) &&
      (Arguments.empty() || !llvm::all_of(Arguments, IsNumber)))
    return;
  if (Does.Is == Operation::Compute &&
      (!IsNumber(Call) || llvm::range_size(Arguments) > 3 ||
       Call.has(ir::IsAddress) != Does.has(Operation::Assigns)))
    return;
  Call.Does = Does;
}

Node CallLowering::call(const CallExpr *E) {
  if (Node Modelled = model(E); Modelled.present())
    return Modelled;
  const FunctionDecl *F = E->getDirectCallee();
  llvm::ArrayRef<const clang::Expr *> Arguments(E->getArgs(), E->getNumArgs());
  if (F && F->getBuiltinID() != 0) {
    if (In.Context.BuiltinInfo.isUnevaluated(F->getBuiltinID()))
      return In.node(Code::Unknown, E);
    if (passesArgumentOn(F) && !Arguments.empty())
      return In.node(Code::Cast, E,
                     operands(In.Expressions->lower(Arguments.front())));
  }
  if (!F && isa<CXXMemberCallExpr>(E))
    return unknown(E);
  if (F && isStandIn(F) && !F->isImplicit()) {
    Node Lost = unknown(E);
    Lost.Flags |= ir::IsBroken;
    return Lost;
  }

  Node Call = In.node(F ? Code::Call : Code::CallPointer, E);
  if (const clang::Expr *Made = In.Named.Made.lookup(E)) {
    Call.Operands.push_back(
        In.implicit(Code::New, In.Context.getPointerType(Made->getType()),
                    operands(In.integer(1, In.Context.IntTy),
                             In.Expressions->lower(Made))));
    Call.Operands.front().Where = Call.Where;
    Arguments = {};
  }
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(F);
  const auto *Member =
      dyn_cast<MemberExpr>(E->getCallee()->IgnoreParenImpCasts());
  const clang::Expr *Object = nullptr;
  if (Method && Member)
    Object = Member->getBase();
  else if (Method && isa<CXXOperatorCallExpr>(E) && !Arguments.empty())
    Object = Arguments.consume_front();
  if (Object || !F)
    Call.Operands.push_back(In.Expressions->lower(F ? Object : E->getCallee()));
  Call.Flags |= Object ? ir::HasObject : 0;
  if (Object && Method->isVirtual() && !(Member && Member->hasQualifier())) {
    const CXXMethodDecl *Final =
        Method->getDevirtualizedMethod(Object, /*IsAppleKext=*/false);
    if (Final && In.Types.startsWith(Final->getParent(), Method->getParent()))
      F = Final;
    else
      Call.Flags |= ir::IsVirtual;
  }
  for (const clang::Expr *Argument : Arguments)
    Call.Operands.push_back(argument(Argument));
  if (F) {
    Call.Callee =
        In.Named.function(F, F->hasBody() && isModel(F) ? In.Place : Span());
    const clang::Expr *Own = objectOf(E);
    attachOperation(Call, F, Own ? Own->getBestDynamicClassType() : nullptr);
  }
  markSite(launchLocation(E), Call);
  return Call;
}

Node CallLowering::construct(const CXXConstructExpr *E) {
  if (E->isElidable() && E->getNumArgs() > 0) {
    const clang::Expr *Source = E->getArg(0)->IgnoreImpCasts();
    if (const auto *Made = dyn_cast<MaterializeTemporaryExpr>(Source))
      return In.Expressions->lower(Made->getSubExpr());
  }
  if (Node Modelled = model(E); Modelled.present())
    return Modelled;
  Node Built = In.node(Code::Construct, E);
  Built.Callee = In.Named.function(E->getConstructor());
  Built.Flags |= E->requiresZeroInitialization() ? ir::ZeroesFirst : 0;
  for (const clang::Expr *Argument : E->arguments())
    Built.Operands.push_back(argument(Argument));
  attachOperation(Built, E->getConstructor(), nullptr);
  return Built;
}

Node CallLowering::inherited(const CXXInheritedCtorInitExpr *E) {
  Node Built = In.node(Code::Construct, E);
  Built.Callee = In.Named.function(E->getConstructor());
  for (const ParmVarDecl *Parameter : In.Function->parameters()) {
    Node Passed = In.variable(Parameter);
    if (!Parameter->getType()->isReferenceType())
      Passed = In.implicit(Code::Load, Parameter->getType(),
                           operands(std::move(Passed)));
    Built.Operands.push_back(std::move(Passed));
  }
  return Built;
}

Node CallLowering::coerced(const clang::Expr *E, QualType To) {
  const ir::Type &Target = *In.Types.of(To.getNonReferenceType());
  const bool Bound = To->isReferenceType();
  Node Given = Bound ? In.Expressions->lower(E) : In.Expressions->value(E);
  const ir::Type &Source = *Given.Of;
  auto As = [&](Code Is, uint16_t Flags = 0) {
    return In.implicit(Is, To.getNonReferenceType(), operands(std::move(Given)),
                       Flags);
  };
  const bool Same = Source.Is == Target.Is && Source.Is != ir::Type::Unknown &&
                    Source.Name == Target.Name && Source.Bytes == Target.Bytes;
  if (Same && Bound)
    return As(Given.has(ir::IsAddress) ? Code::Cast : Code::Temporary,
              ir::IsAddress);
  if (Same)
    return As(Given.has(ir::IsAddress) ? Code::Load : Code::Cast);
  if (!Bound && Target.Is == ir::Type::Pointer && Source.Is == ir::Type::Array)
    return As(Code::Cast);
  if (!Bound && Source.isScalar() && Target.isScalar())
    return As(Code::Convert);
  Node Lost = As(Code::Sequence, Bound ? ir::IsAddress : 0);
  Lost.Operands.push_back({.Is = Code::Unknown,
                           .Flags = Lost.Flags,
                           .Of = Lost.Of,
                           .Where = Lost.Where});
  return Lost;
}

void CallLowering::addCoerced(llvm::ArrayRef<const clang::Expr *> Arguments,
                              const FunctionDecl *Callee, Node &Call) {
  for (auto [Argument, Parameter] : llvm::zip(Arguments, Callee->parameters()))
    Call.Operands.push_back(coerced(
        Argument, Parameter->isInvalidDecl() ? QualType(In.Context.DependentTy)
                                             : Parameter->getType()));
}

/// `a[i] = UNDECLARED` still stores. Nothing for any other expression.
Node CallLowering::brokenStore(const clang::Expr *E) {
  const auto *Binary = dyn_cast<BinaryOperator>(E);
  const auto *Overloaded = dyn_cast<CXXOperatorCallExpr>(E);
  if (Binary ? !Binary->isAssignmentOp()
             : !Overloaded || !Overloaded->isAssignmentOp())
    return {};
  const clang::Expr *Target = Binary ? Binary->getLHS() : Overloaded->getArg(0);
  const QualType Type = Target->getType();
  if (Target->containsErrors() || Target->isTypeDependent() ||
      !Target->isLValue() || !Type->isScalarType())
    return {};
  Node Place = In.Expressions->lower(Target);
  Node Value = In.implicit(
      Code::Sequence, Type,
      operands(In.Expressions->lower(Binary ? Binary->getRHS()
                                            : Overloaded->getArg(1)),
               In.implicit(Code::Unknown, Type, {}, ir::IsBroken)));
  Node Store =
      In.node(Code::Store, E, operands(std::move(Place), std::move(Value)));
  Store.Of = Store.Other = Store[0].Of;
  if (Binary ? Binary->isCompoundAssignmentOp()
             : Overloaded->getOperator() != OO_Equal) {
    Store.Is = Code::Update;
    Store.Operator = Op::Add;
  }
  return Store;
}

Node CallLowering::broken(const clang::Expr *E) {
  if (Node Store = brokenStore(E); Store.present())
    return Store;
  const auto *Call = dyn_cast<CallExpr>(E);
  llvm::SmallVector<const clang::Expr *> Parts;
  if (const auto *Recovery = dyn_cast<RecoveryExpr>(E)) {
    llvm::append_range(Parts, Recovery->subExpressions());
  } else if (Call && !isa<CXXOperatorCallExpr>(E)) {
    Parts.push_back(Call->getCallee());
    llvm::append_range(Parts, Call->arguments());
  }
  const FunctionDecl *F =
      Parts.empty() ? nullptr : onlyCandidate(Parts.front(), Parts.size() - 1);
  if (!F)
    return unknown(E);
  Node Mended = In.node(Code::Call, E);
  Mended.Callee = In.Named.function(F);
  Mended.Of = In.Types.of(F->getReturnType().getNonReferenceType());
  Mended.Flags = F->getReturnType()->isReferenceType() ? ir::IsAddress : 0;
  addCoerced(llvm::ArrayRef(Parts).drop_front(), F, Mended);
  attachOperation(Mended, F, nullptr);
  markSite(Parts.front()->getExprLoc(), Mended);
  return Mended;
}

Node CallLowering::unknown(const clang::Expr *E) {
  Node Call = In.node(Code::Call, E);
  // What an error left without a type was not read, and stands for no address.
  if (E->isTypeDependent())
    Call.Flags &= ~(ir::IsAddress | ir::IsExpiring);
  if (!isa<RecoveryExpr, CallExpr>(E))
    Call.Flags |= ir::IsImplicit;
  for (const Stmt *Child : E->children())
    if (const auto *Argument = dyn_cast_or_null<clang::Expr>(Child);
        Argument && !isa<OverloadExpr>(Argument) &&
        !Argument->getType().isNull())
      Call.Operands.push_back(In.Expressions->lower(Argument));
  return Call;
}

Node CallLowering::launch(const CUDAKernelCallExpr *E) {
  const CallExpr *Config = E->getConfig();
  if (!Config || Config->getNumArgs() < 4)
    return unknown(E);
  Node Launch = In.node(Code::Launch, E);
  Launch.Of = In.Types.of(In.Context.VoidTy);
  Launch.Flags &= ir::IsBroken;
  markSite(launchLocation(E), Launch);

  // With a broken argument, Clang leaves the callee and the others unresolved.
  const llvm::ArrayRef<const clang::Expr *> Arguments(E->getArgs(),
                                                      E->getNumArgs());
  const FunctionDecl *Kernel =
      E->isTypeDependent() ? onlyCandidate(E->getCallee(), Arguments.size())
                           : nullptr;
  if (Kernel) {
    Launch.Operands.push_back(In.implicit(Code::FunctionAddress, {}));
    Launch.Operands.back().Callee = In.Named.function(Kernel);
  } else {
    Launch.Operands.push_back(In.Expressions->value(E->getCallee()));
  }
  for (const clang::Expr *Part :
       llvm::ArrayRef(Config->getArgs(), Config->getNumArgs()).take_back(4))
    Launch.Operands.push_back(In.Expressions->value(Part));
  if (Kernel)
    addCoerced(Arguments, Kernel, Launch);
  else if (!E->isTypeDependent())
    for (const clang::Expr *Argument : Arguments)
      Launch.Operands.push_back(argument(Argument));
  return Launch;
}

} // namespace launchlint
