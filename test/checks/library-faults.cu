// Kinds of fault that libraries have had, and their correct neighbours.
// RUN: %exits 1 launchlint --no-fold --checks=-cuda-unchecked-launch,-cuda-uncoalesced-access,-cuda-partial-warp %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='{{ (error|warning): }}'
#include <cassert>
#define X (blockIdx.x * blockDim.x + threadIdx.x)

// CHECK: :[[@LINE+1]]:{{.*}} 'sums[i]' is written past the size
__global__ void columns(float *sums, int rows, int width) { int i = X; if (i < rows * width) sums[i] = 0; }
void badGuardOfWholeMatrix(float *sums, int rows, int width) { columns<<<(width + 31) / 32, 32>>>(sums, rows, width); }

__global__ void strided(float *a, int n) { for (int i = X; i < n; i += gridDim.x * blockDim.x) a[i] *= 2; }
void okGridForAQuarter(float *a, int n) { strided<<<(n / 4 + 255) / 256, 256>>>(a, n); }

__global__ void folded(float *a, int w, int h) {
  int across = (w + 31) / 32, x = blockIdx.x % across * 32 + threadIdx.x, y = blockIdx.x / across;
  // CHECK: :[[@LINE+1]]:{{.*}} 'a[y * w + x]' is written past the size
  a[y * w + x] = 0;
}
void badFoldedGrid(float *a, int w, int h) { folded<<<(w + 31) / 32 * h, 32>>>(a, w, h); }

__global__ void chunks(float *a, const float *b, const int *sizes) {
  int n = sizes[blockIdx.x], i = threadIdx.x;
  float sum = 0;
  if (i < n) sum = b[i];
  // CHECK: :[[@LINE+1]]:{{.*}} 'a[i]' is read without the test against 'n'
  sum += a[i];
  if (i < n) a[i] = sum;
}
void badForgottenGuard(float *a, float *b, int *sizes) { chunks<<<1, 256>>>(a, b, sizes); }

__global__ void pairs(float *out, int width) {
  // CHECK: :[[@LINE+1]]:{{.*}} a block makes 64 stores for as many elements, but they reach only 33
  out[blockIdx.x * width + threadIdx.x] = 0;
  out[blockIdx.x * width + threadIdx.x + 1] = 0;
}
void badUnscaledIndex(float *out, int rows, int width) { pairs<<<rows, width / 2>>>(out, width); }

__global__ void histogram(int *out, const unsigned char *in) {
  __shared__ int bins[256];
  bins[threadIdx.x] = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} while another thread may be writing it
  atomicAdd(&bins[in[X]], 1);
  __syncthreads();
  atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
}
void badBinsFromData(int *out, unsigned char *in) { histogram<<<4, 256>>>(out, in); }

template <int Threads> __global__ void lastWarp(float *out) {
  __shared__ float partial[Threads / 32];
  if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = 1;
  __syncthreads();
  // CHECK: :[[@LINE+1]]:{{.*}} 'partial[threadIdx.x]' is read past the end
  if (threadIdx.x < 32) out[threadIdx.x] = partial[threadIdx.x];
}
void badSwitchedSize(float *out, int width) { if (width == 256) lastWarp<256><<<1, width>>>(out); }

// CHECK-DAG: :[[@LINE+2]]:{{.*}} this index overflows 32 bits
// CHECK-DAG: :[[@LINE+1]]:{{.*}} 'wide[i]' is written past the end
__global__ void twoFaults(float4 *wide, int n) { int i = X; if (i < n) wide[i] = float4(); }
void badOverflowAndSize() {
  float4 *wide;
  cudaMalloc(&wide, 12000000 * sizeof(float));
  twoFaults<<<12000000, 256>>>(wide, 12000000);
}

__global__ void vectors(float4 *a, int n) { if (threadIdx.x * 4 < n) a[blockIdx.x * (n / 4) + threadIdx.x] = float4(); }
void okBlockOfVectors(float4 *a, int rows, int n) { vectors<<<rows, n / 4>>>(a, n); }

__global__ void eight(int *a) {
  if (threadIdx.x >= 8) return;
  int sum = a[threadIdx.x];
  for (int step = 4; step > 0; step /= 2) sum += __shfl_down_sync(0xff, sum, step);
  a[threadIdx.x] = sum;
}
void okSumOfEightLanes(int *a) { eight<<<1, 32>>>(a); }

struct Table { float *data; long rows; };
__global__ void masked(float *out, const float *mask, int n) { int i = X; float m = mask[i]; if (i < n) out[i] = m; }
void okStatedPadding(float *out, const Table *mask, int n) {
  assert(mask->rows >= (n + 31) / 32 * 32);
  masked<<<(n + 31) / 32, 32>>>(out, mask->data, n);
}

__global__ void evenOrOdd(float *out, const short *in, int width) {
  const short *row = in + blockIdx.x * width;
  int first = ((size_t)row & 3) != 0 ? 1 : 0;
  out[X] = *(const int *)(row + first + 2 * threadIdx.x);
}
void okTestedAddress(float *out, short *in, int rows, int width) { evenOrOdd<<<rows, 32>>>(out, in, width); }

__global__ void maybeMasked(float *out, const float *mask, int n) { int i = X; float m = mask ? mask[i] : 0; if (i < n) out[i] = m; }
void okOptionalPadding(float *out, const Table *bias, int n) {
  assert(!bias || bias->rows >= ((n + 31) & ~31));
  maybeMasked<<<(n + 31) / 32, 32>>>(out, bias ? bias->data : nullptr, n);
}

