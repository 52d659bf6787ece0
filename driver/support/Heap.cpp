#include "support/Heap.h"

#include "llvm/Support/Alignment.h"

#include <climits>
#include <cstdlib>
#include <malloc.h>
#include <sys/mman.h>

namespace launchlint {

void prepareHeap() {
  constexpr size_t HugePage = 2U << 20, Reserved = 256 * HugePage;
  // A page fault costs more than most of what is done with the page. So all
  // allocations come from one region of huge pages, which is never given back.
  mallopt(M_ARENA_MAX, 1);
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  char *Region = static_cast<char *>(std::malloc(Reserved));
  if (!Region)
    return;
  madvise(Region + llvm::offsetToAlignedAddr(Region, llvm::Align(HugePage)),
          Reserved - HugePage, MADV_HUGEPAGE);
  std::free(Region);
}

} // namespace launchlint
