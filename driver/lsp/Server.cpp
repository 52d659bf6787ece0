#include "lsp/Server.h"

#include "lsp/DocumentView.h"
#include "lsp/Input.h"
#include "lsp/Untitled.h"
#include "lsp/Workspace.h"

using namespace llvm;
using json::Object;

namespace launchlint {
namespace {

using Reply = lsp::Callback<json::Value>;
using DocumentParams = lsp::DidCloseTextDocumentParams;

cl::opt<bool> Stdio("stdio", cl::Hidden,
                    cl::desc("Ignored; some editors always pass it"));

/// LLVM's own parameters also decode the editor's diagnostics, and so fail on
/// those of other servers.
struct SelectionParams {
  lsp::TextDocumentIdentifier Doc;
  lsp::Range Selection;
};

bool fromJSON(const json::Value &Json, SelectionParams &Params, json::Path At) {
  json::ObjectMapper Fields(Json, At);
  return Fields && Fields.map("textDocument", Params.Doc) &&
         Fields.map("range", Params.Selection);
}

class Server {
public:
  Server(const Settings &Given, const GateSettings &Gate,
         std::unique_ptr<Input> Owned = std::make_unique<Input>())
      : In(*Owned), Files(Given, Gate, [this] { return In.editIsWaiting(); }),
        Transport(std::move(Owned), outs()) {
    In.WorkWhileIdle = [this] { return refresh(Files.nextStale()) != nullptr; };
    In.Reject = [this](json::Value Id, lsp::ErrorCode Code,
                       const std::string &Why) {
      Transport.reply(std::move(Id), make_error<lsp::LSPError>(Why, Code));
    };
  }

  ExitStatus run() {
    lsp::MessageHandler Handler(Transport);
    Handler.method("initialize", this, &Server::initialize);
    Handler.method("shutdown", this, &Server::shutdown);
    Handler.method("textDocument/hover", this, &Server::hover);
    Handler.method("textDocument/codeAction", this, &Server::codeAction);
    Handler.method("textDocument/inlayHint", this, &Server::inlayHint);
    Handler.notification("textDocument/didOpen", this, &Server::didOpen);
    Handler.notification("textDocument/didChange", this, &Server::didChange);
    Handler.notification("textDocument/didSave", this, &Server::didSave);
    Handler.notification("textDocument/didClose", this, &Server::didClose);
    consumeError(Transport.run(Handler));
    if (WasShutDown)
      return Clean;
    const ExitStatus Failed =
        fail(createStringError("the editor left without 'shutdown'"));
    // The protocol prescribes 1 for an 'exit' that comes too early.
    return In.isEndOfInput() ? Failed : HasFindings;
  }

private:
  void initialize(const Capabilities &Stated, Reply Answer) {
    Editor = Stated;
    Object Sync{{"openClose", true},
                {"change", static_cast<int>(lsp::TextDocumentSyncKind::Full)},
                {"save", Object{{"includeText", false}}}};
    Answer(Object{{"serverInfo", Object{{"name", "launchlint"},
                                        {"version", LAUNCHLINT_VERSION}}},
                  {"capabilities", Object{{"textDocumentSync", std::move(Sync)},
                                          {"hoverProvider", true},
                                          {"inlayHintProvider", true},
                                          {"codeActionProvider", true}}}});
  }

  void shutdown(const lsp::NoParams & /*Params*/, Reply Answer) {
    WasShutDown = true;
    Answer(nullptr);
  }

  void didOpen(const lsp::DidOpenTextDocumentParams &Params) {
    const lsp::TextDocumentItem &Doc = Params.textDocument;
    Files.update(Doc.uri, Doc.version, Doc.text);
    refresh(canonicalPath(Doc.uri.file()));
  }

  void didChange(const lsp::DidChangeTextDocumentParams &Params) {
    const lsp::VersionedTextDocumentIdentifier &Doc = Params.textDocument;
    const auto Old = Files.unsaved().find(canonicalPath(Doc.uri.file()));
    if (Old == Files.unsaved().end())
      return lsp::Logger::error("{0} is not open", Doc.uri.file());
    std::string Text = Old->second;
    if (lsp::TextDocumentContentChangeEvent::applyTo(Params.contentChanges,
                                                     Text)
            .failed())
      return lsp::Logger::error("a change lies outside {0}", Doc.uri.file());
    Files.update(Doc.uri, Doc.version, std::move(Text));
    if (!In.editIsWaiting())
      refresh(canonicalPath(Doc.uri.file()));
  }

  void didSave(const DocumentParams &Params) {
    Files.reconsider(canonicalPath(Params.textDocument.uri.file()));
  }

  void didClose(const DocumentParams &Params) {
    Files.close(canonicalPath(Params.textDocument.uri.file()));
    Transport.notify("textDocument/publishDiagnostics",
                     Object{{"uri", editorsName(Params.textDocument.uri)},
                            {"diagnostics", json::Array()}});
  }

  void hover(const lsp::TextDocumentPositionParams &Params, Reply Answer) {
    Answer(consult(Params.textDocument.uri, [&](const DocumentView &View) {
      return View.hover(Params.position);
    }));
  }

  void codeAction(const SelectionParams &Params, Reply Answer) {
    Answer(consult(Params.Doc.uri, [&](const DocumentView &View) {
      return View.quickFixes(Params.Selection);
    }));
  }

  void inlayHint(const SelectionParams &Params, Reply Answer) {
    Answer(consult(Params.Doc.uri, [&](const DocumentView &View) {
      return View.inlayHints(Params.Selection);
    }));
  }

  Expected<json::Value>
  consult(const lsp::URIForFile &Uri,
          function_ref<json::Value(const DocumentView &)> Question) {
    const std::string Path = canonicalPath(Uri.file());
    const Document *Doc = Files.find(Path);
    if (!Doc)
      return nullptr;
    // Some editors ask for fixes after every keystroke.
    if ((Doc->Stale && In.editIsWaiting()) || refresh(Path)->Stale)
      return make_error<lsp::LSPError>("the text has changed again",
                                       lsp::ErrorCode::ContentModified);
    return Question(viewOf(*Doc));
  }

  /// Brings a document's results and diagnostics up to date, if it is open.
  const Document *refresh(const std::string &Path) {
    const Document *Doc = Files.find(Path);
    if (Doc && Doc->Stale && Files.preview(Path))
      publish(*Doc);
    if (Doc && Doc->Stale && Files.lint(Path))
      publish(*Doc);
    return Doc;
  }

  void publish(const Document &Doc) {
    Object Params{{"uri", editorsName(Doc.Uri)},
                  {"diagnostics", viewOf(Doc).diagnostics(Doc.IsHalfTyped)}};
    if (Editor.Versions)
      Params["version"] = Doc.Version;
    Transport.notify("textDocument/publishDiagnostics", std::move(Params));
  }

  DocumentView viewOf(const Document &Doc) const {
    return {Doc.Uri, Doc.Run, Files.unsaved(), Editor};
  }

  Input &In;
  Workspace Files;
  lsp::JSONTransport Transport;
  Capabilities Editor;
  bool WasShutDown = false;
};

} // namespace

ExitStatus serveEditor(Settings Given, const GateSettings &Gate) {
  if (!Gate.WriteBaseline.empty())
    return fail(createStringError("the language server writes no baseline"));
  Given.ShowProgress = false;
  lsp::URIForFile::registerSupportedScheme("untitled");
  return Server(Given, Gate).run();
}

} // namespace launchlint
