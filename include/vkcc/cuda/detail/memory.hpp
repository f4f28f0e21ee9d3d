// Loads and stores with cache hints. Vulkan has no such hints, but those that bypass the first
// cache are how CUDA programs see other blocks' writes, so they are volatile.
#pragma once

#include "../../detail/traits.hpp"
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

VKCC_CUDA_REFUSED("a pointer's address space cannot be tested or converted; use the pointer itself")
size_t __cvta_generic_to_shared(const void *), __cvta_generic_to_global(const void *),
    __isGlobal(const void *), __isShared(const void *), __isConstant(const void *),
    __isLocal(const void *);
