// A variable that wraps around does not end its loop.
// RUN: %exits 1 launchlint --checks=-cuda-unchecked-launch %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='{{ (error|warning): }}'
// RUN: launchlint inspect %s | not grep -e 'contradicts its proof' -e "proved: 'far.* stays within"
// RUN: launchlint inspect --strict %s | grep "proved: the counter 'i' fits its type (line $(grep -n 'i [+]= 4' %s | cut -d: -f1))"

__global__ void stamp(unsigned char *far) {
  unsigned char tag = 0;
  // CHECK: :[[@LINE+1]]:{{.*}} error: 'far[i]' is written past the end of 'a', which has 90000000 elements
  for (int i = threadIdx.x; i < 100000000; i += 32) far[i] = tag++;
}
void badSequence() { unsigned char *a; cudaMalloc(&a, 90000000); stamp<<<1, 32>>>(a); }

__global__ void keys(unsigned *far) {
  unsigned sum = 0, bit = 1;
  int seed = 0;
  for (int i = 0; i < 64; ++i) {
    sum += 0x9e3779b9, bit <<= 1, seed += 0x61c88647;
    // CHECK: :[[@LINE+1]]:{{.*}} error: 'far[i * 32 + threadIdx.x]' is written past the end of 'a'
    far[i * 32 + threadIdx.x] = sum ^ bit ^ seed;
  }
}
void badHash() { unsigned *a; cudaMalloc(&a, 4 * 2000); keys<<<1, 32>>>(a); }

__global__ void persist(int *out, const int *ring) {
  unsigned char head = 0;
  for (unsigned tile = blockIdx.x;; tile += gridDim.x) {
    if (tile >= 1000) break;
    out[tile * 32 + threadIdx.x] = ring[head];
    head += 200;
  }
}
void okRing() {
  int *out, *ring;
  cudaMalloc(&out, 4 * 32000), cudaMalloc(&ring, 4 * 256), cudaMemset(ring, 0, 4 * 256);
  persist<<<10, 32>>>(out, ring);
}

__global__ void unrolled(const float *in, float *out, int rows, int columns) {
  const int start = threadIdx.y * 16, span = min(rows, start + 16) - start;
  float sum = 0;
  int i = 0;
  for (; i < span % 4; ++i) sum += in[int64_t(start + i) * columns + threadIdx.x];
  for (; i + 3 < span; i += 4) sum += in[int64_t(start + i) * columns + threadIdx.x];
  out[threadIdx.y * 32 + threadIdx.x] = sum;
}
void okUnrolled(float *in, float *out, int rows) { unrolled<<<1, dim3(32, 8)>>>(in, out, rows, 32); }
// CHECK: 4 analysed, 0 partial, 0 skipped
