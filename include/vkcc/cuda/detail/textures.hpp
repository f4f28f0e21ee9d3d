// Textures and surfaces are declared only so that a kernel that uses one is told why it cannot.
#pragma once

#include "../host_defines.h"

using cudaTextureObject_t = unsigned long long;
using cudaSurfaceObject_t = unsigned long long;

enum { cudaTextureType1D = 1, cudaTextureType2D, cudaTextureType3D };
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };
enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };

template <class T, int = 1, cudaTextureReadMode = cudaReadModeElementType> struct texture {};
template <class T, int = 1> struct surface {};

#define VKCC_CUDA_NO_TEXTURE(name)                                                                 \
  VKCC_CUDA_REFUSED("'" #name "' is not supported: vkcc has no textures; use a buffer")
#define VKCC_CUDA_TEXTURE(name)                                                                    \
  template <class T = int, class... Args> VKCC_CUDA_NO_TEXTURE(name) T name(Args...);              \
  template <class T, int N, cudaTextureReadMode Mode, class... Args>                               \
  VKCC_CUDA_NO_TEXTURE(name)                                                                       \
  T name(texture<T, N, Mode>, Args...);
#define VKCC_CUDA_TEXTURES(prefix, suffix)                                                         \
  VKCC_CUDA_TEXTURE(prefix##1D##suffix)                                                            \
  VKCC_CUDA_TEXTURE(prefix##2D##suffix)                                                            \
  VKCC_CUDA_TEXTURE(prefix##3D##suffix)                                                            \
  VKCC_CUDA_TEXTURE(prefix##1DLayered##suffix)                                                     \
  VKCC_CUDA_TEXTURE(prefix##2DLayered##suffix)                                                     \
  VKCC_CUDA_TEXTURE(prefix##Cubemap##suffix)                                                       \
  VKCC_CUDA_TEXTURE(prefix##CubemapLayered##suffix)

VKCC_CUDA_TEXTURE(tex1Dfetch)
VKCC_CUDA_TEXTURE(tex2Dgather)
VKCC_CUDA_TEXTURES(tex, )
VKCC_CUDA_TEXTURES(tex, Lod)
VKCC_CUDA_TEXTURES(tex, Grad)
VKCC_CUDA_TEXTURES(surf, read)
VKCC_CUDA_TEXTURES(surf, write)
