// What only a run finds is replayed on the GPU with the run's inputs and data.
// RUN: %exits 1 launchlint probe --dry-run --checks=-cuda-unchecked-launch %s | FileCheck %s --check-prefix=PLAN --implicit-check-not="no experiment"
// RUN: %if gpu %{ %exits 1 launchlint probe --checks=-cuda-unchecked-launch %s | FileCheck %s --check-prefix=GPU --implicit-check-not=inconclusive --implicit-check-not=refuted %}
#define T threadIdx.x

// PLAN: [cuda-missing-bounds-check]
// PLAN: a simulated run
// GPU: confirmed on
__global__ void collect(int *out) {
  __shared__ int queue[21], queued;
  if (T == 0) queued = 0;
  __syncthreads();
  if (T % 3 == 0) queue[atomicAdd(&queued, 1)] = T;
  __syncthreads();
  if (T < 21) out[T] = queue[T];
}
void overrun(int *out) { collect<<<1, 64>>>(out); }

// PLAN: [cuda-missing-barrier]
// PLAN: a simulated run
// GPU: confirmed on
__global__ void exchange(int *out) {
  __shared__ int slots[64];
  const int partner = __shfl_xor_sync(0xffffffff, T, 1) ^ 32;
  slots[T] = T;
  out[T] = slots[partner];
}
void race(int *out) { exchange<<<1, 64>>>(out); }

// PLAN: [cuda-data-race]
// PLAN: a simulated run
// GPU: confirmed on
__global__ void push(float *rank, const int *starts, const int *edges, int n) {
  const int vertex = blockIdx.x * blockDim.x + T;
  if (vertex >= n) return;
  for (int e = starts[vertex]; e < starts[vertex + 1]; ++e) rank[edges[e]] += 0.5f;
}
void lists(float *rank, int *starts, int *edges, int n) { push<<<(n + 63) / 64, 64>>>(rank, starts, edges, n); }
