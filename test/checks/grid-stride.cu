// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-grid-coverage,cuda-missing-bounds-check,cuda-swapped-stride,cuda-misaligned-access %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} 2>&1 | %{check}
// RUN: %{lint} --cuda-path=none 2>&1 | %{check}
#define X (blockIdx.x * blockDim.x + threadIdx.x)

#define EACH(i, n) for (int i = X; i < (n); i += gridDim.x * blockDim.x)
static int capped(int n) { return min((n + 127) / 128, 1024); }

__global__ void skipInvalid(const int *keys, float *out, int n) {
  EACH(i, n) {
    // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: warning: this 'return' in a grid-stride loop also gives up
    if (keys[i] < 0) return;
    out[i] = 1;
  }
}
void badReturn(int *keys, float *out, int n) { skipInvalid<<<capped(n), 128>>>(keys, out, n); }

__global__ void firstOfRow(const float *rows, float *out, int n) {
  EACH(i, n) {
    rows += i * 5;
    // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: warning: 'rows' is moved to each element's place within a grid-stride loop
    out[i] = rows[0];
  }
}
void badAdvance(float *rows, float *out, int n) { firstOfRow<<<capped(n), 128>>>(rows, out, n); }

__global__ void added(float *out, int n) {
  for (int i = blockIdx.x + blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) out[i] = 0;
}
// EXPECT: :[[@LINE+1]]:{{[0-9]+}}: error: part of 'out' is never written
void badSum(float *out) { added<<<32, 64>>>(out, 100000); }
// EXPECT: note: this adds the block's size to its index

__global__ void blend(float *to, const float *from, int columns, int toStride, int fromStride) {
  int row = blockIdx.y, column = X;
  if (column >= columns) return;
  float first = from[row * fromStride];
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: warning: 'from[row * toStride + column]' steps by 'toStride', the stride of 'to'
  to[row * toStride + column] = first + from[row * toStride + column];
}
void badTwoStrides(float *to, float *from, int rows, int columns, int toStride, int fromStride) {
  blend<<<dim3((columns + 63) / 64, rows), 64>>>(to, from, columns, toStride, fromStride);
}

__global__ void ragged(const float *values, const int *starts, float *out) {
  int start = starts[blockIdx.x], length = starts[blockIdx.x + 1] - start;
  if (threadIdx.x * 4 + 3 < length) {
    // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: warning: {{.*}} needs 16-byte alignment, but its offset 'start' is read from data
    float4 four = ((const float4 *)(values + start))[threadIdx.x];
    out[X] = four.y;
  }
}
void badOffsetFromData(float *values, int *starts, float *out) { ragged<<<8, 64>>>(values, starts, out); }

__global__ void search(const int *keys, int *where, int n) {
  EACH(i, n) if (keys[i] == 7) { *where = i; return; }
}
void okSearch(int *keys, int *where, int n) { search<<<capped(n), 128>>>(keys, where, n); }

__global__ void onePass(const int *keys, const float *rows, float *out, int n) {
  EACH(i, n) {
    if (keys[i] < 0) return;
    rows += i * 5;
    out[i] = rows[0];
  }
}
void okOneTrip(int *keys, float *rows, float *out, int n) { onePass<<<(n + 127) / 128, 128>>>(keys, rows, out, n); }
// EXPECT: analysed, 0 partial, 0 skipped
