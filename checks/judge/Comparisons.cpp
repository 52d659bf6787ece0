#include "judge/Comparisons.h"

namespace launchlint {

Observed Comparison::faultOf(simulate::Fault::Kind Is, const Assignment &Values,
                             const simulate::Trace &At,
                             simulate::Trace::Visit Made,
                             const Shape &Block) const {
  return {.Seen = {.Is = Is,
                   .Own = {At.Where, Made.Thread, At.Writes, false, Block},
                   .Offset = Made.Offset,
                   .Bytes = At.Bytes,
                   .IsGlobal = true,
                   .Region = At.Region},
          .Found = Judge::suspect(
              withThread(A.launch(), Values.fork(), Block, Made.Thread)),
          .Target = At.Region ? Given.bufferOf(Values, *At.Region) : nullptr};
}

} // namespace launchlint
