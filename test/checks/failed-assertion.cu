// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-failed-assertion,cuda-missing-bounds-check %s
// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} | %{check}
// RUN: %{lint} --cuda-path=none | %{check}
// RUN: launchlint inspect %s | FileCheck %s --check-prefix=INSPECT
#include <cassert>

__global__ void inPairs(float *a, int n) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: this assertion fails for the launch of 'inPairs'
  assert(n % 2 == 0);
  if (threadIdx.x < n) a[threadIdx.x] = 0;
}
void badOdd(float *a) { inPairs<<<1, 32>>>(a, 31); }
void okEven(float *a) { inPairs<<<1, 32>>>(a, 30); }

// The fault is what the assertion guards against, and the assertion is no fact here.
__global__ void staged(float *a) {
  __shared__ float row[64];
  assert(blockDim.x <= 64);
  // CHECK: :[[@LINE+2]]:{{.*}} error: 'row[threadIdx.x]' is written past the end
  // CHECK: :[[@LINE-2]]:{{.*}} note: as a result, this assertion fails
  row[threadIdx.x] = a[threadIdx.x];
}
void badWideBlock(float *a) { staged<<<1, 96>>>(a); }

// What only the callers or the data can know is a fact, and is named.
__global__ void lookUp(const int *keys, float *out) {
  __shared__ float table[16];
  const int key = keys[threadIdx.x];
  assert(key >= 0 && key < 16);
  table[key] = 0;
}
// INSPECT: :[[@LINE+2]]: launch of lookUp: analysed
// INSPECT: assumed: the assertion holds (line [[@LINE-4]]): assuming the callers and the data keep to it
void okData(const int *keys, float *out) { lookUp<<<1, 32>>>(keys, out); }
