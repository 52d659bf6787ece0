// The host's test of the device goes with the code that is compiled for it.
// DEFINE: %{lint} = launchlint --checks=-cuda-unchecked-launch %s -- -gencode=arch=compute_75,code=sm_75 -gencode=arch=compute_86,code=sm_86 -gencode=arch=compute_90,code=sm_90
// RUN: %{lint} -DFIRST=8 2>&1 | grep '^0 errors, 0 warnings.* 2 analysed, 0 partial, 0 skipped'
// RUN: %exits 1 %{lint} -DFIRST=7 | FileCheck %s
__global__ void stage(float *out) {
#if __CUDA_ARCH__ >= 800
  __shared__ float tile[256];
#else
  __shared__ float tile[128];
#endif
  // CHECK: :[[@LINE+1]]:3: {{.*}} past the end of 'tile', which has 128 elements
  tile[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[0];
}
// CHECK: this is the code for sm_75
void run(float *out) {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  if (device.major >= FIRST) stage<<<1, 256>>>(out);
  else stage<<<1, 128>>>(out);
}
