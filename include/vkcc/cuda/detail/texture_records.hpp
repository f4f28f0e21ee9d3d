// A texture or surface object is the *location* of one of these records, which the runtime writes.
//
// A location is a device address. A device without addresses reaches only the buffers that are
// bound to a kernel. There, all records and texels lie in one buffer, the *arena*, and the low word
// of a location is an offset in it.
#pragma once

#include "../../detail/sampler.hpp"
#include "../../detail/texels.hpp"
#include "../vector_types.h"

namespace vkcc::cuda {

using location = unsigned long long;

struct texture_record {
  location texels;
  detail::texel_format format;
  sampler modes;
  detail::image_layout layout;
};

/// Surfaces know nothing of formats, so the level's width and pitch are in bytes.
struct surface_record {
  location bytes;
  detail::image_level level;
};

/// The most that every Vulkan device can bind.
constexpr size_t arena_bytes = 128 << 20;

#ifdef VKCC_DETAIL_DEVICE
/// The runtime finds it by this name. As a template, it exists only in the files that use it.
/// Its elements are numbers, because clang would evaluate a constructor for each struct.
template <int> alignas(16) __device__ unsigned texture_arena[arena_bytes / 4];
#endif

/// Callers make `Late`, which is 0, depend on their own template parameters.
template <class T, int Late = 0> T *locate(location where) {
#ifdef VKCC_DETAIL_DEVICE
  if (!__vkcc_has_addresses())
    return reinterpret_cast<T *>(reinterpret_cast<char *>(texture_arena<Late>) +
                                 static_cast<unsigned>(where));
#endif
  return reinterpret_cast<T *>(where);
}

} // namespace vkcc::cuda
