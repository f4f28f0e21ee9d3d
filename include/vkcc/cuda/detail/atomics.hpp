// CUDA's atomic functions. The forms for a block and for the system are the device's.
#pragma once

#include "../../detail/atomics.hpp"
#include "../host_defines.h"
#include "../vector_types.h"

#define VKCC_CUDA_ATOMIC(name, function, T)                                                        \
  VKCC_CUDA_FUNCTION T name(T *address, T value) { return vkcc::atomic::function(address, value); }
#define VKCC_CUDA_ATOMIC_WORDS(name, function)                                                     \
  VKCC_CUDA_ATOMIC(name, function, int)                                                            \
  VKCC_CUDA_ATOMIC(name, function, unsigned)                                                       \
  VKCC_CUDA_ATOMIC(name, function, unsigned long long)

VKCC_CUDA_ATOMIC_WORDS(atomicAdd, add)
VKCC_CUDA_ATOMIC(atomicAdd, add, float)
VKCC_CUDA_ATOMIC(atomicAdd, add, double)
VKCC_CUDA_ATOMIC(atomicSub, sub, int)
VKCC_CUDA_ATOMIC(atomicSub, sub, unsigned)
VKCC_CUDA_ATOMIC_WORDS(atomicExch, exch)
VKCC_CUDA_ATOMIC(atomicExch, exch, float)
VKCC_CUDA_ATOMIC_WORDS(atomicMin, min)
VKCC_CUDA_ATOMIC(atomicMin, min, long long)
VKCC_CUDA_ATOMIC_WORDS(atomicMax, max)
VKCC_CUDA_ATOMIC(atomicMax, max, long long)
VKCC_CUDA_ATOMIC_WORDS(atomicAnd, bit_and)
VKCC_CUDA_ATOMIC(atomicAnd, bit_and, long long)
VKCC_CUDA_ATOMIC_WORDS(atomicOr, bit_or)
VKCC_CUDA_ATOMIC(atomicOr, bit_or, long long)
VKCC_CUDA_ATOMIC_WORDS(atomicXor, bit_xor)
VKCC_CUDA_ATOMIC(atomicXor, bit_xor, long long)
VKCC_CUDA_ATOMIC(atomicInc, inc, unsigned)
VKCC_CUDA_ATOMIC(atomicDec, dec, unsigned)

#define VKCC_CUDA_ATOMIC_CAS(T)                                                                    \
  VKCC_CUDA_FUNCTION T atomicCAS(T *address, T expected, T desired) {                              \
    return vkcc::atomic::cas(address, expected, desired);                                          \
  }
VKCC_CUDA_ATOMIC_CAS(int)
VKCC_CUDA_ATOMIC_CAS(unsigned)
VKCC_CUDA_ATOMIC_CAS(unsigned long long)
VKCC_CUDA_FUNCTION unsigned short atomicCAS(unsigned short *address, unsigned short expected,
                                            unsigned short desired) {
  __atomic_compare_exchange_n(address, &expected, desired, false, __ATOMIC_RELAXED,
                              __ATOMIC_RELAXED);
  return expected;
}

/// As in CUDA, a vector's elements are atomic one by one.
VKCC_CUDA_FUNCTION float2 atomicAdd(float2 *address, float2 value) {
  return {vkcc::atomic::add(&address->x, value.x), vkcc::atomic::add(&address->y, value.y)};
}
VKCC_CUDA_FUNCTION float4 atomicAdd(float4 *address, float4 value) {
  return {vkcc::atomic::add(&address->x, value.x), vkcc::atomic::add(&address->y, value.y),
          vkcc::atomic::add(&address->z, value.z), vkcc::atomic::add(&address->w, value.w)};
}

// The fence orders nothing. It marks the kernel as one that has system-wide atomics.
#define VKCC_CUDA_ATOMIC_SCOPES(name)                                                              \
  template <class... T> auto name##_block(T... operands) { return name(operands...); }             \
  template <class... T> auto name##_system(T... operands) {                                        \
    __vkcc_fence(vkcc::detail::order::relaxed, vkcc::detail::scope::system);                       \
    return name(operands...);                                                                      \
  }
VKCC_CUDA_ATOMIC_SCOPES(atomicAdd)
VKCC_CUDA_ATOMIC_SCOPES(atomicSub)
VKCC_CUDA_ATOMIC_SCOPES(atomicExch)
VKCC_CUDA_ATOMIC_SCOPES(atomicMin)
VKCC_CUDA_ATOMIC_SCOPES(atomicMax)
VKCC_CUDA_ATOMIC_SCOPES(atomicAnd)
VKCC_CUDA_ATOMIC_SCOPES(atomicOr)
VKCC_CUDA_ATOMIC_SCOPES(atomicXor)
VKCC_CUDA_ATOMIC_SCOPES(atomicInc)
VKCC_CUDA_ATOMIC_SCOPES(atomicDec)
VKCC_CUDA_ATOMIC_SCOPES(atomicCAS)
