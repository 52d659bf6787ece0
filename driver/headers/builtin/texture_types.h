// Arrays, textures and surfaces.
#pragma once

typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t;

enum cudaChannelFormatKind {
  cudaChannelFormatKindSigned,
  cudaChannelFormatKindUnsigned,
  cudaChannelFormatKindFloat,
  cudaChannelFormatKindNone
};
enum cudaTextureAddressMode {
  cudaAddressModeWrap,
  cudaAddressModeClamp,
  cudaAddressModeMirror,
  cudaAddressModeBorder
};
enum cudaTextureFilterMode { cudaFilterModePoint, cudaFilterModeLinear };
enum cudaTextureReadMode {
  cudaReadModeElementType,
  cudaReadModeNormalizedFloat
};
enum cudaResourceType {
  cudaResourceTypeArray,
  cudaResourceTypeMipmappedArray,
  cudaResourceTypeLinear,
  cudaResourceTypePitch2D
};
enum cudaSurfaceBoundaryMode {
  cudaBoundaryModeZero,
  cudaBoundaryModeClamp,
  cudaBoundaryModeTrap
};
enum { cudaTextureType1D = 1, cudaTextureType2D, cudaTextureType3D };

struct cudaChannelFormatDesc {
  int x, y, z, w;
  cudaChannelFormatKind f;
};
struct cudaResourceDesc {
  cudaResourceType resType;
  union {
    struct {
      cudaArray_t array;
    } array;
    struct {
      cudaMipmappedArray_t mipmap;
    } mipmap;
    struct {
      void *devPtr;
      cudaChannelFormatDesc desc;
      size_t sizeInBytes;
    } linear;
    struct {
      void *devPtr;
      cudaChannelFormatDesc desc;
      size_t width, height, pitchInBytes;
    } pitch2D;
  } res;
};
struct cudaTextureDesc {
  cudaTextureAddressMode addressMode[3];
  cudaTextureFilterMode filterMode, mipmapFilterMode;
  cudaTextureReadMode readMode;
  int normalizedCoords;
  float maxMipmapLevelClamp;
};
template <class T = void> cudaChannelFormatDesc cudaCreateChannelDesc(...);

cudaError_t cudaMallocArray(...), cudaMalloc3DArray(...),
    cudaMallocMipmappedArray(...), cudaGetMipmappedArrayLevel(...),
    cudaFreeArray(...), cudaFreeMipmappedArray(...), cudaMemcpyToArray(...),
    cudaMemcpy2DToArray(...), cudaMemcpy2DFromArray(...),
    cudaCreateTextureObject(...), cudaDestroyTextureObject(...),
    cudaCreateSurfaceObject(...), cudaDestroySurfaceObject(...);

template <class T> T tex1D(unsigned long long, ...);
template <class T> T tex1Dfetch(unsigned long long, ...);
template <class T> T tex2D(unsigned long long, ...);
template <class T> T tex3D(unsigned long long, ...);
template <class T> T tex1DLayered(unsigned long long, ...);
template <class T> T tex2DLayered(unsigned long long, ...);
template <class T> T tex2DLod(unsigned long long, ...);
template <class T> T tex2Dgather(unsigned long long, ...);
template <class T> T texCubemap(unsigned long long, ...);
template <class T> T surf1Dread(unsigned long long, ...);
template <class T> T surf2Dread(unsigned long long, ...);
template <class T> T surf3Dread(unsigned long long, ...);
template <class T> void surf1Dread(T *, unsigned long long, ...);
template <class T> void surf2Dread(T *, unsigned long long, ...);
template <class T> void surf3Dread(T *, unsigned long long, ...);
void surf1Dwrite(...), surf2Dwrite(...), surf3Dwrite(...);
