// Faults that only some inputs, flags or data cause, and what becomes of each obligation.
// RUN: %exits 1 launchlint --checks=-cuda-unchecked-launch %s 2> %t | FileCheck %s --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: FileCheck %s --check-prefix=SUMMARY < %t && grep "partial 'mirror'" %t
// RUN: launchlint inspect --checks=-cuda-unchecked-launch %s | FileCheck %s --check-prefix=INSPECT
// SUMMARY: obligations: {{[0-9]+}} proved, {{[0-9]+}} assumed, {{[0-9]+}} violated, {{[0-9]+}} unknown
// SUMMARY: 22 analysed, 1 partial, 0 skipped
#include <cstdio>
#include <cstdlib>
#define X (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void fill(float *a, int n) { int i = X; if (i < n) a[i] = 1; }
// INSPECT:      :[[@LINE+3]]: launch of fill: analysed
// INSPECT:      obligations: {{[0-9]+}} proved, {{[0-9]+}} assumed, 0 violated, 0 unknown
// INSPECT:      proved: 'a[i]' stays within 'a' (line 11){{$}}
void okProved(int n) { float *a; cudaMalloc(&a, n * sizeof(float)); fill<<<(n + 255) / 256, 256>>>(a, n); }

// CHECK: :[[@LINE+2]]:{{.*}} warning: part of 'a' is never written
// CHECK: note: with n = {{[0-9]+}} the launch
void badOneShort(float *a, int n) { fill<<<(n + 254) / 256, 256>>>(a, n); }
// CHECK: :[[@LINE+1]]:{{.*}} warning: the block can be 2048 threads
void badFlag(float *a, int n, bool big) { int t = big ? 2048 : 256; fill<<<(n + t - 1) / t, t>>>(a, n); }
void badHardware(float *a, int n) {
  cudaDeviceProp p;
  cudaGetDeviceProperties(&p, 0);
  const int t = p.multiProcessorCount < 20 ? 2048 : 256;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the block can be 2048 threads
  fill<<<(n + t - 1) / t, t>>>(a, n);
}
void okTailOnHost(float *a, int n) { fill<<<n / 256, 256>>>(a, n); for (int j = n / 256 * 256; j < n; ++j) a[j] = 1; }

// CHECK: :[[@LINE+1]]:{{.*}} warning: 'a[i]' is written past
__global__ void byMode(float *a, int n, int mode) { int i = X; if (mode == -7) a[i] = 1; else if (i < n) a[i] = 2; }
void badMode(float *a, int n, int mode) { byMode<<<(n + 255) / 256, 256>>>(a, n, mode); }
// CHECK: :[[@LINE+1]]:{{.*}} warning: 'a[i]' is written past
__global__ void byData(float *a, const float *level) { int i = X; if (level[0] > 0.5f) a[i] = 1; }
void badData(float *a, const float *level, int n) { byData<<<(n + 255) / 256, 256>>>(a, level); }
__global__ void byCount(float *a, const int *count) { int i = X; if (i < *count) a[i] = 1; }
// INSPECT: :[[@LINE+2]]: launch of byCount: analysed
// INSPECT: unknown: 'a[i]' stays within 'a' (line [[@LINE-2]]): it depends on a value that is read from data
void okLengthInData(float *a, const int *count, int n) { byCount<<<(n + 255) / 256, 256>>>(a, count); }

// CHECK: :[[@LINE+1]]:{{.*}} warning: 'a[X]' is written past
__global__ void readBack(float *a) { a[X] = 0; }
void badSizeFromDevice(float *a, const int *count) {
  int n;
  cudaMemcpy(&n, count, sizeof n, cudaMemcpyDeviceToHost);
  readBack<<<(n + 255) / 256, 256>>>(a);
}
__global__ void okKernel(float *a, int n) { a[threadIdx.x] = n; }
int rowCount();
// CHECK: :[[@LINE+1]]:{{.*}} warning: 'a[X]' is written past
__global__ void asked(float *a) { a[X] = 0; }
void badSizeFromAccessor(float *a) { asked<<<(rowCount() + 255) / 256, 256>>>(a); }
// CHECK: :[[@LINE+1]]:{{.*}} warning: the block can be 1025 threads
void badBlockFromFile(float *a, FILE *f) { int n; fscanf(f, "%d", &n); okKernel<<<1, n>>>(a, n); }

int blocksFor(int n);
__global__ void mirror(float *a) {
  __shared__ float s[256];
  s[threadIdx.x] = 1;
  // CHECK: :[[@LINE+1]]:{{.*}} is read while another thread may be writing it
  a[X] = s[255 - threadIdx.x];
}
void badRaceUnderUnknownGrid(float *a, int n) { mirror<<<blocksFor(n), 256>>>(a); }

