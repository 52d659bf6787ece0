// What one file passes to the functions of one name. It rests on that file
// alone, so it is made once and cached.
#pragma once

#include "exec/Slot.h"
#include "ir/Module.h"

namespace launchlint {

/// What holds of every value that is passed in some slot.
struct PassedValues {
  int64_t Least = INT64_MIN, Most = INT64_MAX, Multiple = 1;
  bool AreConstants = false;

  static void fields(auto &Self, auto Field) {
    Field("least", Self.Least);
    Field("most", Self.Most);
    Field("multiple", Self.Multiple);
    Field("constants", Self.AreConstants);
  }
};

/// All the instances and overloads of a function that take as many arguments.
struct FunctionFamily {
  std::string Name, QualifiedName;
  int64_t Parameters = 0;
  bool IsPrivate = false; ///< To the file that it is found in.
  bool IsOpen = false;    ///< It is called without being named.

  static FunctionFamily of(const ir::Function &F);
  auto operator<=>(const FunctionFamily &) const = default;
  static void fields(auto &Self, auto Field) {
    Field("name", Self.Name);
    Field("qualifiedName", Self.QualifiedName);
    Field("parameters", Self.Parameters);
    Field("private", Self.IsPrivate);
    Field("open", Self.IsOpen);
  }
};

struct CallSummary {
  struct Argument {
    Slot To;
    PassedValues Own;
    /// If there are any, it is their product times `Scale`. They are slots of
    /// the caller, whose own callers may tell more.
    std::vector<Slot> Factors;
    int64_t Scale = 1;

    static void fields(auto &Self, auto Field) {
      Field("to", Self.To);
      Field("own", Self.Own);
      Field("factors", Self.Factors);
      Field("scale", Self.Scale);
    }
  };

  struct Site {
    FunctionFamily Caller, Callee;
    int64_t Line = 0; ///< 0 if it is in a header.
    std::vector<Argument> Arguments;

    static void fields(auto &Self, auto Field) {
      Field("caller", Self.Caller);
      Field("callee", Self.Callee);
      Field("line", Self.Line);
      Field("arguments", Self.Arguments);
    }
  };

  std::vector<Site> Calls;
  /// Every use of the name was followed to a call.
  bool IsComplete = false;

  static void fields(auto &Self, auto Field) {
    Field("calls", Self.Calls);
    Field("complete", Self.IsComplete);
  }
};

/// Runs each function of the module that uses \p Name, with free inputs.
CallSummary summariseCalls(const ir::Module &In, llvm::StringRef Name);

} // namespace launchlint
