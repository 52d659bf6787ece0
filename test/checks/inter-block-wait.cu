// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-inter-block-wait %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} | %{check}
// RUN: %{lint} --cuda-path=none | %{check}
#include <cooperative_groups.h>
__device__ unsigned arrived;
__global__ void handMadeBarrier() {
  if (threadIdx.x == 0) {
    atomicAdd(&arrived, 1);
    // EXPECT: :[[@LINE+1]]:23: warning: this loop waits for another block, which may not start until this one ends
    while (atomicAdd(&arrived, 0) < gridDim.x) {}
  }
}
void badCounter(int blocks) { handMadeBarrier<<<blocks, 32>>>(); }

__global__ void chain(volatile int *done) {
  // EXPECT: :[[@LINE+1]]:31: warning: this loop waits for another block, which may not start until this one ends
  if (blockIdx.x > 0) while (!done[blockIdx.x - 1]) {}
  done[blockIdx.x] = 1;
}
void badPreviousBlock(int *done) { chain<<<4096, 32>>>(done); }

__global__ void gridWide() { cooperative_groups::this_grid().sync(); }
// EXPECT: :[[@LINE+1]]:25: error: 'gridWide' synchronises the whole grid, but the launch is not cooperative
void badPlainLaunch() { gridWide<<<8, 32>>>(); }
void okCooperative() { cudaLaunchCooperativeKernel((void *)gridWide, 8, 32, nullptr); }

__global__ void locks(int *mutex) { while (atomicCAS(mutex, 0, 1) != 0) {} atomicExch(mutex, 0); }
void okMutex(int *mutex) { locks<<<64, 1>>>(mutex); }

__global__ void hostFlag(volatile int *go) { while (!*go) {} }
void okWaitsForTheHost(int *go) { hostFlag<<<64, 32>>>(go); }
