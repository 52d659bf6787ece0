// Builds the model of every launch in a translation unit.
#pragma once

#include "model/Architecture.h"
#include "model/Finding.h"
#include "model/Launch.h"

namespace clang {
class Sema;
} // namespace clang

namespace launchlint {

class SourceFacts;

struct ExtractOptions {
  const Architecture *Arch = &defaultArchitecture();
  /// Functions that check the last error out of sight.
  std::vector<std::string> ErrorHandlers;
  /// Lets a witness choose what unseen host code computes. That is no evidence
  /// of a fault, but a fault that it cannot cause is ruled out.
  bool UnknownsAreInputs = false;
};

/// Hands each entry point's model to \p Inspect, which may add findings to the
/// report and grades its rows; a Launch's Site indexes those rows.
FileReport
extract(clang::Sema &Sema, const SourceFacts &Facts,
        const ExtractOptions &Options,
        llvm::function_ref<void(const Program &, FileReport &)> Inspect);

} // namespace launchlint
