// Kernels whose results were recorded on an H100. Each thread computes a value,
// and the block's digest of them must be the recorded one: in the simulator,
// where a wrong digest fails the assertion, and on a device.
#include <cassert>
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cstdio>
#include <cub/cub.cuh>
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/pipeline>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>
#include <mma.h>
namespace cg = cooperative_groups;
using u32 = unsigned;
using u64 = unsigned long long;

__device__ u64 mix(u64 a, u64 b) { return (a ^ b ^ a >> 29) * 0x9e3779b97f4a7c15ull + 1; }
template <class... T> __device__ u64 all(T... values) {
  u64 digest = 0;
  ((digest = mix(digest, u64(values))), ...);
  return digest;
}
__device__ u32 bits(float x) { return __float_as_uint(x); }
__device__ u32 bits(__half x) { return __half_as_ushort(x); }
__device__ u32 bits(__nv_bfloat16 x) { return __bfloat16_as_ushort(x); }
__device__ u32 bits(__half2 x) { return bits(x.x) << 16 | bits(x.y); }
// A device's transcendental functions differ in their last bits.
__device__ int about(float x) { return __float2int_rn(x * 16); }

using Compute = u64 (*)(int, u32, float, u32 *);
template <Compute compute> __device__ void digestBlock(u32 *memory, u64 *result, u64 recorded) {
  __shared__ u64 total;
  const int t = threadIdx.y * blockDim.x + threadIdx.x;
  if (t == 0) total = 0;
  __syncthreads();
  const u32 r = u32(mix(t, 7) >> 20);
  atomicAdd(&total, mix(t, compute(t, r, int(r % 2001 - 1000) / 64.0f, memory)));
  __syncthreads();
  if (t != 0 || blockIdx.x != 0) return;
  *result = total;
#ifndef ON_DEVICE
  assert(total == recorded);
#endif
}
template <Compute compute> __global__ void digest(u32 *memory, u64 *result, u64 recorded) { digestBlock<compute>(memory, result, recorded); }
template <Compute compute> __global__ void __cluster_dims__(4, 1, 1) digestFirstOfCluster(u32 *memory, u64 *result, u64 recorded) {
  digestBlock<compute>(memory, result, recorded);
}
// `t` is the thread, `r` a random word, and `x` a real number of either sign.
#define KERNEL(name) __device__ u64 name(int t, u32 r, float x, u32 *memory)

