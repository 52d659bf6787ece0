#include "lower/Statements.h"

#include "lower/Assembly.h"
#include "lower/Expressions.h"
#include "lower/Names.h"

#include "clang/AST/Attr.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace launchlint {

using ir::Code;
using ir::Node;

namespace {

/// A plain switch such as `debug` or `opts.verbose`, not a test of sizes.
bool isFlag(const clang::Expr *Condition) {
  Condition = Condition->IgnoreParenImpCasts();
  if (const auto *Not = dyn_cast<UnaryOperator>(Condition))
    return isFlag(Not->getSubExpr());
  const auto *Binary = dyn_cast<BinaryOperator>(Condition);
  if (Binary && Binary->isLogicalOp())
    return isFlag(Binary->getLHS()) && isFlag(Binary->getRHS());
  return !Binary;
}

std::optional<bool> truthOf(const clang::Expr *E, const ASTContext &Context) {
  bool Truth = false;
  if (E && !E->isValueDependent() && !E->containsErrors() &&
      E->EvaluateAsBooleanCondition(Truth, Context))
    return Truth;
  return std::nullopt;
}

Node initialize(Node Target, Node Init) {
  return {.Is = Code::Initialize,
          .Operands = operands(std::move(Target), std::move(Init))};
}

} // namespace

Node StatementLowering::statement(Code Is, const Stmt *S,
                                  std::vector<Node> Operands) {
  return {
      .Is = Is, .Where = In.Sources.span(S), .Operands = std::move(Operands)};
}

Node StatementLowering::expression(const clang::Expr *E, bool InBlock) {
  Node Whole = In.Expressions->lower(E);
  Node &Call =
      Whole.Is == Code::FullExpression ? Whole.Operands.front() : Whole;
  if (Call.Site ? In.Sources.statement(E).valid() : Call.Is == Code::Call)
    Call.Flags |= ir::IsStatement | (InBlock ? ir::IsInBlock : 0);
  // `Fatal("...");` makes an object only to destroy it.
  if (Call.Is == Code::Cast && Call[0].Is == Code::Construct &&
      Call.Of->Definition && Call.Of->Definition->Destructor) {
    Call.Is = Code::Temporary;
    Call.Callee = Call.Of->Definition->Destructor;
  }
  return Whole;
}

void StatementLowering::declare(const VarDecl *V, const Stmt *Declaration,
                                Node &Block) {
  const bool Constant = V->isStaticLocal() && V->getInit() &&
                        V->getType().isConstQualified() &&
                        V->getType()->isIntegerType();
  if ((V->hasLocalStorage() || Constant) && !hasAnnotation(V, "shared")) {
    ir::Variable &Local = In.addLocal(V);
    Local.Lives = ir::Storage::Automatic;
    if (Declaration && Local.Of->isInteger()) {
      Local.Declaration = In.Sources.statement(Declaration);
      Local.IsOutermost =
          In.Function &&
          llvm::is_contained(In.Function->getBody()->children(), Declaration);
    }
  }
  Node Place = In.variable(V);
  // A global with an initialiser of its own needs nothing done here.
  if (Place.Is == Code::Unknown || (Place.Named && Place.Named->Initializer))
    return;
  Block.Operands.push_back(
      {.Is = Code::Declare,
       .Operands =
           operands(std::move(Place), In.Expressions->lower(V->getInit()))});
  if (const auto *Bindings = dyn_cast<DecompositionDecl>(V))
    for (const BindingDecl *Binding : Bindings->bindings())
      if (const VarDecl *Holder = Binding->getHoldingVar())
        declare(Holder, nullptr, Block);
}

/// Declarations and labels go straight into the block that they belong to.
void StatementLowering::append(const Stmt *S, bool InBlock, Node &Block) {
  if (const auto *Declarations = dyn_cast_or_null<DeclStmt>(S)) {
    for (const Decl *D : Declarations->decls())
      if (const auto *V = dyn_cast<VarDecl>(D))
        declare(V, S, Block);
  } else if (const auto *Labelled = dyn_cast_or_null<LabelStmt>(S)) {
    Block.Operands.push_back(
        {.Is = Code::Label,
         .Value = Labelled->getDecl()->getLocation().getRawEncoding()});
    append(Labelled->getSubStmt(), InBlock, Block);
  } else if (const auto *Label = dyn_cast_or_null<SwitchCase>(S)) {
    Node Marker{.Is = Code::Case};
    if (const auto *Case = dyn_cast<CaseStmt>(Label))
      Marker.Operands = operands(In.Expressions->value(Case->getLHS()),
                                 In.Expressions->value(Case->getRHS()));
    Block.Operands.push_back(std::move(Marker));
    append(Label->getSubStmt(), InBlock, Block);
  } else if (S && !isa<NullStmt>(S)) {
    Block.Operands.push_back(lower(S, InBlock));
  }
}

