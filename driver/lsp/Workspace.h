// The open documents, and what linting them has found.
#pragma once

#include "gate/Gate.h"

#include "llvm/Support/LSP/Protocol.h"

namespace launchlint {

struct Document {
  llvm::lsp::URIForFile Uri;
  int64_t Version = 0;
  /// The file that is linted for this one; for a header, one that includes it.
  /// Empty until it has been chosen.
  std::string Unit;
  Results Run;
  /// `Run` may not fit the text.
  bool Stale = true;
  /// The last text that was not half typed, and what was found in it.
  std::optional<std::pair<std::string, Results>> LastWhole;
  /// `Run` has the findings of that text.
  bool IsHalfTyped = false;
};

/// Documents go by their canonical paths.
class Workspace {
public:
  /// A lint ends as soon as \p IsOutdated says so.
  Workspace(Settings Lint, GateSettings Gate, std::function<bool()> IsOutdated);

  /// Opens the document if it is not open.
  void update(const llvm::lsp::URIForFile &Uri, int64_t Version,
              std::string Text);
  void close(const std::string &Path);
  /// Forgets a document's results and its unit, to look at the disk again.
  void reconsider(const std::string &Path);

  Document *find(const std::string &Path);
  /// Empty if no document is stale.
  std::string nextStale() const;
  /// Before a document's first lint, if that will take seconds, finds what the
  /// file alone gives. False if it did not.
  bool preview(const std::string &Path);
  /// False if it was cancelled.
  bool lint(const std::string &Path);

  const Overrides &unsaved() const { return Unsaved; }

private:
  void invalidateReadersOf(const std::string &Path);
  const Results &resultsOf(const std::string &Unit);
  std::vector<std::string> includersOf(const std::string &Header) const;
  std::string chooseUnit(const std::string &Path);

  Settings Given;
  GateSettings Gate;
  std::map<std::string, Document> Documents;
  Overrides Unsaved;
  /// By unit, so that a header and its includer share a run.
  std::map<std::string, Results> Runs;
  bool WasCancelled = false;
};

} // namespace launchlint
