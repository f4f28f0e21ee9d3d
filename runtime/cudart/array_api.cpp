// The API: allocating and freeing arrays, and what a program can ask about them.
#include "cudart/array.hpp"
#include "cudart/capture.hpp"

#include <algorithm>

using namespace vkcc::cudart;

namespace {

template <class Handle>
std::shared_ptr<ArrayStorage> allocate_for(Handle *handle, const cudaChannelFormatDesc *channels,
                                           const cudaExtent &extent, unsigned flags,
                                           unsigned levels) {
  const std::shared_ptr<Device> device = current_device();
  given(handle) = nullptr;
  refuse_during_capture();
  return std::make_shared<ArrayStorage>(device, given(channels), extent, flags, levels);
}

/// As in CUDA, freeing waits for the device.
void wait_to_free(const ArrayStorage &storage) {
  refuse_during_capture();
  storage.device->synchronize();
}

} // namespace

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
  return {x, y, z, w, kind};
}

cudaError_t cudaMallocArray(cudaArray_t *array, const cudaChannelFormatDesc *channels, size_t width,
                            size_t height, unsigned flags) {
  return cudaMalloc3DArray(array, channels, {width, height, 0}, flags);
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const cudaChannelFormatDesc *channels,
                              cudaExtent extent, unsigned flags) {
  return api([&] {
    const Array made{allocate_for(array, channels, extent, flags, 0)};
    the<Handles<Array>>().add(array, std::make_shared<Array>(made));
  });
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *mipmap,
                                     const cudaChannelFormatDesc *channels, cudaExtent extent,
                                     unsigned levels, unsigned flags) {
  return api([&] {
    const auto made = std::make_shared<MipmappedArray>();
    made->storage = allocate_for(mipmap, channels, extent, flags, std::max(levels, 1U));
    for (unsigned level = 0; level < made->storage->layout.levels; ++level)
      the<Handles<Array>>().add(&made->levels.emplace_back(),
                                std::make_shared<Array>(Array{made->storage, level, true}));
    the<Handles<MipmappedArray>>().add(mipmap, made);
  });
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t *array, cudaMipmappedArray_const_t mipmap,
                                       unsigned level) {
  return api([&] {
    const std::shared_ptr<MipmappedArray> whole = mipmap_of(mipmap);
    require(level < whole->levels.size());
    given(array) = whole->levels[level];
  });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc *channels, cudaExtent *extent, unsigned *flags,
                             cudaArray_t array) {
  return api([&] {
    const std::shared_ptr<Array> found = array_of(array);
    const ArrayStorage &storage = *found->storage;
    offer(channels, storage.channels);
    offer(extent,
          cudaExtent{found->size().width, storage.extent.height != 0 ? found->size().height : 0,
                     storage.extent.depth != 0 ? found->size().slices : 0});
    offer(flags, storage.flags);
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc *channels, cudaArray_const_t array) {
  return api([&] { given(channels) = array_of(array)->storage->channels; });
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return api([&] {
    current_device();
    if (!array)
      return;
    const std::shared_ptr<Array> found = array_of(array);
    require(!found->is_level);
    wait_to_free(*found->storage);
    the<Handles<Array>>().remove(array);
  });
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap) {
  return api([&] {
    current_device();
    if (!mipmap)
      return;
    wait_to_free(*mipmap_of(mipmap)->storage);
    const std::shared_ptr<MipmappedArray> freed = the<Handles<MipmappedArray>>().remove(mipmap);
    for (cudaArray_t level : freed->levels)
      the<Handles<Array>>().remove(level);
  });
}
