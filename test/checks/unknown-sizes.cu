// A size that cannot be known may be a multiple of the block. Only what is wrong for any size is
// reported. A member that its class merely passes on is an input like any other.
// RUN: %exits 1 launchlint --checks=-cuda-unchecked-launch,-cuda-uncoalesced-access %s \
// RUN:   | FileCheck %s --implicit-check-not='{{ (error|warning|remark): }}'
#include <curand_kernel.h>
#include <vector>
#define X (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void unguarded(float *a) { a[X] = 0; }
__global__ void guarded(float *a, int n) { int i = X; if (i < n) a[i] = 0; }
// CHECK-DAG: :[[@LINE+2]]:{{.*}} warning: 'a[i]' is written past the size
// CHECK-DAG: note: with cellsOf(side) = 1000 this launch
__global__ void inclusive(float *a, int n) { int i = X; if (i <= n) a[i] = 0; }
__global__ void partlyEnds(float *a, int n) { int i = X; if (i <= n) a[i] = 0; }
__global__ void planes(float *a, int n, int count) {
  int i = X;
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: 'a[p * count + i]' steps by 'count'
  if (i < n) for (int p = 0; p < count; ++p) a[p * count + i] = 0;
}
__global__ void partlyTiles(float *a, int n) {
  for (int first = blockIdx.x * 64; first < n; first += gridDim.x * 64)
    for (int row = 0; row < 8; ++row) a[row * n + first + threadIdx.x % 64] = 0;
}

struct Mesh {
  int cells;
  static int cellsOf(int side);
  explicit Mesh(int side) : cells(cellsOf(side)) {}
  void partlyPadded(float *a) { unguarded<<<(cells + 255) / 256, 256>>>(a); }
  void partlyExact(float *a) { guarded<<<cells / 256, 256>>>(a, cells); }
  void partlyOneMore(float *a) { partlyEnds<<<(cells + 256) / 256, 256>>>(a, cells); }
  void partlyTiled(float *a) { partlyTiles<<<(cells + 63) / 64, 128>>>(a, cells); }
  void badGuard(float *a) { inclusive<<<(cells + 255) / 256, 256>>>(a, cells); }
  void badStride(float *a, int count) { planes<<<(cells + 255) / 256, 256>>>(a, cells, count); }
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: grid and block are exchanged: the block size is 'cellsOf(side)' divided by 256
  void badOrder(float *a) { guarded<<<256, (cells + 255) / 256>>>(a, cells); }
};

// CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: 'states[X]' is written past the size
__global__ void seed(curandState *states) { curand_init(1, 0, 0, &states[X]); }
struct Group {
  int atoms = 0, span{}, picked = 0;
  void set(int count, int first, int last, const std::vector<int> &sizes) {
    atoms = count;
    span = last - first + 1;
    picked = sizes[first];
  }
  void badSeed(curandState *states) { seed<<<(atoms + 255) / 256, 256>>>(states); }
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: part of 'a' is never written
  void badSpan(float *a) { guarded<<<span / 256, 256>>>(a, span); }
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} warning: part of 'a' is never written
  void badPicked(float *a) { guarded<<<picked / 256, 256>>>(a, picked); }
};
