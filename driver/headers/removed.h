// What newer toolkits removed and older code still uses.
#pragma once

#if CUDA_VERSION >= 12000
template <class T, int Axes = 1,
          cudaTextureReadMode Mode = cudaReadModeElementType>
struct texture {
  int normalized;
  cudaTextureFilterMode filterMode;
  cudaTextureAddressMode addressMode[3];
  cudaChannelFormatDesc channelDesc;
};
template <class T, int Axes = 1> struct surface {};

#define __FETCH(name)                                                          \
  template <class T, int Axes, cudaTextureReadMode Mode>                       \
  T name(texture<T, Axes, Mode>, ...);
__FETCH(tex1D)
__FETCH(tex1Dfetch)
__FETCH(tex2D)
__FETCH(tex2DLayered)
__FETCH(tex3D)
#undef __FETCH
cudaError_t cudaBindTexture(...), cudaBindTexture2D(...),
    cudaBindTextureToArray(...), cudaBindSurfaceToArray(...),
    cudaUnbindTexture(...);
#endif

#if CUDA_VERSION >= 13000 || defined(__LAUNCHLINT_BUILTIN__)
cudaError_t cudaThreadSynchronize(), cudaThreadExit();
cudaError_t cudaMemPrefetchAsync(const void *, size_t, int, cudaStream_t = 0);
cudaError_t cudaMemAdvise(const void *, size_t, cudaMemoryAdvise, int);
#endif

// Templates, so that they yield to a toolkit's own and to a project's.
template <class T> T __shfl(T, int, int = 32);
template <class T> T __shfl_up(T, unsigned, int = 32);
template <class T> T __shfl_down(T, unsigned, int = 32);
template <class T> T __shfl_xor(T, int, int = 32);
template <class T> unsigned __ballot(T);
template <class T> int __any(T);
template <class T> int __all(T);
