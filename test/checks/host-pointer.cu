// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-host-pointer %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} | %{check}
// RUN: %{lint} --cuda-path=none | %{check}
#include <cstdlib>
#include <memory>
__global__ void touch(float *a) { a[threadIdx.x] = 0; }
__global__ void optional(float *a, const float *bias) { a[threadIdx.x] = bias ? bias[threadIdx.x] : 0; }
struct View { float *data; };
__global__ void viaStruct(View v) { v.data[threadIdx.x] = 0; }
template <class F> __global__ void apply(F f) { f(threadIdx.x); }
float *deviceBuffer();
static float table[32];

// EXPECT: :[[@LINE+1]]:32: error: 'touch' dereferences 'a', which points to the host's stack
void badStack() { float a[32]; touch<<<1, 32>>>(a); }
// EXPECT: :[[@LINE+1]]:20: error: 'touch' dereferences 'table', which points to a host variable
void badGlobal() { touch<<<1, 32>>>(table); }
// EXPECT: :[[@LINE+1]]:26: error: 'viaStruct' dereferences 'v.data', which points to the host's heap
void badInsideStruct() { viaStruct<<<1, 32>>>(View{new float[32]}); }
// EXPECT: :[[@LINE+1]]:38: error: 'touch' dereferences a null pointer
void badNull() { float *a = nullptr; touch<<<1, 32>>>(a); }
// EXPECT: :[[@LINE+1]]:63: error: 'touch' dereferences 'a', which has been freed
void badFreed() { float *a; cudaMalloc(&a, 128); cudaFree(a); touch<<<1, 32>>>(a); }
// EXPECT: :[[@LINE+1]]:62: error: 'apply' dereferences 'a', which points to the host's heap
void badCapturedByValue() { float *a = (float *)malloc(128); apply<<<1, 32>>>([=] __device__(int i) { a[i] = 0; }); }
void okManaged() { float *a; cudaMallocManaged(&a, 128); touch<<<1, 32>>>(a); cudaFree(a); }
void okPinned() { float *a; cudaMallocHost(&a, 128); touch<<<1, 32>>>(a); }
void okRegistered() { float *a = (float *)malloc(128); cudaHostRegister(a, 128, 0); touch<<<1, 32>>>(a); }
void okTestedNull(float *a) { optional<<<1, 32>>>(a, nullptr); }
void okFromElsewhere() { touch<<<1, 32>>>(deviceBuffer()); }
