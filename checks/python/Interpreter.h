// Follows Python code without running it. What is constant is worked out, and
// the arithmetic that leads to launches is left as HostCode. Both arms of a
// branch are followed, and their values merged.
#pragma once

#include "python/Extraction.h"
#include "python/Value.h"

#include "llvm/ADT/DenseSet.h"

#include <deque>

namespace launchlint::python {

/// What all the runs over one script have found.
struct Discoveries {
  std::vector<Program> Programs;
  /// The calls that compile or launch, with why each is not followed; an empty
  /// reason once it has been.
  std::map<const void *, Gap> Sites;
  llvm::DenseSet<const void *> CalledFunctions;
  uint64_t Steps = 0;

  void note(Node Site, std::string Reason, std::string Kernel = "");
  size_t add(Program New);
};

class Interpreter {
public:
  /// \p Choices says which way each Either goes, in the order of their use.
  Interpreter(Sources &Files, Discoveries &Found, std::vector<bool> Choices)
      : Files(Files), Found(Found), Choices(std::move(Choices)) {}

  /// Runs the top level of a script, as the program or as an import.
  Scope &load(const Script &Code, bool IsMain);
  /// Calls a function, or a method of a new object, with unknown arguments.
  void enter(Value *Class, Value *Callee);
  bool isExhausted() const;

  template <typename T> Value *make(T Is) {
    return &Heap.emplace_back(Value{std::move(Is)});
  }
  Value *unknown(Node At, bool IsComputed = true);
  /// The same, but no Either.
  Value *resolve(Value *Of, Node At);
  template <typename T> T *get(const Argument &Given) {
    return as<T>(resolve(Given.Is, Given.Where));
  }
  std::optional<Number> numberOf(Value *Of, Node At);
  /// Its number, or an opaque one.
  Number someNumber(const Argument &Given);
  Number testOf(Value *Of, Node At);
  /// None unless their count is known.
  std::optional<Values> itemsOf(Value *Of, Node At);
  Value *operate(Value *Left, llvm::StringRef Operator, Value *Right, Node At);
  Value *attribute(Value *Of, llvm::StringRef Name, Node At);
  Value *merge(const Number &Test, Value *Then, Value *Else, Node At);
  void require(const Number &Holds, Node At);
  void requireEqual(const Number &Left, const Number &Right, Node At);
  /// No test in the running function stands around this code.
  bool isUnconditional() const {
    return Guard.Code.text() == Running->Entered.Code.text();
  }

  // Arrays.cpp
  /// Null if it is known to be something else.
  Array *arrayOf(Value *Of, Node At);
  Extent &newExtent(std::string Name) {
    return Extents.emplace_back(std::move(Name));
  }
  Number axisOf(Extent &Shape, int64_t Axis, Node At);
  Number sizeOf(Extent &Shape, Node At);
  void setRank(Extent &Shape, int64_t Rank, Node At);
  /// Code that is not followed may have written to it.
  static void touch(Value *Of, unsigned Depth = 0);

  Sources &Files;
  Discoveries &Found;
  HostCode Host;
  std::vector<bool> Choices;
  /// Holds where the code now being followed runs.
  Number Guard = truth(true, {});
  unsigned Loops = 0;
  /// Launches count. While a module is imported they do not.
  bool Records = true;
  /// What the sources made in this run take for granted.
  std::string Assumption;
  const Script *script() const { return Own->In; }

private:
  struct Frame {
    Number Entered;
    std::vector<std::pair<Number, Value *>> Returns = {};
    Values Closures = {};
    unsigned Jumps = 0;
  };

  // Statements.cpp
  void run(Node Statement);
  void runBranches(const Number &Test, llvm::function_ref<void()> Then,
                   llvm::function_ref<void()> Else, Node At);
  /// The scope holds what the other arm has left.
  void mergeNames(const Number &Test, decltype(Scope::Names) Then, Node At);
  void runIf(Node Clause, llvm::ArrayRef<Node> Others);
  void runLoop(Node Loop);
  void runTrip(Node Loop, Value *Item, const Number &Happens);
  void forgetAssignedIn(Node Body);
  void runWith(Node Statement);
  void define(Node Definition, llvm::StringRef Decorator);
  void assign(Node Target, Value *New);
  void unpack(Node Targets, Value *New);
  void store(Value *&Place, Value *New, Node At);
  void leave(Node Statement);

  // Imports.cpp
  void runImport(Node Statement);
  Value *follow(const Import &Wanted, Node At);
  Value *findModule(llvm::StringRef Dotted, const Script &From);

  // Expressions.cpp
  Value *evaluate(Node Expression);
  Value *lookUp(Node Name);
  Value *evaluateAssignment(Node Expression);
  Value *evaluateNumber(Node Literal);
  Value *evaluateUnary(Node Expression);
  Value *evaluateLogic(Node Expression);
  Value *evaluateChoice(Node Expression);
  Value *evaluateList(Node Expression);
  Value *evaluateDictionary(Node Expression);
  Value *evaluateComprehension(Node Expression);
  Value *evaluateSubscript(Node Expression);
  Value *slice(Value *Of, Node Bounds);
  Value *memberOf(Unknown &Of, const llvm::Twine &Suffix);
  Value *attributeOfObject(Value *Of, llvm::StringRef Name, Node At);

  // Comparisons.cpp
  Value *evaluateComparison(Node Expression);
  /// The same question always gets the same answer.
  Number flagOf(Unknown &Of, const llvm::Twine &Question, Node At);
  Number compare(Value *Left, llvm::StringRef Operator, Value *Right, Node At);
  std::optional<Number> equals(Value *Left, Value *Right, Node At);
  /// Takes ranks, shapes and types from a test that is known to come out so.
  void learn(Node Test, bool Holds);
  void unify(Extent *&Left, Extent *&Right, Node At);

  // Strings.cpp
  Value *evaluateString(Node Literal);

  // Calls.cpp
  Value *evaluateCall(Node Expression);
  Value *call(Value *Callee, Call Given);
  Value *callFunction(const Function &Callee, const Call &Given);
  Value *construct(Value *Class, const Call &Given);
  void forgetChangeable(const Object &Class, Object &Instance);
  void bindParameters(const Function &Callee, const Call &Given);
  Value *freeParameter(Node Parameter, llvm::StringRef Name, Value *Default);

  std::deque<Value> Heap;
  std::deque<Scope> Scopes;
  std::deque<Extent> Extents;
  std::map<const Script *, Value *> Modules;
  llvm::StringMap<bool> Decided;
  Scope *Own = nullptr;
  Frame *Running = nullptr;
  llvm::SmallVector<const void *> Stack;
  unsigned Nesting = 0, Tries = 0;
};

} // namespace launchlint::python
