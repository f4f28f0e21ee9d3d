// The API: texture and surface objects.
#include "cudart/texture.hpp"

using namespace vkcc::cudart;

namespace {

/// A handle is the location of a record, and not the object's address.
template <class T> class Objects {
public:
  template <class... Arguments> void create(unsigned long long *handle, Arguments... arguments) {
    const std::shared_ptr<Device> device = current_device();
    given(handle) = 0;
    const auto made = std::make_shared<T>(device, arguments...);
    const std::scoped_lock lock(mutex_);
    objects_.emplace(made->handle(), made);
    *handle = made->handle();
  }

  std::shared_ptr<T> get(unsigned long long handle) {
    const std::scoped_lock lock(mutex_);
    const auto found = objects_.find(handle);
    require(found != objects_.end());
    return found->second;
  }

  /// It waits for the device, since any kernel that has been launched may still read the record.
  void destroy(unsigned long long handle) {
    current_device();
    if (handle == 0)
      return;
    const std::shared_ptr<T> object = get(handle);
    object->device->synchronize();
    const std::scoped_lock lock(mutex_);
    objects_.erase(handle);
  }

  void forget_those_of(const Device &device) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(objects_,
                  [&](const auto &entry) { return entry.second->device.get() == &device; });
  }

private:
  std::mutex mutex_;
  std::map<unsigned long long, std::shared_ptr<T>> objects_;
};

Objects<Texture> &textures() { return the<Objects<Texture>>(); }
Objects<Surface> &surfaces() { return the<Objects<Surface>>(); }

} // namespace

void vkcc::cudart::forget_textures_of(const Device &device) {
  const auto is_its = [&](const auto &array) { return array.storage->device.get() == &device; };
  the<Handles<Array>>().remove_if(is_its);
  the<Handles<MipmappedArray>>().remove_if(is_its);
  textures().forget_those_of(device);
  surfaces().forget_those_of(device);
  forget_arena_of(device);
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture, const cudaResourceDesc *resource,
                                    const cudaTextureDesc *modes,
                                    const cudaResourceViewDesc *view) {
  return api([&] { textures().create(texture, given(resource), given(modes), view); });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return api([&] { textures().destroy(texture); });
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc *resource,
                                             cudaTextureObject_t texture) {
  return api([&] { given(resource) = textures().get(texture)->resource; });
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc *modes, cudaTextureObject_t texture) {
  return api([&] { given(modes) = textures().get(texture)->modes; });
}

cudaError_t cudaGetTextureObjectResourceViewDesc(cudaResourceViewDesc *view,
                                                 cudaTextureObject_t texture) {
  return api([&] {
    const std::shared_ptr<Texture> found = textures().get(texture);
    require(found->view.has_value());
    given(view) = *found->view;
  });
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t *width,
                                                 const cudaChannelFormatDesc *channels,
                                                 int device) {
  return api([&] {
    require(device >= 0 && device < device_count(), cudaErrorInvalidDevice);
    format_of(given(channels));
    given(width) = array_limits().maxTexture1DLinear;
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *surface,
                                    const cudaResourceDesc *resource) {
  return api([&] { surfaces().create(surface, given(resource)); });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return api([&] { surfaces().destroy(surface); });
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc *resource,
                                             cudaSurfaceObject_t surface) {
  return api([&] { given(resource) = surfaces().get(surface)->resource; });
}
