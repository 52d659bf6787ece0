// Each launch hides an illegal block, or a missing guard, behind one construct.
// RUN: %exits 1 launchlint --verbose --checks=-*,cuda-block-limit,cuda-missing-bounds-check %s 2> %t \
// RUN:   | FileCheck %s --implicit-check-not='{{warning|error}}:'
// RUN: FileCheck %s --check-prefix=SUMMARY < %t
#include <algorithm>
#include <utility>

__global__ void work(int n) {}

struct Functor {
  int threads;
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the block is 1025 threads
  void operator()() const { work<<<1, threads>>>(0); }
};
void functor() { Functor{1025}(); }

class Base {
protected:
  explicit Base(int side) : block(side, side) {}
  dim3 block;
};
struct Derived : Base {
  Derived() : Base(33) {}
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the block is 1089 threads
  void run() { work<<<1, block>>>(0); }
};
void inherited() { Derived().run(); }

template <class... Args> void forward(void (*kernel)(Args...), int threads, Args &&...args) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the block is 1026 threads
  kernel<<<1, threads>>>(std::forward<Args>(args)...);
}
void variadic() { forward(work, 1026, 0); }

#define DISPATCH(wide, ...)                                                    \
  [&] {                                                                        \
    if (wide) { using type = double; __VA_ARGS__(); }                          \
    else { using type = float; __VA_ARGS__(); }                                \
  }()
void dispatched(bool wide) {
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the block is 2048 threads
  DISPATCH(wide, [&] { work<<<1, 256 * sizeof(type)>>>(0); });
}

static std::pair<int, int> plan(int threads = 1027) { return {1, threads}; }
void bindings() {
  auto [blocks, threads] = plan();
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the block is 1027 threads
  work<<<blocks, threads>>>(0);
}

void extended() {
  cudaLaunchConfig_t config = {};
  config.gridDim = 1;
  config.blockDim = 1028;
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the block is 1028 threads
  cudaLaunchKernelEx(&config, work, 0);
}

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the block is 1029 threads
void unknownKernel(void (*kernel)()) { kernel<<<1, 1029>>>(); }

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the block is 1030 threads
template <class T> void neverInstantiated(T *data) { work<<<1, 1030>>>(0); }

// CHECK: :[[@LINE+1]]:{{[0-9]+}}: error: the block is 1031 threads
__global__ void parent() { work<<<1, 1031>>>(0); }

static __global__ void declaredFirst(float *a);
void declared(float *a, int n) { declaredFirst<<<n / 64 + (n % 64 != 0), 64>>>(a); }
static __global__ void declaredFirst(float *a) {
#ifdef __CUDA_ARCH__
  // CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: 'a[blockIdx.x * 64 + threadIdx.x]' is written past
  a[blockIdx.x * 64 + threadIdx.x] = 0;
#endif
}

struct View {
  float *data;
  __device__ float &operator[](int i) { return data[i]; }
};
// CHECK: :[[@LINE+1]]:{{[0-9]+}}: warning: 'view[blockIdx.x * blockDim.x + threadIdx.x]' is written past
__global__ void accessor(View view) { view[blockIdx.x * blockDim.x + threadIdx.x] = 0; }
void viewed(float *a, int n) { accessor<<<(n + 63) >> 6, 64>>>(View{a}); }

// SUMMARY: partial 'kernel': the kernel is a function pointer whose target is not known
// SUMMARY: 11 launches in 1 file: 10 analysed, 1 partial, 0 skipped
