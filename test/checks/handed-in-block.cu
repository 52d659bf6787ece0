// The caller's rows are not followed, so the launcher is also examined by itself.
// Its block is still the caller's to choose.
// RUN: launchlint --checks=-*,cuda-reduction-block-size %s 2>&1 | FileCheck %s
// RUN: launchlint inspect %s | FileCheck %s --check-prefix=OPEN
// CHECK: 0 errors, 0 warnings, 0 remarks; 1 launch in 1 file: 0 analysed, 1 partial, 0 skipped
// OPEN: unknown: the block of a halving reduction is a power of two {{.*}} handed in by callers
__global__ void fold(float *sums) {
  extern __shared__ float s[];
  for (unsigned half = blockDim.x / 2; half > 0; half >>= 1) {
    if (threadIdx.x < half) s[threadIdx.x] += s[threadIdx.x + half];
    __syncthreads();
  }
  sums[blockIdx.x] = s[0];
}
void reduce(float *sums, int rows, int threads) { fold<<<rows, threads, 4096>>>(sums); }
void run(float *sums, const int *sizes, int n) {
  int rows = 0;
  for (int i = 0; i < n; ++i) rows = rows * 3 % 1000 + sizes[i];
  reduce(sums, rows, 256);
}
