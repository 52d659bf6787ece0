// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-grid-limit --strict %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} | %{check}
// RUN: %{lint} --cuda-path=none | %{check}
#include <algorithm>
__global__ void rows(float *a) { a[blockIdx.y] = 0; }
template <class F> void twice(F f) { f(); f(); }

// EXPECT: :[[@LINE+1]]:72: error: gridDim.y is 131072; the limit is 65535
void badInLambda(float *a) { const int n = 1 << 21; twice([&] { rows<<<dim3(1, (n + 15) / 16), 32>>>(a); }); }
// EXPECT: :[[@LINE+1]]:48: warning: gridDim.z can be 65536; the limit is 65535
void badBatchOnZ(float *a, int batch) { rows<<<dim3(1, 1, batch), 32>>>(a); }
// EXPECT: :[[@LINE+1]]:40: error: gridDim.x is 3000000000; the limit is 2147483647
void badPastSignedX(float *a) { rows<<<dim3(3000000000u), 32>>>(a); }
void okCapped(float *a, int n) { rows<<<dim3(1, std::min(n, 65535)), 32>>>(a); }
void okOnX(float *a, int n) { rows<<<n, 32>>>(a); }
void okSplit(float *a, int n) { if (n < 65536) rows<<<dim3(1, n), 32>>>(a); }
