/* The C API of librt-vk, which loads and launches vkcc's modules. docs/runtime.md is the manual.
 *
 * Every function may be called from any thread, and handles may be destroyed in any order. Sizes
 * and offsets are bytes in the host's layout, also where a buffer is stored narrowed. */
#ifndef VKCC_RUNTIME_H
#define VKCC_RUNTIME_H

#include <stddef.h>
#include <stdint.h>

#define VKCC_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

typedef struct vkcc_device vkcc_device;
typedef struct vkcc_queue vkcc_queue;
typedef struct vkcc_buffer vkcc_buffer;
typedef struct vkcc_image vkcc_image;
typedef struct vkcc_module vkcc_module;
typedef struct vkcc_kernel vkcc_kernel;
typedef struct vkcc_type vkcc_type;
typedef struct vkcc_event vkcc_event;
typedef struct vkcc_sequence vkcc_sequence;

/* Errors */

typedef enum vkcc_status {
  VKCC_SUCCESS = 0,
  VKCC_ERROR_INVALID_ARGUMENT = 1,
  VKCC_ERROR_NO_DEVICE = 2,
  VKCC_ERROR_INVALID_MODULE = 3, /* missing, damaged, or from a newer vkcc */
  VKCC_ERROR_UNSUPPORTED = 4,    /* the device lacks a feature */
  VKCC_ERROR_LIMIT = 5,          /* past a limit of the device */
  VKCC_ERROR_OUT_OF_MEMORY = 6,
  VKCC_ERROR_OVERFLOW = 7, /* a host integer does not fit its narrowed type */
  VKCC_ERROR_KERNEL = 8,   /* a kernel reported a failure, such as an assertion */
  VKCC_ERROR_TIMEOUT = 9,
  VKCC_ERROR_DEVICE_LOST = 10,
  VKCC_ERROR_DRIVER = 11 /* any other failure of a Vulkan call */
} vkcc_status;

/* One line on this thread's latest failure. It is valid until the thread's next failure. */
VKCC_API const char *vkcc_last_error(void);

/* Devices */

typedef enum vkcc_device_kind {
  VKCC_DEVICE_OTHER = 0,
  VKCC_DEVICE_INTEGRATED = 1,
  VKCC_DEVICE_DISCRETE = 2,
  VKCC_DEVICE_VIRTUAL = 3,
  VKCC_DEVICE_CPU = 4
} vkcc_device_kind;

typedef enum vkcc_message_kind {
  VKCC_MESSAGE_PRINT = 0,   /* a kernel's printf; goes to stdout by default */
  VKCC_MESSAGE_WARNING = 1, /* goes to stderr by default */
  VKCC_MESSAGE_NOTE = 2     /* which variant was chosen; shown only under VKCC_VERBOSE=1 */
} vkcc_message_kind;

/* `text` has `size` bytes and a terminating zero. A handler must not call the runtime. */
typedef void (*vkcc_message_handler)(void *user, vkcc_message_kind kind, const char *text,
                                     size_t size);

/* Zero is the default for every field but the first. */
typedef struct vkcc_device_options {
  size_t struct_size;          /* sizeof(vkcc_device_options) */
  const char *device;          /* an index or part of a name; else VKCC_DEVICE; else the best */
  const char *disable;         /* features, with commas; adds to VKCC_DISABLE */
  const char *probes;          /* overrides, as "fma32=0,loop-cap=1"; adds to VKCC_PROBES */
  const char *cache_directory; /* "" for no cache; else VKCC_CACHE_DIR; else ~/.cache/vkcc */
  vkcc_message_handler handler;
  void *user;             /* passed to the handler */
  uint32_t timeout_ms;    /* of each wait; else VKCC_TIMEOUT_MS; else none */
  uint32_t printf_bytes;  /* per batch of launches; else VKCC_PRINTF_BYTES; else 1 MiB */
  int time_kernels;       /* collect the times that vkcc_device_get_times returns */
  size_t parallel_queues; /* how many queues may work side by side; else 4 */
} vkcc_device_options;

