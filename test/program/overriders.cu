// A virtual call on an object of unknown class may go to any overrider, unless
// its arguments show that another is meant.
// RUN: %exits 1 launchlint --checks=-cuda-unchecked-launch %s 2>&1 | FileCheck %s --implicit-check-not='{{ (error|warning): }}'
#include <vector>

__global__ void halve(float *a) { a[threadIdx.x] /= 2; }
struct Stage {
  virtual void apply(float *a, int threads) {}
};
struct GpuStage : Stage {
  // CHECK: :[[@LINE+1]]:{{.*}} the block is 2048 threads
  void apply(float *a, int threads) override { halve<<<1, threads>>>(a); }
};

void onHost(Stage &stage) {
  std::vector<float> values(32);
  stage.apply(values.data(), 32);
}
void badOnDevice(Stage &stage, float *a) { stage.apply(a, 2048); }

// Two classes keep different things at one offset.
struct Step {
  virtual void run() {}
};
struct Listing : Step {
  std::vector<float> onHost;
  float *onDevice;
  void run() override { cudaMemcpy(onDevice, onHost.data(), 4, cudaMemcpyHostToDevice), halve<<<1, 32>>>(onDevice); }
};
struct Plain : Step {
  float *onDevice;
  void run() override { halve<<<1, 64>>>(onDevice); }
};
struct Later : Step {
  std::vector<float> onHost;
  float *onDevice;
  void run() override { cudaMemcpy(onDevice, onHost.data(), 4, cudaMemcpyHostToDevice), halve<<<1, 96>>>(onDevice); }
};
void okAnyClass(Step &step) { step.run(); }
// CHECK: 4 analysed, 0 partial, 0 skipped
