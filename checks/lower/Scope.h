// What the parts that lower one function share: its locals, and how to make a
// node.
#pragma once

#include "lower/Declarations.h"

namespace launchlint {

class ExpressionLowering;
class CallLowering;
class StatementLowering;

/// `std::vector<Node>{...}` would copy whole trees.
template <typename... Nodes> std::vector<ir::Node> operands(Nodes &&...Parts) {
  std::vector<ir::Node> All;
  All.reserve(sizeof...(Parts));
  (All.push_back(std::forward<Nodes>(Parts)), ...);
  return All;
}

class Scope {
public:
  Scope(Declarations &Named, const clang::FunctionDecl *Function);
  ~Scope();

  /// With the type, the place and the value category of \p E.
  ir::Node node(ir::Code Is, const clang::Expr *E,
                std::vector<ir::Node> Operands = {});
  /// A node that is not in the source, at the place of its first operand.
  ir::Node implicit(ir::Code Is, clang::QualType Type,
                    std::vector<ir::Node> Operands = {}, uint16_t Flags = 0);
  ir::Node integer(int64_t Value, clang::QualType Type);

  ir::Variable &addLocal(const clang::VarDecl *V);
  /// One that is not in the source, as an lvalue.
  ir::Node newLocal(clang::QualType Type);
  /// A local, a capture or a global, as an lvalue.
  ir::Node variable(const clang::ValueDecl *D);
  bool captures(const clang::ValueDecl *D) const {
    return Captures.contains(D);
  }
  /// The object itself, which in a lambda is not what `this` means.
  ir::Node self();
  ir::Node thisPointer();
  ir::Node member(ir::Node Object, const clang::FieldDecl *Field);

  Declarations &Named;
  TypeTable &Types;
  SourceMap &Sources;
  clang::ASTContext &Context;
  /// None for an initialiser.
  const clang::FunctionDecl *const Function;
  ir::Body Lowered;
  /// In a default member initialiser, `this` is the object being built.
  bool InMemberDefault = false;

  /// In a model, the user's call, which stands for every place.
  Span Place;
  /// What the first operand of `a ?: b` has come to.
  llvm::DenseMap<const clang::Expr *, ir::Node> Bound;
  /// Syntax nested deeper than this would overflow the interpreter's stack.
  static constexpr unsigned MaxNesting = 1500;
  unsigned Nesting = 0;

  const std::unique_ptr<ExpressionLowering> Expressions;
  const std::unique_ptr<CallLowering> Calls;
  const std::unique_ptr<StatementLowering> Statements;

private:
  llvm::DenseMap<const clang::Decl *, unsigned> Locals;
  llvm::DenseMap<const clang::ValueDecl *, clang::FieldDecl *> Captures;
  clang::FieldDecl *CapturedThis = nullptr;
};

} // namespace launchlint
