// Graphs, cooperative grids, and copies of rows and symbols. Functions named bad* are reported, and ok* are left alone.
// RUN: %exits 1 launchlint --no-fold --checks=-cuda-unchecked-launch,-cuda-small-grid %s 2>&1 \
// RUN:   | FileCheck %s --implicit-check-not='{{ (error|warning): }}'
#define X (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void produce(float *a) { a[X] = 1; }
__global__ void consume(const float *a, float *b) { b[X] = a[X]; }
static void connect(cudaGraph_t graph, float *a, float *read, float *b, size_t edges) {
  void *first[] = {&a}, *second[] = {&read, &b};
  cudaKernelNodeParams producer = {(void *)produce, dim3(1), dim3(64), 0, first, nullptr};
  cudaKernelNodeParams consumer = {(void *)consume, dim3(1), dim3(64), 0, second, nullptr};
  cudaGraphNode_t produced, consumed;
  cudaGraphAddKernelNode(&produced, graph, nullptr, 0, &producer);
  // CHECK: :[[@LINE+1]]:{{.*}} warning: 'consume' and 'produce' both use 'a', and no edge of the graph orders them
  cudaGraphAddKernelNode(&consumed, graph, &produced, edges, &consumer);
}
void badNoEdge(cudaGraph_t graph, float *a, float *b) { connect(graph, a, a, b, 0); }
void okEdge(cudaGraph_t graph, float *a, float *b) { connect(graph, a, a, b, 1); }
void okOtherHalf(cudaGraph_t graph, float *a, float *b) { connect(graph, a, a + 64, b, 0); }

static void cooperate(float *a, int blocks) {
  void *arguments[] = {&a};
  // CHECK: :[[@LINE+1]]:{{.*}} error: the cooperative grid has 9000 blocks
  cudaLaunchCooperativeKernel((void *)produce, blocks, 256, arguments);
}
void badTooMany(float *a) { cooperate(a, 9000); }
void okResident(float *a) { cooperate(a, 100); }

__constant__ float gains[4];
__global__ void amplify(float *image, size_t pitch) { ((float *)((char *)image + blockIdx.x * pitch))[threadIdx.x] *= gains[threadIdx.x % 4]; }
template <int Unit, int Gains> static void amplified(const float *host) {
  const int width = 96, height = 10;
  float *image;
  size_t pitch;
  cudaMallocPitch(&image, &pitch, width * sizeof(float), height);
  // CHECK: :[[@LINE+1]]:{{.*}} error: this copy ends at byte 32 of 'gains', which has 16
  cudaMemcpyToSymbol(gains, host, Gains * sizeof(float));
  if (Unit == 1)
    // CHECK: :[[@LINE+1]]:{{.*}} warning: 'width' counts the elements in a row of 'image'
    cudaMemcpy2D(image, pitch, host, width * 4, width, height, cudaMemcpyHostToDevice);
  else
    cudaMemcpy2D(image, pitch, host, width * 4, width * 4, height, cudaMemcpyHostToDevice);
  amplify<<<height, width>>>(image, pitch);
}
void badWidth(const float *host) { amplified<1, 4>(host); }
void badSymbol(const float *host) { amplified<4, 8>(host); }
void okCopies(const float *host) { amplified<4, 4>(host); }
