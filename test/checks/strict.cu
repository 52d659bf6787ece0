// --strict only adds: a fault for huge inputs does not hide one for ordinary inputs.
// RUN: %exits 1 launchlint --strict --checks=-*,cuda-index-overflow,cuda-missing-bounds-check %s \
// RUN:   | FileCheck %s

__global__ void clear(float *a, size_t n) {
  // CHECK: :[[@LINE+1]]:{{.*}} can overflow 32 bits
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  // CHECK: :[[@LINE+1]]:{{.*}} is written past
  a[i] = 0;
}
void run(float *a, size_t n) { clear<<<(n + 255) / 256, 256>>>(a, n); }

// An initialiser that an error left without a type.
void broken(float *a) {
  Missing settings{{1, 2}, unknown({3})};
  Absent other(1, 2);
  clear<<<1, 32>>>(a, 32);
}
