// Makes allocation cheap for a process that builds syntax trees and formulas.
#pragma once

namespace launchlint {

/// Call it before any thread starts. Workers inherit its effect.
void prepareHeap();

} // namespace launchlint
