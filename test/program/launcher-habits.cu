// What launchers do on purpose.
// RUN: %exits 1 launchlint --checks=-cuda-unchecked-launch %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='{{ (error|warning): }}'
// RUN: %exits 1 launchlint --strict --checks='-*,cuda-index-overflow' %s | FileCheck %s --check-prefix=STRICT
#include <cassert>
#include <glog/logging.h>
#define X (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void guarded(float *a, int n) { int i = X; if (i < n) a[i] = 0; }

int okReturnsRest(float *a, int n) {
  const int blocks = n / 128;
  guarded<<<blocks, 128>>>(a, n);
  return n - blocks * 128;
}
void okChecked(float *a, int n) {
  CHECK_EQ(n % 128, 0) << "whole blocks only" << std::endl;
  guarded<<<n / 128, 128>>>(a, n);
}

template <int Mode> __global__ void perItem(float *a) { a[blockIdx.z] = Mode; }
void badOneGrid(float *a, int batch, bool other) {
  if (batch > 65536) LOG(FATAL) << "too large";
  dim3 grid(1, 1, batch);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: gridDim.z can be 65536
  if (other) perItem<0><<<grid, 1>>>(a);
  // CHECK: :[[@LINE+1]]:{{.*}} note: the same cause shows here too
  else perItem<1><<<grid, 1>>>(a);
}

__global__ void wide(float *a, int n) { int i = X; if (i < n) a[i] = 0; }
__global__ void narrow(short *a, int n) { int i = X; if (i < n) a[i] = 0; }
class Layer {
  const bool isNarrow;
  const int count;
  void *weights;
public:
  Layer(int n, bool half) : isNarrow(half), count(n) {
    if (half) cudaMalloc(&weights, n * sizeof(short));
    else cudaMalloc(&weights, n * sizeof(float));
  }
  void okOneFlag() {
    if (isNarrow) narrow<<<(count + 127) / 128, 128>>>((short *)weights, count);
    else wide<<<(count + 127) / 128, 128>>>((float *)weights, count);
  }
};

struct Layout { int order[3]; };
__global__ void permute(int *out, Layout layout) {
  int place[3];
  for (int axis = 0; axis < 3; ++axis) place[layout.order[axis]] = axis;
  out[threadIdx.x] = place[0] + place[1] + place[2];
}
void okPermutation(int *out, Layout layout) { permute<<<1, 32>>>(out, layout); }

__global__ void embed(float *out, const float *table, const int *ids, int width) {
  // STRICT: :[[@LINE+1]]:{{.*}} this index can overflow 32 bits
  const float *row = table + ids[blockIdx.x] * width;
  for (int i = threadIdx.x; i < width; i += 128) out[(size_t)blockIdx.x * width + i] = row[i];
}
void lookUp(float *out, float *table, int *ids, int width) { embed<<<8, 128>>>(out, table, ids, width); }
// CHECK: 8 analysed, 0 partial, 0 skipped
