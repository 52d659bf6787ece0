// The directives that a file begins with. Precompiled, they save reading the
// project's own headers again.
#pragma once

#include "lower/SourceFacts.h"
#include "parse/InactiveCode.h"

namespace launchlint {

/// With the comments among them.
llvm::StringRef leadingDirectives(llvm::StringRef Text);

/// What parsing a preamble has shown that its syntax tree does not keep.
struct PreambleNotes {
  std::vector<std::string> Sources;
  std::vector<std::string> CheckMacros, DisabledMacros, JumpingMacros,
      LaunchMacros, DemandedMacros;
  std::vector<DisabledBlock> Blocks;
  bool HostCodeDiffers = false;

  /// None if something was found at a place in the source, such as an error or
  /// a launch: a place means nothing to another parse.
  static std::optional<PreambleNotes> take(const SourceFacts &Facts,
                                           const InactiveCode &Inactive);
  void restore(SourceFacts &Facts, InactiveCode &Inactive) const;

  static void fields(auto &Self, auto Field) {
    Field("sources", Self.Sources);
    Field("checkMacros", Self.CheckMacros);
    Field("disabledMacros", Self.DisabledMacros);
    Field("jumpingMacros", Self.JumpingMacros);
    Field("launchMacros", Self.LaunchMacros);
    Field("demandedMacros", Self.DemandedMacros);
    Field("blocks", Self.Blocks);
    Field("hostCodeDiffers", Self.HostCodeDiffers);
  }
};

/// It is precompiled on top of the file's whole prelude.
struct Preamble {
  std::string File;
  int64_t SourceBytes = 0;
  PreambleNotes Notes;

  static void fields(auto &Self, auto Field) {
    Field("file", Self.File);
    Field("sourceBytes", Self.SourceBytes);
    Field("notes", Self.Notes);
  }
};

} // namespace launchlint
