// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-index-overflow %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} | %{check}
// RUN: %{lint} --cuda-path=none | %{check}
#include <cstdint>
#define X (blockIdx.x * blockDim.x + threadIdx.x)
// EXPECT: :[[@LINE+1]]:89: error: this index overflows 32 bits
__global__ void matrix(char *m, int w, int h) { int x = X, y = blockIdx.y; if (x < w) m[y * w + x] = 0; }
// EXPECT: :[[@LINE+1]]:58: error: this index overflows 32 bits
__global__ void lateCast(char *a, size_t n) { size_t i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) a[i] = 0; }
__global__ void wide(char *m, int w, int h) { int x = X, y = blockIdx.y; if (x < w) m[size_t(y) * w + x] = 0; }
__global__ void hashed(int *table, unsigned n) { unsigned i = X; if (i < n) table[i * 2654435761u % 1024] = 1; }
__global__ void any(float *a) {}
__global__ void breaks(float *a) {
  for (unsigned tile = blockIdx.x;; tile += gridDim.x) {
    unsigned row = tile * 8 / 256 * 8;
    if (row >= 256) break;
    a[size_t(row) * 4096] = 0;
  }
}

void badRowTimesWidth(char *m) { const int w = 60000, h = 50000; matrix<<<dim3((w + 255) / 256, h), 256>>>(m, w, h); }
void badWidenedTooLate(char *a) { const size_t n = 5000000000; lateCast<<<(n + 255) / 256, 256>>>(a, n); }
void badAllocationSize() {
  int side = 50000;
  float *a;
  cudaMalloc(&a, side * side * sizeof(float));
  // EXPECT: :[[@LINE+1]]:3: error: this size overflows 32 bits
  any<<<1, 32>>>(a);
}
void okWidenedFirst(char *m) { const int w = 60000, h = 50000; wide<<<dim3((w + 255) / 256, h), 256>>>(m, w, h); }
void okLoopEndsFirst(float *a) { breaks<<<132, 256>>>(a); }
void okHash(int *table) { hashed<<<4096, 256>>>(table, 1 << 20); }
void okOnlyForHugeInputs(char *m, int w, int h) { matrix<<<dim3((w + 255) / 256, h), 256>>>(m, w, h); }

__global__ void onlyCounts(int n) {}
void okSizeOfAnUnseenObject(Missing **blobs) {
  const int count = blobs[0]->count();
  onlyCounts<<<(count + 511) / 512, 512>>>(count);
}
