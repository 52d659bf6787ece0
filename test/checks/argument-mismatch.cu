// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-argument-mismatch %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} 2>&1 | %{check}
// RUN: %{lint} --cuda-path=none 2>&1 | %{check}
#define X (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void scale(float *a, float by, size_t n) { if (X < n) a[X] *= by; }

void badDouble(float *a, double by, size_t n) {
  void *arguments[] = {&a, &by, &n};
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: error: in the launch of 'scale', the argument for 'by' points to a 64-bit floating-point number, but the kernel reads a 32-bit
  cudaLaunchKernel((void *)scale, 1, 64, arguments);
}
void badNarrow(float *a, float by, int n) {
  void *arguments[] = {&a, &by, &n};
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: error: in the launch of 'scale', the argument for 'n' points to a 32-bit integer
  cudaLaunchKernel((void *)scale, 1, 64, arguments);
}
void badCount(float *a, float by) {
  void *arguments[] = {&a, &by};
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: error: in the launch of 'scale', the array holds 2 arguments, but the kernel takes 3
  cudaLaunchKernel((void *)scale, 1, 64, arguments);
}
void badPointerItself(float by, size_t n) {
  float *a;
  cudaMalloc(&a, 256);
  void *arguments[] = {a, &by, &n};
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: error: in the launch of 'scale', the argument for 'a' is the device pointer 'a' itself
  cudaLaunchKernel((void *)scale, 1, 64, arguments);
}

void okSame(float *a, float by, size_t n) {
  void *arguments[] = {&a, &by, &n};
  cudaLaunchKernel((void *)scale, 1, 64, arguments);
}
void okEndedByNull(unsigned long long a, float by, long n) {
  void *arguments[8] = {&a, &by, &n, nullptr};
  cudaLaunchKernel((void *)scale, 1, 64, arguments);
}
void okCallersArray(void **arguments) { cudaLaunchKernel((void *)scale, 1, 64, arguments); }
// EXPECT: analysed, 0 partial, 0 skipped
