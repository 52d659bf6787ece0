// One source file with what it includes, lowered. It depends on no other file's
// module, so it is cached alone.
#pragma once

#include "ir/Node.h"

#include "llvm/ADT/DenseMap.h"

#include <deque>
#include <memory>

namespace launchlint::ir {

struct Module;

enum class Storage : uint8_t {
  Automatic,
  Host,
  Device,
  Managed,
  Constant,
  Shared,
  DynamicShared,
};

struct Variable {
  unsigned Number = 0;
  const Module *In = nullptr; ///< None for a local.
  std::string Name;
  std::string Symbol; ///< Empty if no other file can name it.
  const Type *Of = nullptr;
  Storage Lives = Storage::Automatic;
  Span Where, TypeSpelling, InitializerSpelling;
  Span Declaration; ///< The whole statement; none for a parameter.
  bool IsLibrary = false, IsParameter = false;
  bool IsDefined = true;    ///< Not merely declared `extern`.
  bool IsOutermost = false; ///< A parameter, or in the function's own block.
  bool IsFileScope = false;
  /// Code in this module assigns to it or lets its address out.
  bool IsModified = false;
  /// The local that its function returns, and so builds in the caller's place.
  bool IsResult = false;
  /// What the compiler makes of a constant, without saying how it came about.
  std::optional<int64_t> Folded;
  /// Of a global: a function that initialises the object at `this`.
  const Function *Initializer = nullptr;

  static void fields(auto &Self, auto &Visit) {
    Visit(Self.Name, Self.Symbol, Self.Of, Self.Lives, Self.Where,
          Self.TypeSpelling, Self.InitializerSpelling, Self.Declaration,
          Self.IsLibrary, Self.IsParameter, Self.IsDefined, Self.IsOutermost,
          Self.IsFileScope, Self.IsModified, Self.IsResult, Self.Folded,
          Self.Initializer);
  }
};

struct Body {
  std::vector<Variable> Locals; ///< The parameters come first.
  Node Root;

  static void fields(auto &Self, auto &Visit) { Visit(Self.Locals, Self.Root); }
};

/// One function's mention of another.
struct Use {
  enum Kind : uint8_t { Calls, CallsVirtually, TakesAddress };

  const Function *Of = nullptr;
  Kind How = Calls;

  bool operator==(const Use &) const = default;
  static void fields(auto &Self, auto &Visit) { Visit(Self.Of, Self.How); }
};

/// An assignment to a data member.
struct MemberWrite {
  const Class *Owner = nullptr;
  int64_t Offset = 0;
  bool ThroughThis = false;
  bool Accumulates = false; ///< As `+=` and `++` do.

  bool operator==(const MemberWrite &) const = default;
  static void fields(auto &Self, auto &Visit) {
    Visit(Self.Owner, Self.Offset, Self.ThroughThis, Self.Accumulates);
  }
};

/// A definition, or the declaration of one that is elsewhere.
struct Function {
  /// In a symbol, it stands before a number that holds only in one module.
  static constexpr char OrdinalMark = '\n';

  enum Role : uint8_t {
    Plain,
    Method,
    Constructor,
    Destructor,
    Lambda,
    Initializer, ///< Of a global.
  };
  enum Trait : uint16_t {
    IsKernel = 1 << 0,
    IsDeviceOnly = 1 << 1,
    IsLibrary = 1 << 2,  ///< Declared by a system header or by the compiler.
    IsInternal = 1 << 3, ///< Static, or in an unnamed namespace.
    IsPublic = 1 << 4,
    IsConst = 1 << 5,
    IsTrivial = 1 << 6,
    Copies = 1 << 7, ///< A copy or move constructor or assignment.
    NeverReturns = 1 << 8,
    IsMain = 1 << 9,
    IsOperator = 1 << 10,
    /// An instance of a template that nothing uses, with made-up types.
    IsTrial = 1 << 11,
  };

