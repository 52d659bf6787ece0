// What the preprocessor and the parser see and the AST does not keep: launches
// that an error removed, missing headers, and checks that are compiled out.
#pragma once

#include "clang/Basic/Diagnostic.h"
#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/StringSet.h"

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace clang {
class Decl;
class IdentifierInfo;
class Preprocessor;
} // namespace clang

namespace launchlint {

struct LexedLaunch {
  clang::SourceLocation At; ///< Of the `<<<`, or of the API function's name.
  std::string Kernel;
};

struct SourceError {
  clang::SourceLocation At;
  std::string Message;
  /// The name that it calls undeclared, if it does.
  std::string Undeclared;
};

struct MissingHeader {
  clang::SourceLocation IncludedAt;
  std::string Name;
};

class SourceFacts : public clang::DiagnosticConsumer {
public:
  /// Starts recording. \p AssertMacros are made to act as assertions, whatever
  /// they are defined to.
  void watch(clang::Preprocessor &PP, llvm::ArrayRef<std::string> AssertMacros);

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;
  /// The error that Clang goes on to give would name the stand-in.
  void noteStandIn(clang::SourceLocation At, llvm::StringRef Name);

  /// What the user can do about a missing header, by its name.
  std::map<std::string, std::string> Remedies;
  /// The files to read in the place of missing headers.
  std::map<std::string, std::string> HeaderTemplates;
  /// Is told of each name after a `.` or a `->`.
  std::function<void(clang::IdentifierInfo &)> NoteMember;

  std::vector<LexedLaunch> Launches;
  std::vector<SourceError> Errors; ///< Outside system headers.
  /// Errors in system headers, in what the project's code has instantiated.
  int64_t LibraryErrorCount = 0;
  std::vector<MissingHeader> MissingHeaders;
  /// Where the last error would be checked in a build with other macros.
  std::vector<clang::SourceLocation> DisabledChecks;
  /// Macros that fetch the last error as defined, or as they might have been.
  llvm::StringSet<> CheckMacros, DisabledMacros;
  /// Macros that can leave the function, and so do not fit everywhere.
  llvm::StringSet<> JumpingMacros;
  /// Where `__CUDA_ARCH__` may change the code, unless only the device runs it.
  std::vector<clang::SourceLocation> ArchitectureTests;
  /// A name of the project's collides with one of a library's.
  bool ClashesWithLibrary = false;
  std::string FatalError;
  /// The project's headers that this parse loads and does not read, and what
  /// they declare at the top level, in source order.
  std::vector<std::string> PrecompiledSources;
  std::vector<const clang::Decl *> PrecompiledDecls;

private:
  std::pair<clang::SourceLocation, std::string> LastStandIn;
  bool LastWasClash = false, LastWasInLibrary = false;
};

} // namespace launchlint
