// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-shared-memory-size %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} | %{check}
// RUN: %{lint} --cuda-path=none | %{check}
__global__ void stage(float *out) { extern __shared__ float s[]; s[threadIdx.x] = 0; out[0] = s[0]; }
__global__ void both(float *out) { __shared__ float fixed[8192]; extern __shared__ float s[]; out[0] = s[0] + fixed[0]; }
__global__ void twoArrays(float *out) {
  extern __shared__ float s[];
  float *second = s + blockDim.x;
  second[threadIdx.x] = 0;
}
__global__ void prepared(float *out) { extern __shared__ float s[]; out[0] = s[0]; }
void setUp() { cudaFuncSetAttribute(prepared, cudaFuncAttributeMaxDynamicSharedMemorySize, 96 << 10); }

// EXPECT: :[[@LINE+1]]:73: warning: the launch gives 256 bytes of dynamic shared memory, but 'stage' uses at least 1024
void badElementsNotBytes(float *out, int threads) { stage<<<1, threads, threads>>>(out); }
// EXPECT: :[[@LINE+1]]:55: error: the launch needs 53248 bytes of shared memory; the limit without opting in is 49152
void badStaticPlusDynamic(float *out) { both<<<1, 32, 20 * 1024>>>(out); }
// EXPECT: :[[@LINE+1]]:54: error: the launch gives 512 bytes of dynamic shared memory, but 'twoArrays' uses at least 1024
void badRoomForOne(float *out) { twoArrays<<<1, 128, 128 * sizeof(float)>>>(out); }
void badOptInTooSmall(float *out) {
  cudaFuncSetAttribute(twoArrays, cudaFuncAttributeMaxDynamicSharedMemorySize, 50000);
  // EXPECT: :[[@LINE+1]]:22: error: the launch needs 60000 bytes of shared memory; the kernel has opted in to only 50000
  twoArrays<<<1, 32, 60000>>>(out);
}
void badBeyondTheDevice(float *out) {
  cudaFuncSetAttribute(twoArrays, cudaFuncAttributeMaxDynamicSharedMemorySize, 300000);
  // EXPECT: :[[@LINE+1]]:22: error: the launch needs 300000 bytes of shared memory; sm_90 has at most 232448 for a block
  twoArrays<<<1, 32, 300000>>>(out);
}
void okExact(float *out, int threads) { stage<<<1, threads, threads * sizeof(float)>>>(out); }
void okAtTheLimit(float *out) { stage<<<1, 32, 48 * 1024>>>(out); }
void okOptedInElsewhere(float *out) { prepared<<<1, 32, 96 << 10>>>(out); }
void okCallersSize(float *out, size_t bytes) { stage<<<1, 256, bytes>>>(out); }

__global__ void fillRows(int pitch, int rows) {
  extern __shared__ char tile[];
  for (int row = threadIdx.x; row < rows; row += blockDim.x) tile[row * pitch] = 0;
}
void okTestedProduct(int side, int rows) {
  int pitch = ~63 & (side * side + 63), bytes = pitch * (rows + 8);
  if (bytes > 0 && bytes <= 49152) fillRows<<<1, 32, bytes>>>(pitch, rows);
}
void okCallersBlockSizesIt(int threads) { fillRows<<<1, threads, threads * 256>>>(1, 1); }
