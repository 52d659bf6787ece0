// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-misaligned-access %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} | %{check}
// RUN: %{lint} --cuda-path=none | %{check}
#define X (blockIdx.x * blockDim.x + threadIdx.x)
// EXPECT: :[[@LINE+1]]:75: error: '((const float4 *)in)[X]' needs 16-byte alignment, which its offset does not have
__global__ void copy4(const float *in, float *out) { ((float4 *)out)[X] = ((const float4 *)in)[X]; }
void badOffsetPointer(float *in, float *out) { copy4<<<1, 32>>>(in + 1, out); }

// EXPECT: :[[@LINE+1]]:35: error: '*reinterpret_cast<float2 *>(&a[X * 3])' needs 8-byte alignment, which its offset does not have
__global__ void pairs(float *a) { *reinterpret_cast<float2 *>(&a[X * 3]) = make_float2(0, 0); }
void badOddStride(float *a) { pairs<<<1, 32>>>(a); }

__global__ void carve(int n) {
  extern __shared__ int counts[];
  double *sums = (double *)&counts[n];
  // EXPECT: :[[@LINE+1]]:3: error: 'sums[threadIdx.x]' needs 8-byte alignment, which its offset does not have
  sums[threadIdx.x] = 0;
}
void badSharedCarving() { carve<<<1, 32, 1024>>>(33); }

__global__ void rows(float *m, int w) { ((float4 *)(m + blockIdx.x * w))[threadIdx.x] = float4(); }
void okAssertedWidth(float *m, int w) { if (w % 4 == 0) rows<<<8, 32>>>(m, w); }

__global__ void tested(float *a, int first) {
  if (first % 4 == 0) *(float4 *)(a + first) = float4();
}
void okTestedInKernel(float *a, int first) { tested<<<1, 1>>>(a, first); }

__global__ void bytes(char *base, size_t pitch) { ((float *)(base + blockIdx.x * pitch))[threadIdx.x] = 0; }
void okCallersBytePitch(char *base, size_t pitch) { bytes<<<8, 32>>>(base, pitch); }
