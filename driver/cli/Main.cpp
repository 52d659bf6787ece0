#include "cli/Commands.h"
#include "lsp/Server.h"
#include "support/Heap.h"

#include "llvm/Support/Signals.h"

#include <csignal>

using namespace launchlint;

/// LLVM would exit with 1, which means findings. A full disk under standard
/// output ends here, perhaps after `errs()` is gone.
static void failPlainly(void * /*Unused*/, const char *Reason,
                        bool /*IsCrash*/) {
  llvm::StringRef Why = Reason;
  const bool IsWrite = Why.consume_front("IO failure on output stream: ");
  std::fprintf(stderr, "launchlint: error: %s%s\n",
               IsWrite ? "cannot write the output: " : "", Why.str().c_str());
  llvm::sys::RunInterruptHandlers();
  std::_Exit(CouldNotRun);
}

int main(int Count, const char **Args) {
  prepareHeap();
  llvm::install_fatal_error_handler(failPlainly);
  std::signal(SIGXFSZ, SIG_IGN);
  llvm::Expected<Options> Given = parseOptions({Args, Args + Count});
  if (!Given)
    return fail(Given.takeError());
  if (Given->ListChecks)
    return listChecksCommand(*Given);
  if (Given->Command == "explain")
    return explainCommand(*Given);
  if (Given->Command == "inspect")
    return inspectCommand(*Given);
  if (Given->Command == "lsp")
    return serveEditor(Given->Lint, Given->Gate);
  return lintCommand(*Given);
}
