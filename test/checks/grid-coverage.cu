// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-grid-coverage %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} | %{check}
// RUN: %{lint} --cuda-path=none | %{check}
#include <cmath>
#define X (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void fill(float *a, int n) { int i = X; if (i < n) a[i] = 1; }
__global__ void strided(float *a, int n) { for (int i = X; i < n; i += gridDim.x * blockDim.x) a[i] = 1; }
__global__ void from(float *a, int first, int n) { int i = first + X; if (i < n) a[i] = 1; }
// EXPECT: :[[@LINE+1]]:70: error: part of 'a' is never written: whole vectors do not add up to 'n'
__global__ void byFours(float *a, int n) { int i = X; if (i < n / 4) reinterpret_cast<float4 *>(a)[i] = float4(); }
__global__ void withTail(float *a, int n) {
  int i = X;
  if (i < n / 4) reinterpret_cast<float4 *>(a)[i] = float4();
  if (i < n % 4) a[n - 1 - i] = 0;
}
__global__ void perRow(float *m, int cols) { if (threadIdx.x < cols) m[blockIdx.x * cols + threadIdx.x] = 0; }
__global__ void total(const float *a, float *sum, int n) { int i = X; if (i < n) atomicAdd(sum, a[i]); }

__global__ void oneTooWide(float *a, int n) { int i = X; if (i <= n) a[i] = 1; }

void okGuardTooWide(float *a) { oneTooWide<<<4, 256>>>(a, 1024); }
__global__ void tiled(float *a, int groups) {
  int group = blockIdx.x * 8 + threadIdx.x % 8;
  if (group < groups) a[group * 4 + threadIdx.x / 8] = 0;
}
void okThreadsFormATile(float *a, int groups) { tiled<<<(groups + 7) / 8, 32>>>(a, groups); }
__global__ void backwards(float *a, int n) {
  int row = (gridDim.x - blockIdx.x - 1) * 8 + threadIdx.x / 32;
  if (row < n) a[row * 32u + threadIdx.x % 32] = 0;
}
void okReverseBlocks(float *a, int n) { backwards<<<(n + 7) / 8, 256>>>(a, n); }
__global__ void foldPairs(float *a, int n) {
  int i = blockIdx.x * blockDim.x * 2 + threadIdx.x;
  if (i + blockDim.x < n) a[i] += a[i + blockDim.x];
}
void okFoldsInPlace(float *a) { foldPairs<<<8, 256>>>(a, 4096); }
__global__ void fromOffset(float *a, int n, int offset) { int i = X; if (i < n && i >= offset) a[i] = 1; }
// EXPECT: :[[@LINE+1]]:71: warning: part of 'a' is never written: the grid has too few blocks for 'n'
void badBesideAnotherTest(float *a, int n, int offset) { fromOffset<<<n / 256, 256>>>(a, n, offset); }
// EXPECT: :[[@LINE+1]]:41: warning: part of 'a' is never written: the grid has too few blocks for 'n'
void badShift(float *a, int n) { fill<<<n >> 8, 256>>>(a, n); }
// EXPECT: :[[@LINE+1]]:45: warning: part of 'a' is never written: the grid has too few blocks for 'n'
void badToNearest(float *a, int n) { fill<<<(int)std::round(n / 256.0), 256>>>(a, n); }
// EXPECT: :[[@LINE+1]]:50: warning: part of 'a' is never written: the grid has too few blocks for 'n'
void badCapWithoutLoop(float *a, int n) { fill<<<min((n + 255) / 256, 1024), 256>>>(a, n); }
// EXPECT: :[[@LINE+1]]:48: warning: part of 'a' is never written: the grid has too few blocks for 'n'
void badWrongDivisor(float *a, int n) { fill<<<(n + 511) / 512, 256>>>(a, n); }
void okVectorsByContract(float *a, int n) { byFours<<<(n / 4 + 255) / 256, 256>>>(a, n); }
void badVectorTail(float *a) { const int n = 1001; byFours<<<(n / 4 + 255) / 256, 256>>>(a, n); }
// EXPECT: :[[@LINE+1]]:68: warning: part of 'm' is never written: a block has too few threads for 'cols'
void badCappedBlock(float *m, int rows, int cols) { perRow<<<rows, min(cols, 1024)>>>(m, cols); }
// EXPECT: :[[@LINE+1]]:57: warning: part of 'a' is never read: the grid has too few blocks for 'n'
void badOnlyRead(float *a, float *sum, int n) { total<<<n / 128, 128>>>(a, sum, n); }
void okFixUp(float *a, int n) { int blocks = n / 256; if (n % 256) ++blocks; fill<<<blocks, 256>>>(a, n); }
void okCapWithLoop(float *a, int n) { strided<<<min((n + 255) / 256, 8), 256>>>(a, n); }
void okSecondLaunch(float *a, int n) {
  from<<<n / 256, 256>>>(a, 0, n);
  from<<<1, 256>>>(a, n / 256 * 256, n);
}
void okChunks(float *a, int n) { for (int first = 0; first < n; first += 512) from<<<2, 256>>>(a, first, n); }
void okTailHandled(float *a, int n) { withTail<<<(n + 1023) / 1024, 256>>>(a, n); }
void okDivisible(float *a, int n) { if (n % 256 == 0) fill<<<n / 256, 256>>>(a, n); }

