// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --no-fold --checks=-*,cuda-missing-bounds-check %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} | %{check}
// RUN: %{lint} --cuda-path=none | %{check}
#include <cassert>
#include <cooperative_groups.h>
#include <thrust/device_vector.h>
namespace cg = cooperative_groups;
#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)
int padded(int n);

// EXPECT: :[[@LINE+1]]:44: warning: 'a[cg::this_grid().thread_rank()]' is written past the size that the grid was computed from: the grid is rounded up and nothing stops the extra threads
__global__ void byGroup(float *a, int n) { a[cg::this_grid().thread_rank()] = 0; }
void badGroupRank(float *a, int n) { byGroup<<<(n - 1) / 128 + 1, 128>>>(a, n); }

// EXPECT: :[[@LINE+1]]:64: warning: 'a[i]' is written past the size that the grid was computed from: the grid is rounded up and nothing stops the extra threads
__global__ void floatCeil(float *a, int n) { int i = GLOBAL_X; a[i] = 1; }
void badFloatCeil(float *a, int n) { floatCeil<<<ceilf(n / 256.0f), 256>>>(a, n); }

__global__ void wrongExtent(float *m, int nx, int ny) {
  int x = GLOBAL_X, y = blockIdx.y * blockDim.y + threadIdx.y;
  // EXPECT: :[[@LINE+1]]:25: warning: 'm[y * nx + x]' is written past the size that the grid was computed from: the grid is rounded up and the guard lets the extra threads through
  if (x < nx && y < nx) m[y * nx + x] = 0;
}
void badWrongExtent(float *m, int nx, int ny) {
  wrongExtent<<<dim3((nx + 15) / 16, (ny + 15) / 16), dim3(16, 16)>>>(m, nx, ny);
}

__global__ void smallTile(float *out) {
  __shared__ float tile[128];
  // EXPECT: :[[@LINE+1]]:3: error: 'tile[threadIdx.x]' is written past the end of 'tile', which has 128 elements
  tile[threadIdx.x] = 1;
  out[0] = tile[0];
}
void badSharedArray(float *out) { smallTile<<<4, 256>>>(out); }

__global__ void localArray(float *out) {
  float window[4];
  // EXPECT: :[[@LINE+1]]:32: error: 'window[k]' is written past the end of 'window', which has 4 elements
  for (int k = 0; k <= 4; ++k) window[k] = k;
  out[0] = window[0];
}
void badLocalArray(float *out) { localArray<<<1, 32>>>(out); }

__global__ void unrolled(float *a, int n) {
  int base = blockIdx.x * 1024 + threadIdx.x;
  if (base >= n) return;
  // EXPECT: :[[@LINE+1]]:31: warning: 'a[base + k * 256]' is written past the size that the grid was computed from: the grid is rounded up and the guard lets the extra threads through
  for (int k = 0; k < 4; ++k) a[base + k * 256] = 0;
}
void badOnlyFirstItemGuarded(float *a, int n) { unrolled<<<(n + 1023) / 1024, 256>>>(a, n); }

// EXPECT: :[[@LINE+1]]:73: warning: 'a[i + 1]' is written past the end of 'v', which has 1000 elements: the grid is rounded up and the guard lets the extra threads through
__global__ void viaThrust(int *a, int n) { int i = GLOBAL_X; if (i < n) a[i + 1] = i; }
void badThrustVector(int n) {
  thrust::device_vector<int> v(n);
  viaThrust<<<(n + 63) / 64, 64>>>(thrust::raw_pointer_cast(v.data()), n);
}

__global__ void takenApart(float *out, int rows, int cols) {
  int i = GLOBAL_X;
  // EXPECT: :[[@LINE+1]]:3: warning: 'out[(i % cols) * rows + i / cols]' is written past the size that the grid was computed from: the grid is rounded up and nothing stops the extra threads
  out[(i % cols) * rows + i / cols] = 0;
}
void badFlatIndex(float *out, int rows, int cols) { takenApart<<<(rows * cols + 255) / 256, 256>>>(out, rows, cols); }

__global__ void aboveAndBelow(const float *in, float *out, int w, int h) {
  int x = GLOBAL_X, y = blockIdx.y * blockDim.y + threadIdx.y;
  // EXPECT: :[[@LINE+1]]:40: warning: 'in[(y - 1) * w + x]' is read before the start of 'in'
  if (x < w && y < h) out[y * w + x] = in[(y - 1) * w + x] + in[y * w + x];
}
void badStencilRow(float *in, float *out, int w, int h) {
  aboveAndBelow<<<dim3((w + 31) / 32, (h + 7) / 8), dim3(32, 8)>>>(in, out, w, h);
}

__global__ void plain(float *a) { a[GLOBAL_X] = 0; }
void okTestedWithIf(float *a, int n) { if (n % 256 != 0) return; plain<<<(n + 255) / 256, 256>>>(a); }
void partlyRoundedElsewhere(float *a, int n) { plain<<<(padded(n) + 255) / 256, 256>>>(a); }
void okRoundedDown(float *a, int n) { plain<<<n / 256, 256>>>(a); }

__global__ void clamped(const float *in, float *out, int n) {
  int i = min((int)GLOBAL_X, n - 1);
  out[i] = in[GLOBAL_X % n];
}
void okClampedIndex(float *in, float *out, int n) { clamped<<<(n + 255) / 256, 256>>>(in, out, n); }

__global__ void skips(float *a, int n) {
  for (int k = 0; k < 4; ++k) {
    int i = (blockIdx.x * 4 + k) * blockDim.x + threadIdx.x;
    if (i >= n) continue;
    a[i] = 0;
  }
}
void okContinue(float *a, int n) { skips<<<(n + 1023) / 1024, 256>>>(a, n); }

