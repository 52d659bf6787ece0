// A block's total that only its first warp holds.
// RUN: %exits 1 launchlint --no-fold --checks=-cuda-unchecked-launch %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='{{ (error|warning): }}'
// RUN: launchlint inspect --format=json %s > %t.json && %python %S/reports.py all-finish %t.json
// RUN: %exits 1 launchlint probe --dry-run --checks=-*,cuda-reduction-block-size %s | grep 'no block size serves as a control'
#define T threadIdx.x
#define LANE (T % 32)

__device__ float ofWarp(float v) {
  for (int gap = 16; gap > 0; gap /= 2) v += __shfl_xor_sync(~0u, v, gap);
  return v;
}
enum Ending { FirstWarp, ZerosElsewhere, EveryWarp, Broadcast };
template <Ending How> __device__ float ofBlock(float v) {
  __shared__ float parts[32], whole;
  v = ofWarp(v);
  if (LANE == 0) parts[T / 32] = v;
  __syncthreads();
  if (How == EveryWarp) return ofWarp(LANE < blockDim.x / 32 ? parts[LANE] : 0);
  if (How == ZerosElsewhere) return ofWarp(T < blockDim.x / 32 ? parts[LANE] : 0);
  if (T < 32) v = ofWarp(T < blockDim.x / 32 ? parts[T] : 0);
  if (How == FirstWarp) return v;
  if (T == 0) whole = v;
  __syncthreads();
  return whole;
}

template <Ending How> __global__ void centre(const float *in, float *out, int width) {
  const float *row = in + blockIdx.x * width;
  float sum = 0;
  for (int i = T; i < width; i += blockDim.x) sum += row[i];
  const float mean = ofBlock<How>(sum) / width;
  // CHECK: :[[@LINE+1]]:{{.*}} warning: only the first warp has the block's total, but every warp computes 'out[blockIdx.x * width + i]' as if it had [cuda-reduction-block-size]
  for (int i = T; i < width; i += blockDim.x) out[blockIdx.x * width + i] = row[i] - mean;
}
void badFirstWarp(float *in, float *out, int rows, int width) { centre<FirstWarp><<<rows, 128>>>(in, out, width); }
void okEveryWarp(float *in, float *out, int rows, int width) { centre<EveryWarp><<<rows, 128>>>(in, out, width); }
void okBroadcast(float *in, float *out, int rows, int width) { centre<Broadcast><<<rows, 128>>>(in, out, width); }

__global__ void scale(float *a, float tiny) {
  const float own = a[T];
  // CHECK: :[[@LINE+1]]:{{.*}} warning: only the first warp has the block's total
  a[T] = own * rsqrtf(ofBlock<ZerosElsewhere>(own * own) + tiny);
}
void badZeros(float *a, float tiny) { scale<<<1, 256>>>(a, tiny); }

__global__ void keepTotal(float *a, float *total) {
  const float sum = ofBlock<FirstWarp>(a[T]);
  a[T] = 2 * a[T] + (T == 0 ? sum : 0);
  if (T < 4) total[T] = sum;
}
void okUsedByHolders(float *a, float *total) { keepTotal<<<1, 256>>>(a, total); }

template <bool Backward> __global__ void scan(float *a) {
  __shared__ float parts[32];
  auto Along = [](float v) {
    for (int gap = 1; gap < 32; gap *= 2) {
      const float other = Backward ? __shfl_down_sync(~0u, v, gap) : __shfl_up_sync(~0u, v, gap);
      if (Backward ? LANE + gap < 32 : LANE >= gap) v += other;
    }
    return v;
  };
  const int warp = T / 32, warps = blockDim.x / 32, before = Backward ? warp + 1 : warp - 1;
  const float own = Along(a[T]);
  if (LANE == (Backward ? 0 : 31)) parts[warp] = own;
  __syncthreads();
  if (warp == 0) parts[T] = Along(T < warps ? parts[T] : 0);
  __syncthreads();
  a[T] = own + (before >= 0 && before < warps ? parts[before] : 0);
}
void okForward(float *a) { scan<false><<<1, 256>>>(a); }
void okBackward(float *a) { scan<true><<<1, 64>>>(a); }
// CHECK: 7 analysed, 0 partial, 0 skipped
