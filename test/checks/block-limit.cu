// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-block-limit %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} --strict | %{check}
// RUN: %{lint} --strict --cuda-path=none | %{check}
#include <algorithm>
#include <cstdio>
#include <stdexcept>
__global__ void work(float *a, int n) { if (threadIdx.x < n) a[threadIdx.x] = 0; }
struct Shape { dim3 grid, block; };
static Shape cube(int side) { return {dim3(1), dim3(side, side, side)}; }
static void deepen(dim3 &block) { block.z *= 16; }
int pickBlock(int n);
void require(bool, const char *);

// EXPECT: :[[@LINE+1]]:67: error: the block is 4096 threads; the limit is 1024
void badFromHelper(float *a) { Shape s = cube(16); work<<<s.grid, s.block>>>(a, 1); }
// EXPECT: :[[@LINE+1]]:84: error: blockDim.z is 128; the limit is 64
void badThroughReference(float *a) { dim3 block(1, 1, 8); deepen(block); work<<<1, block>>>(a, 1); }
// EXPECT: :[[@LINE+1]]:53: warning: the block can be 1025 threads; the limit is 1024
void badBlockIsTheData(float *a, int n) { work<<<1, n>>>(a, n); }
void badTableEntry(float *a) {
  const int sizes[] = {256, 1024, 2048};
  // EXPECT: :[[@LINE+1]]:36: error: the block is 2048 threads; the limit is 1024
  for (int size : sizes) work<<<1, size>>>(a, 1);
}
// EXPECT: :[[@LINE+1]]:81: error: the block is 2048 threads; the limit is 1024
void badDoublingSweep(float *a) { for (int t = 32; t <= 2048; t *= 2) work<<<1, t>>>(a, 1); }
struct Batch { int items; };
// EXPECT: :[[@LINE+1]]:77: warning: the block can be 1025 threads; the limit is 1024
void badCopiedStruct(float *a, Batch batch) { Batch copy = batch; work<<<1, copy.items>>>(a, copy.items); }
void badSwitchedOn(float *a, int n) {
  const int threads = pickBlock(n);
  // EXPECT: :[[@LINE+1]]:34: error: the block is 4096 threads; the limit is 1024
  if (threads == 4096) work<<<1, threads>>>(a, n);
}
void badReadInALoop(float *a, FILE *file) {
  int n = 0;
  while (fscanf(file, "%d", &n) != 1) {}
  // EXPECT: :[[@LINE+1]]:13: warning: the block can be 1025 threads; the limit is 1024
  work<<<1, n>>>(a, n);
}
extern cudaDeviceProp queried;
// EXPECT: :[[@LINE+1]]:45: error: the block is 2048 threads; the limit is 1024
void badTwiceTheLimit(float *a) { work<<<1, 2 * queried.maxThreadsPerBlock>>>(a, 0); }
void okCallersChoiceScaled(float *a, int n, int threads) { work<<<(n + threads - 1) / (4 * threads), threads>>>(a, n); }
__global__ void okHalvesOnTheDevice(float *a, int n) { work<<<1, n / 2>>>(a, n / 2); }
void okThrows(float *a, int n) { if (n > 1024) throw std::length_error("n"); work<<<1, n>>>(a, n); }
void okClamped(float *a, int n) { work<<<1, std::min(n, 1024)>>>(a, n); }
void okCallersChoice(float *a, int n, int threads) { work<<<(n + threads - 1) / threads, threads>>>(a, n); }
void partlyUnseenHelper(float *a, int n) { work<<<1, pickBlock(n)>>>(a, n); }
// A call without a body may only log its argument.
// EXPECT: :[[@LINE+1]]:{{.*}} warning: the block can be 1025 threads
void badUnseenCall(float *a, int n) { require(n <= 512, "n"); work<<<1, n>>>(a, n); }
void okDeviceQuery(float *a, int n) {
  cudaDeviceProp device;
  cudaGetDeviceProperties(&device, 0);
  work<<<1, min(n, device.maxThreadsPerBlock)>>>(a, n);
}
void okOccupancyApi(float *a, int n) {
  int grid, block;
  cudaOccupancyMaxPotentialBlockSize(&grid, &block, work);
  work<<<grid, block>>>(a, n);
}

__global__ void perElement() {}
// EXPECT: :[[@LINE+1]]:{{.*}} warning: the block can be
void badDataShape(int rows, int channels, int samples) { perElement<<<32, dim3(rows, channels, samples)>>>(); }
void okCallersBlock(dim3 threads) { perElement<<<32, threads>>>(); }

__global__ void perRow(int rows) {}
int nextOption(char **value);
void badFromOptions() {
  int rows = 16;
  char *value;
  for (int option; (option = nextOption(&value)) != -1;)
    if (option == 'r') rows = atoi(value);
  // EXPECT: :[[@LINE+1]]:{{.*}} warning: the block can be
  perRow<<<1, dim3(rows, 8)>>>(rows);
}
void okOptionRefused() {
  int rows = 16;
  char *value;
  for (int option; (option = nextOption(&value)) != -1;)
    if (option == 'r') {
      rows = atoi(value);
      if (rows > 128) exit(1);
    }
  perRow<<<1, dim3(rows, 8)>>>(rows);
}
void okUsersBlock(int n, int threads) { perRow<<<1, threads>>>((n + threads - 1) / threads * threads); }
