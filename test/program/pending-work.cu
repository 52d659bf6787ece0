// Memory and pools that work still needs after its call has returned.
// RUN: %exits 1 launchlint --checks=-cuda-unchecked-launch %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='{{ (error|warning): }}'
#include <vector>
__global__ void twice(int *a) { a[threadIdx.x] *= 2; }

void badFreeElsewhere() {
  cudaStream_t work, other;
  cudaStreamCreate(&work), cudaStreamCreate(&other);
  int *a;
  cudaMallocAsync(&a, 256, work);
  cudaMemsetAsync(a, 0, 256, work);
  twice<<<1, 64, 0, work>>>(a);
  // CHECK: :[[@LINE+1]]:3: warning: 'a' is freed on another stream while 'twice' may still be using it
  cudaFreeAsync(a, other);
}
void okFreeAfterEvent(cudaEvent_t done) {
  cudaStream_t work, other;
  cudaStreamCreate(&work), cudaStreamCreate(&other);
  int *a;
  cudaMallocAsync(&a, 256, work);
  cudaMemsetAsync(a, 0, 256, work);
  twice<<<1, 64, 0, work>>>(a);
  cudaEventRecord(done, work);
  cudaStreamWaitEvent(other, done, 0);
  cudaFreeAsync(a, other);
}

void badRefilled(int *a, cudaStream_t stream) {
  int *staging;
  cudaMallocHost(&staging, 256);
  for (int batch = 0; batch < 100; ++batch) {
    // CHECK: :[[@LINE+1]]:5: warning: the host writes 'staging[0]' while a copy may still be reading it
    staging[0] = batch;
    cudaMemcpyAsync(a, staging, 4, cudaMemcpyHostToDevice, stream);
    twice<<<1, 64, 0, stream>>>(a);
  }
}
void okWaits(int *a, cudaStream_t stream) {
  int *staging;
  cudaMallocHost(&staging, 256);
  for (int batch = 0; batch < 100; ++batch) {
    staging[0] = batch;
    cudaMemcpyAsync(a, staging, 4, cudaMemcpyHostToDevice, stream);
    twice<<<1, 64, 0, stream>>>(a);
    cudaStreamSynchronize(stream);
  }
}
void okOwnSlots(int *a, cudaStream_t stream) {
  int *staging;
  cudaMallocHost(&staging, 400);
  for (int batch = 0; batch < 100; ++batch) {
    staging[batch] = batch;
    cudaMemcpyAsync(a, staging + batch, 4, cudaMemcpyHostToDevice, stream);
    twice<<<1, 64, 0, stream>>>(a);
  }
}
void badReturnedToPool(int *a, cudaStream_t stream) {
  std::vector<int *> pool;
  for (int column = 0; column < 3; ++column) {
    int *staging;
    if (pool.empty()) cudaMallocHost(&staging, 4);
    else staging = pool.back(), pool.pop_back();
    // CHECK: :[[@LINE+1]]:5: warning: the host writes '*staging' while a copy
    *staging = column;
    cudaMemcpyAsync(a, staging, 4, cudaMemcpyHostToDevice, stream);
    twice<<<1, 64, 0, stream>>>(a);
    pool.push_back(staging);
  }
}

__global__ void child() {}
template <int Every> __global__ void parent() {
  // CHECK: :[[@LINE+1]]:{{.*}} warning: more than 2048 threads make this launch
  if (threadIdx.x % Every == 0) child<<<1, 32>>>();
}
__global__ void sparing() { if (threadIdx.x == 0) child<<<1, 32>>>(); }
int main() {
  parent<2><<<64, 256>>>();
  sparing<<<64, 256>>>();
}
// CHECK: 10 analysed, 0 partial, 0 skipped
