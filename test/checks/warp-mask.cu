// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-warp-mask %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} 2>&1 | %{check}
// RUN: %{lint} --cuda-path=none 2>&1 | %{check}
#define X (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void lowHalf(float *a) {
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: error: lane 16 takes part in this warp operation, but is not in its mask 0x0000ffff
  a[X] = __shfl_xor_sync(0xffff, a[X], 1);
}
void badMask(float *a) { lowHalf<<<1, 32>>>(a); }

__global__ void voteOne(int *a) {
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: error: lane 1 takes part
  a[X] = __any_sync(1, a[X]);
}
void badMaskOfOne(int *a) { voteOne<<<1, 64>>>(a); }

__global__ void sumEarlyExit(const float *x, float *sum, int n) {
  if (X >= n) return;
  float v = x[X];
  for (int gap = 16; gap > 0; gap /= 2)
    // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: warning: this shuffle takes a value from lane {{[0-9]+}}, which does not get here
    v += __shfl_down_sync(0xffffffff, v, gap);
  if (threadIdx.x % 32 == 0) atomicAdd(sum, v);
}
void badAbsentLane(float *x, float *sum, int n) { sumEarlyExit<<<(n + 127) / 128, 128>>>(x, sum, n); }

__global__ void fromUpperHalf(float *a) {
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: warning: this shuffle takes a value from lane 20, which is not in its mask
  if (threadIdx.x < 16) a[X] = __shfl_sync(0xffff, a[X], 20);
}
void badSource(float *a) { fromUpperHalf<<<1, 32>>>(a); }

__global__ void halfSum(float *a) {
  if (threadIdx.x >= 16) return;
  float v = a[X];
  for (int gap = 8; gap > 0; gap /= 2) v += __shfl_down_sync(0xffff, v, gap);
  if (threadIdx.x == 0) a[0] = v;
}
void okUnusedLanes(float *a) { halfSum<<<1, 32>>>(a); }

__global__ void byBallot(float *a, int n) {
  unsigned mask = __ballot_sync(0xffffffff, X < n);
  if (X < n) a[X] = __shfl_sync(mask, a[X], 0);
}
void okBallot(float *a, int n) { byBallot<<<(n + 63) / 64, 64>>>(a, n); }

__global__ void rowPerWarp(float *a, int rows) {
  if (X / 32 >= rows) return;
  a[X] = __shfl_xor_sync(0xffffffff, a[X], 1);
}
void okWholeWarpsLeave(float *a, int rows) { rowPerWarp<<<(rows + 3) / 4, 128>>>(a, rows); }

__global__ void teams(float *a) {
  a[X] = __shfl_xor_sync(0xffu << (threadIdx.x & 24), a[X], 4, 8);
}
void okMaskPerTeam(float *a) { teams<<<2, 64>>>(a); }
// EXPECT: analysed, 0 partial, 0 skipped
