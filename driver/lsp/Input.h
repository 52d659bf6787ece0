// The server's end of standard input.
#pragma once

#include "llvm/Support/LSP/Transport.h"

namespace launchlint {

/// Tells the server when the editor has fallen silent. Linting waits for that,
/// so a burst of keystrokes costs one run, with no timer and no second thread.
class Input : public llvm::lsp::JSONTransportInput {
public:
  Input(llvm::unique_function<bool()> WorkWhileIdle,
        llvm::unique_function<void(llvm::lsp::ErrorCode, std::string)> Reject);

  bool hasError() const override { return File.hasError(); }
  bool isEndOfInput() const override { return File.isEndOfInput(); }
  llvm::LogicalResult readStandardMessage(std::string &Json) override;
  llvm::LogicalResult readDelimitedMessage(std::string &Json) override {
    return File.readDelimitedMessage(Json);
  }

private:
  llvm::lsp::JSONTransportInputOverFile File{stdin};
  /// Does one piece of work; false if there was none.
  llvm::unique_function<bool()> WorkWhileIdle;
  llvm::unique_function<void(llvm::lsp::ErrorCode, std::string)> Reject;
};

} // namespace launchlint
