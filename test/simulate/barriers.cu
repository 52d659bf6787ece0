// Barriers and warp operations that not all threads come to.
// Functions named bad* are reported, and ok* are left alone.
// RUN: %exits 1 launchlint --checks=-*,cuda-divergent-barrier,cuda-warp-mask,cuda-partial-warp %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: launchlint inspect --format=json %s > %t.json && %python %S/reports.py all-finish %t.json
#define T threadIdx.x

template <bool Uniform> __global__ void terms(const unsigned *orders, const int *table, int *out) {
  __shared__ int row[64];
  const int count = Uniform ? 4 : orders[T] % 4 + 1;
  int sum = 0;
  for (int k = 0; k < count; ++k) {
    row[T] = table[k * 64 + T];
    // CHECK: :[[@LINE+3]]:{{.*}} warning: the threads of a block reach this barrier a different number of times
    // CHECK: note: this then reads what thread {{[0-9]+}} left in 'row' in an earlier trip
    // CHECK: :[[@LINE-4]]:{{.*}} note: 'k < count' comes out differently for the two
    __syncthreads();
    sum += row[63 - T];
    __syncthreads();
  }
  out[T] = sum;
}
void badOwnCount(unsigned *orders, int *table, int *out) { terms<false><<<1, 64>>>(orders, table, out); }
void okSameCount(unsigned *orders, int *table, int *out) { terms<true><<<1, 64>>>(orders, table, out); }

__global__ void roles(int *out) {
  __shared__ int role[64];
  role[T] = T / 32;
  // CHECK: :[[@LINE+3]]:{{.*}} error: only some threads of a block reach this barrier
  // CHECK: :[[@LINE+4]]:{{.*}} note: thread 32 waits here instead
  // CHECK: note: 'role[T] == 0' comes out differently for the two
  if (role[T] == 0) __syncthreads();
  out[T] = 1;
  __syncthreads();
}
void badTwoBarriers(int *out) { roles<<<1, 64>>>(out); }

// Those that leave have nothing more to give.
__global__ void shrinking(const int *in, int *out) {
  __shared__ int part[64], limit[64];
  part[T] = in[T];
  limit[T] = T;
  for (int half = 32; half > 0; half /= 2) {
    __syncthreads();
    if (limit[T] >= half) return;
    part[T] += part[T + half];
  }
  *out = part[0];
}
void okLeavers(int *in, int *out) { shrinking<<<1, 64>>>(in, out); }

template <bool Ignores> __global__ void least(const int *in, int *out, int n) {
  const unsigned present = __ballot_sync(~0u, T < n);
  if (T >= n) return;
  int best = in[T];
  for (int step = 16; step > 0; step /= 2) {
    // CHECK: :[[@LINE+2]]:{{.*}} warning: this shuffle takes a value from lane {{[0-9]+}}, which is not in its mask 0x000fffff
    // CHECK: note: thread 0 stores a result here that is computed from that value
    const int other = __shfl_down_sync(present, best, step);
    if (!Ignores || T + step < n) best = min(best, other);
  }
  if (T == 0) *out = best;
}
void badAbsentLanes(int *in, int *out) { least<false><<<1, 32>>>(in, out, 20); }
void okIgnoresThem(int *in, int *out) { least<true><<<1, 32>>>(in, out, 20); }

__global__ void fewLanes(int *out) {
  // CHECK: :[[@LINE+2]]:{{.*}} error: this warp operation waits for lane 8, which is in its mask 0xffffffff but never comes
  // CHECK: note: thread 8 waits here instead
  if (T < 8) out[T] = __ballot_sync(~0u, T % 2);
  __syncthreads();
}
void badMaskNamesAll(int *out) { fewLanes<<<1, 64>>>(out); }

__global__ void staleMask(int *out) {
  const unsigned even = __ballot_sync(~0u, T % 2 == 0);
  // CHECK: :[[@LINE+1]]:{{.*}} error: lane 1 takes part in this warp operation, but is not in its mask 0x55555555
  out[T] = __shfl_sync(even, T, 0);
}
void badNotInMask(int *out) { staleMask<<<1, 32>>>(out); }
