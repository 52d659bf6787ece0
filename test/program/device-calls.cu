// What a kernel's library calls touch and wait for. Each kernel named bad* is reported.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-cuda-unchecked-launch,-cuda-uncoalesced-access,-cuda-bank-conflict %s
// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} 2>&1 | %{check}
// RUN: %{lint} --cuda-path=none 2>&1 | %{check}
#include <cooperative_groups.h>
#include <cub/cub.cuh>
#include <cuda/atomic>
#include <cuda_pipeline.h>
namespace cg = cooperative_groups;
#define T threadIdx.x

// CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}[cuda-missing-bounds-check]
__global__ void badCopy(float *a) { float v[2] = {}; memcpy(a + T, v, sizeof v); }
__global__ void okCopy(float *a) { float v = 0; memcpy(a + T, &v, sizeof v); }
// CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}[cuda-missing-bounds-check]
__global__ void badAtomic(float *a) { cuda::atomic_ref<float>(a[T + 1]).fetch_add(1); }
// CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}[cuda-missing-bounds-check]
__global__ void badSine(float *a) { float s; sincosf(1, &s, a + T + 1); }
__global__ void badAsyncCopy(float *a) {
  __shared__ float tile[64];
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}[cuda-missing-bounds-check]
  __pipeline_memcpy_async(tile + T, a + T, 4);
}
// CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}[cuda-missing-bounds-check]
__global__ void badStore(float *a) { asm("st.global.f32 [%0 + 4], %1;" ::"l"(a + T), "f"(0.f)); }
__global__ void okLoad(float *a) { float v; asm("ld.global.nc.f32 %0, [%1];" : "=f"(v) : "l"(a + T)); }

__global__ void okSplitBarrier(float *a) {
  __shared__ float s[128];
  auto block = cg::this_thread_block();
  s[T] = a[T];
  block.barrier_wait(block.barrier_arrive());
  a[T] = s[127 - T];
}
__global__ void badArriveOnly(float *a) {
  __shared__ float s[128];
  s[T] = a[T];
  auto token = cg::this_thread_block().barrier_arrive();
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}[cuda-missing-barrier]
  a[T] = s[127 - T];
}

__global__ void okNestedTiles(float *a) {
  __shared__ float perWarp[4];
  auto quad = cg::tiled_partition<8>(cg::tiled_partition<32>(cg::this_thread_block()));
  if (T < 32 && quad.thread_rank() == 0) perWarp[quad.meta_group_rank()] = a[T];
}

template <int Threads> __global__ void total(float *a) {
  using Reduce = cub::BlockReduce<float, Threads>;
  __shared__ typename Reduce::TempStorage scratch;
  const float sum = Reduce(scratch).Sum(a[T]);
  if (T == 0) a[0] = sum;
}
template <bool WithTotal> __global__ void prefix(float *a) {
  using Scan = cub::BlockScan<float, 128>;
  __shared__ typename Scan::TempStorage scratch;
  float value = a[T], all = 1;
  if constexpr (WithTotal) Scan(scratch).InclusiveSum(value, value, all);
  else Scan(scratch).InclusiveSum(value, value);
  a[T] = value / all;
}
__global__ void okWarpScratch(float *a) {
  __shared__ cub::WarpReduce<float>::TempStorage scratch[4];
  const float sum = cub::WarpReduce<float>(scratch[T / 32]).Sum(a[T]);
  if (T % 32 == 0) a[T] = sum;
}
__global__ void badBlockLoad(float *a) {
  using Load = cub::BlockLoad<float, 128, 2>;
  __shared__ Load::TempStorage scratch;
  float items[2];
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}[cuda-missing-bounds-check]
  Load(scratch).Load(a, items);
  a[T] = items[0] + items[1];
}

// CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}[cuda-missing-bounds-check]
__block_size__((256, 1, 1)) __global__ void badFixedBlock(float *a) { a[T] = 0; }

void run() {
  float *a;
  cudaMalloc(&a, 128 * sizeof(float));
  badCopy<<<1, 128>>>(a);
  okCopy<<<1, 128>>>(a);
  badAtomic<<<1, 128>>>(a);
  badSine<<<1, 128>>>(a);
  badAsyncCopy<<<1, 128>>>(a);
  badStore<<<1, 128>>>(a);
  okLoad<<<1, 128>>>(a);
  okSplitBarrier<<<1, 128>>>(a);
  badArriveOnly<<<1, 128>>>(a);
  okNestedTiles<<<1, 128>>>(a);
  total<128><<<1, 128>>>(a);
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'total' has a block of 64 threads, but calls a collective that is built for 128
  total<128><<<1, 64>>>(a);
  prefix<false><<<1, 64>>>(a);
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'prefix' has a block of 64 threads, but calls a collective that is built for 128
  prefix<true><<<1, 64>>>(a);
  okWarpScratch<<<1, 128>>>(a);
  badBlockLoad<<<1, 128>>>(a);
  badFixedBlock<<<1, 1>>>(a);
}
// CHECK: 17 analysed, 0 partial, 0 skipped
