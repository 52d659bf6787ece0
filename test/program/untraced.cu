// Objects whose state is only partly seen.
// RUN: %exits 1 launchlint --checks=-cuda-unchecked-launch %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='{{ (error|warning): }}'
#define X (blockIdx.x * blockDim.x + threadIdx.x)
__global__ void guarded(float *a, int n) { int i = X; if (i < n) a[i] = 0; }

void readSetting(const char *name, int *value);
class Backend {
  int count;
public:
  Backend() { readSetting("count", &count); }
  // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[cuda-grid-coverage]
  void badFloor(float *a) { guarded<<<count / 128, 128>>>(a, count); }
};

struct Geometry { int angles; };
float *anglesOf(const Geometry *geometry) {
  float *angles = nullptr;
  if (geometry) cudaMalloc(&angles, geometry->angles * sizeof(float));
  return angles;
}
void okUsedAlready(const Geometry *geometry) {
  const int n = geometry->angles;
  guarded<<<(n + 127) / 128, 128>>>(anglesOf(geometry), n);
}

struct Plain { int width, levels; };
struct Extended { int levels; };
void okTwoObjects(const Plain &plain, const Extended &wide) {
  float *scratch;
  cudaMalloc(&scratch, plain.width * plain.levels * sizeof(float));
  const int n = plain.width * plain.levels * wide.levels;
  guarded<<<(n + 127) / 128, 128>>>(scratch, n);
}

__global__ void butterflies(float *data, int n) {
  __shared__ float staged[256];
  const int own = threadIdx.x;
  for (int groups = 1; groups < n; groups <<= 1) {
    const int half = n / groups / 2, at = own / half * 2 * half + own % half;
    const float a = groups == 1 ? data[at] : staged[at], b = groups == 1 ? data[at + half] : staged[at + half];
    if (groups == n >> 1) {
      data[at] = a + b;
      data[at + half] = a - b;
    } else {
      staged[at] = a + b;
      staged[at + half] = a - b;
      __syncthreads();
    }
  }
}
void okBarrierInLoop(float *data) { butterflies<<<1, 128>>>(data, 256); }

void badEventTooEarly(float *frame, cudaStream_t stream, float *seen) {
  float *pinned[2];
  cudaEvent_t fetched[2];
  for (int k = 0; k < 2; ++k) {
    cudaMallocHost(&pinned[k], 512);
    cudaEventCreate(&fetched[k]);
  }
  for (int turn = 0; turn < 3; ++turn) {
    guarded<<<1, 128, 0, stream>>>(frame, 128);
    cudaEventRecord(fetched[turn % 2], stream);
    cudaMemcpyAsync(pinned[turn % 2], frame, 512, cudaMemcpyDeviceToHost, stream);
    if (cudaEventSynchronize(fetched[turn % 2]) != cudaSuccess) break;
    // CHECK: :[[@LINE+1]]:{{.*}} warning: {{.*}}[cuda-missing-synchronize]
    seen[turn] = pinned[turn % 2][0];
  }
}

__global__ void clearTiles(float *rows, int count, int tiles) {
  for (int row = 0; row < count; ++row) rows[(row * tiles + blockIdx.x) * 32 + threadIdx.x] = 0;
}
void okWholeTiles(float *rows, int count, int n) {
  const int tiles = (n + 31) / 32;
  clearTiles<<<tiles, 32>>>(rows, count, tiles);
}

template <bool Stores> __global__ void optional(long *result) { if (Stores) *result = 1; }
struct Table { void (*kernels[2])(long *); };
void fill(Table &table) { table.kernels[0] = optional<false>, table.kernels[1] = optional<true>; }
static void dispatch(const Table &table, long *result) { table.kernels[result ? 1 : 0]<<<1, 1>>>(result); }
void okNoResult(const Table &table) { dispatch(table, nullptr); }
// CHECK: 7 launches in 1 file: 7 analysed
