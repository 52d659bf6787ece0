// Faults that nearly any data shows, beside code that the data may keep right.
// DEFINE: %{lint} = %exits 1 launchlint --no-fold --checks=-cuda-unchecked-launch,-cuda-uncoalesced-access,-cuda-bank-conflict %s
// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{ (error|warning): }}'
// RUN: %{lint} 2>&1 | %{check}
// RUN: %{lint} --cuda-path=none 2>&1 | %{check}
// RUN: grep -v '^[a-z *]*bad' %s > %t.cu
// RUN: launchlint --checks=-cuda-unchecked-launch %t.cu 2> %t.log && grep '10 analysed, 0 partial' %t.log
#define T threadIdx.x
#define X (blockIdx.x * blockDim.x + threadIdx.x)

template <bool Waits> __global__ void lookUp(float *out, const float *table, const int *keys) {
  __shared__ float near[256];
  near[T] = table[T];
  if (Waits) __syncthreads();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'near[keys[X] & 255]' is read while another thread may be writing it
  out[X] = near[keys[X] & 255];
}
void badTable(float *out, float *table, int *keys, int n) { lookUp<false><<<n, 256>>>(out, table, keys); }
void okTable(float *out, float *table, int *keys, int n) { lookUp<true><<<n, 256>>>(out, table, keys); }

__global__ void tally(int *out, const int *keys) {
  __shared__ int bins[64];
  bins[T] = 0;
  __syncthreads();
  // CHECK: :[[@LINE+2]]:{{.*}} warning: 'bins[keys[X]]' is read and written back by several threads at once
  // CHECK: note: use an atomic operation
  bins[keys[X]]++;
  __syncthreads();
  out[X] = bins[T];
}
void badCount(int *out, int *keys, int n) { tally<<<n, 64>>>(out, keys); }

__global__ void countAll(int *out) {
  __shared__ int count;
  if (T == 0) count = 0;
  __syncthreads();
  // CHECK: :[[@LINE+1]]:{{.*}} 'count' is read and written back by several threads at once
  count += 2;
  __syncthreads();
  out[X] = count;
}
void badOneCounter(int *out, int n) { countAll<<<n, 64>>>(out); }

// The places may be a permutation.
__global__ void scatter(float *out, const float *in, const int *places) {
  __shared__ float row[64];
  row[T] = 0;
  __syncthreads();
  row[places[X]] += in[X];
  __syncthreads();
  out[places[X]] += row[T];
}
void okScatter(float *out, float *in, int *places, int n) { scatter<<<n, 64>>>(out, in, places); }

template <bool Waits> __global__ void settle(float *a) {
  __shared__ int changed;
  float value = a[X];
  do {
    if (Waits) __syncthreads();
    if (T == 0) changed = 0;
    __syncthreads();
    if (value > 1) value /= 2, changed = 1;
    __syncthreads();
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 'changed' is read while another thread may be writing it
  } while (changed);
  a[X] = value;
}
void badFlagInLoop(float *a, int n) { settle<false><<<n, 128>>>(a); }
void okFlagInLoop(float *a, int n) { settle<true><<<n, 128>>>(a); }

template <bool Waits> __global__ void loss(float *losses, float *rows, const int *labels, int width) {
  float *row = rows + blockIdx.x * width;
  if (T == 0) losses[blockIdx.x] = row[labels[blockIdx.x]];
  if (Waits) __syncthreads();
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'row[i]' is written while another thread may be reading it
  for (int i = T; i < width; i += blockDim.x) row[i] *= 2;
}
void badLabel(float *l, float *rows, int *labels, int n, int width) { loss<false><<<n, 256>>>(l, rows, labels, width); }
void okLabel(float *l, float *rows, int *labels, int n, int width) { loss<true><<<n, 256>>>(l, rows, labels, width); }

// Two blocks may be given different rows.
__global__ void addRows(float *out, const float *in, const int *rows) { out[rows[blockIdx.x] * 128 + T] += in[X]; }
void okRowsFromData(float *out, float *in, int *rows, int n) { addRows<<<n, 128>>>(out, in, rows); }

