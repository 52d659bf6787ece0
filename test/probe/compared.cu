// Faults that comparing runs shows.
// RUN: %exits 1 launchlint probe --dry-run --checks=-cuda-unchecked-launch %s | FileCheck %s --check-prefix=PLAN
// RUN: %if gpu %{ %exits 1 launchlint probe --checks=-cuda-unchecked-launch %s | FileCheck %s --check-prefix=GPU --implicit-check-not="refuted on" %}
#define X (blockIdx.x * blockDim.x + threadIdx.x)

// PLAN: steps by 'toStride'
// PLAN: experiment: comparison
// GPU: confirmed on
__global__ void blend(float *to, const float *from, int columns, int toStride, int fromStride) {
  int row = blockIdx.y, column = X;
  if (column < columns) to[row * toStride + column] = from[row * fromStride] + from[row * toStride + column];
}
void twoStrides(float *to, float *from, int rows, int columns, int toStride, int fromStride) {
  if (toStride >= columns && fromStride >= columns)
    blend<<<dim3((columns + 63) / 64, rows), 64>>>(to, from, columns, toStride, fromStride);
}

// The sanitizer's silence says nothing of global memory.
// PLAN: the block is counted as done
// PLAN: sees races in shared memory only
// GPU: inconclusive on {{.*}} sees races in shared memory only
__global__ void lastAdds(float *out, float *parts, int *done) {
  __shared__ bool isLast;
  parts[X] = 1;
  __threadfence();
  if (threadIdx.x == 0) isLast = atomicAdd(done, 1) == gridDim.x - 1;
  __syncthreads();
  if (isLast) out[threadIdx.x] = parts[threadIdx.x];
}
void earlyTicket(float *out, float *parts, int *done) { lastAdds<<<8, 64>>>(out, parts, done); }
