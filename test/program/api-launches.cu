// Launches through the driver API and through graphs.
// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %exits 1 launchlint --verbose %s 2>&1 | %{check}
// RUN: %exits 1 launchlint --verbose --cuda-path=none %s 2>&1 | %{check}
#include <cuda.h>

// CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}[cuda-missing-bounds-check]
extern "C" __global__ void byName(float *a) { a[threadIdx.x] = 0; }
// CHECK: :[[@LINE+1]]:{{.*}} error: {{.*}}[cuda-missing-bounds-check]
__global__ void inGraph(float *a) { a[threadIdx.x] = 0; }

CUresult badUnknownKernel(CUfunction f) {
  // CHECK: :[[@LINE+1]]:{{.*}} error: blockDim.z is 128
  return cuLaunchKernel(f, 1, 1, 1, 1, 1, 128, 0, nullptr, nullptr, nullptr);
}

CUresult badConfigured(CUfunction f) {
  CUlaunchConfig config = {1, 70000, 1, 32, 1, 1};
  // CHECK: :[[@LINE+1]]:{{.*}} error: gridDim.y is 70000
  return cuLaunchKernelEx(&config, f, nullptr, nullptr);
}

bool badIgnored(CUfunction f) {
  // The runtime's last error knows nothing of the driver's.
  // CHECK: :[[@LINE+1]]:{{.*}} warning: the status that the launch of the kernel returns is ignored
  cuLaunchKernel(f, 1, 1, 1, 32, 1, 1, 0, nullptr, nullptr, nullptr);
  return cudaGetLastError() == cudaSuccess;
}

CUresult badNamedKernel(CUmodule module) {
  CUfunction f;
  CUdeviceptr a;
  cuModuleGetFunction(&f, module, "byName");
  cuMemAlloc(&a, 100 * sizeof(float));
  void *arguments[] = {&a};
  return cuLaunchKernel(f, 1, 1, 1, 128, 1, 1, 0, nullptr, arguments, nullptr);
}

cudaError_t badNode(cudaGraph_t graph) {
  float *a;
  cudaMalloc(&a, 100 * sizeof(float));
  void *arguments[] = {&a};
  cudaKernelNodeParams node = {(void *)inGraph, dim3(1), dim3(128), 0, arguments};
  cudaGraphNode_t added;
  return cudaGraphAddKernelNode(&added, graph, nullptr, 0, &node);
}

// CHECK: partial: the kernel is loaded at run time, so only the configuration is checked
// CHECK: 2 analysed, 3 partial, 0 skipped