__global__ void sumSegments(float *sums, const float *in, const int *starts) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'sums[blockIdx.x]' is read and written back by several threads at once
  for (int i = starts[blockIdx.x] + T; i < starts[blockIdx.x + 1]; i += blockDim.x) sums[blockIdx.x] += in[i];
}
void badSegments(float *sums, float *in, int *starts, int n) { sumSegments<<<n, 128>>>(sums, in, starts); }

__global__ void reverse(float *out, const float *in, const int *starts) {
  __shared__ float row[128];
  const int first = starts[blockIdx.x];
  if (first + T >= starts[blockIdx.x + 1]) return;
  row[T] = in[first + T];
  __syncthreads();
  out[first + T] = row[127 - T];
}
// It is right if every segment has 128 elements, so it stays undecided.
// RUN: launchlint inspect %s | FileCheck %s --check-prefix=OPEN
// OPEN: unknown: every thread of a block reaches the barrier (line [[@LINE-5]])
void okLeavers(float *out, float *in, int *starts, int n) { reverse<<<n, 128>>>(out, in, starts); }

__global__ void attract(float *forces, const float *bodies, const int *count, int n) {
  __shared__ float tile[64];
  if (X >= n) return;
  for (int first = 0; first < *count; first += 64) {
    tile[T] = bodies[first + T];
    __syncthreads();
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 'tile[j]' is read before anything has written it
    for (int j = 0; j < 64; ++j) forces[X] += tile[j];
    __syncthreads();
  }
}
void badTiles(float *forces, float *bodies, int *count, int n) { attract<<<(n + 63) / 64, 64>>>(forces, bodies, count, n); }

__global__ void pairUp(float *out, const float *in, const int *lengths) {
  const int length = lengths[blockIdx.x];
  // OPEN: unknown: each lane whose value is used takes part (line [[@LINE+1]])
  for (int i = T; i < length; i += 32) out[blockIdx.x * 4096 + i] = __shfl_xor_sync(~0u, in[i], 16);
}
void okLanesOfWholeWarps(float *out, float *in, int *lengths, int n) { pairUp<<<n, 32>>>(out, in, lengths); }

__global__ void gather(float *out, const float *in, const int *slots) {
  float parts[4];
  const int slot = slots[blockIdx.x];
  if (slot < 0) return;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'parts[i]' is written past the end of 'parts'
  for (int i = 0; i <= 4; ++i) parts[i] = in[slot + i];
  out[X] = parts[T % 4];
}
void badBehindTest(float *out, float *in, int *slots, int n) { gather<<<n, 64>>>(out, in, slots); }

// CHECK: :[[@LINE+1]]:{{.*}} 'sums[keys[X]]' is updated before anything has written it
__global__ void addByKey(float *sums, const float *in, const long *keys) { atomicAdd(&sums[keys[X]], in[X]); }
static float *sumByKey(float *in, long *keys, int n, int bins, bool clears) {
  float *sums;
  cudaMalloc(&sums, bins * sizeof(float));
  if (clears) cudaMemset(sums, 0, bins * sizeof(float));
  addByKey<<<n, 128>>>(sums, in, keys);
  return sums;
}
float *badNotCleared(float *in, long *keys, int n, int bins) { return sumByKey(in, keys, n, bins, false); }
float *okCleared(float *in, long *keys, int n, int bins) { return sumByKey(in, keys, n, bins, true); }

// The caller may know that no length is over 16, nor any count over n.
__global__ void shortRows(float *out, const float *in, const int *lengths) {
  __shared__ float row[16];
  const int length = lengths[blockIdx.x];
  if (T < length) row[T] = in[X];
  __syncthreads();
  if (T < length) out[X] = row[length - 1 - T];
}
void okShortRows(float *out, float *in, int *lengths, int n) { shortRows<<<n, 64>>>(out, in, lengths); }
__global__ void firstFew(float *a, const int *tiles) { if (X < *tiles * 128) a[X] = 0; }
void okCountFromData(float *a, int *tiles, int n) { firstFew<<<(n + 255) / 256, 256>>>(a, tiles); }

// CHECK: 18 analysed, 0 partial, 0 skipped
