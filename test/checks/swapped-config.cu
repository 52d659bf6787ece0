// Functions named bad* are reported, and ok* are left alone.
// DEFINE: %{lint} = %exits 1 launchlint --no-fold --checks=-*,cuda-swapped-config %s
// DEFINE: %{check} = FileCheck %s --check-prefix=EXPECT --implicit-check-not='{{ (error|warning|remark): }}'
// RUN: %{lint} | %{check}
// RUN: %{lint} --cuda-path=none | %{check}
__global__ void add(float *a, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) a[i] += 1; }
__global__ void shade(float *a, int w, int h) {}

void badTwoDimensions(float *a, int w, int h) {
  dim3 threads(16, 16), blocks((w + 15) / 16, (h + 15) / 16);
  // EXPECT: :[[@LINE+1]]:3: warning: grid and block are exchanged: the block size is 'w' divided by 16, which is a count of blocks
  shade<<<threads, blocks>>>(a, w, h);
}
// EXPECT: :[[@LINE+1]]:48: warning: grid and block are exchanged: the block size is 'n' divided by 256, which is a count of blocks
void badSmallForNow(float *a) { int n = 10000; add<<<256, (n + 255) / 256>>>(a, n); }
// EXPECT: :[[@LINE+1]]:68: warning: the grid is given as the block too: the block size is 'n' divided by 128, which is a count of blocks
void badGridTwice(float *a, int n) { int blocks = (n + 127) / 128; add<<<blocks, blocks>>>(a, n); }
// EXPECT: :[[@LINE+1]]:58: warning: the block size 'threads' is given as the grid too
void badBlockTwice(float *a, int n) { int threads = 128; add<<<threads, threads>>>(a, n); }
// EXPECT: :[[@LINE+1]]:41: warning: grid and block are exchanged: the block size is 'n' divided by 256, which is a count of blocks
void badTwoItemsEach(float *a, int n) { add<<<128, (n + 255) / 256>>>(a, n); }
// EXPECT: :[[@LINE+1]]:54: warning: grid and block are exchanged: the block size is 'n' divided by threads, which is a count of blocks
void badCallersBlock(float *a, int n, int threads) { add<<<threads, (n + threads - 1) / threads>>>(a, n); }
void okFourItemsEach(float *a, int n) { add<<<128, min((n + 3) / 4, 1024)>>>(a, n); }
void okOrdinary(float *a, int n) { add<<<(n + 255) / 256, 256>>>(a, n); }
void okFixedSplit(float *a) { const int n = 8192, blocks = 32; add<<<blocks, n / blocks>>>(a, n); }
void okSquareByChance(float *a) { const int n = 65536; add<<<n / 256, 256>>>(a, n); }
void okNamesProveNothing(float *a, int n, dim3 gridSize, dim3 blockSize) { add<<<blockSize, gridSize>>>(a, n); }
void okHandedIn(float *a, int n, dim3 blocksPerGrid, dim3 threads) { add<<<blocksPerGrid, threads>>>(a, n); }
void okNamedBackwards(float *a, int n) { dim3 grid(256), block((n + 255) / 256); add<<<block, grid>>>(a, n); }
// EXPECT: :[[@LINE+1]]:69: warning: grid and block are exchanged: the block size comes from the number of SMs
void badBlockPerSm(float *a, int n, const cudaDeviceProp &device) { add<<<256, device.multiProcessorCount>>>(a, n); }
#define BLOCKS 128
#define THREADS 128
void okEqualByChance(float *a, int n) { add<<<BLOCKS, THREADS>>>(a, n); }

// EXPECT: :[[@LINE+1]]:{{.*}} the block size comes from the number of SMs
void badTwoPerSm(float *a, int n, const cudaDeviceProp &d) { add<<<256, 2 * d.multiProcessorCount>>>(a, n); }
void okTwoPerSm(float *a, int n, const cudaDeviceProp &d) { add<<<2 * d.multiProcessorCount, 256>>>(a, n); }
const int Tile = 512;
// EXPECT: :[[@LINE+1]]:{{.*}} the block size is 'n' divided by Tile
void badHalfTile(float *a, int n) { add<<<Tile / 2, n / Tile>>>(a, n); }
void okHalfTile(float *a, int n) { add<<<n / Tile, Tile / 2>>>(a, n); }
__global__ void eachRow(float *a, int columns) {
  for (int c = threadIdx.x; c < columns; c += 128) a[blockIdx.x * columns + c] = 0;
}
// EXPECT: :[[@LINE+1]]:{{.*}} the kernel's threads step by 128, which is the size of the grid
void badRows(float *a, int rows, int columns) { eachRow<<<128, rows>>>(a, columns); }
void okRows(float *a, int columns) { eachRow<<<128, 128>>>(a, columns); }
__global__ void oneBlock(float *a) { a[threadIdx.x] = 0; }
__global__ void firstSpeaks(float *a) { if (threadIdx.x == 0) atomicAdd(a, 1); }
// EXPECT: :[[@LINE+1]]:{{.*}} a block has one thread, and the kernel indexes by threadIdx alone
void badOneThread(float *a) { oneBlock<<<64, 1>>>(a); }
void okOneThread(float *a, int n) { add<<<64, 1>>>(a, n); firstSpeaks<<<64, 1>>>(a); }
void okThreadBlocks(float *a, int n, int threadBlocks, int blockSize) { add<<<threadBlocks, blockSize>>>(a, n); }
const int blockSize = 256;
void okSizeFirst(float *a, int n, int rows) { add<<<blockSize, rows>>>(a, n); }
void okCountFirst(float *a, int n, int width) { const int blocks = 256; add<<<blocks, width>>>(a, n); }
