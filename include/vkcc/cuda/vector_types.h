/* CUDA's vectors. They are global, so that a program's own operators are found from any namespace.
 */
#pragma once
/* The names are CUDA's. */
/* NOLINTBEGIN(*-reserved-identifier) */
#define __VECTOR_TYPES_H__

#include "host_defines.h"

#include "detail/vectors.h"

typedef struct dim3 {
  unsigned x, y, z;

#ifdef __cplusplus
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
#endif
} dim3;
/* NOLINTEND(*-reserved-identifier) */
