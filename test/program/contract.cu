// Where a launch's lengths and sizes come from. Functions named bad* are reported, and ok* are left alone.
// RUN: %exits 1 launchlint --no-fold --checks=-cuda-unchecked-launch,-cuda-small-grid %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='{{ (error|warning): }}'
// RUN: launchlint inspect %s | FileCheck %s --check-prefix=INSPECT
#include <cassert>
#include <vector>
#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define BLOCKS(n) (((n) + 127) / 128)

__global__ void clear(float *a, int n) { if (int i = X; i < n) a[i] = 0; }
__global__ void reverse(float *out, const float *a, int n) { if (int i = X; i < n) out[i] = a[n - 1 - i]; }
void okMemset(float *a, int n) {
  // INSPECT: buffer a: at least {{.*}} bytes ({{.*}}:[[@LINE+2]])
  // INSPECT: proved: 'a[i]' stays within 'a'
  cudaMemset(a, 0, n * sizeof(float));
  clear<<<BLOCKS(n), 128>>>(a, n);
}
void okSibling(float *out, float *a, int n) {
  // INSPECT: buffer a: at least n * 4 bytes, as 'clear' takes it to be ({{.*}}:[[@LINE+2]])
  // INSPECT: assumed: 'a[n - 1 - i]' stays within 'a' {{.*}} as long as 'clear' takes it to be
  clear<<<BLOCKS(n), 128>>>(a, n);
  reverse<<<BLOCKS(n), 128>>>(out, a, n);
}

__global__ void quarters(float4 *a, int n) { if (int i = X; i < n / 4) a[i] = {}; }
void okFacts(float *a, int n) {
  // INSPECT: assuming n < 9000 ({{.*}}:[[@LINE+2]])
  // INSPECT: n % 4 == 0
  assert(n < 9000);
  quarters<<<BLOCKS(n / 4), 128>>>((float4 *)a, n);
}

// A piece of an arena has its own end.
struct Arena {
  char *base;
  size_t used = 0;
  float *take(size_t count) {
    float *piece = (float *)(base + used);
    used += count * sizeof(float);
    return piece;
  }
};
// CHECK: :[[@LINE+1]]:{{.*}} error: 'piece[i]' is written past the end
__global__ void fillPiece(float *piece, int n) { if (int i = X; i < n) piece[i] = 1; }
static void carve(int count) {
  Arena arena;
  cudaMalloc(&arena.base, 1 << 20);
  float *first = arena.take(256), *second = arena.take(512);
  fillPiece<<<BLOCKS(count), 128>>>(first, count);
  clear<<<BLOCKS(512), 128>>>(second, 512);
}
void badPiece() { carve(512); }
void okPiece() { carve(256); }

// A member object is in the state that its owner gives it, not that of any setter.
class Storage {
  float *start = nullptr;
public:
  explicit Storage(int count) { cudaMalloc(&start, count * sizeof(float)); }
  void shrink(int count) { cudaFree(start), cudaMalloc(&start, count * sizeof(float)); }
  float *data() const { return start; }
};
// CHECK: :[[@LINE+1]]:{{.*}} warning: 'pairs[2 * i + 1]' is written past the end
__global__ void fillPairs(float *pairs, int n) { if (int i = X; i < n) pairs[2 * i + 1] = 1; }
class Particles {
  int count;
  Storage masses, places;
public:
  explicit Particles(int n) : count(n), masses(n), places(2 * n) {}
  void okPlaces();
  void badMasses();
};
void Particles::okPlaces() { fillPairs<<<BLOCKS(count), 128>>>(places.data(), count); }
void Particles::badMasses() { fillPairs<<<BLOCKS(count), 128>>>(masses.data(), count); }

void okThroughVector(float *a, int n) {
  const std::vector<int> sizes{n, 3};
  // INSPECT: :[[@LINE+2]]: launch of clear: analysed
  // INSPECT: grid: ((n + 127) / 128, 1, 1)
  clear<<<BLOCKS(sizes[0]), 128>>>(a, sizes[0]);
}

// A wide type alone is no sign of large data, but a product that is cut short is.
__global__ void wideCount(float *a, size_t n) { if (int i = X; i < n) a[i] = 0; }
void okWideType(float *a, size_t n) { wideCount<<<BLOCKS(n), 128>>>(a, n); }
void badCutProduct(float *a, long rows, long columns) {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}} [cuda-index-overflow]
  const int total = rows * columns;
  clear<<<BLOCKS(total), 128>>>(a, total);
}

__global__ void perRow(float *a) { a[blockIdx.y * 128 + threadIdx.x] = 0; }
void okAnyRows(float *a, int rows) { perRow<<<dim3(1, rows), 128>>>(a); }
void badStatedRows(float *a, int rows) {
  assert(rows <= 200000);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: gridDim.y can be {{.*}}; the limit is 65535
  perRow<<<dim3(1, rows), 128>>>(a);
}
