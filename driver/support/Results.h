// What a run yields, for reports, fixes, the language server and the probe.
#pragma once

#include "model/Finding.h"
#include "support/CompileFlags.h"

#include <map>

namespace launchlint {

/// The C++ that was linted for one compilation in a script.
struct EmbeddedUnit {
  std::string Path;
  /// With the headers that a notebook's cells write.
  std::map<std::string, std::string> Texts;
  std::vector<Location> Launches;
};

/// One translation unit that was linted.
struct LintedFile {
  std::string Path;
  CompileFlags Flags;
  /// The files that it read, apart from system headers.
  std::vector<std::string> Sources;
  std::vector<std::string> MissingHeaders;
  /// Why it could not be read; empty if it was.
  std::string Failure;
  /// The first few, as "path:line:column: message".
  std::vector<std::string> ParseErrors;
  /// The other units that its launches were followed into.
  std::vector<LintedFile> Linked;
  /// What to do about a missing header, where that is evident.
  std::map<std::string, std::string> Remedies;
  /// How many parse errors there were in all.
  int64_t ErrorCount = 0;
  /// As IncludeClosure::Guessed.
  std::map<std::string, std::string> GuessedHeaders;
  /// Only what concerns a named file is reported of it.
  bool IsReportedInPart = false;
  /// Then the path is the script's, which its other units have too.
  std::optional<EmbeddedUnit> Embedded;

  /// This unit or the first linked one that is or includes \p Source.
  const LintedFile *readerOf(llvm::StringRef Source) const {
    if (llvm::is_contained(Sources, Source))
      return this;
    const auto Found = llvm::find_if(Linked, [&](const LintedFile &Other) {
      return llvm::is_contained(Other.Sources, Source);
    });
    return Found == Linked.end() ? nullptr : &*Found;
  }
};

/// Paths are canonical, and the order does not depend on the number of jobs.
struct Results {
  std::vector<Finding> Findings;
  std::vector<LaunchRow> Launches;
  std::vector<LintedFile> Files;
  /// Files and linked folders that may hold kernels, and were not read.
  std::vector<std::string> Unread;
  /// About settings that have no effect.
  std::vector<std::string> Warnings;

  int64_t count(Verdict Result) const {
    int64_t Obligations = 0;
    for (const LaunchRow &Row : Launches)
      Obligations += Row.count(Result);
    return Obligations;
  }

  const LintedFile *unitOf(const Location &Launch) const {
    const auto Found = llvm::find_if(Files, [&](const LintedFile &File) {
      return File.Embedded &&
             llvm::any_of(File.Embedded->Launches, [&](const Location &Each) {
               return Each.File == Launch.File && Each.Line <= Launch.Line &&
                      Launch.Line <= Each.EndLine;
             });
    });
    return Found == Files.end() ? unitOf(Launch.File) : &*Found;
  }

  /// The first unit that is or includes \p Source; null if there is none.
  const LintedFile *unitOf(llvm::StringRef Source) const {
    auto Found = llvm::find_if(
        Files, [&](const LintedFile &File) { return File.Path == Source; });
    if (Found == Files.end())
      Found = llvm::find_if(Files, [&](const LintedFile &File) {
        return llvm::is_contained(File.Sources, Source);
      });
    return Found == Files.end() ? nullptr : &*Found;
  }
};

} // namespace launchlint
