/* How an object from vkcc-nvcc tells the runtime of its device code. Programs do not call these. */
#pragma once

#include "../../runtime.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The device code of one file, or of one device link. */
typedef struct vkcc_cuda_image {
  const vkcc_code *variants;
  uint32_t count;
  uint32_t architecture; /* as -arch gave it */
} vkcc_cuda_image;

enum { VKCC_CUDA_KERNEL, VKCC_CUDA_VARIABLE, VKCC_CUDA_MANAGED };

typedef struct vkcc_cuda_symbol {
  const void *host; /* a kernel's stub, or a variable's placeholder */
  const char *name; /* its symbol in the image */
  uint32_t kind;
  uint32_t max_threads; /* of a kernel, or 0 */
} vkcc_cuda_symbol;

void vkcc_cuda_register(const vkcc_cuda_image *image, const vkcc_cuda_symbol *symbols,
                        size_t count);
void vkcc_cuda_unregister(const vkcc_cuda_image *image, const vkcc_cuda_symbol *symbols,
                          size_t count);
/* For the libraries on top of the runtime. Null if there is none. */
vkcc_device *vkcc_cuda_current_device(void);
/* For <vkcc/launch.hpp>. The kernel is null if none is registered there. */
vkcc_status vkcc_cuda_find_kernel(const void *stub, const vkcc_kernel **kernel);
/* Where the host finds a __managed__ variable. */
void *vkcc_cuda_managed_address(void *placeholder);

#ifdef __cplusplus
}
#endif
