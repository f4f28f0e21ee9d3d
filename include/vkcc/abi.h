/* The numbers that a vkcc module and its loader agree on. docs/abi.md explains them. */
#ifndef VKCC_ABI_H
#define VKCC_ABI_H

/* The newest version. A module has the lowest one that can describe it. */
enum { VKCC_ABI_VERSION = 3 };

/* The reflection is the text of the OpStrings that start with this prefix, joined in order. */
#define VKCC_REFLECTION_PREFIX "vkcc.reflection:"
/* One OpString starts with this prefix and ends in the module's checksum. */
#define VKCC_CHECKSUM_PREFIX "vkcc.checksum:"
/* The OpName of a float Fma that may be a product and a sum instead. */
#define VKCC_MAD_NAME "mad"
/* The names of the additions that a host may redo in 64 bits; docs/abi.md says how. */
#define VKCC_ADDRESS_NAME "address.sum"
#define VKCC_NEIGHBOUR_NAME "address.neighbour"
/* Those of an OpAccessChain that stands for one into a view of its shared array, as bytes or
 * shorts. */
#define VKCC_BYTE_VIEW_NAME "view.byte"
#define VKCC_SHORT_VIEW_NAME "view.short"

/* The OpName of a matrix type is this prefix and then "a", "b" or "sum", and perhaps ".signed". */
#define VKCC_MATRIX_PREFIX "vkcc.matrix."

/* Byte offsets in the push constants. */
enum {
  VKCC_PUSH_GROUP_OFFSET = 0,  /* 3 words added to WorkgroupId */
  VKCC_PUSH_EXTRA_GROUPS = 12, /* 3 words added to NumWorkgroups */
  VKCC_PUSH_REPORT = 24,       /* pointer to the report buffer */
  VKCC_PUSH_ARGUMENTS = 32,    /* the argument block, or a pointer to it if it is spilled */
  VKCC_PUSH_LIMIT = 128
};

/* Specialization constant ids. All are 32-bit integers. */
enum {
  VKCC_SPEC_WORKGROUP_X = 0,
  VKCC_SPEC_WORKGROUP_Y = 1,
  VKCC_SPEC_WORKGROUP_Z = 2,
  VKCC_SPEC_DYNAMIC_SHARED = 3, /* bytes */
  VKCC_SPEC_SOFT_FMA32 = 4,
  VKCC_SPEC_SOFT_FMA64 = 5,
  VKCC_SPEC_SOFT_ROUNDING = 6,
  VKCC_SPEC_LOOPS_CAPPED = 7, /* only for the lavapipe that has the cap: it also drops fences */
  VKCC_SPEC_PRECISE_EXP2 = 8,
  VKCC_SPEC_CAUTIOUS = 9, /* a set of VKCC_GUARD_ bits */
  VKCC_SPEC_INTERIOR = 10,
  VKCC_SPEC_TWO_WARPS = 11,
  VKCC_SPEC_CHECK_LOOPS = 12,
  VKCC_SPEC_KEEPS_DENORMALS = 13,
  VKCC_SPEC_FMA_FLUSHES = 14,
  VKCC_SPEC_LOCAL_INDEX = 15, /* a VKCC_INDEX_ value */
  VKCC_SPEC_CASTS_CLAMP = 16,
  VKCC_SPEC_LONG_LOCALS = 17,
  VKCC_SPEC_SHARED_VIEWS = 18,
  VKCC_SPEC_FIRST_USER = 32,
  VKCC_SPEC_FIXED = 65536,      /* a bit for each of the kernel's fixable words that is given */
  VKCC_SPEC_FIRST_FIXED = 65537 /* their values */
};

enum { VKCC_MOST_FIXED = 32 };

/* How a kernel finds its flat position in the workgroup. */
enum {
  VKCC_INDEX_FROM_IDS = 0,
  VKCC_INDEX_FROM_X = 1,    /* for a workgroup that the host has made flat */
  VKCC_INDEX_FROM_LANES = 2 /* for such a one with full subgroups */
};

/* The guards against faults of drivers. An older module takes any bit for all of them. */
enum {
  VKCC_GUARD_ALL = 1,
  VKCC_GUARD_LOOP_VALUES = 2,
  VKCC_GUARD_ZEROS = 4,
  VKCC_GUARD_SIGN_EXTENSION = 8,
  VKCC_GUARD_CONVERSION = 16,
  VKCC_GUARD_ATOMICS = 32
};

/* Descriptor set 0 of an entry point that needs the feature `samplers`. */
enum {
  VKCC_BINDING_SAMPLERS = 0,
  VKCC_BINDING_LAYERS = 1,  /* sampled images: 2-D arrays */
  VKCC_BINDING_VOLUMES = 2, /* sampled images: 3-D */
  VKCC_SAMPLER_COUNT = 27,  /* a VKCC_EDGE_ for each axis, as x + 3y + 9z */
  VKCC_IMAGE_SLOTS = 1024   /* in each of the two arrays; slot 0 is never used */
};
enum { VKCC_EDGE_CLAMP = 0, VKCC_EDGE_WRAP = 1, VKCC_EDGE_ZERO = 2 };

/* Word indices in the report buffer. */
enum {
  VKCC_REPORT_CURSOR = 0,   /* record words asked for so far */
  VKCC_REPORT_CAPACITY = 1, /* record words that fit; set by the host */
  VKCC_REPORT_DROPPED = 2,  /* records that did not fit */
  VKCC_REPORT_FAILED = 3,   /* nonzero once the words below describe a failure */
  VKCC_REPORT_KERNEL = 4,
  VKCC_REPORT_SITE = 5,
  VKCC_REPORT_INVOCATION = 6, /* 3 words: the global id */
  VKCC_REPORT_DETAIL = 9,     /* 4 words */
  VKCC_REPORT_RECORDS = 16
};

/* In the first detail of a failure of bounds: the pointer leads into no buffer at all. */
enum { VKCC_NO_BUFFER = 1 << 30 };

/* The heap is made of units. The first holds these words, and a bit for each unit of data follows.
 */
enum {
  VKCC_HEAP_UNIT = 16, /* bytes */
  VKCC_HEAP_UNITS = 0, /* of data, a multiple of 128; set by the host */
  VKCC_HEAP_NEXT = 1   /* where the next search starts */
};

/* Word indices in one printf record. */
enum {
  VKCC_RECORD_SIZE = 0, /* words, this header included */
  VKCC_RECORD_KERNEL = 1,
  VKCC_RECORD_SITE = 2,
  VKCC_RECORD_VALUES = 3
};

#endif
