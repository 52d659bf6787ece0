// Only a barrier orders threads. Functions named bad* are reported, and ok* are left alone.
// REQUIRES: nvcc
// RUN: %exits 1 launchlint --checks=-*,cuda-missing-barrier,cuda-data-race,cuda-divergent-barrier %s -- -arch=sm_90 \
// RUN:   | FileCheck %s --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: launchlint inspect %s -- -arch=sm_90 | FileCheck %s --check-prefix=INSPECT
#include <cooperative_groups.h>
#include <cuda_pipeline.h>
namespace cg = cooperative_groups;

__global__ void acrossTiles(int *out) {
  __shared__ int cell[128];
  cell[threadIdx.x] = threadIdx.x;
  cg::tiled_partition<32>(cg::this_thread_block()).sync();
  // CHECK: :[[@LINE+1]]:{{.*}} is read while another thread may be writing it
  out[threadIdx.x] = cell[127 - threadIdx.x];
}
void badTileIsNoBlock(int *out) { acrossTiles<<<1, 128>>>(out); }

__global__ void afterMatch(int *out) {
  __shared__ int cell[128];
  cell[threadIdx.x] = threadIdx.x;
  const int peers = __match_any_sync(~0u, out[threadIdx.x]);
  // CHECK: :[[@LINE+1]]:{{.*}} is read while another thread may be writing it
  out[threadIdx.x] = peers + cell[threadIdx.x ^ 64];
}
void badVoteIsNoBarrier(int *out) { afterMatch<<<1, 128>>>(out); }

__global__ void fetched(const int *in, int *out) {
  __shared__ int cell[32];
  // CHECK: :[[@LINE+1]]:{{.*}} while this asynchronous copy may still be filling it
  __pipeline_memcpy_async(&cell[threadIdx.x], &in[threadIdx.x], 4);
  __pipeline_commit();
  out[threadIdx.x] = cell[threadIdx.x];
}
// INSPECT: :[[@LINE+2]]: launch of fetched: analysed
// INSPECT: unknown: '__pipeline_memcpy_async' is ordered with all other uses of 'cell'
void copyWithNoWait(const int *in, int *out) { fetched<<<1, 32>>>(in, out); }

__device__ void elsewhere();
__global__ void aroundCall(int *out) {
  __shared__ int cell[64];
  cell[threadIdx.x] = 1;
  elsewhere();
  out[threadIdx.x] = cell[63 - threadIdx.x];
}
// INSPECT: :[[@LINE+2]]: launch of aroundCall:
// INSPECT: unknown: barriers order all uses of shared memory {{.*}}'elsewhere'
void callWithNoBody(int *out) { aroundCall<<<1, 64>>>(out); }

// CHECK: :[[@LINE+1]]:{{.*}} is read and written back by several threads
__global__ void tally(volatile int *sum) { *sum = *sum + threadIdx.x; }
void badVolatile(int *sum) { tally<<<2, 32>>>(sum); }

// CHECK: :[[@LINE+1]]:{{.*}} is atomic only within a block
__global__ void countAll(int *sum) { atomicAdd_block(sum, 1); }
void badBlockScope(int *sum) { countAll<<<2, 32>>>(sum); }
__global__ void countOwn(int *sums) { atomicAdd_block(sums + blockIdx.x, 1); }
void okBlockScope(int *sums) { countOwn<<<2, 32>>>(sums); }

template <int Distance> __global__ void __cluster_dims__(4) passOn(int *box, int *out) {
  // CHECK: :[[@LINE+1]]:{{.*}} is written while another thread may be reading it
  box[blockIdx.x] = blockIdx.x;
  cg::this_cluster().sync();
  out[blockIdx.x] = box[blockIdx.x ^ Distance];
}
void badOtherCluster(int *box, int *out) { passOn<4><<<8, 1>>>(box, out); }
__global__ void __cluster_dims__(4) passWithin(int *box, int *out) {
  box[blockIdx.x] = blockIdx.x;
  cg::this_cluster().sync();
  out[blockIdx.x] = box[blockIdx.x ^ 3];
}
void okOwnCluster(int *box, int *out) { passWithin<<<8, 1>>>(box, out); }

__global__ void someWait() {
  // CHECK: :[[@LINE+1]]:{{.*}} [cuda-divergent-barrier]
  asm volatile("{ .reg .pred p; setp.lt.u32 p, %0, 32; @p bar.sync 0; }" ::"r"(threadIdx.x));
  __syncthreads();
}
void badPredicatedBarrier() { someWait<<<1, 64>>>(); }