KERNEL(integers) {
  const int s = r;
  return all(s / 7, s % 7, r / 7, s >> 3, r >> 3, r << 5, short(s), (signed char)s, u64(r) * r, -(long long)s / 3, ~s, s < 0, r < 9u);
}
KERNEL(reals) { return all(bits(x * 0.3f + 1), bits(x / 7), bits(-x), bits(-(x - x)), __double_as_longlong(x / 3.0), x < 1, bits(float(r))); }
KERNEL(conversions) {
  return all(int(x), __float2int_rn(x), __float2int_rd(x), __float2int_ru(x), __float2uint_rz(x), __float2int_rz(x * 1e9f),
             bits(float(u64(r) << 27)), __double2hiint(x / 3.0), __double2loint(x / 3.0));
}
KERNEL(rounding) {
  return all(bits(floorf(x)), bits(ceilf(x)), bits(truncf(x)), bits(rintf(x)), bits(roundf(x)), bits(fmodf(x, 3)), bits(fmaf(x, x, 0.1f)),
             bits(sqrtf(fabsf(x))), bits(__saturatef(x)), bits(copysignf(2, x)), bits(fminf(x, 1)), bits(ldexpf(x, 3)), isnan(x));
}
KERNEL(functions) {
  return all(about(expf(x / 8)), about(logf(x * x + 1)), about(sinf(x)), about(cosf(x)), about(tanhf(x)), about(powf(2, x / 8)),
             about(rsqrtf(x * x + 2)), about(atan2f(x, 3)), about(erff(x)));
}
KERNEL(bitCounts) { return all(__popc(r), __clz(r >> t % 32), __ffs(r << t % 32), __brev(r), __clzll(r), __popcll(u64(r) * r), __brevll(r)); }
KERNEL(wideProducts) {
  return all(__mulhi(r, -77777), __umulhi(r, r), __umul64hi(u64(r) << 31, u64(r) * r), __mul24(r, t), __umul24(r, r), __sad(t, 40, 3),
             __dp4a(int(r), int(~r), t), min(int(r), t), max(r, 5u << 28), abs(t - 60));
}
KERNEL(bytes) { return all(__byte_perm(r, ~r, r & 0x7777), __funnelshift_l(r, ~r, t), __funnelshift_r(r, ~r, t)); }
KERNEL(halves) {
  const __half h = __float2half(x / 3), tiny = __float2half(x / 1e6f);
  __half sum = h;
  sum += h * h;
  return all(bits(h), bits(tiny), bits(sum), bits(__hfma(h, h, h)), bits(-h), bits(__hmax(h, tiny)), h < tiny, bits(float(h)),
             bits(__float2half(x * 1e4f)), __half2int_rn(h));
}
KERNEL(pairs) {
  const __half2 p = __floats2half2_rn(x, x / 7), q = __float2half2_rn(1.5f);
  const float2 wide = __half22float2(p);
  return all(bits(__hadd2(p, q)), bits(p * q), bits(__hfma2(p, q, p)), bits(__low2float(p)), bits(__high2half(p)), bits(wide.y));
}
KERNEL(brainFloats) {
  const __nv_bfloat16 b = __float2bfloat16(x / 3);
  return all(bits(b), bits(b * b), bits(__hadd(b, b)), bits(__bfloat162float(b)));
}
KERNEL(wideIntegers) {
  const unsigned __int128 big = (unsigned __int128)(u64(r) << 30) * (u64(r) << 20) + t;
  __int128 negative = -(__int128)r;
  negative <<= 40;
  return all(big >> 64, big, big / 1000003, negative >> 70, negative < 0, big % 97);
}
struct Flags {
  u32 low : 3;
  int middle : 11;
  u32 high : 18;
};
KERNEL(bitFields) {
  Flags f{r, int(r >> 3), 5};
  f.middle += t;
  f.high ^= r;
  ++f.low;
  return all(f.low, f.middle, f.high, __builtin_bit_cast(u32, f));
}
KERNEL(unions) {
  union { float f; u32 u; unsigned char c[4]; } one{x};
  one.c[1] = t;
  return all(one.u, __builtin_bit_cast(int, x));
}
#define EIGHT(n) n, n + 3, n * 2, n ^ 5, 7 - n, n / 2, n + 90, n * n
__constant__ const short table[80] = {EIGHT(1), EIGHT(2), EIGHT(3), EIGHT(4), EIGHT(5), EIGHT(6), EIGHT(7), EIGHT(8), EIGHT(9)};
KERNEL(longTables) {
  const int own[70] = {t, 2, int(r)};
  return all(table[t % 80], own[t % 70], "launch"[t % 7]);
}
KERNEL(nestedCases) {
  int sum = 0, left = t % 7 + 1;
  switch (t % 3) {
  case 0:
    do {
      sum += 1;
    case 1:
      sum *= 3;
    case 2:
      sum += t;
    } while (--left > 0);
  }
  return sum;
}
KERNEL(jumps) {
  int count = 0, calls = 0;
again:
  for (int i = 0; i < 9; ++i) {
    if (i % 3 == t % 3) continue;
    if (count > t) break;
    count += i;
  }
  if (++count < t / 2) goto again;
  return all(count, (calls++, t % 2) ?: 9, calls);
}
__device__ int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ int twice(int n) { return 2 * n; }
KERNEL(calls) {
  int (*const chosen)(int) = t % 2 ? fibonacci : twice;
  int seen = 0;
  auto note = [&, t](int n) { return seen += n + t; };
  note(1);
  return all(chosen(t % 9), note(2), seen);
}
struct Shape {
  int &log;
  __device__ Shape(int &log) : log(log) {}
  __device__ virtual int area(int side) const { return side * side; }
  __device__ ~Shape() { log = log * 2 + 1; }
};
struct Cube : Shape {
  using Shape::Shape;
  __device__ int area(int side) const override { return 6 * Shape::area(side); }
};
KERNEL(objects) {
  int log = t, area;
  {
    const Shape square(log);
    const Cube cube(log);
    area = (t % 2 ? square : static_cast<const Shape &>(cube)).area(t);
  }
  return all(area, log);
}
KERNEL(vectors) {
  __shared__ float4 staged[128];
  staged[t] = make_float4(x, t, -x, 1);
  __syncthreads();
  int4 words;
  memcpy(&words, &staged[127 - t], sizeof words);
  return all(words.x, words.y, words.z, words.w);
}
KERNEL(globalMemory) {
  memory[t] = r;
  __syncthreads();
  return all(__ldcg(&memory[t ^ 77]), reinterpret_cast<unsigned char *>(memory)[3 * t]);
}
KERNEL(shuffles) {
  return all(__shfl_sync(~0u, r, t * 5), __shfl_up_sync(~0u, r, 3), __shfl_down_sync(~0u, r, 5, 8), __shfl_xor_sync(~0u, r, 9, 16),
             __shfl_xor_sync(~0u, r, 8, 8), __shfl_sync(~0u, u64(r) << 20, 3, 4), bits(__shfl_down_sync(~0u, __float2half(x), 1)));
}
KERNEL(votes) {
  const u32 odd = __ballot_sync(~0u, r & 1);
  const u32 among = r & 1 ? __shfl_sync(odd, r, __ffs(odd) - 1) : 0;
  return all(odd, among, __any_sync(~0u, r % 40 == 0), __all_sync(~0u, r % 40), __match_any_sync(~0u, r % 5));
}
KERNEL(warpReductions) {
  return all(__reduce_add_sync(~0u, r), __reduce_min_sync(~0u, int(r)), __reduce_max_sync(~0u, r), __reduce_xor_sync(~0u, r), __reduce_or_sync(~0u, r & 0x30));
}
KERNEL(blockVotes) { return all(__syncthreads_count(r % 3), __syncthreads_and(t < 127) != 0, __syncthreads_or(t == 99) != 0); }
KERNEL(atomics) {
  __shared__ u32 cells[8];
  if (t < 8) cells[t] = t == 1 || t == 3 ? ~0u : 0;
  __syncthreads();
  atomicAdd(&cells[0], r), atomicMin(&cells[1], r), atomicMax(&cells[2], r), atomicAnd(&cells[3], r | 0xffff0fff);
  atomicXor(&cells[4], r), atomicInc(&cells[5], 9), atomicDec(&cells[6], 11);
  cuda::atomic_ref<u32, cuda::thread_scope_block>(cells[7]).fetch_add(t);
  __syncthreads();
  return cells[t % 8];
}
KERNEL(lock) {
  __shared__ int held, sum;
  if (t == 0) held = sum = 0;
  __syncthreads();
  if (t % 8 == 0) {
    while (atomicCAS(&held, 0, 1) != 0) {}
    __threadfence_block();
    *(volatile int *)&sum += t;
    __threadfence_block();
    atomicExch(&held, 0);
  }
  __syncthreads();
  return sum;
}
KERNEL(treeReduction) {
  __shared__ float partial[128];
  partial[t] = x;
  for (int half = 64; half > 0; half /= 2) {
    __syncthreads();
    if (t < half) partial[t] += partial[t + half];
  }
  __syncthreads();
  return bits(partial[0]);
}
KERNEL(bitonicSort) {
  extern __shared__ u32 keys[];
  keys[t] = r;
  for (int size = 2; size <= 128; size *= 2)
    for (int gap = size / 2; gap > 0; gap /= 2) {
      __syncthreads();
      if (const int other = t ^ gap; other > t && (keys[t] > keys[other]) == !(t & size)) cuda::std::swap(keys[t], keys[other]);
    }
  __syncthreads();
  return keys[t];
}
KERNEL(asyncCopies) {
  __shared__ u32 first[128], second[128];
  memory[t] = r;
  __syncthreads();
  __pipeline_memcpy_async(&first[t], &memory[127 - t], 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  cg::memcpy_async(cg::this_thread_block(), second, memory, sizeof second);
  cg::wait(cg::this_thread_block());
  return all(first[t], second[t ^ 33]);
}
KERNEL(tiles) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const cg::thread_block_tile<8> eight = cg::tiled_partition<8>(warp);
  return all(warp.meta_group_rank(), eight.meta_group_rank(), eight.meta_group_size(), eight.thread_rank(), eight.shfl(r, 2),
             eight.shfl_down(r, 1), eight.ballot(r & 1), eight.any(r % 9 == 0), cg::reduce(warp, r, cg::plus<u32>()),
             cg::reduce(eight, int(r), cg::less<int>()), cg::inclusive_scan(eight, t), cg::exclusive_scan(warp, t));
}
KERNEL(partitions) {
  const auto side = cg::binary_partition(cg::tiled_partition<32>(cg::this_thread_block()), r & 1);
  return all(side.size(), side.thread_rank(), side.shfl(r, 0), side.ballot(r & 2), cg::reduce(side, t, cg::plus<int>()));
}
KERNEL(blockReduce) {
  using Reduce = cub::BlockReduce<u32, 32, cub::BLOCK_REDUCE_WARP_REDUCTIONS, 4>;
  __shared__ Reduce::TempStorage storage[3];
  u32 items[2] = {r, u32(t)};
  const u32 sum = Reduce(storage[0]).Sum(items), some = Reduce(storage[1]).Sum(r, 70);
  const u32 most = Reduce(storage[2]).Reduce(r, [](u32 a, u32 b) { return max(a, b); });
  return t == 0 ? all(sum, some, most) : 0;
}
KERNEL(blockScan) {
  using Scan = cub::BlockScan<u32, 32, cub::BLOCK_SCAN_RAKING, 4>;
  __shared__ Scan::TempStorage storage[3];
  u32 before, total, items[2] = {r, 1}, after;
  Scan(storage[0]).ExclusiveSum(r, before, total);
  Scan(storage[1]).InclusiveSum(items, items);
  auto carry = [](u32 all) { return all / 3; };
  Scan(storage[2]).ExclusiveSum(u32(t), after, carry);
  return all(before, total, items[0], items[1], after);
}
KERNEL(warpCollectives) {
  __shared__ cub::WarpReduce<u32>::TempStorage sums[4];
  __shared__ cub::WarpScan<u32>::TempStorage scans[4];
  u32 before;
  cub::WarpScan<u32>(scans[t / 32]).ExclusiveSum(r, before);
  const u32 sum = cub::WarpReduce<u32>(sums[t / 32]).Sum(r);
  return all(before, t % 32 == 0 ? sum : 0);
}
KERNEL(blockLoad) {
  using Load = cub::BlockLoad<u32, 32, 2, cub::BLOCK_LOAD_TRANSPOSE, 4>;
  __shared__ Load::TempStorage storage;
  memory[t] = r;
  __syncthreads();
  u32 items[2];
  Load(storage).Load(memory, items, 101, 7u);
  return all(items[0], items[1]);
}
KERNEL(ptxArithmetic) {
  u32 lane, below, field, picked = 5, mixed;
  u64 packed;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  asm("mov.u32 %0, %%lanemask_lt;" : "=r"(below));
  asm("bfe.u32 %0, %1, 5, %2;" : "=r"(field) : "r"(r), "n"(9));
  asm("{ .reg .pred p; setp.lt.s32 p, %1, 0; @p mad.lo.u32 %0, %0, %1, 3; }" : "+r"(picked) : "r"(r));
  asm("prmt.b32 %0, %1, %2, 0x3b18;" : "=r"(mixed) : "r"(r), "r"(~r));
  asm("mov.b64 %0, {%1, %2};" : "=l"(packed) : "r"(r), "r"(t));
  return all(lane, below, field, picked, mixed, packed);
}
KERNEL(ptxMemory) {
  __shared__ uint2 staged[128];
  const u32 own = __cvta_generic_to_shared(&staged[t]), other = __cvta_generic_to_shared(&staged[(t + 50) % 128]);
  u32 low, high, next;
  asm volatile("st.shared.v2.u32 [%0], {%1, %2};" ::"r"(own), "r"(r), "r"(t) : "memory");
  asm volatile("bar.sync 1, 128;" ::: "memory");
  asm volatile("ld.shared.u32 %0, [%2]; ld.shared.u32 %1, [%2 + 4];" : "=r"(low), "=r"(high) : "r"(other) : "memory");
  asm volatile("{ .reg .pred p; shfl.sync.down.b32 %0|p, %1, 2, 0x1f, 0xffffffff; @!p mov.u32 %0, 0; }" : "=r"(next) : "r"(r));
  return all(low, high, next);
}

