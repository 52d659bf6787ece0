// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-empty-launch --strict %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} | %{check}
// RUN: %{lint} --cuda-path=none | %{check}
#include <vector>
__global__ void work(int n) {}

// EXPECT: :[[@LINE+1]]:53: error: the grid is empty
void badSmallConstant() { const int n = 100; work<<<n / 128, 128>>>(n); }
// EXPECT: :[[@LINE+1]]:59: warning: the grid can be empty
void badEmptyVector(const std::vector<float> &v) { work<<<(v.size() + 63) / 64, 64>>>(v.size()); }
// EXPECT: :[[@LINE+1]]:30: error: the grid is empty
void badZeroDepth() { work<<<dim3(4, 4, 0), 64>>>(0); }
// EXPECT: :[[@LINE+1]]:66: error: the grid is empty
void badLastHalving() { for (int n = 512; n >= 1; n /= 2) work<<<n / 2, 32>>>(n); }
void okReturnsEarly(const std::vector<float> &v) { if (v.empty()) return; work<<<(v.size() + 63) / 64, 64>>>(0); }
void okAtLeastOne(int n) { work<<<max(1, n / 128), 128>>>(n); }
void okPlusOne(unsigned n) { work<<<n / 128 + 1, 128>>>(n); }
