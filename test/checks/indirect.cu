// Effects that lie behind a callable, a wrapper, a condition or a host's loop.
// REQUIRES: nvcc
// RUN: %exits 1 launchlint --no-fold --checks=-cuda-uncoalesced-access,-cuda-small-grid,-cuda-launch-in-loop,-cuda-low-occupancy,-cuda-bank-conflict %s -- -arch=sm_90 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='{{ (error|warning): }}'
#include <cstdlib>
#include <functional>
#include <mutex>
#include <thrust/device_ptr.h>
#define X (blockIdx.x * blockDim.x + threadIdx.x)
static void check() { if (cudaGetLastError()) abort(); }
__global__ void fill(float *a) { a[X] = 1; }

void okCheckInFunction(float *a) {
  const std::function<void()> after = [] { check(); };
  fill<<<4, 64>>>(a);
  after();
}
void okOptInOnce(float *a) {
  static std::once_flag once;
  std::call_once(once, [] { cudaFuncSetAttribute(fill, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536); });
  fill<<<4, 64, 65536>>>(a);
  check();
}

// CHECK: :[[@LINE+1]]:{{.*}} 'a[X]' is written past the size
__global__ void wrapped(thrust::device_ptr<float> a) { a[X] += 2; }
void badWrapped(float *a, int n) { wrapped<<<(n + 63) / 64, 64>>>(thrust::device_ptr<float>(a)); check(); }

__global__ void patch(float *out, const float *edge) {
  const int row = threadIdx.x / 9, column = threadIdx.x - row * 9;
  if (row < 9) out[threadIdx.x] = edge[column] * edge[row];
}
void okRemainder(float *out, float *edge) { patch<<<1, 96>>>(out, edge); check(); }

template <bool Waits> __global__ void follows(float *out, const float *in) {
  if (Waits) cudaGridDependencySynchronize();
  // CHECK: :[[@LINE+1]]:{{.*}} 'in[X]' is read while 'fill' may still be writing it
  out[X] = in[X];
}
template <bool Waits> static void overlap(float *out, float *in, cudaStream_t stream) {
  cudaLaunchAttribute early = {cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config = {dim3(4), dim3(64), 0, stream, &early, 1};
  fill<<<4, 64, 0, stream>>>(in);
  cudaLaunchKernelEx(&config, follows<Waits>, out, in);
  check();
}
void badEarlyRead(float *out, float *in, cudaStream_t stream) { overlap<false>(out, in, stream); }
void okDependent(float *out, float *in, cudaStream_t stream) { overlap<true>(out, in, stream); }

float badWaitsIfAsked(bool verbose) {
  float *a;
  cudaMallocManaged(&a, 1024);
  fill<<<4, 64>>>(a);
  check();
  if (verbose) cudaDeviceSynchronize();
  // CHECK: :[[@LINE+1]]:{{.*}} the host reads 'a[0]' while 'fill' may still be writing it
  return a[0];
}

// CHECK: :[[@LINE+1]]:{{.*}} the launches of a loop overwrite each other's part of 'out'
__global__ void part(float *out, int stride) { out[blockIdx.x * stride + threadIdx.x] = 1; }
static void inParts(int stride) {
  float *out;
  cudaMalloc(&out, 3 * 128 * sizeof(float));
  for (int half = 0; half < 2; ++half) part<<<3, 64>>>(out + 64 * half, stride);
  check();
}
void badStrideOfPart() { inParts(64); }
void okStrideOfWhole() { inParts(128); }

void okAllOnDefaultStream(float *a, float *host, cudaStream_t unused) {
  fill<<<4, 64>>>(a);
  cudaMemcpyAsync(host, a, 1024, cudaMemcpyDeviceToHost);
  cudaDeviceSynchronize();
  check();
}

__global__ void columnSums(float *sums, const float *in, int rows, int columns) {
  float sum = 0;
  if (X >= columns) return;
  for (int row = 0; row < rows; ++row) sum += in[row * columns + X];
  // CHECK: :[[@LINE+1]]:{{.*}} 'sums[X]' is written past the end of 'sums'
  sums[X] = sum;
}
static void sumInto(int count, float *in, int rows, int columns) {
  float *sums;
  cudaMalloc(&sums, count * sizeof(float));
  columnSums<<<(columns + 63) / 64, 64>>>(sums, in, rows, columns);
  check();
}
void badOtherAxis(float *in, int rows, int columns) { sumInto(rows, in, rows, columns); }
void okOwnAxis(float *in, int rows, int columns) { sumInto(columns, in, rows, columns); }
