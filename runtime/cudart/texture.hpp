// Texture and surface objects: what the program described, and the record that kernels read. As in
// CUDA, neither keeps the memory that it lies over.
#pragma once

#include "cudart/array.hpp"

#include <vkcc/cuda/detail/texture_records.hpp>

#include <optional>

namespace vkcc::cudart {

class Texture {
public:
  /// Throws the errors of cudaCreateTextureObject.
  Texture(const std::shared_ptr<Device> &owner, const cudaResourceDesc &over,
          const cudaTextureDesc &how, const cudaResourceViewDesc *through);
  ~Texture();

  cudaTextureObject_t handle() const { return stored_.location; }

  const std::shared_ptr<Device> device;
  const cudaResourceDesc resource;
  const cudaTextureDesc modes;
  const std::optional<cudaResourceViewDesc> view;

private:
  void lie_over(const std::shared_ptr<ArrayStorage> &storage, unsigned first, unsigned count);
  void lie_over(const void *start, std::size_t size, const detail::image_level &level);
  void lie_over_resource();
  void set_modes();

  cuda::texture_record record_{};
  TextureMemory stored_;
  std::optional<TextureMemory> linear_;
  /// The array that it covers from the start, if any.
  std::weak_ptr<ArrayStorage> array_;
};

class Surface {
public:
  /// Throws the errors of cudaCreateSurfaceObject.
  Surface(const std::shared_ptr<Device> &owner, const cudaResourceDesc &over);
  ~Surface();

  cudaSurfaceObject_t handle() const { return stored_.location; }

  const std::shared_ptr<Device> device;
  const cudaResourceDesc resource;

private:
  TextureMemory stored_;
  std::weak_ptr<ArrayStorage> array_;
};

} // namespace vkcc::cudart
