// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-shared-memory-size %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} 2>&1 | %{check}
// RUN: %{lint} --cuda-path=none 2>&1 | %{check}
#define X (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void k(float *a) { extern __shared__ float s[]; s[threadIdx.x] = a[X]; }
#define OPT_IN(bytes) cudaFuncSetAttribute(k, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes)

// EXPECT: :[[@LINE+1]]:{{[0-9]+}}: error: the launch needs 16384 bytes of shared memory; the kernel has opted in to only 4096
void badTooLow(float *a) { OPT_IN(4096); k<<<1, 64, 16384>>>(a); }
// EXPECT: :[[@LINE+1]]:{{[0-9]+}}: error: the launch needs 65536 bytes of shared memory; opting in to 262144 fails
void badTooHigh(float *a) { OPT_IN(256 << 10); k<<<1, 64, 65536>>>(a); }
void badByHandle(float *a) {
  cudaKernel_t handle;
  cudaGetKernel(&handle, k);
  cudaKernelSetAttributeForDevice(handle, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536, 0);
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: error: the launch needs 90000 bytes of shared memory; the kernel has opted in to only 65536
  k<<<1, 64, 90000>>>(a);
}
void okEnough(float *a, int bytes) { OPT_IN(bytes); k<<<1, 1, bytes>>>(a); }
void okMore(float *a) { OPT_IN(100000); k<<<1, 64, 65536>>>(a); }
// EXPECT: analysed, 0 partial, 0 skipped
