// A host loop of one trip leaves exact values, so this grid is the tensor's rows.
// RUN: launchlint inspect %s | FileCheck %s
// CHECK: assumed: 'out[blockIdx.x * width + threadIdx.x]' stays within 'out' (line 6): assuming each {{.*}} is from 1 to
#include <torch/extension.h>
__global__ void clearRows(float *out, long width) {
  if (threadIdx.x < width) out[blockIdx.x * width + threadIdx.x] = 0;
}
void clear(const at::Tensor &in) {
  TORCH_CHECK(in.dim() == 2);
  at::Tensor out = at::empty_like(in);
  long rows = 1;
  for (long i = 0; i < 1; ++i) rows *= in.size(i);
  clearRows<<<rows, 64>>>(out.data_ptr<float>(), in.size(1));
}