/* The runtime owns every `_info` struct, and later releases may add fields at their ends. */
typedef struct vkcc_device_info {
  const char *name;
  const char *driver;
  const char *features; /* the usable ones, with commas */
  const char *quirks;   /* why advertised features are not used, one a line */
  vkcc_device_kind kind;
  uint32_t index;
  uint32_t api_version; /* as Vulkan encodes it */
  uint32_t max_workgroup_size;
  uint32_t max_groups[3]; /* of one dispatch; larger grids are split */
  uint32_t max_shared_bytes;
  uint32_t max_bindings;
  uint64_t max_buffer_bytes;
  uint64_t max_binding_bytes;
  uint64_t memory_bytes;
  int unified_memory; /* device buffers can be mapped */
  int timestamps;
  uint32_t reported_subgroup_size;
  /* What the probes found. */
  uint32_t subgroup_size; /* 0 if it could not be measured */
  int fused_fma32;
  int fused_fma64;
  int exact_rounding;
  int precise_exp2;
  int float_atomics;
  int loops_capped;
  int exact_conversion;
  int rounds_to_nearest;
  uint32_t compute_units; /* multiprocessors or cores; 0 if the driver does not tell */
  const uint8_t *uuid;    /* 16 bytes */
  const uint32_t *peers;  /* the indices of all devices of this kind; none if it was adopted */
  uint32_t peer_count;
} vkcc_device_info;

typedef struct vkcc_kernel_time {
  const char *name; /* valid as long as the device */
  uint64_t launches;
  double seconds; /* on the device, in all */
} vkcc_kernel_time;

VKCC_API vkcc_status vkcc_device_count(uint32_t *count);
/* `options` may be null. */
VKCC_API vkcc_status vkcc_device_create(const vkcc_device_options *options, vkcc_device **device);
/* Waits for the device's work. Like every `_destroy`, it accepts null. */
VKCC_API void vkcc_device_destroy(vkcc_device *device);
VKCC_API const vkcc_device_info *vkcc_device_get_info(const vkcc_device *device);
/* 1 if `feature`, a name that VKCC_DISABLE takes or that a module lists, can be used. */
VKCC_API int vkcc_device_has_feature(const vkcc_device *device, const char *feature);
/* The default queue, which belongs to the device. */
VKCC_API vkcc_queue *vkcc_device_get_queue(vkcc_device *device);
/* Waits for every queue. */
VKCC_API vkcc_status vkcc_device_wait(vkcc_device *device);
/* Changes `printf_bytes` for later batches, and returns what it has become. 0 changes nothing. */
VKCC_API uint32_t vkcc_device_set_printf_bytes(vkcc_device *device, uint32_t bytes);
/* The memory that `malloc` and `new` in kernels take from. It has 8 MiB unless this is called,
 * which is possible until the first launch of a kernel that allocates. */
VKCC_API vkcc_status vkcc_device_set_heap_bytes(vkcc_device *device, uint64_t bytes);
/* How many workgroups of that size are sure to run at once: the most of a cooperative launch. */
VKCC_API uint32_t vkcc_device_get_resident_groups(const vkcc_device *device, uint32_t invocations,
                                                  uint32_t shared_bytes);
/* Of finished launches, longest first. Writes at most `capacity`; `count` is how many there are. */
VKCC_API vkcc_status vkcc_device_get_times(vkcc_device *device, vkcc_kernel_time *times,
                                           size_t capacity, size_t *count);

/* Types, and their conversion to and from the layout that a narrowed kernel uses */

typedef enum vkcc_type_kind {
  VKCC_TYPE_BYTES = 0, /* opaque: void, a union, bit-fields */
  VKCC_TYPE_BOOL = 1,
  VKCC_TYPE_SIGNED = 2,
  VKCC_TYPE_UNSIGNED = 3,
  VKCC_TYPE_FLOAT = 4,
  VKCC_TYPE_BFLOAT = 5,
  VKCC_TYPE_POINTER = 6,
  VKCC_TYPE_ARRAY = 7,
  VKCC_TYPE_RECORD = 8
} vkcc_type_kind;

