#include "cli/Commands.h"

using namespace launchlint;

int main(int Count, const char **Args) {
  llvm::Expected<Options> Given = parseOptions({Args, Args + Count});
  if (!Given)
    return fail(Given.takeError());
  if (Given->ListChecks)
    return listChecksCommand(*Given);
  if (Given->Command == "explain")
    return explainCommand(*Given);
  return lintCommand(*Given);
}
