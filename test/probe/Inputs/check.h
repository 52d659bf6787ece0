#include <cstdlib>
#include <cuda_runtime.h>

inline void check() {
  if (cudaGetLastError() != cudaSuccess)
    std::abort();
}
