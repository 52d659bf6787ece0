// A surface traps a coordinate outside it, unless the access asks for another mode.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-missing-bounds-check %s
// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} | %{check}
// RUN: %{lint} --cuda-path=none | %{check}
#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)

__global__ void badRow(cudaSurfaceObject_t image, int w, int h) {
  int x = X, y = Y;
  // CHECK: :[[@LINE+2]]:{{.*}} warning: the coordinate 'y' of surface 'image' is past the size
  // CHECK: note: with h = [[H:[0-9]+]], {{.*}} it is [[H]], which traps
  if (x < w) surf2Dwrite(1.0f, image, x * 4, y);
}
__global__ void badLeftNeighbour(cudaSurfaceObject_t image, float *out, int w, int h) {
  int x = X, y = Y;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the coordinate '(x - 1) * 4' of surface 'image' is negative
  if (x < w && y < h) out[y * w + x] = surf2Dread<float>(image, (x - 1) * 4, y);
}
__global__ void okGuarded(cudaSurfaceObject_t image, int w, int h) {
  int x = X, y = Y;
  float value;
  if (x >= w || y >= h) return;
  surf2Dread(&value, image, x * 4, y);
  surf2Dwrite(value + 1, image, x * 4, y);
}
__global__ void okIgnored(cudaSurfaceObject_t image) { surf2Dwrite(1.0f, image, X * 4, Y, cudaBoundaryModeZero); }

void run(cudaSurfaceObject_t image, float *out, int w, int h) {
  const dim3 grid((w + 15) / 16, (h + 15) / 16), block(16, 16);
  badRow<<<grid, block>>>(image, w, h);
  badLeftNeighbour<<<grid, block>>>(image, out, w, h);
  okGuarded<<<grid, block>>>(image, w, h);
  okIgnored<<<grid, block>>>(image);
}
