// What a buffer holds when a launch starts, as far as the host code shows.
#pragma once

#include "model/Launch.h"

namespace launchlint {

/// The host has allocated it, nothing can have written it since, and the
/// program does not leave it so on purpose.
bool isUnwritten(const Program &P, const Launch &L, const Buffer &Target);

/// A later launch, or the host, may write it too.
bool isWrittenLater(const Program &P, const Launch &L, const Buffer &Target);

/// The event that has given it its contents; null if that is not known.
const HostEvent *lastWriter(const Program &P, const Launch &L,
                            const Buffer &Target);

/// The byte from which on nothing has written it; none if that is not known.
Expr unwrittenFrom(const Program &P, const Launch &L, const Buffer &Target);

} // namespace launchlint
