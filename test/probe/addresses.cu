// RUN: %exits 1 launchlint probe --dry-run %s | FileCheck %s --check-prefix=PLAN
// RUN: %if gpu %{ %exits 1 launchlint probe %s | FileCheck %s --check-prefix=GPU %}
#include "Inputs/check.h"

__global__ void scale(float *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  a[i] *= 2;
}

void unguarded() {
  int n = 1000000;
  float *a;
  cudaMalloc(&a, n * sizeof(float));
  // PLAN: [[#@LINE+3]]:3: note: experiment: fault of <<<3907, 256>>> with n = 1000000 and an unmapped page after the 4000000 bytes of 'a'; control: <<<3907, 256>>> with 768 more bytes mapped
  // GPU: [[#@LINE+2]]:3: confirmed on {{.*}} dies with CUDA_ERROR_ILLEGAL_ADDRESS
  // GPU-NEXT: control: with 768 more bytes mapped
  scale<<<(n + 255) / 256, 256>>>(a, n);
  check();
}

struct Signal {
  int length;
  const double *in;
  double *out;
};

__global__ void slope(Signal s) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < s.length)
    s.out[i] = s.in[i] - s.in[i - 1];
}

void beforeTheStart(int n) {
  double *in, *out;
  cudaMalloc(&in, n * sizeof(double));
  cudaMalloc(&out, n * sizeof(double));
  // PLAN: [[#@LINE+2]]:3: note: experiment: fault {{.*}} s.length = {{.*}} an unmapped page just before 'in'; control: {{.*}} with 8 more bytes mapped
  // GPU: [[#@LINE+1]]:3: confirmed on {{.*}} dies with CUDA_ERROR_ILLEGAL_ADDRESS
  slope<<<(n + 127) / 128, 128>>>({n, in, out});
  check();
}

// The compiler drops the read, so the GPU never makes it.
__global__ void deadRead(const int *in, int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int unused = in[i];
  if (i < n)
    out[i] = i;
}

void harmless(const int *in, int *out, int n) {
  // PLAN: [[#@LINE+2]]:3: note: experiment: fault
  // GPU: [[#@LINE+1]]:3: refuted on {{.*}} runs without an error
  deadRead<<<(n + 255) / 256, 256>>>(in, out, n);
  check();
}

// The probe's made-up table holds no valid pointers: that is not the user's fault.
__global__ void chase(int **table, int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = *table[0];
}

void madeUpInput(int **table, int *out, int n) {
  // PLAN: [[#@LINE+2]]:3: note: experiment: fault
  // GPU: [[#@LINE+1]]:3: inconclusive on {{.*}} the control run {{.*}} fails too
  chase<<<(n + 255) / 256, 256>>>(table, out, n);
  check();
}

__global__ void wide(const float *in, float4 *out) {
  out[threadIdx.x] = reinterpret_cast<const float4 *>(in + 1)[threadIdx.x];
}

void misaligned(float4 *out) {
  float *in;
  cudaMalloc(&in, 1024);
  // PLAN: [[#@LINE+2]]:3: note: experiment: fault {{.*}} with 'in' moved by 12 bytes
  // GPU: [[#@LINE+1]]:3: confirmed on {{.*}} dies with CUDA_ERROR_MISALIGNED_ADDRESS
  wide<<<1, 32>>>(in, out);
  check();
}

__global__ void fill(int *v) { v[threadIdx.x] = 1; }

void null() {
  // PLAN: [[#@LINE+2]]:3: note: experiment: fault {{.*}} the null pointer; control: {{.*}} with device memory instead
  // GPU: [[#@LINE+1]]:3: confirmed on
  fill<<<1, 32>>>(nullptr);
  check();
}

__global__ void byMode(int *v, const int *offsets, int mode) {
  const int offset = offsets[threadIdx.x];
  v[threadIdx.x] = mode == 7 ? offset : 0;
}

void nullThatIsNotUsed(int *v) {
  // PLAN: [[#@LINE+2]]:3: note: experiment: fault {{.*}} the null pointer
  // GPU: [[#@LINE+1]]:3: {{confirmed|inconclusive}} on
  byMode<<<1, 32>>>(v, nullptr, 3);
  check();
}

void freed() {
  int *v;
  cudaMalloc(&v, 128);
  cudaFree(v);
  // PLAN: [[#@LINE+2]]:3: note: experiment: fault {{.*}} 'v' in freed memory
  // GPU: [[#@LINE+1]]:3: confirmed on
  fill<<<1, 32>>>(v);
  check();
}
