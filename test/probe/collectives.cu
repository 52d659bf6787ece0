// Races that only a collective's storage, or a reset, takes part in.
// RUN: %exits 1 launchlint probe --dry-run --checks=-cuda-unchecked-launch %s | FileCheck %s --check-prefix=PLAN --implicit-check-not="no experiment"
// RUN: %if gpu %{ %exits 1 launchlint probe --checks=-cuda-unchecked-launch %s | FileCheck %s --check-prefix=GPU --implicit-check-not=inconclusive --implicit-check-not=refuted %}
#include <cub/block/block_reduce.cuh>
#define X (blockIdx.x * blockDim.x + threadIdx.x)

// PLAN: 'storage' is written again
// PLAN: experiment: racecheck
// GPU: 'storage' is written again
// GPU: confirmed on
__global__ void moments(float *out, const float *in) {
  using Reduce = cub::BlockReduce<float, 128>;
  __shared__ Reduce::TempStorage storage;
  const float sum = Reduce(storage).Sum(in[X]);
  const float squares = Reduce(storage).Sum(in[X] * in[X]);
  if (threadIdx.x == 0) out[blockIdx.x] = sum + squares;
}
void reuse(float *out, float *in) { moments<<<4, 128>>>(out, in); }

// PLAN: '*sum' is reset
// PLAN: experiment: trace
// GPU: '*sum' is reset
// GPU: confirmed on
__global__ void total(float *sum, const float *in) {
  if (X == 0) *sum = 0;
  __syncthreads();
  atomicAdd(sum, in[X]);
}
void reset(float *sum, float *in) { total<<<4, 128>>>(sum, in); }
