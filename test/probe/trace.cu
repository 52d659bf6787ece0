// Faults that no guard page shows are confirmed by an instrumented copy, or by what the host sees.
// RUN: %exits 1 launchlint probe --dry-run --checks=-cuda-unchecked-launch %s | FileCheck %s --check-prefix=PLAN --implicit-check-not="no experiment"
// RUN: %if gpu %{ %exits 1 launchlint probe --checks=-cuda-unchecked-launch %s | FileCheck %s --check-prefix=GPU --implicit-check-not=inconclusive --implicit-check-not=refuted %}
#define X (blockIdx.x * blockDim.x + threadIdx.x)

// PLAN: [cuda-data-race]
// PLAN: built with: nvcc {{.*}}-cubin
// GPU: confirmed on {{.*}} touches element 0 of 'sum' and thread {{.*}} writes it
__global__ void total(float *sum, const float *a) { *sum += a[X]; }
void race(float *sum, float *a) { total<<<4, 64>>>(sum, a); }

// PLAN: [cuda-uninitialized-memory]
// GPU: confirmed on {{.*}} of 'bins' before any thread has written it
__global__ void count(int *out) {
  __shared__ int bins[64];
  out[threadIdx.x] = bins[threadIdx.x] + 1;
}
void unwritten(int *out) { count<<<1, 64>>>(out); }

// PLAN: [cuda-warp-mask]
// GPU: confirmed on {{.*}} which lacks lane
__global__ void vote(int *out) { out[threadIdx.x] = __ballot_sync(0xffff, out[threadIdx.x] > 0); }
void mask(int *out) { vote<<<1, 32>>>(out); }

// PLAN: [cuda-missing-bounds-check]
// GPU: confirmed on {{.*}} 'window'
__global__ void smooth(float *out, const float *in) {
  float window[4];
  for (int k = 0; k <= 4; ++k) window[k] = in[X + k];
  out[X] = window[0] + window[3];
}
void local(float *out, float *in) { smooth<<<2, 64>>>(out, in); }

// PLAN: [cuda-cluster-dims]
// GPU: confirmed on {{.*}}CLUSTER
__global__ void __cluster_dims__(2) paired(int *out) { out[X] = 1; }
void cluster(int *out) { paired<<<3, 32>>>(out); }

// PLAN: [cuda-argument-mismatch]
// GPU: confirmed on {{.*}} unconverted
__global__ void fill(float *out, float value) { out[X] = value; }
void argument(float *out) {
  double value = 1;
  void *arguments[] = {&out, &value};
  cudaLaunchKernel((void *)fill, 1, 32, arguments);
}

// PLAN: [cuda-transfer-size]
// GPU: confirmed on {{.*}} setting 64 bytes leaves 192
__global__ void twice(float *a) { a[X] *= 2; }
void transfer(const float *host) {
  float *a;
  cudaMalloc(&a, 64 * sizeof(float));
  cudaMemcpy(a, host, 64, cudaMemcpyHostToDevice);
  twice<<<1, 64>>>(a);
}

// PLAN: [cuda-missing-synchronize]
// GPU: confirmed on {{.*}} has not yet written
float early() {
  float *pinned;
  cudaMallocHost(&pinned, 32 * sizeof(float));
  fill<<<1, 32>>>(pinned, 1);
  return pinned[0];
}

// A sanitizer does not count the threads that have left.
// PLAN: [cuda-divergent-barrier]
// GPU: confirmed on {{.*}} comes to the barrier 1 times, and thread {{.*}} 0 times
__global__ void mirror(float *out, const float *in) {
  __shared__ float tile[64];
  if (threadIdx.x >= 40) return;
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[63 - threadIdx.x];
}
void barrier(float *out, float *in) { mirror<<<1, 64>>>(out, in); }
