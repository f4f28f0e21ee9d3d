// The API: errors, versions and devices.
#include "cudart/capture.hpp"

#include <algorithm>
#include <climits>
#include <cstring>

using namespace vkcc::cudart;

namespace {

/// What Vulkan does not tell is that of a modest GPU, since programs divide by these numbers.
cudaDeviceProp properties_of(const Device &device) {
  const vkcc_device_info &info = device.info();
  const auto has = [&](const char *feature) {
    return vkcc_device_has_feature(device.handle(), feature);
  };
  const int threads = static_cast<int>(std::min(info.max_workgroup_size, 1024U));
  const int architecture = static_cast<int>(std::max(highest_architecture(), 75U));
  cudaDeviceProp all = array_limits();
  std::strncpy(all.name, info.name, sizeof all.name - 1);
  std::memcpy(all.uuid.bytes, info.uuid, sizeof all.uuid.bytes);
  all.major = architecture / 10;
  all.minor = architecture % 10;
  all.pciBusID = static_cast<int>(info.index);
  all.integrated = info.unified_memory;

  all.totalGlobalMem = info.memory_bytes;
  all.totalConstMem = 64 << 10;
  all.sharedMemPerBlock = all.sharedMemPerBlockOptin = all.sharedMemPerMultiprocessor =
      info.max_shared_bytes;
  all.memPitch = INT_MAX;
  all.textureAlignment = all.surfaceAlignment = 512;
  all.texturePitchAlignment = 32;

  all.warpSize = 32;
  all.multiProcessorCount = info.compute_units != 0 ? static_cast<int>(info.compute_units) : 16;
  all.maxThreadsPerBlock = all.maxThreadsDim[0] = all.maxThreadsDim[1] = threads;
  all.maxThreadsDim[2] = std::min(threads, 64);
  all.maxGridSize[0] = INT_MAX;
  all.maxGridSize[1] = all.maxGridSize[2] = 65535;
  all.maxThreadsPerMultiProcessor = 1024;
  all.maxBlocksPerMultiProcessor = 16;
  all.regsPerBlock = all.regsPerMultiprocessor = 64 << 10;
  all.clockRate = all.memoryClockRate = 1000000;
  all.memoryBusWidth = 256;
  all.l2CacheSize = 4 << 20;
  all.singleToDoublePrecisionPerfRatio = 32;

  all.concurrentKernels = all.deviceOverlap = all.asyncEngineCount = all.streamPrioritiesSupported =
      1;
  all.globalL1CacheSupported = all.localL1CacheSupported = all.memoryPoolsSupported = 1;
  all.cooperativeLaunch = vkcc_device_get_resident_groups(device.handle(), 1, 0) >=
                          static_cast<unsigned>(all.multiProcessorCount);
  all.canMapHostMemory = all.unifiedAddressing = all.hostRegisterSupported = 1;
  all.managedMemory = all.concurrentManagedAccess = all.directManagedMemAccessFromHost =
      has("host-import") || !has("addresses") || info.kind == VKCC_DEVICE_CPU;
  return all;
}

void require_two_devices(int device, int peer) {
  require(std::min(device, peer) >= 0 && std::max(device, peer) < device_count(),
          cudaErrorInvalidDevice);
}

void require_flags(unsigned flags) {
  require(flags <= cudaDeviceMask &&
          (flags & cudaDeviceScheduleMask) <= cudaDeviceScheduleBlockingSync &&
          (flags & cudaDeviceScheduleMask) != 3);
}

} // namespace

cudaError_t cudaGetLastError() { return last_error(false); }
cudaError_t cudaPeekAtLastError() { return last_error(true); }

cudaError_t cudaDriverGetVersion(int *version) { return cudaRuntimeGetVersion(version); }

cudaError_t cudaRuntimeGetVersion(int *version) {
  return api([&] { given(version) = CUDART_VERSION; });
}

// As in CUDA when no profiler is attached.
cudaError_t cudaProfilerStart() { return api(current_device); }
cudaError_t cudaProfilerStop() { return api(current_device); }

cudaError_t cudaGetDeviceCount(int *count) {
  return api([&] {
    given(count) = 0;
    *count = device_count();
  });
}

cudaError_t cudaGetDevice(int *device) {
  return api([&] {
    device_count();
    given(device) = current_ordinal();
  });
}