  unsigned Number = 0;
  const Module *In = nullptr;
  std::string Name;          ///< "size", "operator[]", "~vector".
  std::string QualifiedName; ///< "std::vector::size".
  /// Clang's USR, which is the same in every file. Empty for a lambda.
  std::string Symbol;
  /// The symbols of the virtual functions that it is or overrides.
  std::vector<std::string> Slots;
  Role Is = Plain;
  uint16_t Traits = 0;
  const Type *Owner = nullptr; ///< The class of a member, static or not.
  const Type *Result = nullptr;
  std::vector<const Type *> Parameters;
  Span Where;
  /// The first parse error in its body, or the one that left it without.
  std::string Error;

  std::string DisplayName, MangledName; ///< Of a kernel.
  std::optional<int64_t> MaxThreads;    ///< From __launch_bounds__.
  /// From __block_size__: three sides, then those of the cluster, if given.
  std::vector<int64_t> FixedShape;
  std::vector<int64_t> ClusterShape; ///< From __cluster_dims__.

  std::vector<Use> Uses;
  std::vector<unsigned> Sites;
  std::vector<MemberWrite> Writes;
  /// Most bodies are never run, so each is decoded when it is asked for.
  std::string Encoded;
  mutable std::unique_ptr<Body> Decoded;

  bool has(Trait Which) const { return (Traits & Which) != 0; }
  bool hasBody() const { return !Encoded.empty(); }
  bool takesThis() const { return Is != Plain; }
  const Body &body() const;

  static void fields(auto &Self, auto &Visit) {
    Visit(Self.Name, Self.QualifiedName, Self.Symbol, Self.Slots, Self.Is,
          Self.Traits, Self.Owner, Self.Result, Self.Parameters, Self.Where,
          Self.Error, Self.DisplayName, Self.MangledName, Self.MaxThreads,
          Self.FixedShape, Self.ClusterShape, Self.Uses, Self.Sites,
          Self.Writes, Self.Encoded);
  }
};

/// A launch as the preprocessor saw it, even if a parse error then removed it.
struct Site {
  static constexpr const char *NotInstantiated =
      "it is in a template that this file does not instantiate";

  Span Where;
  std::string Kernel;
  /// Why no function holds it, should that be so.
  std::string WhyAbsent;
  std::string NearestError;

  static void fields(auto &Self, auto &Visit) {
    Visit(Self.Where, Self.Kernel, Self.WhyAbsent, Self.NearestError);
  }
};

/// A template that this file does not instantiate, and the names that it calls.
struct Template {
  std::string Name;
  Span Where;
  std::vector<std::string> Calls;

  static void fields(auto &Self, auto &Visit) {
    Visit(Self.Name, Self.Where, Self.Calls);
  }
};

struct Module {
  Module() = default;
  Module(const Module &) = delete;
  Module &operator=(const Module &) = delete;

  std::string Path;
  /// The files that were read, apart from system headers; sorted.
  std::vector<std::string> Sources;
  /// The macro or function that the file passes CUDA statuses to.
  std::string ErrorHandler;
  /// What the file most often asserts with; empty if nothing of its own.
  std::string AssertionMacro;
  /// Where the last error would be checked in a build with other macros.
  std::vector<Span> DisabledChecks;
  std::vector<Site> Sites;
  std::vector<Template> Templates;
  /// A file whose host code reads differently without __CUDA_ARCH__ has two
  /// modules. The host's is the one that is linked; each points to the other.
  const Module *ForDevice = nullptr, *ForHost = nullptr;

  std::deque<Type> Types;
  std::deque<Class> Classes;
  std::deque<Variable> Globals;
  std::deque<Function> Functions;
  /// Those that spans refer to.
  std::vector<const SourceFile *> Files;

  Type &addType();
  Class &addClass();
  Variable &addGlobal();
  Function &addFunction();
  bool definesMain() const;
};

} // namespace launchlint::ir
