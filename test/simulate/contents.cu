// Where a program builds its own indices, a run reads those and makes none up.
// Functions named bad* are reported, and ok* are left alone.
// RUN: %exits 1 launchlint --checks=-*,cuda-missing-bounds-check,cuda-data-race %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='{{ (error|warning|remark): }}'
#include <algorithm>
#include <cstdlib>
#include <vector>
#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define GATHER(name) __global__ void name(float *out, const float *in, const int *from, int n) { if (X < n) out[X] = in[from[X]]; }
constexpr int N = 1 << 20;
template <typename T> T *fresh(int n) { T *p; cudaMalloc(&p, n * sizeof(T)); return p; }
float *filled(int n) { float *p = fresh<float>(n); cudaMemset(p, 0, n * sizeof(float)); return p; }
int *upload(const int *from, int n) { int *p = fresh<int>(n); cudaMemcpy(p, from, n * sizeof(int), cudaMemcpyHostToDevice); return p; }

// CHECK: :[[@LINE+1]]:{{.*}} is read past the end of {{.*}}, which has 1048576 elements
GATHER(reversed)
void badHostLoop() {
  std::vector<int> from(N);
  for (int i = 0; i < N; ++i) from[i] = N - i;
  reversed<<<N / 256, 256>>>(fresh<float>(N), filled(N), upload(from.data(), N), N);
}

// CHECK: :[[@LINE+1]]:{{.*}} is read past the end of {{.*}}, which has 4 elements
GATHER(listed)
void badTable() {
  int from[4] = {1, 2, 3, 4};
  listed<<<1, 32>>>(fresh<float>(4), filled(4), upload(from, 4), 4);
}

// CHECK: :[[@LINE+1]]:{{.*}} is read before the start
GATHER(unset)
void badMinusOnes() {
  int *from = fresh<int>(N);
  cudaMemset(from, 0xff, N * sizeof(int));
  unset<<<N / 256, 256>>>(fresh<float>(N), filled(N), from, N);
}

__global__ void successors(int *to, int n, int wrap) {
  for (int i = X; i < n; i += gridDim.x * blockDim.x) to[i] = (i + 1) % wrap;
}
// CHECK: :[[@LINE+1]]:{{.*}} is read past the end of {{.*}}, which has 1048576 elements
GATHER(next)
void badEarlierLaunch() {
  int *from = fresh<int>(N);
  successors<<<64, 128>>>(from, N, N + 1);
  next<<<N / 256, 256>>>(fresh<float>(N), filled(N), from, N);
}

// CHECK: :[[@LINE+1]]:{{.*}} is written by several threads at once
__global__ void scatter(int *out, const int *to) { out[to[X]] = X; }
void badRepeatedPlaces() {
  int *to = (int *)malloc(256 * sizeof(int));
  for (int i = 0; i < 256; ++i) to[i] = i / 2;
  scatter<<<1, 256>>>(fresh<int>(256), upload(to, 256));
}

GATHER(right)
void okWrapsRound() {
  int *from = fresh<int>(N);
  successors<<<64, 128>>>(from, N, N);
  right<<<N / 256, 256>>>(fresh<float>(N), filled(N), from, N);
}
void okLastOneMended() {
  int *from = (int *)malloc(N * sizeof(int));
  for (int i = 0; i < N; ++i) from[i] = i + 1;
  from[N - 1] = 0;
  right<<<N / 256, 256>>>(fresh<float>(N), filled(N), upload(from, N), N);
}
void okMendedInLoop(int n) {
  int *from = (int *)malloc(n * sizeof(int));
  for (int i = 0; i < n; ++i) {
    from[i] = i + 1;
    if (i == n - 1) from[i] = 0;
  }
  right<<<(n + 255) / 256, 256>>>(fresh<float>(n), filled(n), upload(from, n), n);
}
void clampAll(int *values, int n);
void okChangedOutOfSight() {
  std::vector<int> from(N);
  for (int i = 0; i < N; ++i) from[i] = N - i;
  clampAll(from.data(), N);
  right<<<N / 256, 256>>>(fresh<float>(N), filled(N), upload(from.data(), N), N);
}
void okChangedByAlgorithm() {
  std::vector<int> from(N);
  for (int i = 0; i < N; ++i) from[i] = N - i;
  std::replace(from.begin(), from.end(), N, 0);
  right<<<N / 256, 256>>>(fresh<float>(N), filled(N), upload(from.data(), N), N);
}
void okChangedInRangeLoop() {
  std::vector<int> from(N);
  for (int i = 0; i < N; ++i) from[i] = N - i;
  for (int &each : from) each -= 1;
  right<<<N / 256, 256>>>(fresh<float>(N), filled(N), upload(from.data(), N), N);
}
void okChangedAtTheBack() {
  std::vector<int> from(N);
  for (int i = 0; i < N; ++i) from[i] = i + 1;
  from.back() = 0;
  right<<<N / 256, 256>>>(fresh<float>(N), filled(N), upload(from.data(), N), N);
}
struct Graph { int *edges, count; };
void renumber(const Graph &graph);
void okChangedThroughStruct() {
  Graph graph{(int *)malloc(N * sizeof(int)), N};
  for (int i = 0; i < N; ++i) graph.edges[i] = i + 1;
  renumber(graph);
  right<<<N / 256, 256>>>(fresh<float>(N), filled(N), upload(graph.edges, N), N);
}
void okFilledAgain() {
  std::vector<int> from(N);
  for (int i = 0; i < N; ++i) from[i] = i + 1;
  from.assign(N, 0);
  right<<<N / 256, 256>>>(fresh<float>(N), filled(N), upload(from.data(), N), N);
}
// CHECK: 16 analysed, 0 partial
