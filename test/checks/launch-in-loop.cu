// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 0 launchlint --checks=-*,cuda-launch-in-loop %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} | %{check}
// RUN: %{lint} --cuda-path=none | %{check}
__global__ void bump(float *a) { a[blockIdx.x * blockDim.x + threadIdx.x] += 1; }

// EXPECT: :[[@LINE+1]]:65: remark: 'bump' is launched 5000 times with only 128 threads each
void badPerRow(float *m) { for (int row = 0; row < 5000; ++row) bump<<<1, 128>>>(m + row * 128); }
// EXPECT: :[[@LINE+1]]:69: remark: 'bump' is launched 1000 times with only 128 threads each
void badAnyNumberOfSteps(float *a, int steps) { while (steps-- > 0) bump<<<2, 64>>>(a); }
void okFewLaunches(float *a) { for (int i = 0; i < 4; ++i) bump<<<1, 128>>>(a); }
void okLargeLaunches(float *a) { for (int i = 0; i < 5000; ++i) bump<<<65536, 256>>>(a); }
void okCaptured(float *a, cudaStream_t stream) {
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  for (int i = 0; i < 5000; ++i) bump<<<1, 128, 0, stream>>>(a);
}
