// Sizes that host code collects in loops, maps and device properties.
// RUN: launchlint --checks=-cuda-unchecked-launch %s 2>&1 | FileCheck %s
#include <map>
#include <string>
#include <vector>

__global__ void k() {}

void lastAssigned(const float *weights, int n) {
  int start = 0;
  for (int i = 0; i < n; ++i)
    if (weights[i] > 0) start = i;
  k<<<n - start, 32>>>();
}

void scaledProduct(const std::vector<int> &shape, int batch) {
  int rows = batch;
  for (size_t axis = 0; axis < shape.size(); ++axis) rows *= shape[axis];
  k<<<rows, 32>>>();
}

void fromMap(const std::map<std::string, int> &options) {
  k<<<options.at("rows"), 32>>>();
}

void largestGrid(const cudaDeviceProp &device, int n) {
  k<<<dim3(1, min(n, device.maxGridSize[1])), 32>>>();
}

class Pyramid {
  int levels, offsets[16];

public:
  explicit Pyramid(int features) : levels(features / 2) {
    for (int i = 0; i < levels; ++i) offsets[i] = i;
  }
  void besideAnArray() { k<<<levels, 32>>>(); }
};
// CHECK: 0 errors, 0 warnings, 0 remarks; 5 launches in 1 file: 5 analysed
