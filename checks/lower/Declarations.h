// Gives each function and global that is referred to its entry in the module,
// and queues the bodies that are then due.
#pragma once

#include "lower/Factories.h"
#include "lower/Types.h"

namespace launchlint {

class Declarations {
public:
  Declarations(clang::Sema &Sema, clang::ASTContext &Context,
               SourceMap &Sources, ir::Module &Out)
      : Sema(Sema), Context(Context), Sources(Sources), Out(Out),
        Types(Context, Sources, Out, *this) {}

  /// A model is lowered once for each \p Place that calls it.
  const ir::Function *function(const clang::FunctionDecl *F,
                               const Span &Place = {});
  /// What the table says of \p F, called on an object of \p Class or on none.
  ir::Operation operation(const clang::FunctionDecl *F,
                          const clang::CXXRecordDecl *Class);
  /// A constructor that only runs the default member initialisers. The
  /// compiler's own is not there unless this file makes such an object.
  const ir::Function *memberDefaults(const clang::CXXRecordDecl *Record);
  const ir::Variable *global(const clang::VarDecl *V);
  /// What locals and globals have in common.
  void describe(const clang::VarDecl *V, ir::Variable &Lowered);

  struct Due {
    ir::Function *Lowered;
    /// A function, a variable to initialise, or a class with member defaults.
    const clang::Decl *From;
    Span Place = {};
  };
  std::optional<Due> nextBody();

  clang::Sema &Sema;
  clang::ASTContext &Context;
  SourceMap &Sources;
  ir::Module &Out;
  TypeTable Types;
  /// By where the lexer saw a launch, its place in Module::Sites.
  llvm::DenseMap<clang::SourceLocation, unsigned> Sites;
  Constructions Made;

private:
  void describeMethod(const clang::CXXMethodDecl *Method,
                      ir::Function &Lowered);
  void describeKernel(const clang::FunctionDecl *F, ir::Function &Lowered);
  void listSlots(const clang::CXXMethodDecl *Method,
                 const clang::CXXRecordDecl *Class, ir::Function &Lowered);

  llvm::DenseMap<
      std::tuple<const clang::Decl *, const SourceFile *, unsigned, unsigned>,
      const ir::Function *>
      Functions;
  llvm::DenseMap<std::pair<const clang::Decl *, const clang::Decl *>,
                 ir::Operation>
      Operations;
  llvm::DenseMap<const clang::Decl *, const ir::Variable *> Globals;
  llvm::StringMap<unsigned> Namesakes;
  std::deque<Due> Queue;
};

} // namespace launchlint