__global__ void backwards(float *a, int n) {
  int i = (gridDim.x - 1 - blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < n) a[i] = 0;
}
void okReverseBlocks(float *a, int n) { backwards<<<(n + 255) / 256, 256>>>(a, n); }

__global__ void rowLengths(const int *offsets, int *lengths, int n) {
  int i = GLOBAL_X;
  if (i < n) lengths[i] = offsets[i + 1] - offsets[i];
}
void okOffsetTable(int *offsets, int *lengths, int n) { rowLengths<<<(n + 255) / 256, 256>>>(offsets, lengths, n); }

__global__ void convolve(const float *in, float *out, int n, int taps) {
  int i = GLOBAL_X;
  if (i < n) for (int k = 0; k < taps; ++k) out[i] += in[i + k];
}
void okLongerInput(float *in, float *out, int n) { convolve<<<(n + 255) / 256, 256>>>(in, out, n, 5); }

__global__ void asserts(float *a, int n) { assert(n % blockDim.x == 0); a[GLOBAL_X] = 0; }
void okKernelAsserts(float *a, int n) { asserts<<<(n + 255) / 256, 256>>>(a, n); }

__global__ void halo(const float *in, float *out, int n) {
  int i = GLOBAL_X;
  float v = i < n + 8 ? in[i] : 0;
  if (threadIdx.y == 0) v += in[i];
  if (i < n) out[i] = v;
}
void okPaddedInput(float *in, float *out, int n) { halo<<<(n + 255) / 256, 256>>>(in, out, n); }

__global__ void twoSizes(float *a, int n) { int i = GLOBAL_X; if (i < n) a[i] = 0; }
void okSizesTiedByCaller(float *a, int total, int n) { twoSizes<<<(total + 255) / 256, 256>>>(a, n); }

__global__ void badPlanes(float *out, int channels) {
  int id = (blockIdx.x + blockIdx.y * gridDim.x) * blockDim.x + threadIdx.x;
  // EXPECT: :[[@LINE+1]]:3: warning: {{.*}} is written past the size that the grid was computed from
  out[id % channels + channels * (id / channels)] = 0;
}
void runPlanes(float *out, int channels, int batch) { badPlanes<<<(channels * batch + 255) / 256, 256>>>(out, channels); }

__global__ void badPairsAlongY(float *out, int n, int first) {
  int i = 2 * (blockIdx.y * blockDim.y + threadIdx.y);
  // EXPECT: :[[@LINE+1]]:19: warning: {{.*}} is written past the size that the grid was computed from
  if (i >= first) out[blockIdx.x * n + i / 2] = 0;
}
void runPairs(float *out, int rows, int n, int first) { badPairsAlongY<<<dim3(rows, (n + 511) / 512), dim3(1, 256)>>>(out, n, first); }

__global__ void badEitherArm(float *out, int n, int filled) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i > n) return;
  // EXPECT: :[[@LINE+1]]:19: warning: 'out[i]' is written past
  if (i < filled) out[i] = 1;
  else out[i] = 0;
}
__global__ void okOneArm(float *out, int n, int filled) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < filled) out[i] = 1;
}
void runArms(float *out, int n, int filled) {
  badEitherArm<<<(n + 255) / 256, 256>>>(out, n, filled);
  okOneArm<<<(n + 255) / 256, 256>>>(out, n, filled);
}

__global__ void okCountsOfEachBlock(const float *in, unsigned *counts, int n) {
  int seen = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) seen += in[i] > 0;
  for (int i = threadIdx.x; i < 1024; i += blockDim.x) counts[blockIdx.x * 1024 + i] = seen;
}
void runCounts(const float *in, unsigned *counts, int n) { okCountsOfEachBlock<<<(n - 1) / 4096 + 1, 32>>>(in, counts, n); }

__global__ void okParsedTwice(float *a) { a[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
void runParsedTwice(float *a, char **argv) {
  if (atoi(argv[1]) % 256 != 0) return;
  okParsedTwice<<<(atoi(argv[1]) + 255) / 256, 256>>>(a);
}

// EXPECT: :[[@LINE+1]]:{{.*}} warning: {{.*}} is written past
__global__ void badMemberSize(float *a) { a[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
__global__ void okPaddedMember(float *a) { a[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
struct Atoms { int count; };
struct Field {
  int size = 0, padded = 0;
  Field() : size(0) {}
  void attach(const Atoms &atoms) { size = atoms.count; padded = (atoms.count + 255) / 256 * 256; }
  void clear(float *a) {
    badMemberSize<<<(size + 255) / 256, 256>>>(a);
    okPaddedMember<<<(padded + 255) / 256, 256>>>(a);
  }
};

int imageWidth();
__global__ void okPaddedToUnknownWidth(float *row) { row[threadIdx.x] = 0; }
void runPaddedToUnknownWidth() {
  int padded = 1;
  for (int width = imageWidth(); padded < width;) padded *= 2;
  float *row;
  cudaMalloc(&row, padded * sizeof(float));
  okPaddedToUnknownWidth<<<1, 32>>>(row);
}

// A host loop up to a free input is as free as the input.
__device__ float perLevel[8];
__global__ void okLevel(float *a, int level) { a[threadIdx.x] = perLevel[level]; }
void runLevels(float *a, int levels) { for (int l = 0; l < levels; ++l) okLevel<<<1, 32>>>(a, l); }
// EXPECT: :[[@LINE+1]]:{{.*}} error: 'perLevel[level]' is read past the end
__global__ void badLevel(float *a, int level) { a[threadIdx.x] = perLevel[level]; }
void runNineLevels(float *a) { for (int l = 0; l <= 8; ++l) badLevel<<<1, 32>>>(a, l); }
