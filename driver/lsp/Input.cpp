#include "lsp/Input.h"

#include <poll.h>

using llvm::lsp::ErrorCode;

namespace launchlint {
namespace {

bool messageIsWaiting() {
  pollfd Descriptor{.fd = fileno(stdin), .events = POLLIN};
  return poll(&Descriptor, 1, /*timeout=*/0) != 0;
}

bool isJsonRpc(const llvm::json::Value &Message) {
  const llvm::json::Object *Fields = Message.getAsObject();
  return Fields && Fields->getString("jsonrpc") == "2.0" &&
         (Fields->getString("method") || Fields->get("id"));
}

} // namespace

Input::Input(llvm::unique_function<bool()> WorkWhileIdle,
             llvm::unique_function<void(ErrorCode, std::string)> Reject)
    : WorkWhileIdle(std::move(WorkWhileIdle)), Reject(std::move(Reject)) {
  // `poll` would not see a message that stdio had read ahead.
  std::setvbuf(stdin, nullptr, _IONBF, 0);
}

llvm::LogicalResult Input::readStandardMessage(std::string &Json) {
  while (!messageIsWaiting() && WorkWhileIdle()) {
  }
  if (File.readStandardMessage(Json).failed())
    return llvm::failure();

  // LLVM's transport would take a stray message for a request to exit.
  llvm::Expected<llvm::json::Value> Message = llvm::json::parse(Json);
  if (!Message)
    Reject(ErrorCode::ParseError, llvm::toString(Message.takeError()));
  else if (!isJsonRpc(*Message))
    Reject(ErrorCode::InvalidRequest, "not a JSON-RPC 2.0 message");
  else
    return llvm::success();
  return llvm::failure();
}

} // namespace launchlint
