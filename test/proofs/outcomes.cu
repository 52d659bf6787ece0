// What is proved, what is assumed and what is unknown, in each interface.
// RUN: launchlint inspect %s | FileCheck %s
// DEFINE: %{lint} = launchlint --checks=-*,cuda-missing-bounds-check
// RUN: %{lint} %s 2>&1 | FileCheck %s --check-prefix=SUMMARY
// SUMMARY: obligations: {{[1-9][0-9]*}} proved, {{[1-9][0-9]*}} assumed, 0 violated, {{[1-9][0-9]*}} unknown
// RUN: %{lint} --format=json %s | grep '"outcome": "assumed"'
// RUN: sed '/^\/\/ From here/,$d' %s > %t.cu && %{lint} --fail-on=unknown %t.cu
// RUN: %exits 2 %{lint} --fail-on=assumed %t.cu 2>&1 | grep 'error: .*assum'
#define X (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void clear(float *a, int n) { if (int i = X; i < n) a[i] = 0; }
// CHECK: :[[@LINE+2]]: launch of clear: analysed
// CHECK: proved: 'a[i]' stays within 'a' (line [[@LINE-2]]){{$}}
void okAllocatedHere() { float *a; cudaMalloc(&a, 400); clear<<<4, 32>>>(a, 100); }
// CHECK: :[[@LINE+2]]: launch of clear: analysed
// CHECK: assumed: 'a[i]' stays within 'a' {{.*}} assuming 'a', which is allocated out of sight, is long enough
void okHandedIn(float *a) { clear<<<4, 32>>>(a, 100); }

// From here on, some obligations are unknown.

__global__ void farOff(const float *in, float *out, int n) { if (int i = X; i < n) out[i] = in[i + 500000000]; }
// CHECK: :[[@LINE+2]]: launch of farOff: analysed
// CHECK: {{assumed|unknown}}: 'in[i + 500000000]' stays within
void inferredFromItself(const float *in, float *out, int n) { farOff<<<(n + 31) / 32, 32>>>(in, out, n); }

__global__ void remaining(float *a, int n) { if (int i = X; n - i > 0) a[i] = 0; }
// CHECK: :[[@LINE+2]]: launch of remaining: analysed
// CHECK: {{violated|unknown}}: the threads of 'a[i]' get to the end of the work
void roundedDown() { float *a; cudaMalloc(&a, 400); remaining<<<100 / 32, 32>>>(a, 100); }

__device__ void spread(float *);
__global__ void handsOn(float *a) { spread(a + threadIdx.x); }
// CHECK: :[[@LINE+2]]: launch of handsOn:
// CHECK: unknown: 'spread' stays within 'a'
void noBody() { float *a; cudaMalloc(&a, 400); handsOn<<<1, 32>>>(a); }

__global__ void guardedLoad(const int *in, int n) {
  int value;
  asm("{ .reg .pred p; setp.ge.s32 p, %2, %3; @!p ld.global.s32 %0, [%1]; }" : "=r"(value) : "l"(in + threadIdx.x), "r"(threadIdx.x), "r"(n));
}
// CHECK: :[[@LINE+2]]: launch of guardedLoad: analysed
// CHECK: proved: {{.*}} stays within 'in'
void okPredicate() { int *in; cudaMalloc(&in, 80); cudaMemset(in, 0, 80); guardedLoad<<<1, 32>>>(in, 20); }
