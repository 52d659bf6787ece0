// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-default-stream %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} 2>&1 | %{check}
// RUN: %{lint} --cuda-path=none 2>&1 | %{check}
// RUN: %{lint} -- --default-stream per-thread | FileCheck %s --check-prefix=PER-THREAD
#define X (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void work(float *a) { a[X] += 1; }
static cudaStream_t nonBlocking() {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

void badMemset(float *a, cudaStream_t stream) {
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: warning: this memset runs on the default stream, but 'work' uses the same data on another
  cudaMemsetAsync(a, 0, 256);
  work<<<1, 64, 0, stream>>>(a);
}
void badCopyBack(float *a, float *host) {
  work<<<1, 64, 0, nonBlocking()>>>(a);
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: warning: this copy runs on the default stream
  cudaMemcpy(host, a, 256, cudaMemcpyDeviceToHost);
}
void badWaitsForOtherEvent(float *a, float *host) {
  cudaStream_t stream = nonBlocking();
  cudaEvent_t early;
  cudaEventCreate(&early);
  cudaEventRecord(early, 0);
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: warning: 'work' runs on the default stream
  work<<<1, 64>>>(a);
  cudaStreamWaitEvent(stream, early, 0);
  cudaMemcpyAsync(host, a, 256, cudaMemcpyDeviceToHost, stream);
}
void badCapture(float *a) {
  cudaGraph_t graph;
  cudaStream_t stream = nonBlocking();
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  // EXPECT: :[[@LINE+1]]:{{[0-9]+}}: warning: 'work' runs on the default stream
  work<<<1, 64>>>(a);
  cudaStreamEndCapture(stream, &graph);
}

void okBlockingStream(float *a, float *host) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaMemset(a, 0, 256);
  work<<<1, 64, 0, stream>>>(a);
  // PER-THREAD: :[[@LINE+1]]:3: warning: this copy runs on the default stream
  cudaMemcpy(host, a, 256, cudaMemcpyDeviceToHost);
}
void okJoined(float *a, float *host) {
  cudaStream_t stream = nonBlocking();
  cudaEvent_t done;
  cudaEventCreate(&done);
  work<<<1, 64>>>(a);
  cudaEventRecord(done, 0);
  cudaStreamWaitEvent(stream, done, 0);
  cudaMemcpyAsync(host, a, 256, cudaMemcpyDeviceToHost, stream);
}
void okCopiedFirst(float *a, float *host, cudaStream_t stream) {
  cudaMemcpy(a, host, 256, cudaMemcpyHostToDevice);
  work<<<1, 64, 0, stream>>>(a);
}
// EXPECT: analysed, 0 partial, 0 skipped
