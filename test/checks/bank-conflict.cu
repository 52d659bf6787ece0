// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 0 launchlint --checks=-*,cuda-bank-conflict %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} | %{check}
// RUN: %{lint} --cuda-path=none | %{check}
// EXPECT: :[[@LINE+1]]:79: remark: 'tile[threadIdx.x][threadIdx.y]' has a 32-way bank conflict
__global__ void columns(float *out) { __shared__ float tile[32][32]; out[0] = tile[threadIdx.x][threadIdx.y]; }
void badColumns(float *out) { columns<<<1, dim3(32, 32)>>>(out); }

// EXPECT: :[[@LINE+1]]:67: remark: 's[2 * threadIdx.x]' has a 2-way bank conflict
__global__ void everyOther(float *out) { __shared__ float s[512]; s[2 * threadIdx.x] = 0; }
void badStrideTwo(float *out) { everyOther<<<1, 256>>>(out); }

__global__ void swizzled(float *out) { __shared__ float tile[32][32]; out[0] = tile[threadIdx.x][threadIdx.y ^ threadIdx.x]; }
void okSwizzle(float *out) { swizzled<<<1, dim3(32, 32)>>>(out); }

__global__ void oneWord(float *out) { __shared__ float s[64]; out[0] = s[threadIdx.x / 32]; }
void okBroadcast(float *out) { oneWord<<<1, 256>>>(out); }

__global__ void wideWords(double *out) { __shared__ double s[256]; __shared__ float4 v[256]; v[threadIdx.x] = float4(); s[threadIdx.x] = 0; }
void okWideElements(double *out) { wideWords<<<1, 256>>>(out); }
