// The language server.
#pragma once

#include "gate/Gate.h"
#include "support/Command.h"

namespace launchlint {

/// Serves one editor on standard input and output.
ExitStatus serveEditor(Settings Given, const GateSettings &Gate);

} // namespace launchlint
