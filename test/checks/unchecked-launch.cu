// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --no-fold --checks=-*,cuda-unchecked-launch %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} | %{check}
// RUN: %{lint} --cuda-path=none | %{check}
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#define CHECK(call) do { if ((call) != cudaSuccess) std::abort(); } while (0)
#define LAUNCH(kernel, n) do { kernel<<<n, 32>>>(); CHECK(cudaGetLastError()); } while (0)
#ifdef DEBUG_LAUNCHES
#define CHECK_IN_DEBUG() CHECK(cudaGetLastError())
#else
#define CHECK_IN_DEBUG()
#endif
__global__ void step() {}
void checkElsewhere(const char *file, int line);
void record(cudaError_t status);
extern bool verbose;
struct Checker { ~Checker() { CHECK(cudaGetLastError()); } };

// EXPECT: :[[@LINE+1]]:32: warning: the launch of 'step' is not checked for errors
void badStoredAndForgotten() { step<<<1, 32>>>(); cudaError_t status = cudaGetLastError(); }
// EXPECT: :[[@LINE+1]]:35: warning: the launch of 'step' is not checked for errors
void badClearedBeforeTheCheck() { step<<<1, 32>>>(); cudaGetLastError(); CHECK(cudaGetLastError()); }
// EXPECT: :[[@LINE+1]]:54: warning: the launch of 'step' is not checked for errors
void badCheckedBefore() { CHECK(cudaGetLastError()); step<<<1, 32>>>(); }
void badOneArm(int n) {
  // EXPECT: :[[@LINE+1]]:3: warning: the launch of 'step' is not checked for errors
  step<<<1, 32>>>();
  if (n > 8) CHECK(cudaGetLastError());
}
// EXPECT: :[[@LINE+1]]:32: warning: the status that the launch of 'step' returns is ignored
void badIgnoredReturnValue() { cudaLaunchKernel((void *)step, dim3(1), dim3(32), nullptr, 0, nullptr); }
void okReturnValue() { CHECK(cudaLaunchKernel((void *)step, dim3(1), dim3(32), nullptr, 0, nullptr)); }
void okAfterLoop(int n) { for (int i = 0; i < n; ++i) step<<<1, 32>>>(); CHECK(cudaPeekAtLastError()); }
void okInsideMacro() { LAUNCH(step, 4); }
void okPassedOn() { step<<<1, 32>>>(); record(cudaGetLastError()); }
void okCheckerElsewhere() { step<<<1, 32>>>(); checkElsewhere(__FILE__, __LINE__); }
void okDebugBuildOnly() { step<<<1, 32>>>(); CHECK_IN_DEBUG(); }
void okDebugFlagOnly() { step<<<1, 32>>>(); if (verbose) CHECK(cudaGetLastError()); }
void okDestructor() { Checker checker; step<<<1, 32>>>(); }
void okOutParameter(cudaError_t *status) { step<<<1, 32>>>(); *status = cudaGetLastError(); }
static void okCalledThroughPointer() { step<<<1, 32>>>(); }
static void okHandedOut() { step<<<1, 32>>>(); }
auto chooseStep() { return okHandedOut; }
void callsAndChecks() { auto chosen = okCalledThroughPointer; chosen(); CHECK(cudaGetLastError()); }
void okThrown() {
  step<<<1, 32>>>();
  if (auto status = cudaGetLastError()) throw std::runtime_error(cudaGetErrorString(status));
}

#ifdef DEBUG_LAUNCHES
#define CHECK_ELSEWHERE_IN_DEBUG checkElsewhere( __FILE__, __LINE__ )
#define LOG_IN_DEBUG(n) logValue(__FILE__, __LINE__, n)
#else
#define CHECK_ELSEWHERE_IN_DEBUG
#define LOG_IN_DEBUG(n)
#endif
void okDebugCheckerElsewhere() { step<<<1, 32>>>(); CHECK_ELSEWHERE_IN_DEBUG; }
// EXPECT: :[[@LINE+1]]:{{.*}} warning: the launch of 'step' is not checked for errors
void badDebugLog(int n) { step<<<1, 32>>>(); LOG_IN_DEBUG(n); }
// RUN: launchlint inspect %s | grep -B2 "okHandedOut (" | grep "launch of .*: analysed"
// RUN: launchlint inspect %s | grep -B2 "okCalledThroughPointer (" | grep "launch of .*: analysed"
