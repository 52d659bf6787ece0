// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-missing-synchronize %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} 2>&1 | %{check}
// RUN: %{lint} --cuda-path=none 2>&1 | %{check}
#define X (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void fill(float *a) { a[X] = 1; }
void waitElsewhere();

float badManaged() {
  float *a;
  cudaMallocManaged(&a, 256);
  fill<<<1, 64>>>(a);
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: warning: the host reads 'a[3]' while 'fill' may still be writing it
  return a[3];
}
float badAsyncCopy(float *a, cudaStream_t stream) {
  float *host;
  cudaMallocHost(&host, 256);
  fill<<<1, 64, 0, stream>>>(a);
  cudaMemcpyAsync(host, a, 256, cudaMemcpyDeviceToHost, stream);
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: warning: the host reads 'host[0]' while a copy may still be writing it
  return host[0];
}
float badOtherStream() {
  float *a;
  cudaStream_t one, two;
  cudaStreamCreate(&one), cudaStreamCreate(&two);
  cudaMallocHost(&a, 256);
  fill<<<1, 64, 0, one>>>(a);
  cudaStreamSynchronize(two);
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: warning: the host reads 'a[0]' while 'fill'
  return a[0];
}
float badEventTooEarly(cudaStream_t stream) {
  float *a;
  cudaEvent_t done;
  cudaEventCreate(&done);
  cudaMallocManaged(&a, 256);
  cudaEventRecord(done, stream);
  fill<<<1, 64, 0, stream>>>(a);
  cudaEventSynchronize(done);
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: warning: the host reads 'a[0]' while 'fill'
  return a[0];
}

float okDevice() { float *a; cudaMallocManaged(&a, 256); fill<<<1, 64>>>(a); cudaDeviceSynchronize(); return a[0]; }
float okUnseenWait() { float *a; cudaMallocManaged(&a, 256); fill<<<1, 64>>>(a); waitElsewhere(); return a[0]; }
float okOtherPart() { float *a; cudaMallocHost(&a, 512); fill<<<1, 64>>>(a); return a[100]; }
float okEvent(cudaStream_t stream) {
  float *a;
  cudaEvent_t done;
  cudaEventCreate(&done);
  cudaMallocManaged(&a, 256);
  fill<<<1, 64, 0, stream>>>(a);
  cudaEventRecord(done, stream);
  cudaEventSynchronize(done);
  return a[0];
}
float okBlockingCopy(float *a) {
  float *host;
  cudaMallocHost(&host, 256);
  fill<<<1, 64>>>(a);
  cudaMemcpy(host, a, 256, cudaMemcpyDeviceToHost);
  return host[0];
}
// EXPECT: analysed, 0 partial, 0 skipped
