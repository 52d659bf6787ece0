// The report as one page that needs no other file and runs no script.
#pragma once

#include "report/Outline.h"

namespace launchlint {

void writeHtml(const Results &Run, const Outline &Order,
               llvm::raw_ostream &Out);

} // namespace launchlint
