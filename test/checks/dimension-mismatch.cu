// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-dimension-mismatch %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} | %{check}
// RUN: %{lint} --cuda-path=none | %{check}
#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)
__global__ void image(float *m, int w, int h) { int x = X, y = Y; if (x < w && y < h) m[y * w + x] = 0; }
__global__ void line(float *a, int n) { int i = X; if (i < n) a[i] += 1; }
__global__ void anyShape(float *a, int n) {
  int i = (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < n) a[i] = 0;
}

// EXPECT: :[[@LINE+1]]:59: warning: the kernel runs 'h' along y, but the grid's y is sized from 'w'
void badSameExtentTwice(float *m, int w, int h) { image<<<dim3((w + 15) / 16, (w + 15) / 16), dim3(16, 16)>>>(m, w, h); }
// EXPECT: :[[@LINE+1]]:54: warning: the kernel runs 'h' along y, but the launch has no y axis
void badFlatLaunch(float *m, int w, int h) { image<<<(w * h + 255) / 256, 256>>>(m, w, h); }
// EXPECT: :[[@LINE+1]]:50: warning: the grid extends along y, but 'line' never reads blockIdx.y
void badUnreadGridAxis(float *a, int n) { line<<<dim3((n + 255) / 256, 4), 256>>>(a, n); }
// EXPECT: :[[@LINE+1]]:66: warning: the block extends along y, but 'line' never reads threadIdx.y
void badUnreadBlockAxis(float *a, int n) { line<<<(n + 15) / 16, dim3(16, 16)>>>(a, n); }
void okMatching(float *m, int w, int h) { image<<<dim3((w + 31) / 32, (h + 7) / 8), dim3(32, 8)>>>(m, w, h); }
void okGeneralFormula(float *a, int n) { anyShape<<<(n + 255) / 256, 256>>>(a, n); }
void okSingleRow(float *m, int w) { image<<<(w + 255) / 256, 256>>>(m, w, 1); }