Node StatementLowering::scoped(llvm::ArrayRef<const Stmt *> Setup,
                               llvm::function_ref<Node()> Inner) {
  Node Block{.Is = Code::Block};
  for (const Stmt *Step : Setup)
    append(Step, /*InBlock=*/false, Block);
  if (Block.Operands.empty())
    return Inner();
  Block.Operands.push_back(Inner());
  return Block;
}

Node StatementLowering::choice(const IfStmt *S) {
  if (S->isConsteval())
    return lower(S->isNegatedConsteval() ? S->getThen() : S->getElse());
  if (const std::optional<bool> Truth =
          S->isConstexpr() ? truthOf(S->getCond(), In.Context) : std::nullopt)
    return lower(*Truth ? S->getThen() : S->getElse());
  Node Condition = In.Expressions->value(S->getCond());
  Node Then = lower(S->getThen());
  return {
      .Is = Code::If,
      .Flags = static_cast<uint16_t>(isFlag(S->getCond()) ? ir::TestsFlag : 0),
      .Operands =
          operands(std::move(Condition), std::move(Then), lower(S->getElse()))};
}

Node StatementLowering::cases(const SwitchStmt *S) {
  Node Switch{.Is = Code::Switch,
              .Operands = operands(In.Expressions->value(S->getCond()))};
  if (const auto *Block = dyn_cast_or_null<CompoundStmt>(S->getBody()))
    for (const Stmt *Child : Block->body())
      append(Child, /*InBlock=*/true, Switch);
  else
    append(S->getBody(), /*InBlock=*/false, Switch);
  return Switch;
}

Node StatementLowering::loop(const Stmt *S, const Stmt *BeforeCondition,
                             const clang::Expr *Condition,
                             const Stmt *BeforeBody, const Stmt *Body,
                             const clang::Expr *Increment) {
  Node Test = In.implicit(Code::Sequence,
                          Condition ? Condition->getType() : QualType());
  append(BeforeCondition, /*InBlock=*/false, Test);
  if (isa<DoStmt>(S) && truthOf(Condition, In.Context) == false)
    Test = In.integer(0, In.Context.BoolTy);
  else if (!Condition && isa<CXXForRangeStmt>(S))
    Test = In.implicit(Code::Unknown, In.Context.BoolTy);
  else if (Test.Operands.empty())
    Test = In.Expressions->value(Condition);
  else
    Test.Operands.push_back(In.Expressions->value(Condition));
  Node Each = scoped({BeforeBody}, [&] { return lower(Body); });
  Node Loop = statement(Code::Loop, S,
                        operands(std::move(Test), std::move(Each),
                                 In.Expressions->lower(Increment)));
  Loop.Flags |= isa<DoStmt>(S) ? ir::TestsLast : 0;
  return Loop;
}

Node StatementLowering::lower(const Stmt *S, bool InBlock) {
  if (!S)
    return {};
  if (const auto *E = dyn_cast<clang::Expr>(S))
    return expression(E, InBlock);
  const llvm::SaveAndRestore Depth(In.Nesting, In.Nesting + 1);
  if (In.Nesting > Scope::MaxNesting)
    return In.implicit(Code::TooDeep, {});
  switch (S->getStmtClass()) {
  case Stmt::IfStmtClass: {
    const auto *If = cast<IfStmt>(S);
    return scoped({If->getInit(), If->getConditionVariableDeclStmt()},
                  [&] { return choice(If); });
  }
  case Stmt::SwitchStmtClass: {
    const auto *Switch = cast<SwitchStmt>(S);
    return scoped({Switch->getInit(), Switch->getConditionVariableDeclStmt()},
                  [&] { return cases(Switch); });
  }
  case Stmt::ForStmtClass: {
    const auto *For = cast<ForStmt>(S);
    return scoped({For->getInit()}, [&] {
      return loop(S, For->getConditionVariableDeclStmt(), For->getCond(),
                  nullptr, For->getBody(), For->getInc());
    });
  }
  case Stmt::WhileStmtClass: {
    const auto *While = cast<WhileStmt>(S);
    return loop(S, While->getConditionVariableDeclStmt(), While->getCond(),
                nullptr, While->getBody(), nullptr);
  }
  case Stmt::DoStmtClass:
    return loop(S, nullptr, cast<DoStmt>(S)->getCond(), nullptr,
                cast<DoStmt>(S)->getBody(), nullptr);
  case Stmt::CXXForRangeStmtClass: {
    const auto *For = cast<CXXForRangeStmt>(S);
    return scoped({For->getInit(), For->getRangeStmt(), For->getBeginStmt(),
                   For->getEndStmt()},
                  [&] {
                    return loop(S, nullptr, For->getCond(),
                                For->getLoopVarStmt(), For->getBody(),
                                For->getInc());
                  });
  }
  case Stmt::ReturnStmtClass: {
    const auto *Return = cast<ReturnStmt>(S);
    const VarDecl *Candidate = Return->getNRVOCandidate();
    const bool InPlace = Candidate && Candidate->isNRVOVariable();
    return statement(Code::Return, S,
                     operands(In.Expressions->lower(
                         InPlace ? nullptr : Return->getRetValue())));
  }
  case Stmt::BreakStmtClass:
    return statement(Code::Break, S, {});
  case Stmt::ContinueStmtClass:
    return {.Is = Code::Continue};
  case Stmt::GotoStmtClass: {
    const SourceLocation Label = cast<GotoStmt>(S)->getLabel()->getLocation();
    return {.Is = Code::Goto,
            .Flags = static_cast<uint16_t>(
                Label < S->getBeginLoc() ? ir::GoesBack : 0),
            .Value = Label.getRawEncoding()};
  }
  case Stmt::AttributedStmtClass:
    if (const auto *Assumed =
            getSpecificAttr<CXXAssumeAttr>(cast<AttributedStmt>(S)->getAttrs()))
      return statement(
          Code::Assume, S,
          operands(In.Expressions->value(Assumed->getAssumption())));
    return lower(cast<AttributedStmt>(S)->getSubStmt());
  case Stmt::CXXTryStmtClass: {
    const auto *Try = cast<CXXTryStmt>(S);
    Node Guarded{.Is = Code::Try,
                 .Operands = operands(lower(Try->getTryBlock()))};
    for (unsigned I = 0; I < Try->getNumHandlers(); ++I)
      Guarded.Operands.push_back(lower(Try->getHandler(I)->getHandlerBlock()));
    return Guarded;
  }
  case Stmt::GCCAsmStmtClass:
    return lowerAssembly(In, cast<GCCAsmStmt>(S));
  default:
    break;
  }
  Node Block{.Is = Code::Block};
  if (isa<DeclStmt, LabelStmt, SwitchCase>(S))
    append(S, InBlock, Block);
  else
    for (const Stmt *Child : S->children())
      append(Child, isa<CompoundStmt>(S), Block);
  return Block;
}

