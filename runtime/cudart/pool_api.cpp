// The API: stream-ordered allocation, and its pools.
#include "cudart/capture.hpp"

#include <span>

using namespace vkcc::cudart;

namespace {

struct Pools {
  struct OfDevice {
    std::shared_ptr<Pool> first, chosen;
  };

  OfDevice of(int ordinal, std::shared_ptr<Pool> choice = nullptr) {
    device_at(ordinal);
    const std::scoped_lock lock(mutex);
    OfDevice &own = devices[ordinal];
    if (!own.first) {
      own.first = std::make_shared<Pool>();
      own.first->ordinal = ordinal;
      own.first->is_default = true;
      cudaMemPool_t handle = nullptr;
      the<Handles<Pool>>().add(&handle, own.chosen = own.first);
    }
    if (choice)
      own.chosen = std::move(choice);
    return own;
  }

  std::mutex mutex;
  std::map<int, OfDevice> devices;
};

cudaMemPool_t handle_of(const std::shared_ptr<Pool> &pool) {
  return reinterpret_cast<cudaMemPool_t>(pool.get());
}

/// The memory is there at once, which is one of the orders that the stream allows.
void allocate_from(const std::shared_ptr<Pool> &pool, void **pointer, std::size_t size,
                   Stream &stream) {
  given(pointer) = nullptr;
  const std::shared_ptr<Allocation> memory =
      allocate(device_at(pool->ordinal), Memory::device, size);
  if (!memory)
    return;
  if (is_capturing(stream))
    enqueue(stream, Allocate{std::make_shared<GraphMemory>(memory)});
  else
    memory->charge_to(pool);
  *pointer = memory->pointer();
}

bool is_about_reuse(cudaMemPoolAttr attribute) {
  return attribute >= cudaMemPoolReuseFollowEventDependencies &&
         attribute <= cudaMemPoolReuseAllowInternalDependencies;
}

bool is_high_mark(cudaMemPoolAttr attribute) {
  return attribute == cudaMemPoolAttrReservedMemHigh || attribute == cudaMemPoolAttrUsedMemHigh;
}

bool is_high_mark(cudaGraphMemAttributeType attribute) {
  return attribute == cudaGraphMemAttrUsedMemHigh || attribute == cudaGraphMemAttrReservedMemHigh;
}

cudaMemAccessFlags access_at(const cudaMemLocation &location, int owner) {
  require(location.type == cudaMemLocationTypeDevice);
  return device_at(location.id)->ordinal == owner ? cudaMemAccessFlagsProtReadWrite
                                                  : cudaMemAccessFlagsProtNone;
}

} // namespace

cudaError_t cudaMallocAsync(void **pointer, size_t size, cudaStream_t stream) {
  return api([&] {
    const std::shared_ptr<Stream> on = stream_of(stream);
    allocate_from(the<Pools>().of(on->device->ordinal).chosen, pointer, size, *on);
  });
}

cudaError_t cudaMallocFromPoolAsync(void **pointer, size_t size, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return api(
      [&] { allocate_from(the<Handles<Pool>>().get(pool), pointer, size, *stream_of(stream)); });
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream) {
  return api([&] {
    const std::shared_ptr<Stream> on = stream_of(stream);
    if (pointer)
      enqueue(*on,
              Free{is_capturing(*on) ? graph_memory_at(pointer)
                                     : allocation_at(pointer, Memory::device, Memory::device)});
  });
}

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t *pool, int device) {
  return api([&] { given(pool) = handle_of(the<Pools>().of(device).first); });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t *pool, int device) {
  return api([&] { given(pool) = handle_of(the<Pools>().of(device).chosen); });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return api([&] {
    const std::shared_ptr<Pool> chosen = the<Handles<Pool>>().get(pool);
    require(chosen->ordinal == device);
    the<Pools>().of(device, chosen);
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t *pool, const cudaMemPoolProps *properties) {
  return api([&] {
    require(given(properties).allocType == cudaMemAllocationTypePinned &&
            properties->location.type == cudaMemLocationTypeDevice);
    const auto made = std::make_shared<Pool>();
    made->ordinal = device_at(properties->location.id)->ordinal;
    the<Handles<Pool>>().add(pool, made);
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return api([&] {
    require(!the<Handles<Pool>>().get(pool)->is_default);
    const std::shared_ptr<Pool> gone = the<Handles<Pool>>().remove(pool);
    if (const Pools::OfDevice own = the<Pools>().of(gone->ordinal); own.chosen == gone)
      the<Pools>().of(gone->ordinal, own.first);
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value) {
  return api([&] {
    const std::shared_ptr<Pool> own = the<Handles<Pool>>().get(pool);
    if (is_about_reuse(attribute)) {
      own->reuse.at(attribute - 1) = given(static_cast<int *>(value));
    } else if (attribute == cudaMemPoolAttrReleaseThreshold) {
      own->release_threshold = given(static_cast<std::uint64_t *>(value));
    } else {
      require(is_high_mark(attribute) && given(static_cast<std::uint64_t *>(value)) == 0);
      own->most_used = own->used.load();
    }
  });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t pool, cudaMemPoolAttr attribute, void *value) {
  return api([&] {
    const std::shared_ptr<Pool> own = the<Handles<Pool>>().get(pool);
    require(attribute >= cudaMemPoolReuseFollowEventDependencies &&
            attribute <= cudaMemPoolAttrUsedMemHigh);
    if (is_about_reuse(attribute))
      given(static_cast<int *>(value)) = own->reuse.at(attribute - 1);
    else
      given(static_cast<std::uint64_t *>(value)) = attribute == cudaMemPoolAttrReleaseThreshold
                                                       ? own->release_threshold
                                                   : is_high_mark(attribute) ? own->most_used
                                                                             : own->used;
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, size_t) {
  // A pool holds nothing that is free.
  return api([&] { the<Handles<Pool>>().get(pool); });
}

/// No device can reach another's memory.
cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc *list, size_t count) {
  return api([&] {
    const int own = the<Handles<Pool>>().get(pool)->ordinal;
    for (const cudaMemAccessDesc &each : std::span(&given(list), count))
      require(each.flags == access_at(each.location, own), cudaErrorInvalidDevice);
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags *flags, cudaMemPool_t pool,
                                 cudaMemLocation *location) {
  return api(
      [&] { given(flags) = access_at(given(location), the<Handles<Pool>>().get(pool)->ordinal); });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void *value) {
  return api([&] {
    const std::shared_ptr<Pool> pool = graph_pool(device_at(device)->ordinal);
    require(static_cast<unsigned>(attribute) <= cudaGraphMemAttrReservedMemHigh);
    given(static_cast<std::uint64_t *>(value)) =
        is_high_mark(attribute) ? pool->most_used : pool->used;
  });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void *value) {
  return api([&] {
    const std::shared_ptr<Pool> pool = graph_pool(device_at(device)->ordinal);
    require(is_high_mark(attribute) && given(static_cast<std::uint64_t *>(value)) == 0);
    pool->most_used = pool->used.load();
  });
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  // A graph's memory goes with the graph.
  return api([&] { device_at(device); });
}
