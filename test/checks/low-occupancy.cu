// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 0 launchlint --checks=-*,cuda-low-occupancy %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} | %{check}
// RUN: %{lint} --cuda-path=none | %{check}
__global__ void light(float *a) { a[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
__global__ void heavy(float *a) { __shared__ float s[10000]; a[0] = s[threadIdx.x]; }

// EXPECT: :[[@LINE+1]]:84: remark: blocks of 32 threads fill 50% of an SM on sm_90, limited by block slots
void badBlockSlots(float *a, int n) { const int threads = 32; light<<<n / threads, threads>>>(a); }
// EXPECT: :[[@LINE+1]]:52: remark: blocks of 64 threads fill 15% of an SM on sm_90, limited by shared memory
void badSharedMemory(float *a, int n) { heavy<<<n, 64>>>(a); }
void okUsual(float *a, int n) { light<<<n / 256, 256>>>(a); }
void okThreeQuarters(float *a, int n) { light<<<n / 768, 768>>>(a); }
void okOneBlock(float *a) { light<<<1, 32>>>(a); }
