// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-swapped-stride %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} | %{check}
// RUN: %{lint} --cuda-path=none | %{check}
#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)
static dim3 tiles(int w, int h, int d = 1) { return dim3((w + 15) / 16, (h + 15) / 16, d); }

__global__ void volume(float *v, int nx, int ny, int nz) {
  int x = X, y = Y, z = blockIdx.z;
  // EXPECT: :[[@LINE+1]]:25: warning: 'v[z * nx * nx + y * nx + x]' steps by 'nx' for each 'z', but 'y' runs up to 'ny'
  if (x < nx && y < ny) v[z * nx * nx + y * nx + x] = 0;
}
void badSliceStride(float *v, int nx, int ny, int nz) { volume<<<tiles(nx, ny, nz), dim3(16, 16)>>>(v, nx, ny, nz); }

__global__ void nchw(float *t, int C, int H, int W) {
  int i = X;
  if (i >= C * H * W) return;
  int w = i % W, h = i / W % H, c = i / (W * H);
  // EXPECT: :[[@LINE+1]]:3: warning: 't[(c * H + h) * H + w]' steps by 'H' for each 'h', but 'w' runs up to 'W'
  t[(c * H + h) * H + w] = 0;
}
void badTakenApart(float *t, int C, int H, int W) { nchw<<<(C * H * W + 255) / 256, 256>>>(t, C, H, W); }

__global__ void rowSums(const float *m, float *sums, int rows, int cols) {
  int r = X;
  // EXPECT: :[[@LINE+1]]:59: warning: 'm[r * rows + c]' steps by 'rows' for each 'r', but 'c' runs up to 'cols'
  if (r < rows) for (int c = 0; c < cols; ++c) sums[r] += m[r * rows + c];
}
void badInLoop(float *m, float *sums, int rows, int cols) { rowSums<<<(rows + 63) / 64, 64>>>(m, sums, rows, cols); }

// EXPECT: :[[@LINE+1]]:86: error: 'm[y * h + x]' steps by 'h' for each 'y', but 'x' runs up to 'w'
__global__ void tall(float *m, int w, int h) { int x = X, y = Y; if (x < w && y < h) m[y * h + x] = 0; }
void badFixedSizes() {
  const int w = 100, h = 400;
  float *m;
  cudaMalloc(&m, w * h * sizeof(float));
  tall<<<tiles(w, h), dim3(16, 16)>>>(m, w, h);
}

__global__ void produce(float *m, int w, int h) { int x = X, y = Y; if (x < w && y < h) m[y * w + x] = x; }
__global__ void consume(const float *m, float *out, int w, int h) {
  int x = X, y = Y;
  // EXPECT: :[[@LINE+1]]:40: warning: 'm[x * h + y]' takes rows of 600 elements, but the data is written in rows of 1000
  if (x < w && y < h) out[y * w + x] = m[x * h + y];
}
void badBetweenKernels(float *m, float *out, int w, int h) {
  produce<<<tiles(w, h), dim3(16, 16)>>>(m, w, h);
  consume<<<tiles(w, h), dim3(16, 16)>>>(m, out, w, h);
}

__global__ void leading(float *m, int w, int h, int ld) { int x = X, y = Y; if (x < w && y < h) m[y * ld + x] = 0; }
void okLeadingDimension(float *m, int w, int h, int ld) { leading<<<tiles(w, h), dim3(16, 16)>>>(m, w, h, ld); }

__global__ void square(float *m, int w, int h) { int x = X, y = Y; if (x < w && y < h) m[y * h + x] = 0; }
void okKnownEqual(float *m, int w, int h) { if (w == h) square<<<tiles(w, h), dim3(16, 16)>>>(m, w, h); }

__global__ void turn(const float *in, float *out, int w, int h) {
  int x = X, y = Y;
  if (x < w && y < h) out[x * h + y] = in[y * w + x];
}
void okPingPong(float *a, float *b, int w, int h) {
  turn<<<tiles(w, h), dim3(16, 16)>>>(a, b, w, h);
  turn<<<tiles(h, w), dim3(16, 16)>>>(b, a, h, w);
}