KERNEL(ptxAsyncCopies) {
  __shared__ alignas(16) u32 staged[2][128];
  memory[t] = r, memory[128 + t] = ~r;
  __syncthreads();
  for (int stage = 0; stage < 2; ++stage) {
    const u32 to = __cvta_generic_to_shared(&staged[stage][t]);
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4, %2;" ::"r"(to), "l"(memory + 128 * stage + (t + 9) % 128), "r"(t % 5 ? 4 : 0));
    asm volatile("cp.async.commit_group;");
  }
  asm volatile("cp.async.wait_group 1;" ::: "memory");
  const u32 first = staged[0][t];
  asm volatile("cp.async.wait_all;" ::: "memory");
  __syncthreads();
  return all(first, staged[1][127 - t]);
}
KERNEL(blockPipeline) {
  __shared__ u32 staged[2][64];
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  const auto block = cg::this_thread_block();
  memory[t] = r, memory[128 + t] = r * 3;
  auto pipe = cuda::make_pipeline(block, &state);
  u64 seen = 0;
  for (int used = 0, fetched = 0; used < 4; ++used) {
    for (; fetched < 4 && fetched < used + 2; ++fetched) {
      pipe.producer_acquire();
      cuda::memcpy_async(block, staged[fetched % 2], memory + 64 * fetched, sizeof staged[0], pipe);
      pipe.producer_commit();
    }
    pipe.consumer_wait();
    seen = mix(seen, staged[used % 2][(t + 7) % 64]);
    pipe.consumer_release();
  }
  return seen;
}
KERNEL(splitBarrier) {
  __shared__ cuda::barrier<cuda::thread_scope_block> gate;
  __shared__ u32 cells[128], copied[128];
  memory[t] = ~r;
  if (t == 0) init(&gate, 128);
  __syncthreads();
  cells[t] = r;
  auto token = gate.arrive();
  gate.wait(cuda::std::move(token));
  const u32 other = cells[(t + 77) % 128];
  cuda::memcpy_async(cg::this_thread_block(), copied, memory, sizeof copied, gate);
  gate.arrive_and_wait();
  return all(other, copied[127 - t]);
}
KERNEL(ptxPhases) {
  __shared__ u64 gate;
  __shared__ u32 cells[3][128];
  const u32 at = __cvta_generic_to_shared(&gate);
  if (t == 0) asm volatile("mbarrier.init.shared.b64 [%0], 128;" ::"r"(at));
  __syncthreads();
  u64 seen = 0;
  for (int phase = 0; phase < 3; ++phase) {
    cells[phase][t] = r + phase;
    asm volatile("{ .reg .b64 state; mbarrier.arrive.shared.b64 state, [%0]; }" ::"r"(at) : "memory");
    for (u32 done = 0; !done;)
      asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }" : "=r"(done) : "r"(at), "r"(phase % 2) : "memory");
    seen = mix(seen, cells[phase][(t + 45) % 128]);
  }
  return seen;
}
KERNEL(producerWarp) {
  __shared__ u32 cells[32];
  u64 seen = 0;
  for (int round = 0; round < 3; ++round)
    if (t < 32) {
      cells[t] = r + round;
      asm volatile("bar.arrive 1, 128;" ::: "memory");
      asm volatile("bar.sync 2, 128;" ::: "memory");
    } else {
      asm volatile("bar.sync 1, 128;" ::: "memory");
      seen = mix(seen, cells[(t + round) % 32]);
      asm volatile("bar.arrive 2, 128;" ::: "memory");
    }
  return seen;
}
// The values that ldmatrix gives are made up; it must leave its tile, and what
// the thread holds beside its results, as they were.
KERNEL(matrixLoads) {
  __shared__ alignas(16) u32 tile[128];
  tile[t] = r;
  __syncthreads();
  const u32 row = __cvta_generic_to_shared(&tile[(t * 5) % 32 * 4]);
  u32 held[3] = {1, 2, 3};
  asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];" : "=r"(held[0]), "=r"(held[1]) : "r"(row));
  return all(held[0] == 1, held[1] == 2, held[2], tile[127 - t]);
}
// A fragment's values are not computed; this shows which elements a store changes.
KERNEL(fragmentStores) {
  using namespace nvcuda;
  __shared__ alignas(32) float tile[20 * 24];
  for (int i = t; i < 20 * 24; i += 128) tile[i] = -77;
  __syncthreads();
  if (t < 32) {
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
    wmma::fill_fragment(sums, 0.5f);
    wmma::store_matrix_sync(tile + 8, sums, 24, wmma::mem_row_major);
  }
  __syncthreads();
  return all(tile[t] == -77, tile[128 + t] == -77, tile[352 + t] == -77);
}
KERNEL(ptxExit) {
  __shared__ u32 cells[128];
  cells[t] = r;
  asm volatile("{ .reg .pred p; setp.ge.s32 p, %0, 96; @p exit; }" ::"r"(t));
  __syncthreads();
  return cells[95 - t];
}
KERNEL(clusterMemory) {
  __shared__ u32 cells[128], sum;
  const cg::cluster_group cluster = cg::this_cluster();
  cells[t] = r + cluster.block_rank();
  if (t == 0) sum = 0;
  cluster.sync();
  const u32 theirs = cluster.map_shared_rank(cells, (cluster.block_rank() + t) % 4)[127 - t];
  atomicAdd(cluster.map_shared_rank(&sum, 0), theirs);
  cluster.sync();
  return all(theirs, sum, cluster.num_blocks(), cluster.thread_rank());
}
KERNEL(handoverBetweenBlocks) {
  cuda::atomic_ref<u32, cuda::thread_scope_device> arrived(memory[255]);
  if (t == 0 && blockIdx.x == 0) arrived.store(0);
  cg::this_cluster().sync();
  if (t < 32) memory[blockIdx.x * 32 + t] = r * (blockIdx.x + 1);
  __threadfence();
  __syncthreads();
  if (t == 0) {
    arrived.fetch_add(1, cuda::memory_order_release);
    while (arrived.load(cuda::memory_order_acquire) < 4) {}
  }
  __syncthreads();
  return __ldcg(memory + 127 - t);
}

