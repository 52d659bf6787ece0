// The server's end of standard input.
#pragma once

#include "llvm/Support/LSP/Transport.h"

#include <deque>

namespace launchlint {

/// Reads ahead, so that the server can tell when linting is wasted. A
/// burst of keystrokes then costs one run, with no timer and no second thread.
class Input : public llvm::lsp::JSONTransportInput {
public:
  /// Does one piece of work; false if there was none.
  llvm::unique_function<bool()> WorkWhileIdle;
  llvm::unique_function<void(llvm::json::Value Id, llvm::lsp::ErrorCode,
                             const std::string &)>
      Reject;

  Input();

  bool editIsWaiting();

  bool hasError() const override { return File.hasError(); }
  bool isEndOfInput() const override {
    return Queue.empty() && File.isEndOfInput();
  }
  llvm::LogicalResult readStandardMessage(std::string &Json) override;
  llvm::LogicalResult readDelimitedMessage(std::string &Json) override {
    return File.readDelimitedMessage(Json);
  }

private:
  struct Message {
    std::string Json;
    bool IsEdit;
  };

  enum class Stage : uint8_t { Starting, Serving, ShutDown };

  void readOne();
  /// Whether the protocol allows the message at this stage.
  bool admit(const llvm::json::Object &Fields);

  llvm::lsp::JSONTransportInputOverFile File{stdin};
  std::deque<Message> Queue;
  Stage Now = Stage::Starting;
};

} // namespace launchlint