__global__ void interior(const float *in, float *out, int w, int h) {
  int x = X, y = Y;
  if (x > 0 && x < w - 1 && y > 0 && y < h - 1) out[y * w + x] = in[(y + 1) * w + x];
}
void okInterior(float *in, float *out, int w, int h) { interior<<<tiles(w, h), dim3(16, 16)>>>(in, out, w, h); }

__global__ void planes(float *p, int n) { int i = X; if (i < n) for (int c = 0; c < 3; ++c) p[c * n + i] = 0; }
void okStructOfArrays(float *p, int n) { planes<<<(n + 63) / 64, 64>>>(p, n); }

__global__ void badBehindDataTest(const float *grad, const int *rows, float *out, int columns, int count) {
  int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column >= columns) return;
  for (int i = 0; i < count; ++i)
    // EXPECT: :[[@LINE+1]]:47: warning: 'grad[i * count + column]' steps by 'count'
    if (rows[i] == blockIdx.y) out[column] += grad[i * count + column];
}
void runBehindDataTest(const float *grad, const int *rows, float *out, int columns, int count) {
  badBehindDataTest<<<(columns + 255) / 256, 256>>>(grad, rows, out, columns, count);
}

__global__ void badSharedTile(float *out, int warps) {
  __shared__ float tile[1024];
  // EXPECT: :[[@LINE+1]]:{{.*}} 'tile[j * warps + threadIdx.x % 32]' steps by 'warps'
  for (int j = 0; j < warps; ++j) out[threadIdx.x] += tile[j * warps + threadIdx.x % 32];
}
void runSharedTile(float *out) { const int warps = 4; badSharedTile<<<1, warps * 32>>>(out, warps); }

__global__ void badRagged(float *points, const int *lengths, int longest, int dims) {
  const int length = lengths[blockIdx.x];
  for (int p = threadIdx.x; p < length; p += blockDim.x)
    // EXPECT: :[[@LINE+3]]:{{.*}} steps by 'length' for each 'p', but 'd' runs up to 'dims'
    // EXPECT: note: {{.*}}(p, d) = (0, 2) and (1, 0) are the same element
    // EXPECT: note: 'length' is read from data; this takes it as 2
    for (int d = 0; d < dims; ++d) points[blockIdx.x * longest * dims + p * length + d] = 0;
}
__global__ void okRagged(float *points, float *pairs, const int *lengths, int longest, int dims) {
  const int length = lengths[blockIdx.x];
  for (int p = threadIdx.x; p < length; p += blockDim.x) {
    for (int d = 0; d < dims; ++d) points[blockIdx.x * longest * dims + d * length + p] = 0;
    for (int q = 0; q < length; ++q) pairs[p * length + q] = 0;
    for (int q = 0; q < dims && q <= p; ++q) pairs[p * length + q] = 1;
  }
}
void runRagged(float *points, float *pairs, const int *lengths, int batch, int longest, int dims) {
  badRagged<<<batch, 64>>>(points, lengths, longest, dims);
  okRagged<<<batch, 64>>>(points, pairs, lengths, longest, dims);
}

// Only some sizes let a thread into the second row of the window.
__global__ void badWindow(float *out, const float *in, int n, int w, int h, int line, int skip) {
  const int i = X, x = (i - skip) % line, y = (i - skip) / line;
  // EXPECT: :[[@LINE+1]]:{{.*}} 'in[x + y * h]' steps by 'h' for each 'y', but 'x' runs up to 'w'
  if (i < n && i >= skip && x < w && y < h) out[i] = in[x + y * h];
}
void runWindow(float *out, const float *in, int n, int w, int h, int line, int skip) {
  badWindow<<<(n + 255) / 256, 256>>>(out, in, n, w, h, line, skip);
}
