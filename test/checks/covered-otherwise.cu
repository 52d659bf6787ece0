// Launches that leave elements out, and are right to.
// RUN: %exits 1 launchlint --checks=-cuda-unchecked-launch %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='{{ (error|warning): }}'
#define X (blockIdx.x * blockDim.x + threadIdx.x)

template <int Written> __global__ void smooth(const float *in, float *out, int n) {
  const int i = X;
  const float own = i < n + 4 ? in[i] : 0;
  if (i < n + Written) out[i] = own;
}
void okHalo(float *in, float *out, int n) { smooth<0><<<(n + 127) / 128, 128>>>(in, out, n); }
// CHECK: :[[@LINE+1]]:{{.*}} warning: part of 'out' is never written
void badBorder(float *in, float *out, int n) { smooth<4><<<(n + 127) / 128, 128>>>(in, out, n); }

__global__ void level(float *scratch, int stride) { scratch[blockIdx.x * stride + threadIdx.x] = 1; }
void okPyramid() {
  float *scratch;
  cudaMalloc(&scratch, 4096 * sizeof(float));
  for (int step = 1; step < 20; ++step) level<<<3, 32>>>(scratch, 32 * step);
}

static void slices(int rows, int depth) {
  float *all;
  cudaMalloc(&all, depth * rows * 64 * sizeof(float));
  for (int part = 0; part < depth; ++part) level<<<rows, 32>>>(all + part * rows * 64, 64);
}
void okEachSize() {
  for (int rows = 1; rows <= 5; ++rows)
    for (int depth = 1; depth <= 3; ++depth) slices(20 * rows, depth);
}
// CHECK: 4 analysed, 0 partial, 0 skipped
