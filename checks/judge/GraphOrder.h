// Which kernel nodes of a graph may run at the same time.
#pragma once

#include "model/Launch.h"

namespace launchlint {

/// The nodes added before \p Node that it does not wait for; none if the edges
/// are not all followed.
std::optional<std::vector<const Launch *>> unorderedNodes(const Program &P,
                                                          const Launch &Node);

} // namespace launchlint
