// A constant whose initialiser did not parse is unknown, and so is what follows from it.
// RUN: launchlint --checks=-cuda-unchecked-launch %s 2>&1 | FileCheck %s
// CHECK-COUNT-2: partial 'idle': the block depends on
// CHECK: 0 errors, 0 warnings, 0 remarks; 6 launches in 1 file: 4 analysed, 2 partial
__global__ void idle() {}
template <class T> void start() {
  constexpr int lanes = FROM_A_MISSING_HEADER;
  constexpr int half = lanes / 2;
  idle<<<1, lanes>>>();
  idle<<<1, half>>>();
}
void run() { start<float>(); idle<<<1, 32>>>(); }

// A broken expression after a launch is not taken for its check.
// RUN: %exits 1 launchlint --no-fold %s | grep "launch of 'unchecked' is not checked"
__global__ void unchecked() {}
int afterwards(Missing tensor) { unchecked<<<1, 32>>>(); return tensor.kind() == 1; }

// Without its header, a test macro makes functions of one name. Each is still read.
TEST(Suite, First) { idle<<<1, 32>>>(); }
TEST(Suite, Second) { idle<<<1, 64>>>(); }