int failures = 0;
void compare(const char *name, const u64 *result, u64 recorded) {
  u64 got = 0;
  const cudaError_t status = cudaMemcpy(&got, result, sizeof got, cudaMemcpyDeviceToHost);
  if (status != cudaSuccess || got != recorded) ++failures, printf("  RUN(%s, 0x%016llx); // %d\n", name, got, status);
}
#define RUN(name, recorded)                                                    \
  digest<name><<<1, dim3(32, 4), 512>>>(memory, result, recorded);             \
  compare(#name, result, recorded)
#define RUN_CLUSTER(name, recorded)                                            \
  digestFirstOfCluster<name><<<4, dim3(32, 4)>>>(memory, result, recorded);    \
  compare(#name, result, recorded)

int main() {
  u32 *memory;
  u64 *result;
  cudaMalloc(&memory, 1024);
  cudaMalloc(&result, sizeof *result);
  RUN(integers, 0xf4b47909a569a570);
  RUN(reals, 0x00a7c3aa07603aab);
  RUN(conversions, 0x3a41d4ef40e8332b);
  RUN(rounding, 0x77f91db713d73860);
  RUN(functions, 0xc44ec4be95aab6e2);
  RUN(bitCounts, 0x7c6a0ed9d9dcdca2);
  RUN(wideProducts, 0x2f12ce37013d44fd);
  RUN(bytes, 0x7161ab41e4cb5be4);
  RUN(halves, 0xbbe6aae502051de0);
  RUN(pairs, 0x1b7531bfa746d677);
  RUN(brainFloats, 0xb285bac8be3f0d8f);
  RUN(wideIntegers, 0x9636a31b496e519f);
  RUN(bitFields, 0x56d9faf21404f67d);
  RUN(unions, 0xb925a6a9dab56339);
  RUN(longTables, 0x6123fbaa537154b9);
  RUN(nestedCases, 0x13a659cb4e8cf742);
  RUN(jumps, 0x16f379409c49195c);
  RUN(calls, 0xaf4571d25dc9e67b);
  RUN(objects, 0x71a27b3041c06359);
  RUN(vectors, 0x3dbefa4ea1241ea7);
  RUN(globalMemory, 0x519119836f63655e);
  RUN(shuffles, 0xa15bd9d33aec0f76);
  RUN(votes, 0xfe1fc59e14430e07);
  RUN(warpReductions, 0x21c9f439abc29b40);
  RUN(blockVotes, 0x75113d41e2f35b40);
  RUN(atomics, 0x95f8cb269e8101d0);
  RUN(lock, 0x765d604bd6085b40);
  RUN(treeReduction, 0x645d10b620c39b40);
  RUN(bitonicSort, 0xb44f60b7eb75ec97);
  RUN(asyncCopies, 0x54ca27f9fc16200d);
  RUN(tiles, 0xdde66ee809531745);
  RUN(partitions, 0x6a079ecd1351fac5);
  RUN(blockReduce, 0x7154727df94532a4);
  RUN(blockScan, 0xd9aea44cf82ea4e5);
  RUN(warpCollectives, 0x0b4cbc6417fead19);
  RUN(blockLoad, 0x1459d6aa072d81e6);
  RUN(ptxArithmetic, 0x56c84508cf7708cc);
  RUN(ptxMemory, 0x6317d8fa6ecc2007);
  RUN(ptxAsyncCopies, 0xb52c285e09b8c0e3);
  RUN(blockPipeline, 0x477f17ad8cec95ca);
  RUN(splitBarrier, 0x240e671424b621f3);
  RUN(ptxPhases, 0x3965b68e6daa2ac7);
  RUN(producerWarp, 0x0893ffc07ed98973);
  RUN(matrixLoads, 0xd831fc9314c02c7d);
  RUN(fragmentStores, 0x9d6bfd74af41e180);
  RUN(ptxExit, 0xf0b31a951e7aed15);
  RUN_CLUSTER(clusterMemory, 0x769dba7169db97f5);
  RUN_CLUSTER(handoverBetweenBlocks, 0x8b552715c22af9ac);
  return failures != 0;
}