typedef enum vkcc_policy {
  VKCC_POLICY_NATIVE = 0,
  VKCC_POLICY_NARROW = 1,
  VKCC_POLICY_EMULATE = 2
} vkcc_policy;

/* What a record that is a kernel's parameter takes, other than its bytes. */
typedef enum vkcc_role {
  VKCC_ROLE_NONE = 0,
  VKCC_ROLE_VIEW = 1,      /* a buffer */
  VKCC_ROLE_REDUCTION = 2, /* a buffer, or VKCC_ARG_FROM_IDENTITY */
  VKCC_ROLE_LOCAL = 3      /* VKCC_ARG_EXTENTS */
} vkcc_role;

/* A field of a record, or a parameter of a kernel. */
typedef struct vkcc_field {
  const char *name;
  const vkcc_type *type;
  uint32_t offset; /* 0 for a parameter */
  uint32_t stored_offset;
} vkcc_field;

typedef struct vkcc_type_info {
  vkcc_type_kind kind;
  const char *name;
  uint32_t size;
  uint32_t stored_size;
  const vkcc_type *element; /* of a pointer, an array, or a record with a role */
  int const_element;
  uint32_t count; /* of an array's elements or a record's fields */
  const vkcc_field *fields;
  vkcc_role role;
} vkcc_type_info;

/* The integer or float type of `size` bytes under a policy; null if there is none. */
VKCC_API const vkcc_type *vkcc_type_get_scalar(vkcc_type_kind kind, size_t size,
                                               vkcc_policy policy);
VKCC_API const vkcc_type_info *vkcc_type_get_info(const vkcc_type *type);
/* Converts `count` elements. An integer that does not fit is VKCC_ERROR_OVERFLOW. */
VKCC_API vkcc_status vkcc_type_to_stored(const vkcc_type *type, const void *host, void *stored,
                                         size_t count);
VKCC_API vkcc_status vkcc_type_to_host(const vkcc_type *type, const void *stored, void *host,
                                       size_t count);

/* Buffers */

enum {
  VKCC_BUFFER_PINNED = 1, /* in host memory that the device can reach */
  VKCC_BUFFER_RAW = 2,    /* never converted */
  VKCC_BUFFER_UNIFIED = 4 /* pinned, and mapped at its address: one pointer for host and device */
};

/* `count` zeroed elements. `kind` and `element_size` are checked against a kernel's parameter;
 * VKCC_TYPE_BYTES and 1 suit any. */
VKCC_API vkcc_status vkcc_buffer_create(vkcc_device *device, vkcc_type_kind kind,
                                        size_t element_size, size_t count, uint32_t flags,
                                        vkcc_buffer **buffer);
/* A raw buffer over memory of the program's own, which must outlive the work that uses it. It needs
 * the feature host-import. */
VKCC_API vkcc_status vkcc_buffer_import(vkcc_device *device, void *data, size_t size,
                                        vkcc_buffer **buffer);
/* Safe while the buffer is in use. */
VKCC_API void vkcc_buffer_destroy(vkcc_buffer *buffer);
VKCC_API size_t vkcc_buffer_get_size(const vkcc_buffer *buffer);
/* Converts the buffer now, as a launch with elements of `type` would. */
VKCC_API vkcc_status vkcc_buffer_store_as(vkcc_buffer *buffer, const vkcc_type *type);
/* These two fix the buffer's stored layout for good. The address is what a pointer inside a struct
 * or a buffer holds. Only pinned buffers, and any on a device with unified memory, can be mapped.
 */
VKCC_API vkcc_status vkcc_buffer_get_address(vkcc_buffer *buffer, size_t offset, uint64_t *address);
VKCC_API vkcc_status vkcc_buffer_map(vkcc_buffer *buffer, void **data);

/* These five run in order on `queue`, or on the default queue if that is null. Only a read waits;
 * a write has copied `data` when it returns. */