Node StatementLowering::baseOfSelf(const CXXRecordDecl *Class, QualType Base) {
  const std::optional<int64_t> Offset =
      In.Types.baseOffset(Class, Base->getAsCXXRecordDecl());
  if (!Offset)
    return In.implicit(Code::Unknown, Base, {}, ir::IsAddress);
  Node Part = In.implicit(Code::Base, Base, operands(In.self()), ir::IsAddress);
  Part.Value = *Offset;
  return Part;
}

void StatementLowering::initializeMembers(const CXXConstructorDecl *Constructor,
                                          Node &Block) {
  for (const CXXCtorInitializer *Init : Constructor->inits()) {
    Node Target = In.self();
    if (Init->isBaseInitializer())
      Target = baseOfSelf(Constructor->getParent(),
                          QualType(Init->getBaseClass(), 0));
    else if (Init->isMemberInitializer())
      Target = In.member(std::move(Target), Init->getMember());
    else if (Init->isIndirectMemberInitializer())
      for (const NamedDecl *Step : Init->getIndirectMember()->chain())
        Target = In.member(std::move(Target), cast<FieldDecl>(Step));
    else
      Target = In.implicit(Code::Dereference, Init->getInit()->getType(),
                           operands(std::move(Target)), ir::IsAddress);
    Block.Operands.push_back(
        initialize(std::move(Target), In.Expressions->lower(Init->getInit())));
  }
}

void StatementLowering::destroyMembers(const CXXRecordDecl *Class,
                                       Node &Block) {
  std::vector<Node> Parts;
  for (const CXXBaseSpecifier &Base : Class->bases())
    Parts.push_back(baseOfSelf(Class, Base.getType()));
  for (const FieldDecl *Member : Class->fields())
    Parts.push_back(In.member(In.self(), Member));
  for (Node &Part : llvm::reverse(Parts))
    if (const ir::Class *Own = Part.Of->Definition;
        Own && Own->Destructor && !Class->isUnion())
      Block.Operands.push_back({.Is = Code::Destroy,
                                .Callee = Own->Destructor,
                                .Operands = operands(std::move(Part))});
}

Node StatementLowering::functionBody() {
  if (!isa<CXXConstructorDecl, CXXDestructorDecl>(In.Function))
    return lower(In.Function->getBody());
  Node Block{.Is = Code::Block};
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(In.Function))
    initializeMembers(Constructor, Block);
  Block.Operands.push_back(lower(In.Function->getBody()));
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(In.Function))
    destroyMembers(Destructor->getParent(), Block);
  return Block;
}

Node StatementLowering::initializerOf(const VarDecl *V) {
  return initialize(In.implicit(Code::Dereference, V->getType(),
                                operands(In.self()), ir::IsAddress),
                    In.Expressions->lower(V->getInit()));
}

Node StatementLowering::memberDefaultsOf(const CXXRecordDecl *Record) {
  Node Block{.Is = Code::Block};
  for (const FieldDecl *Member : Record->fields())
    if (const clang::Expr *Init = Member->getInClassInitializer())
      Block.Operands.push_back(initialize(In.member(In.self(), Member),
                                          In.Expressions->lower(Init)));
  return Block;
}

} // namespace launchlint
