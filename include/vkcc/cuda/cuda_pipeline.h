// Asynchronous copies to shared memory. They are made at once, so there is nothing to wait for.
#pragma once

#include "cuda_runtime.h"

/// The last `zeros` of the `size` bytes are not copied, and become zero.
VKCC_CUDA_FUNCTION void __pipeline_memcpy_async(void *to, const void *from, size_t size,
                                                size_t zeros = 0) {
  __builtin_memcpy(__builtin_assume_aligned(to, 4), __builtin_assume_aligned(from, 4),
                   size - zeros);
  __builtin_memset(static_cast<char *>(to) + (size - zeros), 0, zeros);
}
inline void __pipeline_commit() {}
inline void __pipeline_wait_prior(size_t) {}
