// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 0 launchlint --checks=-*,cuda-small-grid %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} | %{check}
// RUN: %{lint} --cuda-path=none | %{check}
__global__ void sweep(float *a, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) a[i] *= 2;
}

// EXPECT: :[[@LINE+1]]:39: remark: the grid has at most 8 blocks for the 132 SMs of an H100
void badFewBlocks(float *a) { sweep<<<8, 256>>>(a, 1 << 24); }
// EXPECT: :[[@LINE+1]]:56: remark: the grid has at most 4 blocks for the 132 SMs of an H100
void badFewBlocksForAnySize(float *a, int n) { sweep<<<4, 256>>>(a, n); }
// EXPECT: :[[@LINE+1]]:38: remark: the last wave has 1 of the 264 blocks that an H100 runs at once
void badLastWave(float *a) { sweep<<<265, 1024>>>(a, 1 << 28); }
void okLittleWork(float *a) { sweep<<<4, 256>>>(a, 1024); }
void okSizedByDevice(float *a) {
  int sms;
  cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
  sweep<<<sms * 8, 256>>>(a, 1 << 28);
}
