// The report as one page that needs no other file and runs no script.
#pragma once

#include "support/Results.h"

namespace launchlint {

void writeHtml(const Results &Run, llvm::raw_ostream &Out);

} // namespace launchlint