// CHECK: :[[@LINE+1]]:{{.*}} warning: '*p' is written past
__global__ void toEnd(float *a, int n) { for (float *p = a + X; p <= a + n; p += gridDim.x * blockDim.x) *p = 0; }
void badEndPointer(float *a, int n) { toEnd<<<(n + 255) / 256, 256>>>(a, n); }
// CHECK: :[[@LINE+1]]:{{.*}} warning: 'a[X]' is written past
__global__ void padded(float *a, int n) { a[X] = n; }
void badRoundedTwice(float *a, int n) { int p = (n + 255) / 256 * 256; padded<<<p / 256, 256>>>(a, n); }
void okToldThePaddedSize(float *a, int n) { int p = (n + 255) / 256 * 256; padded<<<p / 256, 256>>>(a, p); }
__global__ void flipped(float *a, int w, int h) {
  int x = X, y = blockIdx.y;
  // CHECK: :[[@LINE+1]]:{{.*}} steps by 'h' for each 'y'
  if (x < w && y < h) a[y * h + (w - 1 - x)] = 1;
}
void badMirroredColumn(float *a, int w, int h) { flipped<<<dim3((w + 31) / 32, h), 32>>>(a, w, h); }

// CHECK: :[[@LINE+2]]:{{.*}} error: 'a[i - 1]' is read before the start
// CHECK: reads index -1
__global__ void left(float *a, float *b) { unsigned i = threadIdx.x; b[i] = a[i - 1]; }
void badWrappedIndex(float *b) { float *a; cudaMalloc(&a, 128); cudaMemset(a, 0, 128); left<<<1, 32>>>(a, b); }

// A wide type alone is no sign of a long count.
__global__ void wide(char *a, size_t n) { int i = X; if (i < n) a[i] = 0; }
void okLongCount(char *a, size_t n) { wide<<<(n + 255) / 256, 256>>>(a, n); }

// One fault hides no other.
__global__ void twoFaults(float *a, float *small, float *t, int n) {
  __shared__ float s[256];
  int i = X;
  s[threadIdx.x] = 1;
  // CHECK: :[[@LINE+2]]:{{.*}} 'a[i]' is written past the end
  // CHECK: :[[@LINE+1]]:{{.*}} is read while another thread
  a[i] = s[255 - threadIdx.x];
  // CHECK: :[[@LINE+1]]:{{.*}} 'small[i]' is written past the end
  if (i < n) small[i] = 0;
}
void badTwoFaults(float *t) {
  const int n = 1000;
  float *a, *small;
  cudaMalloc(&a, n * sizeof(float));
  cudaMalloc(&small, 10 * sizeof(float));
  twoFaults<<<(n + 255) / 256, 256>>>(a, small, t, n);
}

// Whole tiles are the evident precondition of a loop over them.
__global__ void byTiles(const float *a, float *sums, int width) {
  const int first = blockIdx.x * width;
  for (int at = first; at <= first + width - 1; at += 32) sums[X] += a[at + threadIdx.x];
}
// INSPECT: :[[@LINE+6]]: launch of byTiles: analysed
// INSPECT: it needs 'width % 32 == 0'
void okWholeTiles(float *sums, int rows, int width) {
  float *a;
  cudaMalloc(&a, rows * width * sizeof(float));
  cudaMemset(a, 0, rows * width * sizeof(float));
  byTiles<<<rows, 32>>>(a, sums, width);
}

// The grid's divisor is not the step of a kernel that strides.
__global__ void strides(const float *a, float *sums, int rows, int pitch) {
  const int step = blockDim.x * gridDim.x;
  for (int j = X; j < rows / (2 * step) * (2 * step); j += 2 * step)
    for (int u = 0; u < 2; ++u) atomicAdd(sums, a[(j + u * step) * pitch]);
}
// INSPECT: :[[@LINE+1]]: launch of strides: analysed
void okOtherDivisor(const float *a, float *sums, int rows, int pitch) { strides<<<(rows + 63) / 64, 32>>>(a, sums, rows, pitch); }
__global__ void fourEach(float *a, int n) { for (int i = X; i < n; i += blockDim.x * gridDim.x) a[i * 4 + threadIdx.y] = 0; }
// INSPECT: :[[@LINE+1]]: launch of fourEach: analysed
void okSmallerBlock(float *a, int n) { fourEach<<<(n + 511) / 512, dim3(128, 4)>>>(a, n); }

// A block index that is taken apart has no next one.
__global__ void tiles(float *a, int w, int across) {
  const int x = blockIdx.x % across * 32 + threadIdx.x;
  if (x < w) a[blockIdx.x / across * w + x] = 0;
}
// INSPECT: :[[@LINE+1]]: launch of tiles: analysed
void okFlatGrid(float *a, int w, int h) { const int across = (w + 31) / 32; tiles<<<h * across, 32>>>(a, w, across); }
