// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-divergent-barrier %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} 2> %t | %{check}
// RUN: grep '14 analysed, 0 partial, 0 skipped' %t
// RUN: %{lint} --cuda-path=none 2> %t | %{check}
// RUN: grep '14 analysed, 0 partial, 0 skipped' %t
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
#include <cstdio>
#define X (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void leavesHarmlessly(int n) { if (X >= n) return; __syncthreads(); }
void okHarmlessReturn(int n) { leavesHarmlessly<<<(n + 63) / 64, 64>>>(n); }
__global__ void byThreadsData(const int *keep) {
  // EXPECT: :[[@LINE+1]]:16: warning: only some threads of a block reach this barrier
  if (keep[X]) __syncthreads();
}
void badBranchOnData(const int *keep) { byThreadsData<<<4, 64>>>(keep); }
__global__ void byBlocksData(const int *keep) { if (keep[blockIdx.x]) __syncthreads(); }
void okSameDataForTheBlock(const int *keep) { byBlocksData<<<4, 64>>>(keep); }
__global__ void readsTwice(int *count) {
  if (count[blockIdx.x] == 0 && threadIdx.x == 0) count[64] = 1;
  else if (count[blockIdx.x] == 5) return;
  __shared__ int s[64];
  s[threadIdx.x] = 1;
  __syncthreads();
  count[65] = s[1];
}
void okOneValueAtOneAddress(int *count) { readsTwice<<<4, 64>>>(count); }
__global__ void leavesEarly(int n) {
  __shared__ int s[64];
  if (X >= n) return;
  s[threadIdx.x] = 1;
  // EXPECT: :[[@LINE+1]]:3: warning: only some threads of a block reach this barrier
  __syncthreads();
  printf("%d", s[63 - threadIdx.x]);
}
void badEarlyReturn(int n) { leavesEarly<<<(n + 63) / 64, 64>>>(n); }

__global__ void insideTheStep() {
  // EXPECT: :[[@LINE+1]]:69: error: only some threads of a block reach this barrier
  for (int s = blockDim.x / 2; s > 0; s >>= 1) if (threadIdx.x < s) cg::this_thread_block().sync();
}
void badInsideReduction() { insideTheStep<<<1, 128>>>(); }

// EXPECT: :[[@LINE+1]]:87: warning: only some threads of a block reach this barrier
__global__ void unevenLoop(int n) { for (int i = threadIdx.x; i < n; i += blockDim.x) __syncthreads(); }
void badUnevenTrips(int rows, int n) { unevenLoop<<<rows, 128>>>(n); }

__global__ void exact(int n) { if (X >= n) return; __syncthreads(); }
void okDividesExactly() { exact<<<4, 64>>>(256); }

__global__ void wholeBlocks(int rows) { if (blockIdx.x >= rows) return; __syncthreads(); }
void okWholeBlockLeaves(int rows) { wholeBlocks<<<rows + 1, 64>>>(rows); }

__global__ void firstHalf() { if (threadIdx.x < 64) __syncthreads(); }
void okAllThreadsQualify() { firstHalf<<<8, 64>>>(); }

__global__ void byData(const int *flag) { if (flag[blockIdx.x]) __syncthreads(); }
void okDependsOnData(int *flag) { byData<<<8, 64>>>(flag); }

__global__ void spreads(int *marks, int n) {
  __shared__ int s[65];
  s[threadIdx.x] = X < n ? marks[X] : 0;
  __syncthreads();
  if (X >= n) return;
  const bool joins = s[threadIdx.x] == 1 && s[threadIdx.x + 1] == 2;
  __syncthreads();
  if (joins) s[threadIdx.x] = 2;
  __syncthreads();
  marks[X] = s[threadIdx.x + 1];
}
void okLeaversHaveNothingToWrite(int *marks, int n) { spreads<<<(n + 63) / 64, 64>>>(marks, n); }

__global__ void looksUp(const int *slot, int *out, int n) {
  __shared__ int s[32 * 8];
  if (X >= n * 32) return;
  s[threadIdx.x % 32 * 8 + threadIdx.x / 32] = 1;
  // EXPECT: :[[@LINE+1]]:3: warning: only some threads of a block reach this barrier
  __syncthreads();
  out[X] = s[(slot[X] & 31) * 8 + (threadIdx.x / 32 + 1) % 8];
}
__global__ void looksUpOwn(const int *slot, int *out, int n) {
  __shared__ int s[32 * 8];
  if (X >= n * 32) return;
  s[threadIdx.x % 32 * 8 + threadIdx.x / 32] = 1;
  __syncthreads();
  out[X] = s[(slot[X] & 31) * 8 + threadIdx.x / 32];
}
void okEachWarpReadsItsOwn(const int *slot, int *out, int n) { looksUpOwn<<<(n + 7) / 8, 256>>>(slot, out, n); }
void badReadsTheNextWarps(const int *slot, int *out, int n) { looksUp<<<(n + 7) / 8, 256>>>(slot, out, n); }
