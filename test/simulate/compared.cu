// Faults that show only when runs are compared, as no buffer's length is known.
// Functions named bad* are reported, and ok* are left alone.
// RUN: %exits 1 launchlint --checks=-*,cuda-grid-coverage,cuda-missing-bounds-check,cuda-swapped-stride,cuda-missing-barrier %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='{{ (error|warning|remark): }}'
#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define EACH(i, n) for (int i = X; i < (n); i += gridDim.x * blockDim.x)
static int capped(int n) { return min((n + 127) / 128, 1024); }

__global__ void stopAtPadding(const int *labels, float *loss, int n) {
  EACH(i, n) {
    // CHECK: :[[@LINE+1]]:{{.*}} this 'break' in a grid-stride loop also gives up
    if (labels[i] == -1) break;
    loss[i] = 1;
  }
}
void badBreak(int *labels, float *loss, int n) { stopAtPadding<<<capped(n), 128>>>(labels, loss, n); }

__global__ void rankAmongEarlier(const int *keys, int *ranks, int n) {
  EACH(i, n) {
    // CHECK: :[[@LINE+2]]:{{.*}} this 'return' in a grid-stride loop also gives up
    // CHECK: too few for one trip each; in a scaled-down run
    if (keys[i] == -1) return;
    int rank = 0;
    for (int j = 0; j < i; ++j) rank += keys[j] < keys[i];
    ranks[i] = rank;
  }
}
void badReturnInCostlyTrips(int *keys, int *ranks, int n) { rankAmongEarlier<<<capped(n), 128>>>(keys, ranks, n); }

__global__ void countEarlier(const int *keys, int *counts, int n, int used) {
  for (int i = X; i < n; i += gridDim.x * 128) {
    if (i + used >= n) return;
    int count = 0;
    for (int j = 0; j < i; ++j) count += keys[j] == keys[i];
    counts[i] = count;
  }
}
void okReturnPastTheEnd(int *keys, int *counts, int n, int used) { countEarlier<<<capped(n), 128>>>(keys, counts, n, used); }

__global__ void rowsOfBlocks(const float *weights, float *out, int rows) {
  for (int row = blockIdx.x; row < rows; row += gridDim.x) {
    // CHECK: :[[@LINE+1]]:{{.*}} this 'return' in a grid-stride loop also gives up
    if (weights[row * 64 + threadIdx.x] < 0) return;
    out[row * 64 + threadIdx.x] = 1;
  }
}
void badReturnAtFixedSize(float *weights, float *out) { rowsOfBlocks<<<8, 64>>>(weights, out, 100000); }

__global__ void summedOffset(const float *points, float *out, int n) {
  size_t first = 0;
  EACH(i, n) {
    first += i * 3;
    // CHECK: :[[@LINE+1]]:{{.*}} 'first' is moved to each element's place
    out[i] = points[first];
  }
}
void badIndexAddsUp(float *points, float *out, int n) { summedOffset<<<capped(n), 128>>>(points, out, n); }

__global__ void everyColumn(float *out, int rows, int columns) {
  int column = 0;
  EACH(row, rows)
    for (; column < columns; ++column)
      // CHECK: :[[@LINE+1]]:{{.*}} a trip of the grid-stride loop starts where the last one ended
      out[row * columns + column] = 0;
}
void badInnerIndexKept(float *out, int rows, int columns) { everyColumn<<<capped(rows), 128>>>(out, rows, columns); }

__global__ void ownLists(const int *keys, int *lists, int n) {
  int kept = 0;
  EACH(i, n) if (keys[i] > 0 && kept < 8) lists[X * 8 + kept++] = i;
}
void okListOfEachThread(int *keys, int *lists, int n) { ownLists<<<capped(n), 128>>>(keys, lists, n); }

__global__ void sample(const float *table, float *out, int n) {
  unsigned state = X;
  EACH(i, n) {
    state = state * 1664525 + 1013904223;
    out[i] = table[state % 65521];
  }
}
void okRandomPlaces(float *table, float *out, int n) { sample<<<capped(n), 128>>>(table, out, n); }

__global__ void untilFound(const int *keys, int *seen, volatile int *found, int n) {
  EACH(i, n) {
    if (*found == 1) return;
    seen[i] = 1;
    if (keys[i] == 7) *found = 1;
  }
}
void okToldToStop(int *keys, int *seen, int *found, int n) { untilFound<<<capped(n), 128>>>(keys, seen, found, n); }

