// Phase barriers, pipelines, clusters and fragments.
// Functions named bad* are reported, and ok* are left alone.
// REQUIRES: nvcc
// RUN: %exits 1 launchlint --no-fold --checks=-cuda-unchecked-launch,-cuda-small-grid,-cuda-bank-conflict %s -- -arch=sm_90 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='{{ (error|warning): }}'
// RUN: launchlint inspect --format=json %s -- -arch=sm_90 > %t.json && %python %S/reports.py all-finish %t.json
#include <cooperative_groups.h>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <mma.h>
namespace cg = cooperative_groups;
#define T threadIdx.x

template <bool Waits> __global__ void arrives(int *out) {
  __shared__ cuda::barrier<cuda::thread_scope_block> gate;
  __shared__ int cells[64];
  if (T == 0) init(&gate, 64);
  __syncthreads();
  cells[T] = T;
  auto token = gate.arrive();
  if (Waits) gate.wait(std::move(token));
  // CHECK: :[[@LINE+1]]:{{.*}} 'cells[63 - T]' is read while another thread may be writing it
  out[T] = cells[63 - T];
}
void badArriveAlone(int *out) { arrives<false><<<1, 64>>>(out); }
void okArriveAndWait(int *out) { arrives<true><<<1, 64>>>(out); }

template <int Left> __global__ void staged(int *out, const int *in) {
  __shared__ int cells[2][64];
  auto pipe = cuda::make_pipeline();
  for (int stage = 0; stage < 2; ++stage) {
    pipe.producer_acquire();
    // CHECK: :[[@LINE+1]]:{{.*}} is read while this asynchronous copy may still be filling it
    cuda::memcpy_async(&cells[stage][T], &in[64 * stage + T], sizeof(int), pipe);
    pipe.producer_commit();
  }
  cuda::pipeline_consumer_wait_prior<Left>(pipe);
  out[T] = cells[1][T];
}
void badOneStageLeft(int *out, int *in) { staged<1><<<1, 64>>>(out, in); }
void okAllStages(int *out, int *in) { staged<0><<<1, 64>>>(out, in); }

template <bool Stays> __global__ void __cluster_dims__(2) swaps(int *out) {
  __shared__ int cells[64];
  const auto cluster = cg::this_cluster();
  cells[T] = T;
  cluster.sync();
  // CHECK: :[[@LINE+1]]:{{.*}} lies in the shared memory of another block, which may have ended
  out[blockIdx.x * 64 + T] = cluster.map_shared_rank(cells, cluster.block_rank() ^ 1)[T];
  if (Stays) cluster.sync();
}
void badOwnerLeaves(int *out) { swaps<false><<<2, 64>>>(out); }
void okOwnerStays(int *out) { swaps<true><<<2, 64>>>(out); }

template <int Stride> __global__ void fragment(float *out) {
  nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float> sums;
  nvcuda::wmma::fill_fragment(sums, 0);
  // CHECK: :[[@LINE+1]]:{{.*}} must be aligned to 16 bytes, and is not
  nvcuda::wmma::store_matrix_sync(out, sums, Stride, nvcuda::wmma::mem_row_major);
}
void badStride(float *out) { fragment<17><<<1, 32>>>(out); }
void okStride(float *out) { fragment<20><<<1, 32>>>(out); }