__global__ void paintPitched(char *surface, int w, int h, size_t pitch) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h) ((float4 *)(surface + y * pitch))[x] = {};
}
void badFloorWithPitch(char *surface, int w, int h, size_t pitch) {
  // EXPECT: :[[@LINE+1]]:18: warning: part of 'surface' is never written
  paintPitched<<<dim3(w / 16, (h + 15) / 16), dim3(16, 16)>>>(surface, w, h, pitch);
}

__global__ void sumForProduct(const float *a, float *total, int n) {
  for (int i = threadIdx.x + blockDim.x + blockIdx.x; i < n; i += gridDim.x * blockDim.x) atomicAdd(total, a[i]);
}
// EXPECT: :[[@LINE+1]]:{{.*}} error: part of 'a' is never read
void badPlusForTimes(const float *a, float *total) { sumForProduct<<<128, 128>>>(a, total, 1 << 18); }

__global__ void clearSome(float *a, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) a[i] = 0; }
void badOneCauseTwoLaunches(float *a, float *b, int n) {
  int blocks = n / 256;
  // EXPECT: :[[@LINE+1]]:15: warning: part of 'a' is never written
  clearSome<<<blocks, 256>>>(a, n);
  clearSome<<<blocks, 256>>>(b, n);
}

__global__ void sumTwoEach(const float *a, float *total, unsigned n) {
  float sum = 0;
  for (unsigned i = blockIdx.x * 512 + threadIdx.x; i < n; i += 512 * gridDim.x) sum += a[i] + a[i + 256];
  *total = sum;
}
void okSecondHalfUnguarded(const float *a, float *total, int n) {
  if (n % 512 == 0) sumTwoEach<<<min(64, n / 512), 256>>>(a, total, n);
}

// With four sizes, each is small, and the least width that launches at all divides exactly.
__global__ void fourSides(float *a, int w, int h, int d) {
  int x = X;
  if (x < w) a[(blockIdx.z * h + blockIdx.y) * w + x] = 0;
}
// EXPECT: :[[@LINE+1]]:{{.*}} part of 'a' is never written: the grid has too few blocks for 'w'
void badFourSides(float *a, int w, int h, int d, int n) { fourSides<<<dim3(w / 256, h, d * n), 256>>>(a, w, h, d); }

__global__ void stamp(float *a, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) a[i] = 1; }
static void okWarmedUp(float *a, int n, int blocks) { stamp<<<blocks, 256>>>(a, n); }
void warmUpThenRun(float *a) { okWarmedUp(a, 4096, 1); okWarmedUp(a, 4096, 16); }
// RUN: launchlint inspect %s | grep -B2 "okWarmedUp (" | grep "launch of .*: analysed"
