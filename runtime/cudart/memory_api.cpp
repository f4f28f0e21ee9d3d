// The API: allocating and freeing, and what a program can ask about memory.
#include "cudart/capture.hpp"

using namespace vkcc::cudart;

namespace {

constexpr std::size_t row_alignment = 512;

void allocate_into(void **pointer, Memory kind, std::size_t size, unsigned flags = 0) {
  const std::shared_ptr<Device> device = current_device();
  given(pointer) = nullptr;
  refuse_during_capture();
  if (const std::shared_ptr<Allocation> memory = allocate(device, kind, size)) {
    memory->flags = flags;
    *pointer = memory->pointer();
  }
}

std::size_t allocate_rows(void **pointer, const cudaExtent &extent) {
  const std::size_t pitch = (extent.width + row_alignment - 1) / row_alignment * row_alignment;
  std::size_t size = 0;
  require(pitch >= extent.width && !__builtin_mul_overflow(pitch, extent.height, &size) &&
              !__builtin_mul_overflow(size, extent.depth, &size),
          cudaErrorMemoryAllocation);
  allocate_into(pointer, Memory::device, size);
  return pitch;
}

/// As in CUDA, it waits for the device.
void release(void *pointer, Memory kind, Memory other,
             cudaError_t otherwise = cudaErrorInvalidValue) {
  current_device();
  const std::shared_ptr<Allocation> memory = allocation_at(pointer, kind, other, otherwise);
  refuse_during_capture();
  memory->device->synchronize();
  memory->is_live = false;
  if (!memory->in_graph)
    forget(*memory);
}

/// Managed memory stays on the host, so hints about it are only checked.
void check_hint(const void *pointer, std::size_t size, int device) {
  const Place place = find_place(pointer);
  require(size != 0 && place.memory && place.memory->kind == Memory::managed &&
          size <= place.memory->size - place.offset);
  require(device == cudaCpuDeviceId || (device >= 0 && device < device_count()),
          cudaErrorInvalidDevice);
}

Place host_place(void *pointer) {
  current_device();
  Place place = find_place(pointer);
  require(place.memory && place.on_host);
  return place;
}

} // namespace

cudaError_t cudaMalloc(void **pointer, size_t size) {
  return api([&] { allocate_into(pointer, Memory::device, size); });
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
  return api([&] {
    std::size_t &result = given(pitch);
    result = allocate_rows(pointer, {width, height, 1});
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *pointer, cudaExtent extent) {
  return api([&] {
    given(pointer) = {nullptr, 0, extent.width, extent.height};
    pointer->pitch = allocate_rows(&pointer->ptr, extent);
  });
}

cudaError_t cudaMallocManaged(void **pointer, size_t size, unsigned flags) {
  return api([&] {
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
    allocate_into(pointer, Memory::managed, size);
  });
}

cudaError_t cudaFree(void *pointer) {
  return api([&] {
    pointer ? release(pointer, Memory::device, Memory::managed) : void(current_device());
  });
}

cudaError_t cudaMallocHost(void **pointer, size_t size) {
  return cudaHostAlloc(pointer, size, cudaHostAllocDefault);
}

cudaError_t cudaHostAlloc(void **pointer, size_t size, unsigned flags) {
  return api([&] {
    require(flags <= (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined));
    allocate_into(pointer, Memory::pinned, size, flags | cudaHostAllocMapped);
  });
}

cudaError_t cudaFreeHost(void *pointer) {
  return api(
      [&] { pointer ? release(pointer, Memory::pinned, Memory::pinned) : void(current_device()); });
}

cudaError_t cudaHostRegister(void *pointer, size_t size, unsigned flags) {
  return api([&] {
    const std::shared_ptr<Device> device = current_device();
    require(pointer && size != 0 &&
            (flags &
             ~(cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterReadOnly)) == 0);
    const Place place = find_place(pointer);
    require(!place.memory || place.memory->kind == Memory::registered);
    register_memory(device, pointer, size)->flags =
        (flags & cudaHostRegisterPortable) | cudaHostAllocMapped;
  });
}

cudaError_t cudaHostUnregister(void *pointer) {
  return api([&] {
    require(pointer != nullptr);
    release(pointer, Memory::registered, Memory::registered, cudaErrorHostMemoryNotRegistered);
  });
}

cudaError_t cudaHostGetDevicePointer(void **on_device, void *on_host, unsigned flags) {
  return api([&] {
    const Place place = host_place(on_host);
    require(flags == 0);
    if (!place.memory->on_device || place.memory->device != current_device())
      fail(cudaErrorNotSupported, "this device cannot reach that host memory; allocate it with "
                                  "cudaHostAlloc while the device is current");
    given(on_device) = place.memory->on_device + place.offset;
  });
}

cudaError_t cudaHostGetFlags(unsigned *flags, void *pointer) {
  return api([&] { given(flags) = host_place(pointer).memory->flags; });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *pointer) {
  return api([&] {
    device_count();
    const Place place = find_place(pointer);
    given(attributes) = {cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, place.on_host};
    if (!place.memory)
      return;
    constexpr std::array types{cudaMemoryTypeDevice, cudaMemoryTypeHost, cudaMemoryTypeManaged,
                               cudaMemoryTypeHost};
    attributes->type = types[static_cast<std::size_t>(place.memory->kind)];
    attributes->device = place.memory->device->ordinal;
    attributes->devicePointer =
        place.memory->on_device ? place.memory->on_device + place.offset : nullptr;
  });
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total) {
  return api([&] {
    const std::shared_ptr<Device> device = current_device();
    // The driver keeps some for itself, and programs allocate all that is said to be free.
    const std::size_t all = device->info().memory_bytes, usable = all - all / 32;
    offer(total, all);
    offer(available, usable - std::min(usable, device->allocated_bytes.load()));
  });
}

cudaError_t cudaMemAdvise(const void *pointer, size_t size, cudaMemoryAdvise advice, int device) {
  return api([&] {
    current_device();
    require(advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy);
    const bool names_device =
        advice == cudaMemAdviseSetPreferredLocation || advice >= cudaMemAdviseSetAccessedBy;
    check_hint(pointer, size, names_device ? device : cudaCpuDeviceId);
  });
}

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t size, int device,
                                 cudaStream_t stream) {
  return api([&] {
    stream_of(stream);
    check_hint(pointer, size, device);
  });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t size,
                                     unsigned flags) {
  return api([&] {
    const bool is_legacy = stream_of(stream)->is_legacy;
    require(flags == cudaMemAttachGlobal || flags == cudaMemAttachHost ||
            (flags == cudaMemAttachSingle && !is_legacy));
    check_hint(pointer, std::max<std::size_t>(size, 1), cudaCpuDeviceId);
  });
}

cudaError_t cudaGetSymbolAddress(void **pointer, const void *symbol) {
  return api([&] {
    const std::shared_ptr<Allocation> variable = variable_at(symbol);
    if (find_place(variable->on_device).memory != variable)
      fail(cudaErrorNotSupported, "this variable's address is another device's too; use "
                                  "cudaMemcpyToSymbol and cudaMemcpyFromSymbol");
    given(pointer) = variable->on_device;
  });
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol) {
  return api([&] { given(size) = variable_at(symbol)->size; });
}