VKCC_API vkcc_status vkcc_buffer_write(vkcc_queue *queue, vkcc_buffer *buffer, size_t offset,
                                       const void *data, size_t size);
VKCC_API vkcc_status vkcc_buffer_read(vkcc_queue *queue, vkcc_buffer *buffer, size_t offset,
                                      void *data, size_t size);
VKCC_API vkcc_status vkcc_buffer_fill(vkcc_queue *queue, vkcc_buffer *buffer, size_t offset,
                                      size_t size, const void *pattern, size_t pattern_size);
VKCC_API vkcc_status vkcc_buffer_copy(vkcc_queue *queue, vkcc_buffer *to, size_t to_offset,
                                      vkcc_buffer *from, size_t from_offset, size_t size);
/* Copies `rows` rows of `size` bytes. A pitch is the distance between the starts of two rows. */
VKCC_API vkcc_status vkcc_buffer_copy_rows(vkcc_queue *queue, vkcc_buffer *to, size_t to_offset,
                                           size_t to_pitch, vkcc_buffer *from, size_t from_offset,
                                           size_t from_pitch, size_t size, size_t rows);

/* Sampled images: copies of texels that the device's samplers can filter. vkcc::Image and CUDA's
 * textures use them where the device has the feature `samplers`. */

typedef enum vkcc_channel_kind {
  VKCC_CHANNEL_UNORM = 0,
  VKCC_CHANNEL_SNORM = 1,
  VKCC_CHANNEL_SRGB = 2,
  VKCC_CHANNEL_FLOAT = 3
} vkcc_channel_kind;

typedef struct vkcc_image_options {
  size_t struct_size; /* sizeof(vkcc_image_options) */
  vkcc_channel_kind kind;
  uint32_t channels;
  uint32_t bits;    /* of each channel */
  uint32_t size[3]; /* the last is a volume's depth, or else the layers */
  int is_volume;
  uint32_t levels;
} vkcc_image_options;

/* A box of texels in one level, and how they lie in a buffer. */
typedef struct vkcc_image_region {
  uint32_t level;
  uint32_t first[3];
  uint32_t size[3];
  uint32_t pitch; /* texels from one row to the next */
  uint32_t rows;  /* from one slice to the next */
} vkcc_image_region;

/* Its texels are undefined until they are written. VKCC_ERROR_UNSUPPORTED and VKCC_ERROR_LIMIT mean
 * that kernels have to filter such an image in software. */
VKCC_API vkcc_status vkcc_image_create(vkcc_device *device, const vkcc_image_options *options,
                                       vkcc_image **image);
/* Safe while the image is in use. */
VKCC_API void vkcc_image_destroy(vkcc_image *image);
/* The number by which kernels know it. It is never 0. */
VKCC_API uint32_t vkcc_image_get_slot(const vkcc_image *image);
/* Runs in order, as vkcc_buffer_copy does. `offset` is that of the region's first texel. */
VKCC_API vkcc_status vkcc_image_write(vkcc_queue *queue, vkcc_image *image,
                                      const vkcc_image_region *region, vkcc_buffer *from,
                                      size_t offset);

/* Modules and kernels. They belong to no device. */

typedef struct vkcc_code {
  const void *data;
  size_t size;
  const char *name; /* for messages; may be null */
} vkcc_code;

/* How a device runs a kernel. */
typedef struct vkcc_kernel_info {
  const char *name;
  uint32_t variant; /* its index in the module */
  const char *mode; /* as vkcc's options */
  vkcc_policy float64;
  vkcc_policy int64;
  uint32_t workgroup[3]; /* zero if the launch chooses */
  uint32_t shared_bytes;
  uint32_t parameter_count;
  const vkcc_field *parameters;
  int system_atomics; /* it has atomics like CUDA's atomicAdd_system */
  int waits;          /* its workgroups may wait for each other */
} vkcc_kernel_info;

