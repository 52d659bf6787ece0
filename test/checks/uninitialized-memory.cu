// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-uninitialized-memory %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} 2>&1 | %{check}
// RUN: %{lint} --cuda-path=none 2>&1 | %{check}
#define X (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void histogram(const int *keys, int *out) {
  __shared__ int bins[64];
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: warning: 'bins[threadIdx.x % 64]' is updated before anything has written it
  atomicAdd(&bins[threadIdx.x % 64], keys[X]);
  __syncthreads();
  if (threadIdx.x < 64) out[threadIdx.x] = bins[threadIdx.x];
}
void badNotCleared(int *keys, int *out) { histogram<<<1, 128>>>(keys, out); }

__global__ void sumTail(const float *x, float *out, int n) {
  __shared__ float s[128];
  if (X < n) s[threadIdx.x] = x[X];
  __syncthreads();
  for (int half = 64; half > 0; half /= 2) {
    // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: warning: 's[threadIdx.x + half]' is read before
    if (threadIdx.x < half) s[threadIdx.x] += s[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0) out[blockIdx.x] = s[0];
}
void badLastBlock(float *x, float *out, int n) { sumTail<<<(n + 127) / 128, 128>>>(x, out, n); }

__global__ void accumulate(const float *x, float *sum, int n) {
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: warning: 'sum' is updated before anything has written it
  if (int i = X; i < n) atomicAdd(sum, x[i]);
}
void badFreshSum(float *x, int n) {
  float *sum;
  cudaMalloc(&sum, sizeof(float));
  accumulate<<<(n + 127) / 128, 128>>>(x, sum, n);
}

__global__ void add(const float *a, const float *b, float *c) {
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: warning: 'b[X]' is read before
  c[X] = a[X] + b[X];
}
void badCopyForgotten(const float *host) {
  float *a, *b, *c;
  cudaMalloc(&a, 1024), cudaMalloc(&b, 1024), cudaMalloc(&c, 1024);
  cudaMemcpy(a, host, 1024, cudaMemcpyHostToDevice);
  cudaMemcpy(a, host, 1024, cudaMemcpyHostToDevice);
  add<<<1, 256>>>(a, b, c);
}

__global__ void twice(float *a) { a[X] *= 2; }
__global__ void clear(float *a) { a[X] = 0; }
void fillElsewhere(float *a);
void okMemset() { float *a; cudaMalloc(&a, 1024); cudaMemset(a, 0, 1024); twice<<<1, 256>>>(a); }
void okEarlierKernel() { float *a; cudaMalloc(&a, 1024); clear<<<1, 256>>>(a); twice<<<1, 256>>>(a); }
void okUnseenCode() { float *a; cudaMalloc(&a, 1024); fillElsewhere(a); twice<<<1, 256>>>(a); }
void okCallersBuffer(float *a) { twice<<<1, 256>>>(a); }

__global__ void perWarp(const float *x, float *out) {
  __shared__ float s[32];
  if (threadIdx.x % 32 == 0) s[threadIdx.x / 32] = x[X];
  __syncthreads();
  out[X] = threadIdx.x < blockDim.x / 32 ? s[threadIdx.x] : 0;
}
void okFewWarps(float *x, float *out) { perWarp<<<2, 128>>>(x, out); }

__global__ void dropped(const float *x, float *out, int n) {
  __shared__ float s[64];
  if (X < n) s[threadIdx.x] = x[X];
  float own = s[threadIdx.x];
  if (X < n) out[X] = own;
}
void okValueDropped(float *x, float *out, int n) { dropped<<<(n + 63) / 64, 64>>>(x, out, n); }
// EXPECT: analysed, 0 partial, 0 skipped
