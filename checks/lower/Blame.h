// Finds the missing header that a parse error comes from.
#pragma once

#include "lower/SourceFacts.h"

namespace launchlint {

/// Names the header and says what to do; empty if none is at fault.
std::string blameFor(const SourceError &Error, const SourceFacts &Facts,
                     const clang::SourceManager &SM);

} // namespace launchlint
