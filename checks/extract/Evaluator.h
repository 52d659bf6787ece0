// Runs one entry point of a file symbolically, host and device code alike, and
// records a Program. Both arms of a branch are run and their states merged; a
// loop is run for one arbitrary iteration. Its parts are in one file each.
#pragma once

#include "extract/Extract.h"
#include "extract/Memory.h"
#include "extract/Survey.h"
#include "extract/TypeLayout.h"

#include "clang/AST/StmtCXX.h"

#include <span>

namespace launchlint {

/// What the evaluators of one translation unit share.
struct Unit {
  clang::ASTContext &Context;
  const ExtractOptions &Options;
  SourceMap &Sources;
  const Survey &Code;
  TypeLayout Types;
  /// By the raw location of the launch.
  llvm::DenseMap<clang::SourceLocation, unsigned> Sites{};
  struct ContextCount {
    unsigned All = 0, WithBody = 0;
    uint64_t Steps = 0;
    std::map<const clang::FunctionDecl *, unsigned> OfKernel;
  };
  /// How often each site has been modelled.
  std::map<unsigned, ContextCount> Contexts{};
  llvm::DenseSet<const clang::FunctionDecl *> TooCostly{}, Inlined{};
  llvm::DenseMap<const clang::Stmt *,
                 llvm::SmallVector<const clang::VarDecl *, 8>>
      LoopVariables{};
};

class Evaluator {
public:
  Evaluator(Unit &U, Program &P);

  /// Calls \p Function with free inputs.
  void run(const clang::FunctionDecl *Function);
  bool ranOutOfSteps() const { return Steps > StepLimit; }

private:
  using Syntax = clang::Expr;
  /// Syntax nested deeper than this would overflow the stack.
  static constexpr unsigned MaxNesting = 1500;

  /// A state that left the normal flow, waiting for where it resumes.
  struct Jump {
    State From;
    Expr Value = {};                         ///< Of a return.
    const clang::LabelDecl *Label = nullptr; ///< Of a goto.
    const clang::Stmt *Where = nullptr;
  };
  struct Breakable {
    bool IsLoop = true;
    std::vector<Jump> Breaks = {}, Continues = {};
  };
  struct Frame {
    const clang::FunctionDecl *Function = nullptr;
    unsigned Id = 0;
    llvm::SmallMapVector<const clang::ValueDecl *, Expr, 16> Addresses = {};
    Expr This = {}, Result = {};
    std::vector<Jump> Exits = {};
    std::vector<Breakable *> Enclosing = {};
    /// The statement being run, and the block that it stands directly in, if
    /// any.
    const clang::Stmt *Statement = nullptr, *Block = nullptr;
    bool ChecksOnExit = false;
  };
  struct Call {
    const Syntax *Site = nullptr;
    const clang::FunctionDecl *Callee = nullptr;
    llvm::StringRef Name = {};
    Expr This = {};
    clang::QualType ThisType = {};
    const Syntax *Object = nullptr;
    ExprList Values = {};
    llvm::SmallVector<const Syntax *, 8> Arguments = {};

    /// An argument's value; opaque for one that a misdeclared callee lacks.
    Expr operator[](size_t I) const {
      return I < Values.size() ? Values[I] : makeOpaque();
    }
  };
  struct LoopSyntax {
    const clang::Stmt *Whole = nullptr, *Body = nullptr;
    const Syntax *Condition = nullptr, *Increment = nullptr;
    const clang::Stmt *BeforeCondition = nullptr, *BeforeBody = nullptr;
    bool TestsFirst = true;
  };
  class LoopSummary;
  /// A launch whose status is being followed.
  struct PendingStatus {
    Launch *Of = nullptr;
    const Buffer *Facts = nullptr;
    clang::SourceLocation At;
    unsigned Frame = 0;
    Span Discarded = {}, Synchronized = {};
  };

  // Expressions.cpp. A glvalue or a struct evaluates to its address.
  Expr eval(const Syntax *E);
  Expr evalNode(const Syntax *E);
  Expr value(const Syntax *E);
  Expr condition(const Syntax *E);
  Expr evalReference(const clang::DeclRefExpr *E);
  Expr evalMember(const clang::MemberExpr *E);
  Expr evalSubscript(const clang::ArraySubscriptExpr *E);
  Expr evalCast(const clang::CastExpr *E);
  Expr evalUnary(const clang::UnaryOperator *E);
  Expr evalBinary(const clang::BinaryOperator *E);
  Expr evalAssignment(const clang::BinaryOperator *E);
  Expr evalUnmodelled(const Syntax *E);
  Expr unknownResult(const Syntax *E, Content Origin = Content::Opaque);

