// What a report says about one document, in the protocol's terms.
#pragma once

#include "lsp/Capabilities.h"
#include "support/IndexedText.h"
#include "support/Results.h"

#include "llvm/Support/LSP/Protocol.h"

namespace launchlint {

class DocumentView {
public:
  DocumentView(const llvm::lsp::URIForFile &Uri, const Results &Run,
               const Overrides &Unsaved, const Capabilities &Editor)
      : Path(canonicalPath(Uri.file())), Uri(Uri), Run(Run), Editor(Editor),
        Texts(Unsaved) {}

  /// Findings, and whatever could not be analysed.
  llvm::json::Array diagnostics(bool AreOld) const;
  /// Each launch's blocks and threads.
  llvm::json::Array inlayHints(llvm::lsp::Range Visible) const;
  llvm::json::Array quickFixes(llvm::lsp::Range Selection) const;
  llvm::json::Value hover(llvm::lsp::Position Cursor) const;

private:
  /// Where \p F shows in this document: at itself, else at its launch.
  const Location *anchorOf(const Finding &F) const;
  bool onLines(const Location &Where, llvm::lsp::Range Lines) const;
  template <typename Place> llvm::lsp::Range rangeOf(const Place &Where) const;
  std::string uriOf(llvm::StringRef File) const;
  llvm::json::Object diagnostic(const Location &Where,
                                llvm::lsp::DiagnosticSeverity Level,
                                llvm::StringRef Message) const;
  llvm::json::Object diagnostic(const Finding &F) const;
  llvm::json::Object quickFix(const Finding &F, const Fix &Remedy) const;

  std::string Path;
  const llvm::lsp::URIForFile &Uri;
  const Results &Run;
  const Capabilities &Editor;
  mutable TextCache Texts;
};

} // namespace launchlint
