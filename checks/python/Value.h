// What a Python expression is known to be.
#pragma once

#include "model/LaunchApi.h"
#include "python/HostCode.h"
#include "python/Script.h"

#include <map>
#include <variant>

namespace launchlint::python {

struct Value;
using Values = std::vector<Value *>;

struct Scope {
  std::map<std::string, Value *, std::less<>> Names = {};
  Scope *Outer = nullptr;
  const Script *In = nullptr;
};

/// The axes that arrays of one shape share. Each is an input from when the code
/// first asks for it.
struct Extent {
  std::string Name;
  std::optional<int64_t> Rank = {};
  std::map<int64_t, Number> Axes = {};
  std::optional<Number> Size = {};
};

struct Array {
  Extent *Shape = nullptr;
  const ScalarType *Type = nullptr;
  std::string Name = {};
  /// For one that `empty` has made, and nothing has touched: in how many loops.
  std::optional<unsigned> FreshAt = {};
  Node Made = {};
};

/// A parameter, or the result of code that is not followed. It becomes a number
/// or an array when it is used as one.
struct Unknown {
  std::string Name;
  /// A call has made it from other values, so no witness may choose it.
  bool IsComputed = false;
  bool IsInteger = false; ///< By its annotation.
  Value *Default = nullptr;
  /// It is the `nbytes` of this.
  Array *BytesOf = nullptr;
  llvm::StringMap<Value *> Members = {};
  std::optional<Number> AsNumber = {};
  Value *AsArray = nullptr;
};

struct None {};
struct Sequence {
  Values Items;
};
struct Dictionary {
  std::vector<std::pair<Value *, Value *>> Items;
};
struct Counting {
  Number From, To, Step;
};
struct ShapeOf {
  Extent *Of;
};
/// The `dtype` of an array, where it is not known.
struct TypeOf {
  Array *Of;
};
/// Something of a library's, by its dotted name.
struct Imported {
  std::string Name;
};
/// A name that an `import` has bound, and that has not been used yet.
struct Import {
  std::string From, Name;
  const Script *By;
};
/// A method of a string, an array or the like, with its object.
struct Method {
  Value *Self;
  std::string Name;
};
struct Function {
  Node Definition;
  Scope *Closure = nullptr;
  Value *Self = nullptr;
  std::string Decorator = {};
};
/// A class, an instance or a module of the project's.
struct Object {
  enum Kind : uint8_t { Class, Instance, Module };
  Kind Is;
  Scope *Members;
  Values Bases = {};
  std::string Name = {};
};
/// A file's name, or the open file.
struct Path {
  std::string Name;
};

/// Compiled source, or one kernel of it.
struct Compiled {
  PythonLibrary By;
  /// None if the source is not followed.
  std::optional<size_t> Program;
  Value *KernelName = nullptr;
};
/// One of two values, where no number can stand for the choice.
struct Either {
  Number Test;
  Value *Then, *Else;
};

struct Argument {
  Value *Is = nullptr;
  Node Where = {};
};

struct Call {
  Node Where;
  std::vector<Argument> Positional = {};
  std::vector<std::pair<std::string, Argument>> Keywords = {};
  /// A `*` or `**` of something unknown has added an unknown number.
  bool IsOpen = false;
  Value *Self = nullptr;
  llvm::StringRef Name = {}; ///< The last part of the callee's.

  /// By position or by name; none if it is not given.
  Argument find(size_t Position, llvm::StringRef Keyword = "") const;
};

/// An object that only holds the arguments that it was made with.
struct Settings {
  Call Given;
};

struct Value {
  std::variant<Unknown, None, Number, MappedText, Sequence, Dictionary,
               Counting, Array, ShapeOf, TypeOf, Import, Imported, Method,
               Function, Object, Path, Compiled, Either, Settings>
      Is;
};

template <typename T> T *as(Value *Of) {
  return Of ? std::get_if<T>(&Of->Is) : nullptr;
}

} // namespace launchlint::python