  // Arithmetic.cpp
  Expr convert(Expr Value, clang::QualType From, clang::QualType To);
  Expr arithmetic(clang::BinaryOperatorKind Operator, Expr A, Expr B,
                  clang::QualType Type, const clang::BinaryOperator *Source);
  Expr realArithmetic(clang::BinaryOperatorKind Operator, Expr A, Expr B);
  Expr compare(clang::BinaryOperatorKind Operator, Expr A, Expr B,
               clang::QualType Type);
  Expr advance(Expr Pointer, Expr Count, clang::QualType PointerType);
  Expr distance(Expr A, Expr B, clang::QualType PointerType);
  Expr realConstant(double Value);
  Expr callMath(const Call &C);

  // Objects.cpp
  Expr automatic(llvm::StringRef Name, clang::QualType Type,
                 Content Initial = Content::Undefined);
  Expr addressOf(const clang::ValueDecl *D);
  Expr addressOfGlobal(const clang::VarDecl *V);
  const clang::FunctionDecl *functionAt(const Buffer *Object) const;
  void declare(const clang::VarDecl *V, const clang::Stmt *Declaration);
  Expr named(Expr Value, const clang::ValueDecl *D,
             const clang::Stmt *Declaration);
  bool isTracked(const Buffer &Object) const;
  Expr read(Expr Address, ScalarType Type, Memory::Namer Name);
  void write(Expr Address, ScalarType Type, Expr Value);
  Expr load(Expr Address, clang::QualType Type, const Syntax *Where);
  void store(Expr Address, clang::QualType Type, Expr Value,
             const Syntax *Where);
  void copy(Expr To, Expr From, clang::QualType Type,
            const Syntax *Target = nullptr, const Syntax *Origin = nullptr);
  void initialize(Expr Address, clang::QualType Type, const Syntax *Init);
  void initializeList(Expr Address, clang::QualType Type,
                      llvm::ArrayRef<Syntax *> Inits);
  void zero(Expr Address, clang::QualType Type);
  void forget(Expr Address, Content Becomes = Content::Opaque);
  Expr evalLambda(const clang::LambdaExpr *E);
  Expr evalNew(const clang::CXXNewExpr *E);

  // Accesses.cpp
  std::span<Access> record(Expr Address, clang::QualType Type,
                           Access::Action Does, const Syntax *Where,
                           Expr Value = {});
  std::vector<Subscript> subscriptsOf(const Syntax *Where) const;
  void joinArms(size_t Then, size_t Else, Expr Guard, Expr Condition);
  void escape(Expr Address);
  void addEvent(HostEvent Event, const clang::Stmt *Where);
  Expr pathCondition() const { return allOf(Now.Path); }

  // Statements.cpp
  void exec(const clang::Stmt *S);
  void execBlock(const clang::CompoundStmt *S);
  void execBody(const clang::Stmt *S);
  void execIf(const clang::IfStmt *S);
  void execSwitch(const clang::SwitchStmt *S);
  void execReturn(const clang::ReturnStmt *S);
  void execAsm(const clang::GCCAsmStmt *S);
  Expr branch(Expr Condition, llvm::function_ref<Expr()> Then,
              llvm::function_ref<Expr()> Else);
  void jump(std::vector<Jump> &To, Jump Leaving);
  Expr resume(std::vector<Jump> Arriving, Expr Value = {});
  void abortPath();

  // Loops.cpp
  void execLoop(const LoopSyntax &S);

  // Calls.cpp
  Expr evalCall(const clang::CallExpr *E);
  Expr evalConstruct(const clang::CXXConstructExpr *E);
  Expr dispatch(const Call &Given);
  bool mayInline(const clang::FunctionDecl *F) const;
  Expr inlineCall(const Call &C);
  Expr tryInlineCall(const Call &C);
  void bindParameters(const Call &C);
  void bindCaptures(const clang::CXXMethodDecl *Operator);
  void runInitializers(const clang::CXXConstructorDecl *Constructor);
  Call callWithUnknowns(const clang::FunctionDecl *F, Content Origin);

  // UnknownCalls.cpp
  Expr callUnknown(const Call &C);
  void disturbArgument(const Call &C, Expr Value, const Syntax *Argument);
  void runCallback(Expr Closure, const clang::CXXRecordDecl *Class);
  void disturbGlobals(bool AlsoStatic);
  Expr accessorResult(const Call &C);

