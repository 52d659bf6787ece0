// Without its tools the probe says so, exits with 2 and reports nothing.
// RUN: %exits 2 launchlint probe --cuda-path=none %s 2>&1 | FileCheck %s --check-prefix=NVCC --implicit-check-not=confirmed
// RUN: %if nvcc %{ %exits 2 env CUDA_VISIBLE_DEVICES=-1 launchlint probe %s 2>&1 | FileCheck %s --check-prefix=GPU --implicit-check-not=confirmed %}
// NVCC: error: cannot probe without nvcc
// GPU: error: cannot probe without a GPU: {{.+}}

// RUN: %exits 2 launchlint --sweep %s 2>&1 | FileCheck %s --check-prefix=LINT
// RUN: %exits 2 launchlint %s --run true 2>&1 | FileCheck %s --check-prefix=LINT
// RUN: %exits 2 launchlint probe %s --run 2>&1 | FileCheck %s --check-prefix=COMMAND
// RUN: %exits 2 launchlint probe --dry-run --sweep %s 2>&1 | FileCheck %s --check-prefix=BOTH
// LINT: belong to 'launchlint probe'
// COMMAND: --run needs a command
// BOTH: --dry-run excludes

__global__ void nothing() {}
void run() { nothing<<<1, dim3(1, 1, 128)>>>(); }
