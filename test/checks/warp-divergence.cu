// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 0 launchlint --checks=-*,cuda-warp-divergence %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} | %{check}
// RUN: %{lint} --cuda-path=none | %{check}
#define X (blockIdx.x * blockDim.x + threadIdx.x)
__device__ float iterate(float v, float by) { for (int k = 0; k < 200; ++k) v = v * by + 1; return v; }
// EXPECT: :[[@LINE+1]]:41: remark: this branch splits every warp: 16 of 32 lanes take it while the rest wait
__global__ void oddEven(float *a) { if (X % 2) a[X] = iterate(a[X], 2); else a[X] = iterate(a[X], 3); }
void badOddAndEven(float *a) { oddEven<<<64, 256>>>(a); }

__global__ void byWarp(float *a) { if (X / 32 % 2) a[X] = iterate(a[X], 2); else a[X] = iterate(a[X], 3); }
void okWholeWarps(float *a) { byWarp<<<64, 256>>>(a); }

__global__ void guarded(float *a, int n) { if (X < n) a[X] = iterate(a[X], 2); }
void okBoundaryGuard(float *a, int n) { guarded<<<(n + 255) / 256, 256>>>(a, n); }

__global__ void cheap(float *a) { float sign; if (threadIdx.x & 1) sign = 1; else sign = -1; a[X] = sign; }
void okCheapArms(float *a) { cheap<<<64, 256>>>(a); }
