// Lowers one translation unit, in as many passes as it takes.
#pragma once

#include "model/Record.h"
#include "parse/Preamble.h"
#include "parse/Prelude.h"
#include "support/Relocation.h"

namespace launchlint {

/// What the user is told about a parse.
struct ParseNotes {
  std::vector<std::string> MissingHeaders;
  /// The first of those that Parse::Errors holds.
  std::vector<std::string> Errors;
  /// `-D` options without which the file's names are not declared.
  std::vector<std::string> GuessedMacros;
  int64_t ErrorCount = 0;
  /// As SourceFacts has it.
  int64_t LibraryErrorCount = 0;

  static void fields(auto &Self, auto Field) {
    Field("missingHeaders", Self.MissingHeaders);
    Field("errors", Self.Errors);
    Field("guessedMacros", Self.GuessedMacros);
    Field("errorCount", Self.ErrorCount);
    Field("libraryErrorCount", Self.LibraryErrorCount);
  }
};

struct LoweredUnit {
  /// The encoded module, as the device's compilation sees the file.
  std::string Module;
  /// As the host's does; empty if it sees the same host code.
  std::string HostModule;
  std::string Failure;
  ParseNotes Notes;
  std::vector<InactiveLaunch> Inactive;
  /// As hiddenWords gives them.
  std::map<std::string, std::string> Hidden;
  FileHashes Inputs;
  /// The modules name files where they were when it was lowered.
  Relocation Moved;
};

LoweredUnit lowerUnit(const Job &Unit, llvm::ArrayRef<Layer> Layers,
                      const Toolkit &Cuda, Precompiled Ready,
                      const std::optional<Preamble> &Start,
                      const Overrides &Unsaved);

/// All but the inputs, as bytes.
std::string pack(const LoweredUnit &Unit);
llvm::Expected<LoweredUnit> unpack(llvm::StringRef Bytes,
                                   const Relocation &Moved);

} // namespace launchlint
