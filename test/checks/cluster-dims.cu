// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-cluster-dims %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} 2>&1 | %{check}
// RUN: %{lint} --cuda-path=none 2>&1 | %{check}
// RUN: %{lint} --arch=sm_80 | grep "'pairs' is launched in clusters, which sm_80 does not have"
#define X (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void __cluster_dims__(2, 1, 1) pairs(float *a, int n) { if (X < n) a[X] = 0; }
__global__ void plain(float *a) {}

// EXPECT: :[[@LINE+1]]:{{[0-9]+}}: error: the grid has 3 blocks along x, which is no multiple of the cluster's 2
void badOdd(float *a) { pairs<<<3, 64>>>(a, 192); }
// EXPECT: :[[@LINE+1]]:{{[0-9]+}}: warning: the grid has {{[0-9]+}} blocks along x
void badRoundedUp(float *a, int n) { pairs<<<(n + 63) / 64, 64>>>(a, n); }
void okEven(float *a, int n) { pairs<<<(n + 127) / 128 * 2, 64>>>(a, n); }

template <int Blocks, int Side, bool OptIn> void inClusters(float *a) {
  if (OptIn) cudaFuncSetAttribute(plain, cudaFuncAttributeNonPortableClusterSizeAllowed, 1);
  cudaLaunchAttribute cluster;
  cluster.id = cudaLaunchAttributeClusterDimension;
  cluster.val.clusterDim = {Side, 1, 1};
  cudaLaunchConfig_t config = {};
  config.gridDim = Blocks, config.blockDim = 64;
  config.attrs = &cluster, config.numAttrs = 1;
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: error: a cluster has 32 blocks; the limit is 16
  cudaLaunchKernelEx(&config, plain, a);
}
void okEight(float *a) { inClusters<32, 8, false>(a); }
void okOptedIn(float *a) { inClusters<32, 16, true>(a); }
void badTooLarge(float *a) { inClusters<32, 32, true>(a); }

__global__ void __cluster_dims__(4, 4, 1) sixteen(float *a) {}
// EXPECT: :[[@LINE+1]]:{{[0-9]+}}: error: a cluster has 16 blocks; the limit is 8 without opting in
void badNoOptIn(float *a) { sixteen<<<dim3(4, 4), 64>>>(a); }
// EXPECT: analysed, 0 partial, 0 skipped
