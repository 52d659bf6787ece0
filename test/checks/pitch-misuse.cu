// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-pitch-misuse %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} | %{check}
// RUN: %{lint} --cuda-path=none | %{check}
#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)
// EXPECT: :[[@LINE+1]]:89: warning: 'data' has padded rows, but is indexed by its width
__global__ void byWidth(float *m, int w, int h) { int x = X, y = Y; if (x < w && y < h) m[y * w + x] = 0; }
__global__ void byStride(float *m, size_t stride, int w, int h) { int x = X, y = Y; if (x < w && y < h) m[y * stride + x] = 0; }
__global__ void rowLoop(cudaPitchedPtr v, int w, int h) {
  // EXPECT: :[[@LINE+1]]:42: error: the pitch of 'v' is in bytes, but is used to step over 8-byte elements
  for (int y = 0; y < h; ++y) if (X < w) ((double *)v.ptr)[y * v.pitch + X] = 0;
}
// EXPECT: :[[@LINE+1]]:63: error: 'data' has padded rows, but is indexed by its width
__global__ void flat(float *m, int n) { int i = X; if (i < n) m[i] = 0; }
struct Image {
  float *data; size_t pitch; int w, h;
  Image(int w, int h) : w(w), h(h) { cudaMallocPitch(&data, &pitch, w * sizeof(float), h); }
  dim3 grid() const { return dim3((w + 15) / 16, (h + 15) / 16); }
};

void badWidthForPitch(int w, int h) { Image i(w, h); byWidth<<<i.grid(), dim3(16, 16)>>>(i.data, w, h); }
void badThreeDimensions() {
  cudaPitchedPtr v;
  cudaMalloc3D(&v, make_cudaExtent(100 * sizeof(double), 20, 1));
  rowLoop<<<1, 128>>>(v, 100, 20);
}
void badFlatIndex() { Image i(100, 30); flat<<<12, 256>>>(i.data, 3000); }
void okPitchInElements(int w, int h) { Image i(w, h); byStride<<<i.grid(), dim3(16, 16)>>>(i.data, i.pitch / sizeof(float), w, h); }
void okNoPadding() { Image i(1024, 64); byWidth<<<i.grid(), dim3(16, 16)>>>(i.data, 1024, 64); }
__global__ void everyOtherRow(const short *m, size_t pitch, short *out, int w, int h) {
  int x = X, y = Y;
  if (x < w && y < h / 2) out[y * w + x] = ((const short *)((const char *)m + 2 * y * pitch))[x];
}
void okRowTimesElementSize(short *out, int w, int h) {
  short *m;
  size_t pitch;
  cudaMallocPitch(&m, &pitch, w * sizeof(short), h);
  everyOtherRow<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(m, pitch, out, w, h);
}
