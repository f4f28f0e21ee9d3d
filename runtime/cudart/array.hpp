// CUDA's arrays. Their texels lie in rows, in a buffer, so a copy treats them as pitched memory.
#pragma once

#include "cudart/sampled_copies.hpp"
#include "cudart/texture_memory.hpp"

#include <vkcc/detail/texels.hpp>

namespace vkcc::cudart {

/// Throws cudaErrorInvalidChannelDescriptor unless an array can have these channels.
detail::texel_format format_of(const cudaChannelFormatDesc &channels);

/// The largest sizes of textures and surfaces. All other properties are zero.
cudaDeviceProp array_limits();

/// All the levels of an array.
struct ArrayStorage {
  /// Throws the errors of cudaMallocMipmappedArray. A plain array has no `levels`.
  ArrayStorage(const std::shared_ptr<Device> &owner, const cudaChannelFormatDesc &wanted,
               const cudaExtent &size, unsigned array_flags, unsigned levels);

  bool is_volume() const {
    return extent.depth != 0 && (flags & (cudaArrayLayered | cudaArrayCubemap)) == 0;
  }
  /// The offset of a level in `memory`.
  std::size_t start_of(unsigned level) const {
    return std::size_t{layout.start[level]} * format.bytes();
  }

  const std::shared_ptr<Device> device;
  const cudaChannelFormatDesc channels;
  const detail::texel_format format;
  const cudaExtent extent; ///< as it was given, with 0 for an unused axis
  const unsigned flags;
  detail::image_layout layout{};
  const TextureMemory memory;
  SampledCopies copies{*this};
};

/// An array, or one level of a mipmapped one.
struct Array {
  const detail::image_level &size() const { return storage->layout.level[level]; }
  std::size_t element_size() const { return storage->format.bytes(); }

  std::shared_ptr<ArrayStorage> storage;
  unsigned level = 0;
  bool is_level = false;
};

struct MipmappedArray {
  std::shared_ptr<ArrayStorage> storage;
  std::vector<cudaArray_t> levels;
};

std::shared_ptr<Array> array_of(cudaArray_const_t handle);
std::shared_ptr<MipmappedArray> mipmap_of(cudaMipmappedArray_const_t handle);

/// Ends the handles of a device's arrays, textures and surfaces.
void forget_textures_of(const Device &device);

} // namespace vkcc::cudart
