// An overflow is shown with a size whose data a device can hold.
// RUN: %exits 1 launchlint --strict --checks='-*,cuda-index-overflow' %s 2>&1 | FileCheck %s
// CHECK: warning: this index can overflow 32 bits
// CHECK: note: with rows = 20000000 in

__global__ void clear(float *out) { out[blockIdx.x * 256 + threadIdx.x] = 0; }
void clearRows(float *out, int rows) { clear<<<rows, 256>>>(out); }
