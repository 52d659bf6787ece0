// RUN: %exits 1 launchlint %s | FileCheck %s --implicit-check-not=error: \
// RUN:   --implicit-check-not=warning:
// RUN: %exits 1 launchlint %s --unused-nolint --checks=-cuda-swapped-stride \
// RUN:   | FileCheck %s --check-prefixes=CHECK,UNUSED \
// RUN:   --implicit-check-not=error: --implicit-check-not=warning:

__global__ void mark(int *a) { atomicAdd(a, 1); }

cudaError_t sameLine(int *a) {
  mark<<<1, 2048>>>(a); // NOLINT
  return cudaGetLastError();
}

cudaError_t nextLine(int *a) {
  // NOLINTNEXTLINE(google-runtime-int, cuda-block-*): a reason
  mark<<<1, 2048>>>(a);
  return cudaGetLastError();
}

// NOLINTBEGIN(cuda-block-limit)
cudaError_t block(int *a) {
  mark<<<1, 2048>>>(a);
  return cudaGetLastError();
}
// NOLINTEND(cuda-block-limit)

cudaError_t otherCheck(int *a) {
  // CHECK-DAG: :[[@LINE+2]]:{{.*}} error: {{.*}} [cuda-block-limit]
  // UNUSED-DAG: :[[@LINE+1]]:28: warning: there is no 'cuda-grid-limit' finding
  mark<<<1, 2048>>>(a); // NOLINT(cuda-grid-limit)
  return cudaGetLastError();
}

__global__ void inKernel(float *a, int n) {
  a[blockIdx.x * 256 + threadIdx.x] = 0; // NOLINT(cuda-missing-bounds-check)
}
__global__ void atLaunch(float *a, int n) {
  a[blockIdx.x * 256 + threadIdx.x] = 0;
}
// NOLINTNEXTLINE(cuda-missing-bounds-check)
__global__ void atHead(float *a, int n) {
  a[blockIdx.x * 256 + threadIdx.x] = 0;
}
__global__ void bare_head(float *a, int n) { // NOLINT
  // CHECK-DAG: :[[@LINE+1]]:3: warning: {{.*}} [cuda-missing-bounds-check]
  a[blockIdx.x * 256 + threadIdx.x] = 0;
}

cudaError_t unguarded(float *a, int n) {
  inKernel<<<(n + 255) / 256, 256>>>(a, n);
  atLaunch<<<(n + 255) / 256, 256>>>(a, n); // NOLINT(cuda-missing-*)
  atHead<<<(n + 255) / 256, 256>>>(a, n);
  bare_head<<<(n + 255) / 256, 256>>>(a, n);
  return cudaGetLastError();
}

// Other tools' checks, and checks that are off, are never called unused.
// NOLINT(misc-unused-parameters, cuda-swapped-stride)

// UNUSED-DAG: :[[@LINE+1]]:4: warning: {{.*}} did you mean 'cuda-block-limit'
// NOLINT(cuda-blok-limit)

// CHECK-DAG: :[[@LINE+1]]:4: error: {{.*}} silences nothing [launchlint-nolint]
// NOLINTBEGIN(cuda-block-limit)
cudaError_t neverEnded(int *a) {
  // CHECK-DAG: :[[@LINE+1]]:{{.*}} error: {{.*}} [cuda-block-limit]
  mark<<<1, 2048>>>(a);
  return cudaGetLastError();
}
// CHECK-DAG: :[[@LINE+1]]:4: error: {{.*}} follows no {{.*}} [launchlint-nolint]
// NOLINTEND(cuda-*)
// NOLINTEND(misc-unused-parameters)
