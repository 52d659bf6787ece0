// A template has one instance for each lambda that it is given.
// RUN: %exits 1 launchlint --checks=-cuda-unchecked-launch %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='{{ (error|warning): }}'
template <int N, typename F> __device__ void each(F step) { for (int i = 0; i < N; i++) step(i); }

template <int N> __global__ void sum(const float *a, float *b) {
  float first[N], second[N];
  each<N>([&](int i) { first[i] = a[i]; });
  each<N>([&](int i) { second[i] = a[N + i]; });
  each<N>([&](int i) { b[threadIdx.x * N + i] = first[i] + second[i]; });
}
void okThree(float *a, float *b) { sum<4><<<1, 64>>>(a, b); }

__global__ void shifted(const float *a, float *b) {
  float own[4];
  // CHECK: :[[@LINE+1]]:{{.*}} 'own[i + 1]' is written past the end of 'own'
  each<4>([&](int i) { own[i + 1] = a[i]; });
  each<4>([&](int i) { b[threadIdx.x * 4 + i] = a[i]; });
}
void badFirstOfTwo(float *a, float *b) { shifted<<<1, 64>>>(a, b); }
// CHECK: 2 analysed, 0 partial, 0 skipped
