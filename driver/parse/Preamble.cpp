#include "parse/Preamble.h"

#include "clang/Lex/Lexer.h"

using namespace llvm;

namespace launchlint {
namespace {

std::vector<std::string> listed(const StringSet<> &Names) {
  return {Names.keys().begin(), Names.keys().end()};
}

} // namespace

StringRef leadingDirectives(StringRef Text) {
  clang::LangOptions Dialect;
  Dialect.LineComment = true;
  const clang::PreambleBounds Bounds =
      clang::Lexer::ComputePreamble(Text, Dialect);
  return Text.take_front(Bounds.PreambleEndsAtStartOfLine ? Bounds.Size : 0);
}

std::optional<PreambleNotes> PreambleNotes::take(const SourceFacts &Facts,
                                                 const InactiveCode &Inactive) {
  if (!Facts.Launches.empty() || !Facts.Errors.empty() ||
      !Facts.MissingHeaders.empty() || !Facts.DisabledChecks.empty() ||
      Facts.ClashesWithLibrary || !Facts.FatalError.empty() ||
      !Inactive.Launches.empty())
    return std::nullopt;
  return PreambleNotes{.CheckMacros = listed(Facts.CheckMacros),
                       .DisabledMacros = listed(Facts.DisabledMacros),
                       .JumpingMacros = listed(Facts.JumpingMacros),
                       .LaunchMacros = listed(Inactive.LaunchMacros),
                       .DemandedMacros = listed(Inactive.DemandedMacros),
                       .Blocks = Inactive.Blocks};
}

void PreambleNotes::restore(SourceFacts &Facts, InactiveCode &Inactive) const {
  Facts.PrecompiledSources = Sources;
  Facts.CheckMacros.insert_range(CheckMacros);
  Facts.DisabledMacros.insert_range(DisabledMacros);
  Facts.JumpingMacros.insert_range(JumpingMacros);
  Inactive.LaunchMacros.insert_range(LaunchMacros);
  Inactive.DemandedMacros.insert_range(DemandedMacros);
  Inactive.Blocks = Blocks;
}

} // namespace launchlint
