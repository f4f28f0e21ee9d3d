// The functions that read and write a surface object. docs/textures.md is the reference.
#pragma once
// The names are CUDA's.
// NOLINTBEGIN(*-naming, bugprone-macro-parentheses)

#include "../../detail/sampling.hpp"
#include "../surface_types.h"
#include "texture_records.hpp"

namespace vkcc::cuda {

/// A surface's bytes may be read as another type than they were written as.
template <class T> struct __attribute__((may_alias, aligned(sizeof(T)))) surface_element {
  T value;
};

/// Calls `access` with the element at byte `x` of a row, unless `mode` says to leave it out.
/// A layer is unsigned, so a negative one is clamped to the last.
template <class T, class Slice, class Access>
void access_surface(cudaSurfaceObject_t surface, int x, int y, Slice slice,
                    cudaSurfaceBoundaryMode mode, Access access) {
  static_assert(16 % sizeof(T) == 0, "a surface is read and written in 1, 2, 4, 8 or 16 bytes");
  constexpr int size = sizeof(T);
  const auto &record = *locate<const surface_record, 0 * size>(surface);
  const detail::image_level level = record.level;
  VKCC_DETAIL_REQUIRE(x % size == 0, "a surface's x is in bytes, and must be a multiple of the "
                                     "size of the type that is read or written");
  const int columns = level.width / size;
  if (mode == cudaBoundaryModeClamp) {
    x = detail::limited(x, 0, (columns - 1) * size);
    y = detail::limited<int>(y, 0, level.height - 1);
    slice = detail::limited<Slice>(slice, 0, level.slices - 1);
  } else if (static_cast<unsigned>(x) >= static_cast<unsigned>(columns * size) ||
             static_cast<unsigned>(y) >= level.height ||
             static_cast<unsigned>(slice) >= level.slices) {
    VKCC_DETAIL_REQUIRE(mode == cudaBoundaryModeZero, "a surface access is out of bounds");
    return;
  }
  const size_t row = slice * level.height + y;
  access(locate<surface_element<T>>(
      record.bytes)[row * (level.pitch / size) + static_cast<unsigned>(x) / size]);
}

template <class T, class Slice>
T read_surface(cudaSurfaceObject_t surface, int x, int y, Slice slice,
               cudaSurfaceBoundaryMode mode) {
  surface_element<T> read{};
  access_surface<T>(surface, x, y, slice, mode, [&](surface_element<T> &stored) { read = stored; });
  return read.value;
}

template <class T, class Slice>
void write_surface(T value, cudaSurfaceObject_t surface, int x, int y, Slice slice,
                   cudaSurfaceBoundaryMode mode) {
  access_surface<T>(surface, x, y, slice, mode,
                    [&](surface_element<T> &stored) { stored = {value}; });
}

} // namespace vkcc::cuda

#define VKCC_CUDA_SURFACE(name, row, slice, ...)                                                   \
  template <class T>                                                                               \
  T name##read(cudaSurfaceObject_t surface, __VA_ARGS__,                                           \
               cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {                              \
    return vkcc::cuda::read_surface<T>(surface, x, row, slice, mode);                              \
  }                                                                                                \
  template <class T>                                                                               \
  void name##read(T *result, cudaSurfaceObject_t surface, __VA_ARGS__,                             \
                  cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {                           \
    *result = vkcc::cuda::read_surface<T>(surface, x, row, slice, mode);                           \
  }                                                                                                \
  template <class T>                                                                               \
  void name##write(T value, cudaSurfaceObject_t surface, __VA_ARGS__,                              \
                   cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap) {                          \
    vkcc::cuda::write_surface(value, surface, x, row, slice, mode);                                \
  }

VKCC_CUDA_SURFACE(surf1D, 0, 0, int x)
VKCC_CUDA_SURFACE(surf2D, y, 0, int x, int y)
VKCC_CUDA_SURFACE(surf3D, y, z, int x, int y, int z)
VKCC_CUDA_SURFACE(surf1DLayered, 0, unsigned(layer), int x, int layer)
VKCC_CUDA_SURFACE(surf2DLayered, y, unsigned(layer), int x, int y, int layer)
VKCC_CUDA_SURFACE(surfCubemap, y, unsigned(face), int x, int y, int face)
VKCC_CUDA_SURFACE(surfCubemapLayered, y, unsigned(layer_face), int x, int y, int layer_face)

#undef VKCC_CUDA_SURFACE
// NOLINTEND(*-naming, bugprone-macro-parentheses)
