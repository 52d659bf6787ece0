// The C++ that does a Python function's arithmetic. It is a straight line: each
// variable is set once, and only launches and assertions stand under a test.
#pragma once

#include "python/Syntax.h"

#include "llvm/ADT/StringSet.h"

namespace launchlint::python {

/// A type of NumPy's.
struct ScalarType {
  llvm::StringRef Name;
  llvm::StringRef Spelling; ///< In C++; "void" if it has none.
  unsigned Bytes;
};

struct Number {
  enum Kind : uint8_t {
    Integer,
    Real,
    Truth,
    Untyped, ///< Whatever a caller passes. It computes like an integer.
  };
  enum Precedence : uint8_t { Primary, Prefix, Product, Sum, Loose };

  MappedText Code;
  Kind Is = Integer;
  Precedence Binds = Primary;
  std::optional<long double> Constant = {};
  /// With ordinary inputs, which are positive.
  std::optional<long double> Least = {};
  /// It is written `-x`, and this is `x`.
  std::shared_ptr<Number> Negated = {};
  /// Of a NumPy scalar.
  const ScalarType *Type = nullptr;

  bool is(bool Holds) const { return Constant && (*Constant != 0) == Holds; }
};

Number literal(int64_t Value, Node At);
Number truth(bool Holds, Node At);
/// \p Operator is one of Python's. None if it is not followed.
std::optional<Number> compute(const Number &Left, llvm::StringRef Operator,
                              const Number &Right, Node At);
Number negative(const Number &Operand, Node At);
Number both(const Number &Left, const Number &Right, Node At);
Number either(const Number &Left, const Number &Right, Node At);
Number opposite(const Number &Test, Node At);
Number choose(const Number &Test, const Number &Then, const Number &Else,
              Node At);
/// \p How is "ceil", "floor" or "trunc".
Number rounded(const Number &Operand, llvm::StringRef How, Node At);

class HostCode {
public:
  /// A value that a witness may choose. \p Kind is "input", "axis", "flag", or
  /// "opaque" for one that it may not.
  Number declare(llvm::StringRef Kind, llvm::StringRef Name, Node At);
  /// Keeps \p Value in a new variable.
  Number bind(llvm::StringRef Name, Number Value, Node At);
  MappedText bindPointer(llvm::StringRef Name, const MappedText &Value,
                         Node At);
  void require(const Number &Holds, Node At);
  void addLaunch(size_t Program, MappedText Statement);

  /// What the launches of one program need; empty if it has none.
  MappedText bodyFor(size_t Program) const;
  /// The names of its variables, which no macro may have.
  const llvm::StringSet<> &names() const { return Names; }

private:
  struct Statement {
    MappedText Code;
    std::string Defines = {};
    std::optional<size_t> Launches = {};
  };

  std::string freshName(llvm::StringRef Wanted);

  std::vector<Statement> Statements;
  llvm::StringSet<> Names;
};

/// \p Text as a name that C++ allows.
std::string identifierFor(llvm::StringRef Text);
/// \p Text as a string of C++.
std::string quoted(llvm::StringRef Text);

} // namespace launchlint::python
