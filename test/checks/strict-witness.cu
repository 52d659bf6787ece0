// An overflow is shown with a size whose data a device can hold, or not at all.
// RUN: %exits 1 launchlint --strict --checks='-*,cuda-index-overflow' %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not=warning:

// CHECK: :[[@LINE+2]]:{{.*}} warning: this index can overflow 32 bits
// CHECK: note: with rows = 20000000 in
__global__ void clear(float *out) { out[blockIdx.x * 256 + threadIdx.x] = 0; }
void clearRows(float *out, int rows) { clear<<<rows, 256>>>(out); }

// Twenty million rows of both would take 61 GB; half as many overflow too.
__global__ void average(float *out, const float2 *in) {
  // CHECK: :[[@LINE+2]]:{{.*}} warning: this index can overflow 32 bits
  // CHECK: note: with rows = {{1.......}} in
  out[int(blockIdx.x) * 256 + int(threadIdx.x)] = in[blockIdx.x * 256ul + threadIdx.x].x;
}
void averageRows(float *out, const float2 *in, int rows) { average<<<rows, 256>>>(out, in); }

// The index of `out` would overflow only beside 4 TB of `in`.
__global__ void firstOfEach(float *out, const float *in) {
  out[blockIdx.x * 256 + threadIdx.x] = in[(blockIdx.x * 256ul + threadIdx.x) * 256];
}
void okTooLarge(float *out, const float *in, int rows) { firstOfEach<<<rows, 256>>>(out, in); }

// The same where the larger buffer is another launch's.
__global__ void clearSums(float *out) { out[blockIdx.x * 256 + threadIdx.x] = 0; }
__global__ void clearTerms(float *in) { in[(blockIdx.x * 256ul + threadIdx.x) * 256] = 0; }
void okNeighbourTooLarge(float *out, float *in, int rows) {
  clearSums<<<rows, 256>>>(out);
  clearTerms<<<rows, 256>>>(in);
}

// One row fits, and the strides that a scenario makes up let the rows overlap. Real ones do not.
__global__ void fillRows(float *out, int width, size_t stride) {
  int x = blockIdx.x * 256 + threadIdx.x;
  if (x < width) out[blockIdx.y * stride + x] = 0;
}
void okManyRows(float *out, long width, size_t stride) {
  fillRows<<<dim3((width + 255) / 256, 64), 256>>>(out, width, stride);
}

// The count is cut to an int on its way to the kernel; two arrays of that length still fit.
__global__ void negate(float *out, const float *in, int n) {
  int i = blockIdx.x * 256 + threadIdx.x;
  if (i < n) out[i] = -in[i];
}
// CHECK: :[[@LINE+1]]:{{.*}} warning: this size can overflow 32 bits
static void launchNegate(float *out, const float *in, int n) { negate<<<(n + 255) / 256, 256>>>(out, in, n); }
void negateAll(float *out, const float *in, long n) { launchNegate(out, in, n); }

// A product that wraps is no way to pass the test before the launch.
__global__ void smallGroup(float *out, int size) { out[size + long(threadIdx.x)] = 0; }
void okSmallGroups(float *out, long w, long h, long d) {
  const int size = w * h * d;
  if (size < 1024) smallGroup<<<1, 32>>>(out, size);
}
