// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-data-race %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} 2>&1 | %{check}
// RUN: %{lint} --cuda-path=none 2>&1 | %{check}
// RUN: cp %s %t.cu && %exits 1 launchlint --checks=-*,cuda-data-race --fix --unsafe-fixes %t.cu
// RUN: grep '^  if (int i = X; i < n) atomicAdd(sum, x\[i\]);' %t.cu | count 2
#define X (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void total(const float *x, float *sum, int n) {
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: warning: '*sum' is read and written back by several threads at once
  if (int i = X; i < n) *sum += x[i];
}
void badTotal(float *x, float *sum, int n) { total<<<(n + 255) / 256, 256>>>(x, sum, n); }

__global__ void smooth(float *a, int n) {
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: warning: 'a[i]' is written while another thread may be reading it
  if (int i = X; i > 0 && i < n - 1) a[i] = (a[i - 1] + a[i + 1]) / 2;
}
void badStencil(float *a, int n) { smooth<<<(n + 255) / 256, 256>>>(a, n); }

__global__ void pack(const float *in, float *out) {
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: warning: 'out[blockIdx.x * 48 + threadIdx.x]' is written by several threads with different values
  out[blockIdx.x * 48 + threadIdx.x] = in[blockIdx.x * 64 + threadIdx.x];
}
void badRowsOverlap(float *in, float *out) { pack<<<10, 64>>>(in, out); }

__global__ void perBlock(const float *x, float *sum) {
  __shared__ float s[128];
  s[threadIdx.x] = x[X];
  __syncthreads();
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: error: 'sum[0]' is read and written back
  if (threadIdx.x == 0) sum[0] += s[0] + s[127];
}
void badAcrossBlocks(float *x, float *sum) { perBlock<<<8, 128>>>(x, sum); }

__global__ void largest(const int *x, int *best, int n) {
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: warning: '*best' is read and written back
  if (int i = X; i < n && x[i] > *best) *best = x[i];
}
void badMaximum(int *x, int *best, int n) { largest<<<(n + 63) / 64, 64>>>(x, best, n); }

__global__ void atomicTotal(const float *x, float *sum, int n) {
  if (int i = X; i < n) atomicAdd(sum, x[i]);
}
void okAtomic(float *x, float *sum, int n) { atomicTotal<<<(n + 255) / 256, 256>>>(x, sum, n); }

__global__ void mark(const float *x, int *found, float *scale, float by, int n) {
  if (int i = X; i < n && x[i] < 0) *found = 1;
  *scale = by;
}
void okSameValue(float *x, int *found, float *scale, float by, int n) {
  mark<<<(n + 255) / 256, 256>>>(x, found, scale, by, n);
}

__global__ void scatter(const int *to, float *out, int n) {
  if (int i = X; i < n) out[to[i]] += 1;
}
void okIndexFromData(int *to, float *out, int n) { scatter<<<(n + 255) / 256, 256>>>(to, out, n); }

__global__ void shift(const float *in, float *out, int n) {
  if (int i = X; i < n - 1) out[i] = in[i + 1];
}
void okTwoBuffers(float *in, float *out, int n) { shift<<<(n + 255) / 256, 256>>>(in, out, n); }

__global__ void rows(float *a, int columns, int stride) {
  if (int c = X; c < columns) a[blockIdx.y * stride + c] *= 2;
}
void okStride(float *a, int height, int columns, int stride) {
  rows<<<dim3((columns + 63) / 64, height), 64>>>(a, columns, stride);
}

__global__ void rotate(float *a) {
  float next = a[blockIdx.x * 64 + (threadIdx.x + 1) % 64];
  __syncthreads();
  a[X] = next;
}
void okBarrier(float *a) { rotate<<<4, 64>>>(a); }

// Shares that are no whole vectors overlap, but such an access traps first.
__global__ void copyShares(char *to, const char *from, size_t bytes) {
  size_t share = (bytes + gridDim.x - 1) / gridDim.x, first = blockIdx.x * share;
  for (size_t at = threadIdx.x * 16; at < share; at += blockDim.x * 16)
    *(uint4 *)(to + first + at) = *(const uint4 *)(from + first + at);
}
void okWholeVectors(char *to, char *from, size_t all, size_t pages) { copyShares<<<128, 256>>>(to, from, all / pages); }
// EXPECT: analysed, 0 partial, 0 skipped
