// Looks into the code that the preprocessor skips.
#pragma once

#include "parse/MacroGuess.h"

#include "llvm/ADT/StringSet.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace launchlint {

struct InactiveLaunch {
  std::string File;
  /// 0 for all the launches of a header whose `#include` is left out.
  int64_t Line = 0, Column = 0;
  std::string Kernel;
  /// The outermost directive that leaves it out, such as "#ifdef USE_FP8".
  std::string Condition;
  /// The `-D` options that would bring it in; none if no such are evident.
  std::vector<std::string> Macros;

  static void fields(auto &Self, auto Field) {
    Field("file", Self.File);
    Field("line", Self.Line);
    Field("column", Self.Column);
    Field("kernel", Self.Kernel);
    Field("condition", Self.Condition);
    Field("macros", Self.Macros);
  }
};

struct InactiveCode {
  std::vector<DisabledBlock> Blocks;
  std::vector<InactiveLaunch> Launches;
  /// Those that hold a launch, and those that an `#error` has asked for.
  llvm::StringSet<> LaunchMacros, DemandedMacros;
};

void watchInactiveCode(clang::Preprocessor &PP, InactiveCode &Out);

} // namespace launchlint
