// A template that asks for its type takes only that type's way.
// RUN: %exits 1 launchlint --checks=-cuda-unchecked-launch %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='{{ (error|warning): }}'
#include <typeinfo>

template <typename T> __global__ void clear(T *a) { a[threadIdx.x] = 0; }
template <typename Real> void start(int floats) {
  Real *a;
  cudaMalloc(&a, 32 * sizeof(Real));
  if (typeid(Real) == typeid(double)) cudaMemset(a, 0, 32 * 8);
  // CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}this memset ends at byte 256 of 'a', which has 128
  if (typeid(*a) != typeid(const double)) cudaMemset(a, 0, floats * 4);
  clear<<<1, 32>>>(a);
}
int main() { start<double>(1000), start<float>(64); }
// CHECK: 1 analysed, 0 partial, 0 skipped
