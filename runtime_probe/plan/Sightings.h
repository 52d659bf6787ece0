// Matches the launches that a watched program made against the model.
#pragma once

#include "contract/Contract.h"

namespace launchlint {

struct Occurrence {
  int64_t Position = 0; ///< Among the sightings.
  /// The host's values that give what was seen.
  Assignment Values;
  /// Its configuration and arguments were both recorded.
  bool Complete = false;
};

/// The sightings that this launch can have made.
std::vector<Occurrence> occurrencesOf(const Contract &A,
                                      llvm::ArrayRef<Sighting> Seen);

} // namespace launchlint