template <bool Waits> __global__ void lastAdds(float *out, float *parts, int *done) {
  __shared__ bool isLast;
  parts[X] = 1;
  __threadfence();
  if (Waits) __syncthreads();
  // CHECK: :[[@LINE+1]]:{{.*}} the block is counted as done while other threads may still be writing 'parts[X]'
  if (!Waits && threadIdx.x == 0) isLast = atomicAdd(done, 1) == gridDim.x - 1;
  if (Waits && threadIdx.x == 0) isLast = atomicAdd(done, 1) == gridDim.x - 1;
  __syncthreads();
  float sum = 0;
  for (int b = 0; isLast && b < gridDim.x; ++b) sum += parts[b * blockDim.x + threadIdx.x];
  if (isLast) out[threadIdx.x] = sum;
}
void badEarlyTicket(float *out, float *parts, int *done) { lastAdds<false><<<8, 64>>>(out, parts, done); }
void okTicket(float *out, float *parts, int *done) { lastAdds<true><<<8, 64>>>(out, parts, done); }

__global__ void clamped(float *a, float *b, const int *sizes) {
  int n = sizes[0], i = threadIdx.x, at = min(i, n - 1);
  float sum = a[at];
  if (i < n) b[at] = sum + a[at] + b[at];
}
void okClampedIndex(float *a, float *b, int *sizes) { clamped<<<1, 256>>>(a, b, sizes); }

__global__ void halves(float *out) {
  __shared__ float tile[16 * 16];
  if (threadIdx.x < 16) return;
  for (int row = 0; row < 16; ++row) tile[row * 16 + threadIdx.x - 16] = row;
}
void okUpperHalfShifted(float *out) { halves<<<1, 32>>>(out); }

__global__ void oddSum(float *out) {
  __shared__ float s[63];
  s[threadIdx.x] = threadIdx.x;
  __syncthreads();
  for (size_t half = blockDim.x / 2, all = blockDim.x; half > 0; all = half, half /= 2) {
    if (threadIdx.x < half) s[threadIdx.x] += s[threadIdx.x + half];
    if (threadIdx.x == half - 1 && all % 2 != 0) s[threadIdx.x] += s[all - 1];
    __syncthreads();
  }
  if (threadIdx.x == 0) *out = s[0];
}
void okOddElementAdded(float *out) { oddSum<<<1, 63>>>(out); }

__global__ void perBox(float *out, const float *boxes, long n, int w, int h) {
  for (int i = X; i < n; i += gridDim.x * blockDim.x) {
    boxes += i / w / h * 5;
    // CHECK: :[[@LINE+1]]:{{.*}} 'boxes' is moved to each element's place
    out[i] = boxes[0];
  }
}
void badDriftUnderCap(float *out, float *boxes, int n, int w, int h) { perBox<<<min((n + 511) / 512, 4096), 512>>>(out, boxes, n, w, h); }

__global__ void scanOfWarps(int *out) {
  __shared__ int sums[32];
  if (threadIdx.x % 32 == 31) sums[threadIdx.x / 32] = 1;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  int sum = sums[threadIdx.x];
  for (int step = 1; step < 4; step *= 2) sum += __shfl_up_sync(0xffffffff, sum, step);
  if (threadIdx.x < 4) out[threadIdx.x] = sum;
}
void okUpperLanesDropped(int *out) { scanOfWarps<<<1, 128>>>(out); }

__global__ void inParts(float *out, const float *in, int length, int width, int parts) {
  int at = blockIdx.x * width * (length / parts) + blockIdx.y / parts * width + blockIdx.y % parts * blockDim.x + threadIdx.x;
  // CHECK: :[[@LINE+1]]:{{.*}} 'out[at]' is written by several threads
  out[at] = blockIdx.x;
}
void badOnceCutInParts(float *out, float *in, int batch, int length, int bytes) {
  int width = bytes / 16, parts = (width - 1) / 1024 + 1;
  inParts<<<dim3(batch, length * parts), width / parts>>>(out, in, length, width, parts);
}

__global__ void wideRows(float *a, int width) {
  for (int i = threadIdx.x * 4; i < width; i += blockDim.x * 4) *(float4 *)&a[blockIdx.x * width + i] = float4();
}
void okRowsOfVectors(float *a, int rows, int width) { wideRows<<<rows, min((width + 3) / 4, 1024)>>>(a, width); }

__global__ void turnDiagonally(float4 *out, unsigned pitch, unsigned width, unsigned height) {
  unsigned down, across;
  if (gridDim.x == gridDim.y) {
    down = blockIdx.x, across = (blockIdx.x + blockIdx.y) % gridDim.x;
  } else {
    unsigned rank = blockIdx.x + gridDim.x * blockIdx.y;
    down = rank % gridDim.y, across = (rank / gridDim.y + down) % gridDim.x;
  }
  unsigned x = down * 16 + threadIdx.x, y = across * 16 + threadIdx.y;
  if (x < height && y < width) out[x + y * pitch] = float4();
}
void okReorderedBlocks(float4 *out) {
  turnDiagonally<<<dim3((19 + 15) / 16, (57 + 15) / 16), dim3(16, 16)>>>(out, 57, 19, 57);
}

void copyOn(float *to, const float *from, cudaStream_t stream) {
  if (stream != nullptr) cudaMemcpyAsync(to, from, 128, cudaMemcpyDefault, stream);
  else cudaMemcpy(to, from, 128, cudaMemcpyDefault);
}
__global__ void negate(float *a) { a[threadIdx.x] = -a[threadIdx.x]; }
void okOmitsOnlyTheDefaultStream(float *a, const float *from, cudaStream_t stream) {
  copyOn(a, from, stream);
  negate<<<1, 32, 0, stream>>>(a);
  copyOn(a + 32, a, stream);
}

// CHECK: 24 analysed, 0 partial, 0 skipped
