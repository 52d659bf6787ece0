#include "lsp/Input.h"

#include "lsp/Untitled.h"
#include "support/Json.h"

#include <poll.h>

using llvm::lsp::ErrorCode;

namespace launchlint {
namespace {

bool stdinIsReady() {
  pollfd Descriptor{.fd = fileno(stdin), .events = POLLIN};
  return poll(&Descriptor, 1, /*timeout=*/0) != 0;
}

bool isJsonRpc(const llvm::json::Value &Message) {
  const llvm::json::Object *Fields = Message.getAsObject();
  return Fields && Fields->getString("jsonrpc") == "2.0" &&
         (Fields->getString("method") || Fields->get("id"));
}

} // namespace

Input::Input() {
  // `poll` would not see a message that stdio had read ahead.
  std::setvbuf(stdin, nullptr, _IONBF, 0);
}

void Input::readOne() {
  std::string Json;
  if (File.readStandardMessage(Json).failed())
    return;
  // LLVM's transport would take a stray message for a request to exit.
  llvm::Expected<llvm::json::Value> Parsed = parseJson(Json);
  if (!Parsed)
    return Reject(nullptr, ErrorCode::ParseError,
                  llvm::toString(Parsed.takeError()));
  if (!isJsonRpc(*Parsed))
    return Reject(nullptr, ErrorCode::InvalidRequest,
                  "not a JSON-RPC 2.0 message");
  llvm::json::Object &Fields = *Parsed->getAsObject();
  if (giveUntitledAPath(Fields))
    Json = llvm::formatv("{0}", *Parsed);
  if (admit(Fields))
    Queue.push_back({std::move(Json),
                     Fields.getString("method") == "textDocument/didChange"});
}

bool Input::admit(const llvm::json::Object &Fields) {
  const llvm::StringRef Method = Fields.getString("method").value_or("");
  if (Method == "exit" || Method.empty())
    return true;
  if (Now == (Method == "initialize" ? Stage::Starting : Stage::Serving)) {
    Now = Method == "shutdown" ? Stage::ShutDown : Stage::Serving;
    return true;
  }
  if (const llvm::json::Value *Id = Fields.get("id"))
    Reject(*Id,
           Now == Stage::Starting ? ErrorCode::ServerNotInitialized
                                  : ErrorCode::InvalidRequest,
           Now == Stage::Starting  ? "'initialize' must come first"
           : Now == Stage::Serving ? "the server is already initialized"
                                   : "the server has been shut down");
  return false;
}

bool Input::editIsWaiting() {
  while (!File.isEndOfInput() && !File.hasError() && stdinIsReady())
    readOne();
  return llvm::any_of(Queue, std::mem_fn(&Message::IsEdit));
}

llvm::LogicalResult Input::readStandardMessage(std::string &Json) {
  if (Queue.empty() &&
      (Now != Stage::Serving || stdinIsReady() || !WorkWhileIdle()))
    readOne();
  // The transport asks again after a failure.
  if (Queue.empty())
    return llvm::failure();
  Json = std::move(Queue.front().Json);
  Queue.pop_front();
  return llvm::success();
}

} // namespace launchlint