cudaError_t cudaSetDevice(int device) {
  return api([&] { current_ordinal() = device_at(device)->ordinal; });
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
  return api([&] {
    const std::shared_ptr<Device> opened = device_at(device);
    if (flags != 0) {
      require_flags(device_flags);
      opened->flags = device_flags | cudaDeviceMapHost;
    }
  });
}

cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *wanted) {
  return api([&] {
    // All have the same compute capability, so only their memory tells them apart.
    given(device) = 0;
    for (int ordinal = device_count(); ordinal-- != 0;)
      if (device_at(ordinal)->info().memory_bytes >= given(wanted).totalGlobalMem)
        *device = ordinal;
  });
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device) {
  return api([&] { given(properties) = properties_of(*device_at(device)); });
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attribute, int device) {
  return api([&] {
    const cudaDeviceProp all = properties_of(*device_at(device));
    switch (attribute) {
#define VKCC_CUDA_ATTRIBUTE(name, code, member)                                                    \
  case name:                                                                                       \
    given(value) = static_cast<int>(all.member);                                                   \
    return;
#include <vkcc/cuda/detail/attributes.def>
    }
    fail(cudaErrorInvalidValue);
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return cudaInitDevice(current_ordinal(), flags, 1);
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
  return api([&] { given(flags) = current_device()->flags; });
}

cudaError_t cudaDeviceSynchronize() {
  return api([&] {
    const std::shared_ptr<Device> device = current_device();
    refuse_if_capturing(*device);
    device->synchronize();
  });
}

cudaError_t cudaDeviceReset() {
  return api([&] {
    device_count();
    const std::shared_ptr<Device> device = open_device(current_ordinal());
    if (!device)
      return;
    device->close();
    forget_device(device->ordinal);
    the<Handles<Stream>>().remove_if([&](Stream &stream) { return stream.device == device; });
    the<Handles<Event>>().remove_if([&](Event &event) { return event.device == device; });
    forget_textures_of(*device);
    forget_variables_of(*device);
    forget_memory_of(*device);
  });
}

cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
cudaError_t cudaThreadExit() { return cudaDeviceReset(); }

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return api([&] {
    const std::shared_ptr<Device> device = current_device();
    require(static_cast<std::size_t>(limit) < device->limits.size(), cudaErrorUnsupportedLimit);
    if (limit == cudaLimitMallocHeapSize &&
        vkcc_device_set_heap_bytes(device->handle(), value) != VKCC_SUCCESS)
      fail(cudaErrorInvalidValue, vkcc_last_error());
    device->limits[limit] = value;
    if (limit == cudaLimitPrintfFifoSize)
      vkcc_device_set_printf_bytes(device->handle(), std::min<std::size_t>(value, UINT32_MAX));
  });
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit) {
  return api([&] {
    const std::shared_ptr<Device> device = current_device();
    require(static_cast<std::size_t>(limit) < device->limits.size(), cudaErrorUnsupportedLimit);
    given(value) = limit == cudaLimitPrintfFifoSize
                       ? vkcc_device_set_printf_bytes(device->handle(), 0)
                       : device->limits[limit].load();
  });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache preference) {
  return api([&] {
    require(preference <= cudaFuncCachePreferEqual);
    current_device()->cache_preference = preference;
  });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *preference) {
  return api([&] { given(preference) = current_device()->cache_preference; });
}

// As on NVIDIA's GPUs since Maxwell, the banks stay four bytes wide.
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig banks) {
  return api([&] {
    current_device();
    require(banks <= cudaSharedMemBankSizeEightByte);
  });
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *banks) {
  return api([&] {
    current_device();
    given(banks) = cudaSharedMemBankSizeFourByte;
  });
}

// No kernel reaches another device's memory.
cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer) {
  return api([&] {
    require_two_devices(device, peer);
    given(can) = 0;
  });
}

cudaError_t cudaDeviceGetP2PAttribute(int *value, cudaDeviceP2PAttr, int device, int peer) {
  return api([&] {
    require_two_devices(device, peer);
    require(device != peer, cudaErrorInvalidDevice);
    given(value) = 0;
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned) {
  return api([&] {
    require_two_devices(current_ordinal(), peer);
    fail(cudaErrorPeerAccessUnsupported);
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return api([&] {
    require_two_devices(current_ordinal(), peer);
    fail(cudaErrorPeerAccessNotEnabled);
  });
}
