/* NVTX's marks for NVIDIA's profilers. As with no profiler attached, they do nothing. */
#pragma once

#include <stdint.h>

/* NOLINTBEGIN: the names and the types are NVIDIA's. */
#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))
#define NVTX_NO_PUSH_POP_TRACKING (-2)

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration *nvtxDomainHandle_t;
enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB };
enum { NVTX_MESSAGE_UNKNOWN, NVTX_MESSAGE_TYPE_ASCII };

typedef struct nvtxEventAttributes_t {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
  } payload;
  int32_t messageType;
  union {
    const char *ascii;
  } message;
} nvtxEventAttributes_t;

#define VKCC_NVTX_UNUSED __attribute__((unused))
#define VKCC_NVTX_MARKS(ending, Label)                                                             \
  static __inline__ void nvtxMark##ending(Label label VKCC_NVTX_UNUSED) {}                         \
  static __inline__ nvtxRangeId_t nvtxRangeStart##ending(Label label VKCC_NVTX_UNUSED) {           \
    return 0;                                                                                      \
  }                                                                                                \
  static __inline__ int nvtxRangePush##ending(Label label VKCC_NVTX_UNUSED) {                      \
    return NVTX_NO_PUSH_POP_TRACKING;                                                              \
  }
#define VKCC_NVTX_NAME(What, Handle)                                                               \
  static __inline__ void nvtxName##What##A(Handle it VKCC_NVTX_UNUSED,                             \
                                           const char *name VKCC_NVTX_UNUSED) {}

VKCC_NVTX_MARKS(A, const char *)
VKCC_NVTX_MARKS(Ex, const nvtxEventAttributes_t *)
VKCC_NVTX_NAME(OsThread, uint32_t)
VKCC_NVTX_NAME(Category, uint32_t)
VKCC_NVTX_NAME(CudaDevice, int)
VKCC_NVTX_NAME(CudaStream, const void *)
VKCC_NVTX_NAME(CudaEvent, const void *)
static __inline__ int nvtxRangePop(void) { return NVTX_NO_PUSH_POP_TRACKING; }
static __inline__ void nvtxRangeEnd(nvtxRangeId_t range VKCC_NVTX_UNUSED) {}

#define nvtxMark nvtxMarkA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxRangePush nvtxRangePushA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxNameCategory nvtxNameCategoryA
/* NOLINTEND */
