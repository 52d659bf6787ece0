// Faults in global memory that only a run shows.
// Functions named bad* are reported, and ok* are left alone.
// RUN: %exits 1 launchlint --no-fold --checks=-cuda-unchecked-launch,-cuda-uncoalesced-access,-cuda-small-grid,-cuda-partial-warp %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='{{ (error|warning): }}'
// RUN: launchlint inspect --format=json %s > %t.json && %python %S/reports.py all-finish %t.json
#define T threadIdx.x
#define X (blockIdx.x * blockDim.x + threadIdx.x)
template <class E> static E *filled(size_t count, size_t cleared) {
  E *own;
  cudaMalloc(&own, count * sizeof(E));
  cudaMemset(own, 0, cleared * sizeof(E));
  return own;
}

// The lists of two vertices may hold the same neighbour.
template <bool Atomic> __global__ void push(float *rank, const int *starts, const int *edges, int n) {
  if (X >= n) return;
  for (int e = starts[X]; e < starts[X + 1]; ++e)
    if (Atomic) atomicAdd(&rank[edges[e]], 0.5f);
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 'rank[edges[e]]' is read and written back by several threads at once
    else rank[edges[e]] += 0.5f;
}
void badPush(float *rank, int *starts, int *edges, int n) { push<false><<<(n + 63) / 64, 64>>>(rank, starts, edges, n); }
void okPush(float *rank, int *starts, int *edges, int n) { push<true><<<(n + 63) / 64, 64>>>(rank, starts, edges, n); }

// The end of the work passes through shared memory.
template <int Extra> __global__ void shares(float *out, int n) {
  __shared__ int first, last;
  if (T == 0) first = blockIdx.x * (n / gridDim.x), last = blockIdx.x + 1 == gridDim.x && Extra >= 0 ? n + Extra : first + n / gridDim.x;
  __syncthreads();
  // CHECK-DAG: :[[@LINE+2]]:{{.*}} 'out[i]' is written past the end of
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} part of {{.*}} is never written
  for (int i = first + T; i < last; i += blockDim.x) out[i] = i;
}
void badOneTooMany() { shares<1><<<6, 64>>>(filled<float>(1003, 1003), 1003); }
void badTailLeft() { shares<-1><<<6, 64>>>(filled<float>(1003, 1003), 1003); }
void okShares() { shares<0><<<6, 64>>>(filled<float>(1003, 1003), 1003); }

// CHECK: :[[@LINE+1]]:{{.*}} warning: 'sums[X]' is read before anything has written it
__global__ void addTo(int *sums) { sums[X] += X; }
void badHalfCleared() { addTo<<<2, 32>>>(filled<int>(64, 40)); }
void okCleared() { addTo<<<2, 32>>>(filled<int>(64, 64)); }

template <class Index> __device__ int search(const char *codes, Index from, Index to) {
  while (from + 1 < to) (codes[from + (to - from) / 2] < 9 ? from : to) = from + (to - from) / 2;
  return codes[from];
}
template <class Index> __global__ void rows(int *out, const char *codes, size_t width) {
  // CHECK: :[[@LINE+1]]:{{.*}} this index is cut to 32 bits
  const int found = search<Index>(codes, X * width, (X + 1) * width);
  out[X] = found;
}
void badNarrow(int *out, char *codes) { rows<unsigned><<<8192, 256>>>(out, codes, 3000); }
void okWide(int *out, char *codes) { rows<size_t><<<8192, 256>>>(out, codes, 3000); }

// The grid is too large to run whole, and still its last block is told so.
template <bool Waits> __global__ void lastSums(int *out, int *parts, unsigned *done) {
  int own = 0;
  for (int i = 0; i < 40; ++i) own += i * T;
  parts[X] = own;
  __threadfence();
  if (Waits) __syncthreads();
  bool isLast = false;
  // CHECK: :[[@LINE+1]]:{{.*}} the block is counted as done while other threads may still be writing 'parts[X]'
  if (T == 0) isLast = atomicAdd(done, 1) == gridDim.x - 1;
  if (__syncthreads_or(isLast)) out[T] = parts[T];
}
void badTicket(int *out, int *parts, unsigned *done) { lastSums<false><<<4000, 128>>>(out, parts, done); }
void okTicket(int *out, int *parts, unsigned *done) { lastSums<true><<<4000, 128>>>(out, parts, done); }

template <bool Fences> __global__ void locked(volatile int *owner, int *lock) {
  while (atomicCAS(lock, 0, 1) != 0) {}
  __threadfence();
  if (blockIdx.x == 0) *owner = 1;
  // CHECK: :[[@LINE+1]]:{{.*}} '*owner' is written while another thread may be writing it
  else *owner = 2;
  Fences ? __threadfence() : __threadfence_block();
  atomicExch(lock, 0);
}
void badNarrowFence(int *owner, int *lock) { locked<false><<<2, 1>>>(owner, lock); }
void okLock(int *owner, int *lock) { locked<true><<<2, 1>>>(owner, lock); }

// Where the second part of a buffer starts is not followed, so the parts are not taken to overlap.
__global__ void scanAndTotal(int *sums, int *totals) {
  __shared__ int place[64];
  place[T] = T;
  sums[place[T]] = T;
  if (T == 63) totals[blockIdx.x] = 100;
}
int startOfLevel(int level);
void okPartAtUnknownOffset(int *levels) { scanAndTotal<<<1, 64>>>(levels, levels + startOfLevel(1)); }