  // HostLibrary.cpp, Containers.cpp, DeviceQueries.cpp and DeviceLibrary.cpp.
  // Each gives no value for a call that it does not model.
  Expr callHostLibrary(const Call &C);
  Expr callMemoryApi(const Call &C);
  Expr callStreamApi(const Call &C);
  Buffer &allocate(Space Where, Expr Bytes, const Syntax *Site);
  void release(Expr Pointer);
  Expr callContainer(const Call &C);
  Expr callVector(const Call &C, const clang::CXXRecordDecl *Class);
  Expr callIterator(const Call &C);
  Expr heldPointer(Expr Wrapper);
  Expr pointerResult(const Call &C, Expr Pointer);
  Expr callMaker(const Call &C);
  Expr callDeviceQuery(const Call &C);
  Expr deviceProperty(llvm::StringRef Name);
  Expr callDeviceLibrary(const Call &C);
  Expr callMemoryIntrinsic(const Call &C);
  Expr callGroup(const Call &C);
  void noteWarpOperation(const Call &C, Expr Mask, Expr Width, Expr Operand);
  void noteSurfaceAccess(const Call &C);
  Expr builtinIndex(llvm::StringRef Variable, unsigned Axis);
  void passBarrier(const clang::Stmt *Where, bool Certain);

  // Launches.cpp
  Expr evalLaunch(const clang::CUDAKernelCallExpr *E);
  Expr callLaunchApi(const Call &C);
  Dim3 readDim3(Expr Address);
  void launch(Launch Configured, Expr KernelPointer,
              const clang::CallExpr *Site,
              llvm::function_ref<ExprList(const clang::FunctionDecl *)> Values);
  void describeArguments(Launch &L, const clang::FunctionDecl *F,
                         llvm::ArrayRef<Expr> Values);
  void runKernel(Launch &L, const clang::FunctionDecl *F,
                 llvm::ArrayRef<Expr> Values);
  void noteSpellings(const Launch &L, llvm::ArrayRef<Expr> Roots);
  std::string streamInScope();
  bool startsOnDevice() const;
  void noteGap(const std::string &Reason);

  // LaunchStatus.cpp
  void followStatus(Launch &L, clang::SourceLocation At);
  Expr fetchStatus(const Syntax *Site, bool Clears, size_t FirstPending = 0);
  void useStatus(Expr Value);
  void assumeChecked();
  void leaveFunction(const Jump &Exit);
  void finishPath(const Span &Exit);

  Unit &U;
  Program &P;
  Memory Mem;
  State Now;
  const clang::FunctionDecl *Entry = nullptr;
  std::vector<Frame *> Frames;
  Frame &frame() const { return *Frames.back(); }
  unsigned FrameCount = 0, Nesting = 0;

  /// The launch whose kernel is running; none on the host.
  Launch *Running = nullptr;
  Kernel &kernel() const { return *Running->Body; }
  const Buffer *KernelFacts = nullptr, *DynamicShared = nullptr,
               *Null = nullptr;
  size_t KernelDepth = 0;
  std::optional<Loop> HostLoop;

  /// Off while a loop is only being explored.
  bool Recording = true;
  uint64_t Steps = 0, StepLimit = 0;
  /// Steps on the recorded pass, with loop bodies counted many times.
  unsigned Cost = 0;
  /// Counts of the paths that have left the flow, and of those that ended.
  unsigned Jumps = 0, Aborts = 0;

  llvm::MapVector<const clang::Decl *, Expr> Globals;
  llvm::DenseMap<const clang::VarDecl *, Expr> SharedVariables;
  llvm::DenseMap<const Buffer *, const clang::FunctionDecl *> FunctionObjects;
  bool GlobalsDisturbed = false;
  /// Streams were seen being created, and all wait for the default stream.
  std::optional<bool> OnlyBlockingStreams;
  llvm::DenseMap<const clang::OpaqueValueExpr *, Expr> OpaqueValues;
  llvm::DenseMap<const clang::ArraySubscriptExpr *, Expr> Indices;
  /// The operator or initialiser behind a value, and whether a kernel has it.
  llvm::DenseMap<Expr, std::pair<const Syntax *, bool>> Written;
  std::map<std::vector<const void *>, Expr> PureResults;
  std::vector<PendingStatus> Pending;
  /// For each fetched status, which pending launches it speaks for, and when.
  llvm::DenseMap<Expr, llvm::SmallVector<std::pair<size_t, Expr>>> Statuses;
};

std::optional<Int> launchBoundsOf(const clang::FunctionDecl *F);
bool isStream(clang::QualType Type);
bool hasAnnotation(const clang::Decl *D, llvm::StringRef Name);

} // namespace launchlint
