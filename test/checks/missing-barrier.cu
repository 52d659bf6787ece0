// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-missing-barrier %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} | %{check}
// RUN: %{lint} --cuda-path=none | %{check}
__global__ void reverse(float *a) {
  __shared__ float s[64];
  s[threadIdx.x] = a[threadIdx.x];
  // EXPECT: :[[@LINE+1]]:20: error: 's[63 - threadIdx.x]' is read while another thread may be writing it: no barrier lies between
  a[threadIdx.x] = s[63 - threadIdx.x];
}
void badReversal(float *a) { reverse<<<1, 64>>>(a); }

__global__ void tiles(const float *a, float *out, int n) {
  __shared__ float s[16][16];
  float sum = 0;
  for (int t = 0; t < n / 16; ++t) {
    s[threadIdx.y][threadIdx.x] = a[t * 16 + threadIdx.x];
    __syncthreads();
    // EXPECT: :[[@LINE+1]]:41: error: 's[k][threadIdx.x]' is read while another thread may be writing it: no barrier lies between
    for (int k = 0; k < 16; ++k) sum += s[k][threadIdx.x];
  }
  out[0] = sum;
}
void badSecondBarrier(float *a, float *out, int n) { tiles<<<1, dim3(16, 16)>>>(a, out, n); }

__global__ void fold(float *out) {
  __shared__ float s[256];
  s[threadIdx.x] = 1;
  __syncthreads();
  // EXPECT: :[[@LINE+1]]:87: error: 's[threadIdx.x + half]' is read while another thread may be writing it: no barrier lies between
  for (int half = 128; half > 0; half /= 2) if (threadIdx.x < half) s[threadIdx.x] += s[threadIdx.x + half];
  if (threadIdx.x == 0) *out = s[0];
}
void badReductionStep(float *out) { fold<<<1, 256>>>(out); }

__global__ void histogram(const int *in, int *out) {
  __shared__ int bins[64];
  bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[threadIdx.x / 2], 1);
  // EXPECT: :[[@LINE+1]]:22: error: 'bins[threadIdx.x]' is read while another thread may be writing it: no barrier lies between
  out[threadIdx.x] = bins[threadIdx.x];
}
void badAfterAtomics(int *in, int *out) { histogram<<<1, 64>>>(in, out); }

__global__ void own(float *a) { __shared__ float s[64]; s[threadIdx.x] = 1; a[threadIdx.x] = s[threadIdx.x]; }
void okOwnElement(float *a) { own<<<1, 64>>>(a); }

__global__ void lastWarp(float *out) {
  __shared__ float s[256];
  s[threadIdx.x] = 1;
  __syncthreads();
  for (int half = 128; half > 0; half /= 2) {
    if (threadIdx.x < half) s[threadIdx.x] += s[threadIdx.x + half];
    if (half > 32) __syncthreads(); else __syncwarp();
  }
  if (threadIdx.x == 0) *out = s[0];
}
void okWarpFinishes(float *out) { lastWarp<<<1, 256>>>(out); }

__device__ void rotate(float *s, float *a) {
  s[threadIdx.x] = a[threadIdx.x];
  __syncthreads();
  a[threadIdx.x] = s[(threadIdx.x + 1) % 64];
}
__global__ void viaHelper(float *a) { __shared__ float s[64]; rotate(s, a); }
void okBarrierInHelper(float *a) { viaHelper<<<1, 64>>>(a); }

__global__ void doubleBuffer(float *out, int n) {
  __shared__ float s[2][64];
  for (int t = 0; t < n; ++t) {
    s[t % 2][threadIdx.x] = t;
    __syncthreads();
    out[threadIdx.x] += s[t % 2][63 - threadIdx.x];
  }
}
void okDoubleBuffered(float *out, int n) { doubleBuffer<<<1, 64>>>(out, n); }
