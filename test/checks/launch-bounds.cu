// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-launch-bounds %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} | %{check}
// RUN: %{lint} --cuda-path=none | %{check}
template <int Threads> __global__ void __launch_bounds__(Threads) tuned(int n) {}
__global__ void __launch_bounds__(128, 4) small(int n) {}

// EXPECT: :[[@LINE+1]]:38: error: a block of 256 threads exceeds the __launch_bounds__(128) of 'small'
void badTwoDimensions() { small<<<1, dim3(16, 16)>>>(0); }
// EXPECT: :[[@LINE+1]]:42: error: a block of 96 threads exceeds the __launch_bounds__(64) of 'tuned'
void badWrongInstance() { tuned<64><<<1, 96>>>(0); }
// EXPECT: :[[@LINE+1]]:41: warning: a block of 256 threads exceeds the __launch_bounds__(128) of 'small'
void badLargeInputs(int n) { small<<<1, n > 1000 ? 256 : 128>>>(n); }
// EXPECT: :[[@LINE+1]]:85: error: a block of 512 threads exceeds the __launch_bounds__(128) of 'small'
void badThroughApi() { void *args[] = {nullptr}; cudaLaunchKernel((void *)small, 1, 512, args, 0, 0); }
void okAtTheBound() { tuned<256><<<1, dim3(32, 8)>>>(0); }
void okOccupancyApi() {
  int grid, block;
  cudaOccupancyMaxPotentialBlockSize(&grid, &block, small);
  small<<<grid, block>>>(0);
}