/* From the variants of one source file. The code is copied. */
VKCC_API vkcc_status vkcc_module_create(const vkcc_code *variants, size_t count,
                                        vkcc_module **module);
VKCC_API vkcc_status vkcc_module_load(const char *const *paths, size_t count, vkcc_module **module);
VKCC_API void vkcc_module_destroy(vkcc_module *module);
VKCC_API size_t vkcc_module_get_kernel_count(const vkcc_module *module);
VKCC_API const char *vkcc_module_get_kernel_name(const vkcc_module *module, size_t index);
/* `name` may leave out namespaces if that is unambiguous, and be null if there is one kernel. The
 * kernel, its info and its types belong to the module. */
VKCC_API vkcc_status vkcc_module_find_kernel(const vkcc_module *module, const char *name,
                                             const vkcc_kernel **kernel);
/* Of the best variant that the device can run. */
VKCC_API vkcc_status vkcc_kernel_get_info(const vkcc_kernel *kernel, vkcc_device *device,
                                          const vkcc_kernel_info **info);

/* A module's variables. Each device has its own, which last as long as the module. */

typedef struct vkcc_variable_info {
  const char *name;
  const vkcc_type *type;
  int constant;  /* kernels do not write it */
  int read_only; /* nor may the host, since kernels have its value built in */
} vkcc_variable_info;

/* Null past the last one. The info belongs to the module. */
VKCC_API const vkcc_variable_info *vkcc_module_get_variable(const vkcc_module *module,
                                                            size_t index);
/* `name` may leave out namespaces if that is unambiguous. */
VKCC_API vkcc_status vkcc_module_find_variable(const vkcc_module *module, const char *name,
                                               const vkcc_variable_info **info);
/* A new handle to the buffer that holds the variable; a constant that kernels get a copy of has
 * none. `flags` count only if this is the variable's first use. */
VKCC_API vkcc_status vkcc_variable_get_buffer(vkcc_device *device, const vkcc_module *module,
                                              const char *name, uint32_t flags,
                                              vkcc_buffer **buffer);
/* Later launches find the variable in `buffer`, which must have its size. So several modules can
 * share one. */
VKCC_API vkcc_status vkcc_variable_set_buffer(const vkcc_module *module, const char *name,
                                              vkcc_buffer *buffer);
/* As vkcc_buffer_write and vkcc_buffer_read, but `queue` must not be null. */
VKCC_API vkcc_status vkcc_variable_write(vkcc_queue *queue, const vkcc_module *module,
                                         const char *name, size_t offset, const void *data,
                                         size_t size);
VKCC_API vkcc_status vkcc_variable_read(vkcc_queue *queue, const vkcc_module *module,
                                        const char *name, size_t offset, void *data, size_t size);

/* Launches */

#define VKCC_WHOLE_SIZE SIZE_MAX

typedef enum vkcc_arg_kind {
  VKCC_ARG_BYTES = 0,  /* `data` and `size`: any parameter, in the host's layout */
  VKCC_ARG_BUFFER = 1, /* `size` bytes of `buffer` from `offset`; null for a null pointer */
  VKCC_ARG_SIGNED = 2, /* numbers take the parameter's type, and must fit it */
  VKCC_ARG_UNSIGNED = 3,
  VKCC_ARG_FLOAT = 4,
  VKCC_ARG_FROM_IDENTITY = 5, /* a buffer, which is first filled with its reduction's identity */
  VKCC_ARG_EXTENTS = 6,       /* `data` is `size` uint32_t: the extents of a local_accessor */
  VKCC_ARG_UNCHECKED = 7      /* bytes whose pointers need not be the addresses of buffers */
} vkcc_arg_kind;

typedef struct vkcc_arg {
  vkcc_arg_kind kind;
  union {
    const void *data;
    vkcc_buffer *buffer;
    int64_t signed_value;
    uint64_t unsigned_value;
    double float_value;
  };
  size_t offset;
  size_t size; /* a buffer's is for --check=bounds, and may be VKCC_WHOLE_SIZE */
} vkcc_arg;

