// Address spaces, and loads and stores with cache hints. Vulkan has no such hints, but those that
// bypass the first cache are how CUDA programs see other blocks' writes, so they are volatile.
#pragma once

#include "../../detail/traits.hpp"
#include "../driver_types.h"
#include "c_library.hpp"

namespace vkcc::cuda {

template <class T> T load_past_cache(const T *address) {
  if constexpr (__is_class(T)) {
    __vkcc_fence(detail::order::acquire, detail::scope::device);
    return *address;
  } else {
    return *static_cast<const volatile T *>(address);
  }
}

} // namespace vkcc::cuda

// A pack makes each less specialised than a template of the same name that a program defines.
#define VKCC_CUDA_LOAD(name, value)                                                                \
  template <class T, class... None> T name(const T *address, None...) { return value; }
VKCC_CUDA_LOAD(__ldg, *address)
VKCC_CUDA_LOAD(__ldca, *address)
VKCC_CUDA_LOAD(__ldcs, *address)
VKCC_CUDA_LOAD(__ldlu, *address)
VKCC_CUDA_LOAD(__ldcg, vkcc::cuda::load_past_cache(address))
VKCC_CUDA_LOAD(__ldcv, vkcc::cuda::load_past_cache(address))

template <class T> void __stwb(T *address, vkcc::detail::plain<T> value) { *address = value; }
template <class T> void __stcg(T *address, vkcc::detail::plain<T> value) { *address = value; }
template <class T> void __stcs(T *address, vkcc::detail::plain<T> value) { *address = value; }
template <class T> void __stwt(T *address, vkcc::detail::plain<T> value) { *address = value; }

#define VKCC_CUDA_MEMORY(Name, name)                                                               \
  VKCC_CUDA_FUNCTION unsigned __is##Name(const void *pointer) {                                    \
    return __vkcc_memory_of(pointer) == vkcc::detail::memory::name;                                \
  }
VKCC_CUDA_MEMORY(Global, global)
VKCC_CUDA_MEMORY(Shared, shared)
VKCC_CUDA_MEMORY(Constant, constant)
VKCC_CUDA_MEMORY(Local, local)
/// A block is a cluster of its own.
VKCC_CUDA_MEMORY(ClusterShared, shared)

// An address in shared memory is an offset of 32 bits. Any other is the pointer itself.
VKCC_CUDA_FUNCTION size_t __cvta_generic_to_shared(const void *pointer) {
  return unsigned(reinterpret_cast<size_t>(pointer));
}
VKCC_CUDA_FUNCTION void *__cvta_shared_to_generic(size_t address) {
  return __vkcc_shared_window() + unsigned(address);
}
#define VKCC_CUDA_ADDRESS(name)                                                                    \
  VKCC_CUDA_FUNCTION size_t __cvta_generic_to_##name(const void *pointer) {                        \
    return reinterpret_cast<size_t>(pointer);                                                      \
  }                                                                                                \
  VKCC_CUDA_FUNCTION void *__cvta_##name##_to_generic(size_t address) {                            \
    return reinterpret_cast<void *>(address);                                                      \
  }
VKCC_CUDA_ADDRESS(global)
VKCC_CUDA_ADDRESS(constant)
VKCC_CUDA_ADDRESS(local)

VKCC_CUDA_FUNCTION void cudaGraphSetConditional(cudaGraphConditionalHandle handle, unsigned value) {
  *reinterpret_cast<unsigned *>(handle) = value;
}
