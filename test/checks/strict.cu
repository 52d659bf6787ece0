// --strict only adds: a fault for huge inputs does not hide one for ordinary inputs.
// RUN: %exits 1 launchlint --strict --checks=-*,cuda-index-overflow,cuda-missing-bounds-check %s \
// RUN:   | FileCheck %s

__global__ void clear(float *a, size_t n) {
  // CHECK: :[[@LINE+1]]:{{.*}} can overflow 32 bits
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  // CHECK: :[[@LINE+1]]:{{.*}} is written past
  a[i] = 0;
}
void run(float *a, size_t n) { clear<<<(n + 255) / 256, 256>>>(a, n); }

// An initialiser that an error left without a type.
void broken(float *a) {
  Missing settings{{1, 2}, unknown({3})};
  Absent other(1, 2);
  clear<<<1, 32>>>(a, 32);
}

// What this kernel alone asks of its block or its size is worth a word.
// RUN: %exits 1 launchlint --strict --checks=-*,cuda-reduction-block-size,cuda-grid-coverage %s \
// RUN:   | FileCheck %s --check-prefix=ASKS
__global__ void halve(float *a) {
  for (int s = blockDim.x / 2; s > 0; s /= 2)
    if (threadIdx.x < s) a[threadIdx.x] += a[threadIdx.x + s];
}
// ASKS: :[[@LINE+1]]:{{.*}} is not a power of two
void sum(float *a, int threads) { halve<<<1, threads>>>(a); }
__global__ void clearWhole(float *a) { a[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
// ASKS: :[[@LINE+1]]:{{.*}} the grid stops short
void clearBlocks(float *a, int n) { clearWhole<<<n / 256, 256>>>(a); }

// A grid's y is rejected long before it overflows, and a witness fits on a device.
// RUN: %exits 1 launchlint --strict --checks=-*,cuda-grid-limit,cuda-index-overflow %s \
// RUN:   | FileCheck %s --check-prefix=GRID --implicit-check-not='this size' --implicit-check-not='gridDim.x can'
__global__ void tick() {}
// GRID: :[[@LINE+1]]:{{.*}} gridDim.y can be 65536
void alongY(long rows) { tick<<<dim3(4, rows), 32>>>(); }
void okNoDataIsThatLong(unsigned rows, unsigned short planes) { tick<<<dim3(rows, planes), 32>>>(); }
__global__ void mark(char *seen) { seen[size_t(blockIdx.y) * gridDim.x + blockIdx.x] = 1; }
// GRID: :[[@LINE+2]]:{{.*}} gridDim.x can be 2147483648
// GRID: the grid is (2147483648, 2), so
void alongX(char *seen, unsigned rows, unsigned short planes) { mark<<<dim3(rows, planes), 1>>>(seen); }
