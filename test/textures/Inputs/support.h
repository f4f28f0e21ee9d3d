// What the programs here share. Each checks itself, and fails at the first difference.
#pragma once

#include "../../programs/Inputs/show.h"
#include "model.h"

#include <cstring>
#include <random>
#include <string>

#define CHECK(condition) check(condition, #condition, __LINE__)
#define FAILS(error, call)                                                                         \
  (check((call) == (error), #call " gives " #error, __LINE__), void(cudaGetLastError()))

/// Says which case a failure belongs to.
inline std::string context;

inline void check(bool holds, const char *what, int line) {
  if (holds)
    return;
  std::printf("line %d: %s does not hold. %s\n", line, what, context.c_str());
  std::exit(1);
}

inline std::mt19937 generator;
inline float uniform(float low, float high) {
  return low + (high - low) * static_cast<float>(generator() >> 8) / (1 << 24);
}

template <class T> T *on_device(const std::vector<T> &values) {
  T *copy = zeros<T>(values.size());
  OK(cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return copy;
}

/// Also frees them.
template <class T> std::vector<T> to_host(T *values, size_t count) {
  std::vector<T> copy(count);
  OK(cudaMemcpy(copy.data(), values, count * sizeof(T), cudaMemcpyDeviceToHost));
  OK(cudaFree(values));
  return copy;
}

template <class T> cudaArray_t make_array(cudaExtent extent, unsigned flags = 0) {
  const cudaChannelFormatDesc channels = cudaCreateChannelDesc<T>();
  cudaArray_t array = nullptr;
  OK(cudaMalloc3DArray(&array, &channels, extent, flags));
  return array;
}

/// A copy of a whole array, with the host's end set and the array's end left open.
inline cudaMemcpy3DParms whole_copy(cudaArray_t array, const void *data) {
  cudaChannelFormatDesc channels;
  cudaExtent size;
  OK(cudaArrayGetInfo(&channels, &size, nullptr, array));
  cudaMemcpy3DParms copy{};
  copy.extent = {size.width, std::max<size_t>(size.height, 1), std::max<size_t>(size.depth, 1)};
  copy.srcPtr = {const_cast<void *>(data),
                 size.width * (channels.x + channels.y + channels.z + channels.w) / 8, size.width,
                 copy.extent.height};
  copy.kind = cudaMemcpyDefault;
  return copy;
}

inline void upload(cudaArray_t array, const void *data) {
  cudaMemcpy3DParms copy = whole_copy(array, data);
  copy.dstArray = array;
  OK(cudaMemcpy3D(&copy));
}

template <class T> std::vector<T> download(cudaArray_t array, size_t count) {
  std::vector<T> values(count);
  cudaMemcpy3DParms copy = whole_copy(array, values.data());
  std::swap(copy.srcPtr, copy.dstPtr);
  copy.srcArray = array;
  OK(cudaMemcpy3D(&copy));
  return values;
}

inline cudaResourceDesc over(cudaArray_t array) {
  cudaResourceDesc resource{cudaResourceTypeArray};
  resource.res.array.array = array;
  return resource;
}
inline cudaResourceDesc over(cudaMipmappedArray_t mipmap) {
  cudaResourceDesc resource{cudaResourceTypeMipmappedArray};
  resource.res.mipmap.mipmap = mipmap;
  return resource;
}
template <class T> cudaResourceDesc over(T *values, size_t count) {
  cudaResourceDesc resource{cudaResourceTypeLinear};
  resource.res.linear = {values, cudaCreateChannelDesc<T>(), count * sizeof(T)};
  return resource;
}
template <class T> cudaResourceDesc over(T *values, size_t width, size_t height, size_t pitch) {
  cudaResourceDesc resource{cudaResourceTypePitch2D};
  resource.res.pitch2D = {values, cudaCreateChannelDesc<T>(), width, height, pitch};
  return resource;
}

inline cudaTextureObject_t make_texture(const cudaResourceDesc &resource,
                                        const cudaTextureDesc &modes = {},
                                        const cudaResourceViewDesc *view = nullptr) {
  cudaTextureObject_t texture = 0;
  OK(cudaCreateTextureObject(&texture, &resource, &modes, view));
  return texture;
}

inline cudaSurfaceObject_t make_surface(cudaArray_t array) {
  const cudaResourceDesc resource = over(array);
  cudaSurfaceObject_t surface = 0;
  OK(cudaCreateSurfaceObject(&surface, &resource));
  return surface;
}
