"""Runs generated kernels on the CPU before and after `--fix`, for many sizes."""

import itertools
import re
import subprocess
import sys
from pathlib import Path

KERNEL = """__global__ void k{0}(float *a, int w, int h) {{
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  {guard}a[{index}] = {value};
}}
void run{0}(int w, int h) {{
  float *a;
  cudaMalloc(&a, {count} * sizeof(float));
  k{0}<<<dim3({columns}, (h + 3) / 4), dim3(8, 4)>>>(a, w, h);
}}
"""
PARTS = {
    "guard": ["", "if (x < w && y < h) ", "if (y < h) "],
    "index": ["y * w + x", "y * h + x", "y * (gridDim.x * 8) + x"],
    "value": ["x + 100 * y"],
    "count": ["w * h", "(w + 7) / 8 * 8 * ((h + 3) / 4 * 4)"],
    "columns": ["(w + 7) / 8", "w / 8"],
}
# Prints, for each kernel and size, whether it was right to begin with and what it wrote.
HARNESS = """#include <cstdio>
#include <cstdlib>
#include <vector>
#define __global__
struct dim3 { unsigned x, y; dim3(unsigned x = 1, unsigned y = 1) : x(x), y(y) {} };
dim3 gridDim, blockDim, blockIdx, threadIdx;
constexpr int cudaSuccess = 0;
int cudaGetLastError() { return 0; }
int cudaPeekAtLastError() { return 0; }
const char *cudaGetErrorString(int) { return ""; }
std::vector<float> memory;
size_t length;
void cudaMalloc(float **a, size_t bytes) {
  memory.assign(4096, -1), length = bytes / sizeof(float), *a = memory.data();
}
template <class Kernel> void launch(Kernel k, dim3 grid, dim3 block, float *a, int w, int h) {
  gridDim = grid, blockDim = block;
  for (blockIdx.y = 0; blockIdx.y < grid.y; ++blockIdx.y)
    for (blockIdx.x = 0; blockIdx.x < grid.x; ++blockIdx.x)
      for (threadIdx.y = 0; threadIdx.y < block.y; ++threadIdx.y)
        for (threadIdx.x = 0; threadIdx.x < block.x; ++threadIdx.x) k(a, w, h);
}
#include "kernels.inc"
int main() {
  for (auto run : {RUNS})
    for (int w : {8, 9, 13, 16, 24}) for (int h : {4, 6, 8, 16, 17}) {
      run(w, h);
      int stray = 0, written = 0;
      for (size_t i = 0; i < memory.size(); ++i) {
        const int value = memory[i];
        stray += value >= 0 && i >= length;
        written += value >= 0 && i < length && value % 100 < w && value / 100 < h;
      }
      printf("%d %d", stray > 0, written < w * h);
      for (size_t i = 0; i < length; ++i) printf(" %g", memory[i]);
      puts("");
    }
}
"""
SIZES = 25


def run_on_cpu(folder, count):
    text = (folder / "kernels.cu").read_text()
    (folder / "kernels.inc").write_text(re.sub(r"(\w+)<<<(.*)>>>\(", r"launch(\1, \2, ", text))
    runs = ", ".join(f"run{number}" for number in range(count))
    (folder / "harness.cc").write_text(HARNESS.replace("RUNS", runs))
    subprocess.run(["c++", "harness.cc", "-o", "harness"], cwd=folder, check=True)
    for name in ("harness.cc", "kernels.inc"):
        (folder / name).unlink()  # It would count as another user of the kernels.
    return subprocess.check_output(folder / "harness", text=True).splitlines()


def main():
    folder = Path(sys.argv[1])
    cases = [dict(zip(PARTS, each, strict=True)) for each in itertools.product(*PARTS.values())]
    (folder / "kernels.cu").write_text(
        "".join(KERNEL.format(number, **case) for number, case in enumerate(cases))
    )
    before = run_on_cpu(folder, len(cases))
    subprocess.run(["launchlint", "--fix", "kernels.cu"], cwd=folder, check=False)
    after = run_on_cpu(folder, len(cases))
    mended = set()
    for line, (old, new) in enumerate(zip(before, after, strict=True)):
        case = cases[line // SIZES]
        if old.startswith("0 0"):
            assert new == old, f"a right result changed: {case}"
        assert new[0] <= old[0], f"a fix makes threads stray: {case}"
        if new.startswith("0 0") and new != old:
            mended.add(line // SIZES)
    assert len(mended) >= 4, mended


main()