__global__ void secondLimit(float *out, int n, int used) {
  EACH(i, n) {
    if (i >= used) break;
    out[i] = 0;
  }
}
void okNothingLaterEither(float *out, int n, int used) { secondLimit<<<capped(n), 128>>>(out, n, used); }

__device__ float at(const float *row, int i) { return row[i]; }
__global__ void softmaxStart(const float *rows, float *out, int n) {
  const float *row = rows + blockIdx.x * n;
  // CHECK: :[[@LINE+1]]:{{.*}} is read without the test against 'n'
  float most = *(row + threadIdx.x);
  for (int i = threadIdx.x; i < n; i += blockDim.x) most = fmaxf(most, at(row, i));
  out[X] = most;
}
void badGuardInHelper(float *rows, float *out, int count, int n) { softmaxStart<<<count, 128>>>(rows, out, n); }

__global__ void clearSome(float *a, float *out, int some) {
  out[threadIdx.x] = a[threadIdx.x];
  if (threadIdx.x < some) a[threadIdx.x] = 0;
}
void okCountIsNoLength(float *a, float *out, int some) { clearSome<<<1, 128>>>(a, out, some); }

__global__ void twoLengths(char *mask, float *out, int points, int degree) {
  for (int i = threadIdx.x; i < points; i += blockDim.x) mask[i] = 0;
  for (int i = threadIdx.x; i < degree; i += blockDim.x) mask[i] = 1;
  out[threadIdx.x] = mask[threadIdx.x / 64];
}
void okEachHasItsLimit(char *mask, float *out, int points, int degree) { twoLengths<<<1, 64>>>(mask, out, points, degree); }

__global__ void fourEach(float *out, const float *in) {
  // CHECK: :[[@LINE+1]]:{{.*}} a block makes 256 stores for as many elements, but they reach only 67
  for (int k = 0; k < 4; ++k) out[blockIdx.x * 256 + threadIdx.x + k] = in[blockIdx.x * 256 + threadIdx.x + k];
}
void badUnscaledInLoop(float *out, float *in, int rows) { fourEach<<<rows, 64>>>(out, in); }

__global__ void rowFlag(int *flags) { flags[blockIdx.x] = 1; }
void okAllStoreOneFlag(int *flags, int rows, int width) { rowFlag<<<rows, width>>>(flags); }

__global__ void halves(float *work, float *out, int rows, int wide, int narrow) {
  float *second = work + rows * wide;
  out[blockIdx.x * narrow + threadIdx.x] = work[blockIdx.x * wide + threadIdx.x] + second[blockIdx.x * narrow + threadIdx.x];
}
void okPartsOfWorkspace(float *work, float *out, int rows, int wide, int narrow) { halves<<<rows, 8>>>(work, out, rows, wide, narrow); }

__global__ void blend(float *to, const float *from, int toStride, int fromStride) {
  to[blockIdx.x * toStride + threadIdx.x] = from[blockIdx.x * fromStride] + from[blockIdx.x * toStride + threadIdx.x];
}
void okStridesAreEqual(float *to, float *from, int rows, int toStride, int fromStride) {
  if (toStride == fromStride) blend<<<rows, 8>>>(to, from, toStride, fromStride);
}

__global__ void columnSums(float *out, float *parts, int *done) {
  __shared__ bool isLast;
  if (gridDim.y == 1) return;
  parts[blockIdx.y * 64 + threadIdx.x] = 1;
  __threadfence();
  // CHECK: :[[@LINE+1]]:{{.*}} the block is counted as done
  if (threadIdx.x == 0) isLast = atomicAdd(done, 1) == gridDim.y - 1;
  __syncthreads();
  float sum = 0;
  for (int b = 0; isLast && b < gridDim.y; ++b) sum += parts[b * 64 + threadIdx.x];
  if (isLast) out[threadIdx.x] = sum;
}
void badTicketOnlyWhenLarge(float *out, float *parts, int *done, int rows) {
  int shares = min((rows + 4095) / 4096, 128);
  columnSums<<<dim3(1, shares < 8 ? 1 : shares), 64>>>(out, parts, done);
}
// CHECK: 18 analysed, 0 partial, 0 skipped
