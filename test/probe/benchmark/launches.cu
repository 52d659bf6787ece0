// launches COUNT MICROSECONDS: launches a kernel that lasts that long, with
// another argument each time, then prints the time and the memory that it took.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <sys/resource.h>

__global__ void idle(long long nanoseconds, int round) {
  long long start, now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(start));
  do
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  while (now - start < nanoseconds);
}

int main(int argc, char **argv) {
  if (argc < 3)
    return 2;
  const int count = std::atoi(argv[1]);
  const long long nanoseconds = std::atoll(argv[2]) * 1000;
  // A third argument waits for each kernel, so that no overhead is hidden.
  const bool waits = argc > 3;
  cudaFree(nullptr);
  const auto start = std::chrono::steady_clock::now();
  for (int round = 0; round < count; ++round) {
    idle<<<1, 32>>>(nanoseconds, round);
    if (waits)
      cudaDeviceSynchronize();
  }
  cudaDeviceSynchronize();
  const std::chrono::duration<double> took =
      std::chrono::steady_clock::now() - start;
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%.3f s, %ld MiB\n", took.count(), usage.ru_maxrss / 1024);
  return cudaGetLastError();
}
