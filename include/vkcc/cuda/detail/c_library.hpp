// The parts of the C library that most files use without an #include. Each declaration agrees with
// the system's, which may follow.
#pragma once

#include "../host_defines.h"

#include <assert.h>
#include <float.h>
#include <limits.h>
#include <stddef.h>

// nvcc's prelude has no uint64_t, and programs define it in ways that differ from the system's.
using int8_t = __INT8_TYPE__;
using int16_t = __INT16_TYPE__;
using int32_t = __INT32_TYPE__;
using int64_t = __INT64_TYPE__;
using uint8_t = __UINT8_TYPE__;
using uint16_t = __UINT16_TYPE__;
using uint32_t = __UINT32_TYPE__;
using ushort = unsigned short;
using uint = unsigned;
using ulong = unsigned long;
using clock_t = long;

extern "C" {
int printf(const char *, ...);
void *memcpy(void *, const void *, size_t) noexcept;
void *memset(void *, int, size_t) noexcept;
void *malloc(size_t) noexcept;
void free(void *) noexcept;
int abs(int) noexcept;
long labs(long) noexcept;
long long llabs(long long) noexcept;
clock_t clock() noexcept;
}

namespace std {
using ::size_t, ::ptrdiff_t;
} // namespace std
