#include "judge/GraphOrder.h"

#include "model/Traversal.h"

namespace launchlint {

std::optional<std::vector<const Launch *>> unorderedNodes(const Program &P,
                                                          const Launch &Node) {
  if (!Node.InGraph || !Node.InGraph->After || Node.HostLoop || P.HasOtherEdges)
    return std::nullopt;
  ExprSet Awaited(llvm::from_range, *Node.InGraph->After);
  std::vector<const Launch *> Unordered;
  for (const Launch &Other : llvm::reverse(P.Launches)) {
    if (Other.Event >= Node.Event || !Other.InGraph ||
        Other.InGraph->Graph != Node.InGraph->Graph)
      continue;
    if (!Other.InGraph->After || Other.HostLoop)
      return std::nullopt;
    if (Awaited.remove(Other.InGraph->Handle))
      Awaited.insert_range(*Other.InGraph->After);
    else
      Unordered.push_back(&Other);
  }
  // What is left is a node of another kind, which may wait for any.
  return Awaited.empty() || Unordered.empty() ? std::optional(Unordered)
                                              : std::nullopt;
}

} // namespace launchlint
