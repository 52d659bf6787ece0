// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --checks=-*,cuda-default-stream %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} | %{check}
// RUN: %{lint} --cuda-path=none | %{check}
__global__ void work(float *a) {}

// EXPECT: :[[@LINE+1]]:56: warning: 'work' runs on the default stream, but its caller passes in 'stream'
void badCallersStream(float *a, cudaStream_t stream) { work<<<1, 32>>>(a); }
void badAfterAsyncCopy(float *a, const float *host) {
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaMemcpyAsync(a, host, 128, cudaMemcpyHostToDevice, stream);
  // EXPECT: :[[@LINE+1]]:3: warning: 'work' runs on the default stream, but the work around it uses another
  work<<<1, 32, 0>>>(a);
}
struct Pipeline {
  cudaStream_t stream;
  // EXPECT: :[[@LINE+1]]:67: warning: 'work' runs on the default stream, but the work around it uses another
  void badSecondLaunch(float *a) { work<<<1, 32, 0, stream>>>(a); work<<<1, 32>>>(a); }
};
void okNoStreams(float *a) { work<<<1, 32>>>(a); }
void okExplicitZero(float *a, cudaStream_t stream) { work<<<1, 32, 0, 0>>>(a); }
void okSynchronizedFirst(float *a, const float *host) {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaMemcpyAsync(a, host, 128, cudaMemcpyHostToDevice, stream);
  cudaStreamSynchronize(stream);
  work<<<1, 32>>>(a);
}

__global__ void gather(float *a) { a[threadIdx.x] = 0; }
void okJoinedByEvent(float *a, cudaEvent_t done) {
  cudaStream_t side;
  cudaStreamCreate(&side);
  gather<<<1, 32, 0, side>>>(a);
  cudaEventRecord(done, 0);
  gather<<<1, 32>>>(a);
}
void badEventJoinsNothing(float *a, cudaEvent_t done) {
  cudaStream_t side;
  cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
  gather<<<1, 32, 0, side>>>(a);
  cudaEventRecord(done, 0);
  // EXPECT: :[[@LINE+1]]:3: warning: 'gather' runs on the default stream
  gather<<<1, 32>>>(a);
}
