// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-missing-barrier %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} 2>&1 | %{check}
// RUN: %{lint} --cuda-path=none 2>&1 | %{check}
#define X (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void clearThenFill(const float *x, float *out) {
  __shared__ float s[64];
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: warning: 's[threadIdx.x]' is written while another thread may be writing it
  s[threadIdx.x] = 0;
  if (threadIdx.x < 32) s[2 * threadIdx.x] = x[X];
  __syncthreads();
  out[X] = s[threadIdx.x];
}
void badWriteAgainstWrite(float *x, float *out) { clearThenFill<<<1, 64>>>(x, out); }

__global__ void afterBallot(int *a) {
  __shared__ int s[32];
  s[threadIdx.x] = a[X];
  int all = __ballot_sync(0xffffffff, 1);
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: error: 's[threadIdx.x ^ 1]' is read while
  a[X] = s[threadIdx.x ^ 1] + all;
}
void badInsideWarp(int *a) { afterBallot<<<1, 32>>>(a); }

__global__ void pingPong(float *a, int steps) {
  __shared__ float one[64], two[64];
  float *from = one, *to = two;
  from[threadIdx.x] = a[X];
  __syncthreads();
  for (int step = 0; step < steps; ++step) {
    // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: error: 'from[(threadIdx.x + 1) % 64]' is read while
    to[threadIdx.x] = from[(threadIdx.x + 1) % 64];
    float *old = from;
    from = to, to = old;
  }
  a[X] = from[threadIdx.x];
}
void badSwapped(float *a, int steps) { pingPong<<<1, 64>>>(a, steps); }

__global__ void tiles(const float *x, float *out, int n) {
  __shared__ float s[64];
  float sum = 0;
  for (int at = 0; at < n; at += 64) {
    s[threadIdx.x] = x[at + threadIdx.x];
    __syncthreads();
    // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: error: 's[63 - threadIdx.x]' is read while
    sum += s[63 - threadIdx.x];
  }
  out[X] = sum;
}
void badNextIteration(float *x, float *out, int n) { tiles<<<1, 64>>>(x, out, n); }

__global__ void ifPositive(float *a) {
  __shared__ float s[64];
  if (a[X] > 0) s[threadIdx.x] = 1;
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: error: 's[63 - threadIdx.x]' is read while
  a[X] = s[63 - threadIdx.x];
}
void badUnderData(float *a) { ifPositive<<<1, 64>>>(a); }

__global__ void inWarp(int *a) {
  __shared__ int s[64];
  for (int round = 0; round < 4; ++round) {
    s[threadIdx.x] = a[X];
    __syncwarp();
    a[X] = s[threadIdx.x ^ 1];
    __syncwarp();
  }
}
void okWarpBarrier(int *a) { inWarp<<<1, 64>>>(a); }

__global__ void flag(int *a) {
  __shared__ int found;
  if (a[X] < 0) found = 1;
  __syncthreads();
  a[X] = found;
}
void okSameValue(int *a) { flag<<<1, 64>>>(a); }

__global__ void drain(int *head, int *out, int tasks) {
  __shared__ int next;
  if (threadIdx.x == 0) next = atomicAdd(head, 1);
  __syncthreads();
  // EXPECT: :[[@LINE+3]]:{{.*}} warning: 'next' is written while another thread may be reading it
  while (next < tasks) {
    out[next * 64 + threadIdx.x] = 1;
    if (threadIdx.x == 0) next = atomicAdd(head, 1);
    __syncthreads();
  }
}
void badQueue(int *head, int *out, int tasks) { drain<<<4, 64>>>(head, out, tasks); }

__global__ void drainInStep(int *head, int *out, int tasks) {
  __shared__ int next;
  if (threadIdx.x == 0) next = atomicAdd(head, 1);
  __syncthreads();
  while (next < tasks) {
    out[next * 64 + threadIdx.x] = 1;
    __syncthreads();
    if (threadIdx.x == 0) next = atomicAdd(head, 1);
    __syncthreads();
  }
}
void okQueue(int *head, int *out, int tasks) { drainInStep<<<4, 64>>>(head, out, tasks); }

__global__ void turn(const float *a, float *out) {
  __shared__ float s[16][17];
  for (int i = 0; i < 16; i += 8) s[threadIdx.x][threadIdx.y + i] = a[threadIdx.y * 16 + threadIdx.x + i];
  __syncthreads();
  out[threadIdx.y * 16 + threadIdx.x] = s[threadIdx.y][threadIdx.x];
}
void okCallersBlock(dim3 block, const float *a, float *out) { turn<<<1, block>>>(a, out); }
// EXPECT: analysed, 0 partial, 0 skipped
