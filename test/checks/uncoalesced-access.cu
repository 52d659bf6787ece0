// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 0 launchlint --checks=-*,cuda-uncoalesced-access %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} | %{check}
// RUN: %{lint} --cuda-path=none | %{check}
#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)
// EXPECT: :[[@LINE+1]]:107: remark: a warp touches 32 sectors of 32 bytes for 'm[X * cols + c]', where 4 would do
__global__ void perRow(const float *m, float *sums, int cols) { for (int c = 0; c < cols; ++c) sums[X] += m[X * cols + c]; }
void badThreadPerRow(float *m, float *sums, int rows, int cols) { perRow<<<rows / 128, 128>>>(m, sums, cols); }

// EXPECT: :[[@LINE+1]]:43: remark: a warp touches 16 sectors of 32 bytes for 'm[X * n + Y]', where 4 would do
__global__ void xAsRow(float *m, int n) { m[X * n + Y] = 0; }
void badSquareBlock(float *m) { dim3 grid(256, 256), block(16, 16); xAsRow<<<grid, block>>>(m, 4096); }

struct Particle { float position[3], velocity[3], mass, age; };
// EXPECT: :[[@LINE+1]]:42: remark: a warp touches 32 sectors of 32 bytes for 'p[X].age', where 4 would do
__global__ void oneMember(Particle *p) { p[X].age = 0; }
void badOneMember(Particle *p, int n) { oneMember<<<n / 256, 256>>>(p); }

__global__ void wholeStruct(float3 *p) { p[X].x = p[X].y + p[X].z; }
void okAllMembers(float3 *p, int n) { wholeStruct<<<n / 256, 256>>>(p); }

__global__ void broadcast(const float *row, float *out, int n) { out[Y * n + X] = row[Y]; }
void okBroadcast(float *row, float *out) { broadcast<<<dim3(32, 128), dim3(32, 8)>>>(row, out, 1024); }

__global__ void gather(const int *index, const float *in, float *out) { out[X] = in[index[X]]; }
void okDependsOnData(int *index, float *in, float *out, int n) { gather<<<n / 256, 256>>>(index, in, out); }

__global__ void okCallersIncrement(float *x, int n, int increment) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i * increment] = 0;
}
__global__ void badLeadingDimension(float *x, int rows, int columns, int leading) {
  int row = blockIdx.x * blockDim.x + threadIdx.x;
  // EXPECT: :[[@LINE+1]]:{{.*}} remark: a warp touches 32 sectors
  if (row < rows) for (int c = 0; c < columns; ++c) x[row * leading + c] = 0;
}
__global__ void okHeadsOfUnknownSize(float *x, int n, int size) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) x[i / size * size * 48 + i % size] = 0;
}
void runStrides(float *x, int n, int m, int stride) {
  okCallersIncrement<<<(n + 255) / 256, 256>>>(x, n, stride);
  badLeadingDimension<<<(n + 255) / 256, 256>>>(x, n, m, stride);
  okHeadsOfUnknownSize<<<(n + 255) / 256, 256>>>(x, n, n / m);
}