static inline vkcc_arg vkcc_arg_buffer(vkcc_buffer *buffer) {
  const vkcc_arg arg = {VKCC_ARG_BUFFER, {buffer}, 0, VKCC_WHOLE_SIZE};
  return arg;
}

static inline vkcc_arg vkcc_arg_bytes(const void *data, size_t size) {
  const vkcc_arg arg = {VKCC_ARG_BYTES, {data}, 0, size};
  return arg;
}

typedef struct vkcc_constant {
  const char *name;
  vkcc_arg value;
} vkcc_constant;

typedef enum vkcc_grid_kind {
  VKCC_GRID_THREADS = 0, /* `size` is rounded up to whole workgroups */
  VKCC_GRID_GROUPS = 1,
  VKCC_GRID_INDIRECT = 2,   /* three uint32_t group counts, read from `indirect` on the device */
  VKCC_GRID_BLOCKS = 3,     /* groups, of so many invocations that global ids may wrap around */
  VKCC_GRID_COOPERATIVE = 4 /* groups that all run at once, and so may wait for each other */
} vkcc_grid_kind;

typedef struct vkcc_grid {
  size_t struct_size; /* sizeof(vkcc_grid) */
  vkcc_grid_kind kind;
  uint64_t size[3];      /* 1 for an unused axis; 0 makes the grid empty */
  uint32_t workgroup[3]; /* all zero: the kernel's own, or the runtime's choice */
  uint32_t shared_bytes; /* for vkcc::dynamic_shared */
  vkcc_buffer *indirect;
  size_t indirect_offset;
  const vkcc_constant *constants; /* for those that the reflection lists */
  size_t constant_count;
} vkcc_grid;

VKCC_API vkcc_status vkcc_launch(vkcc_queue *queue, const vkcc_kernel *kernel,
                                 const vkcc_grid *grid, const vkcc_arg *args, size_t count);

/* Queues. Each runs its commands in order, and sends them to the device in batches. */

VKCC_API vkcc_status vkcc_queue_create(vkcc_device *device, vkcc_queue **queue);
/* Waits for the queue's work. Ignores the default queue. */
VKCC_API void vkcc_queue_destroy(vkcc_queue *queue);
/* Starts what is queued, without waiting. */
VKCC_API vkcc_status vkcc_queue_flush(vkcc_queue *queue);
/* Also delivers kernels' output, and returns the first failure since the last wait. */
VKCC_API vkcc_status vkcc_queue_wait(vkcc_queue *queue);
/* Starts what is queued. If all of it has run, this does what a wait does. */
VKCC_API vkcc_status vkcc_queue_is_done(vkcc_queue *queue, int *done);
/* Later commands of `queue` run after `event`. The host does not wait. */
VKCC_API vkcc_status vkcc_queue_wait_for(vkcc_queue *queue, vkcc_event *event);

/* Between these two, launches, writes, fills and copies are recorded instead of run. */
VKCC_API vkcc_status vkcc_queue_begin_sequence(vkcc_queue *queue);
VKCC_API vkcc_status vkcc_queue_end_sequence(vkcc_queue *queue, vkcc_sequence **sequence);
VKCC_API vkcc_status vkcc_queue_replay(vkcc_queue *queue, const vkcc_sequence *sequence);
VKCC_API void vkcc_sequence_destroy(vkcc_sequence *sequence);

/* An event marks the point that a queue has reached, with a device timestamp. */
VKCC_API vkcc_status vkcc_event_create(vkcc_queue *queue, vkcc_event **event);
VKCC_API void vkcc_event_destroy(vkcc_event *event);
VKCC_API vkcc_status vkcc_event_is_done(vkcc_event *event, int *done);
VKCC_API vkcc_status vkcc_event_wait(vkcc_event *event);
/* Waits for both. */
VKCC_API vkcc_status vkcc_event_get_seconds(vkcc_event *start, vkcc_event *end, double *seconds);

#ifdef __cplusplus
}
#endif

#endif
