// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-transfer-size %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} 2>&1 | %{check}
// RUN: %{lint} --cuda-path=none 2>&1 | %{check}
#define X (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void twice(float *a, int n) { if (X < n) a[X] *= 2; }
#define RUN(a, n) twice<<<((n) + 63) / 64, 64>>>(a, n)

void badTooLong(const double *host, int n) {
  float *a;
  cudaMalloc(&a, n * sizeof(float));
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: warning: with n = {{[0-9]+}} this copy ends at byte
  cudaMemcpy(a, host, n * sizeof(double), cudaMemcpyHostToDevice);
  RUN(a, n);
}
void badHostTooShort(float *a) {
  float host[32];
  RUN(a, 64);
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: error: this copy ends at byte 256 of 'host', which has 128
  cudaMemcpy(host, a, 64 * sizeof(float), cudaMemcpyDeviceToHost);
}
void badElements(int n) {
  float *a;
  cudaMalloc(&a, n * sizeof(float));
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: warning: 'n' counts the elements of 'a', but this memset takes it as bytes
  cudaMemset(a, 0, n);
  RUN(a, n);
}
void badElementsOfCallersBuffer(float *a, const float *host, int n) {
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: warning: 'n' counts the elements of 'a'
  cudaMemcpy(a, host, n, cudaMemcpyHostToDevice);
  RUN(a, n);
}
void badDirection() {
  float *a, host[64];
  cudaMalloc(&a, sizeof host);
  RUN(a, 64);
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: error: this copy is 'cudaMemcpyHostToDevice', but its target 'host' is host memory
  cudaMemcpy(host, a, sizeof host, cudaMemcpyHostToDevice);
}
float badHostRead() {
  float *a;
  cudaMalloc(&a, 256);
  RUN(a, 64);
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: error: the host reads 'a[0]', which is device memory
  return a[0];
}

void okWhole(float *host, int n) {
  float *a;
  cudaMalloc(&a, n * sizeof(float));
  cudaMemcpy(a, host, n * sizeof(float), cudaMemcpyHostToDevice);
  RUN(a, n);
  cudaMemcpy(host, a, n * sizeof(float), cudaMemcpyDefault);
}
void okFirstElement(float *host) {
  float *a;
  cudaMalloc(&a, 4 * sizeof(float));
  RUN(a, 4);
  cudaMemcpy(host, a, 4, cudaMemcpyDeviceToHost);
}
float okManaged() {
  float *a;
  cudaMallocManaged(&a, 256);
  RUN(a, 64);
  cudaDeviceSynchronize();
  return a[0];
}
// EXPECT: analysed, 0 partial, 0 skipped
