// The functions that the compiler implements. Kernels use them through <vkcc/kernel.hpp>; they are
// not part of the API. A host compiler sees only these declarations.
#pragma once

// vkcc also compiles the host's side of a CUDA program.
#if defined(__VKCC__) && !defined(__VKCC_HOST__)
#define VKCC_DETAIL_DEVICE
#endif

#ifdef __VKCC__
#define VKCC_DETAIL_ATTRIBUTE(...) __attribute__((__VA_ARGS__))
/// For the library's own limits, which a kernel checks under NDEBUG too.
#define VKCC_DETAIL_REQUIRE(condition, message)                                                    \
  ((condition) ? void() : __vkcc_report_failure(message))
#else
#define VKCC_DETAIL_ATTRIBUTE(...)
#define VKCC_DETAIL_REQUIRE(condition, message) assert((condition) && (message))
#endif

namespace vkcc::detail {

enum class op : unsigned {
  add,
  mul,
  min, ///< signed or floating
  max,
  umin,
  umax,
  bit_and,
  bit_or,
  bit_xor,
  sub,
  exchange,
  increment, ///< these two wrap round at the operand, and take unsigned words
  decrement
};

enum class scan : unsigned { reduce, inclusive, exclusive };

enum class order : unsigned { relaxed, acquire, release, acq_rel, seq_cst };

enum class scope : unsigned { work_item, sub_group, work_group, device, system };

enum class memory : unsigned { global, local, shared, constant };

/// As `Supply` in the reflection.
enum class supply : unsigned { heap = 1, grid };

enum class matrix_part : unsigned { a, b, sum };
enum class matrix_element : unsigned { f16, bf16, f32, s8, u8, s32, none };
/// Describes a matrix in one word, with a byte for each part.
constexpr unsigned matrix_kind(unsigned rows, unsigned columns, matrix_part part,
                               matrix_element element) {
  return rows << 24 | columns << 16 | unsigned(part) << 8 | unsigned(element);
}

} // namespace vkcc::detail

// NOLINTBEGIN(bugprone-reserved-identifier): these names belong to the implementation.
unsigned __vkcc_local_id(unsigned axis) noexcept;
unsigned __vkcc_local_size(unsigned axis) noexcept;
unsigned __vkcc_group_id(unsigned axis) noexcept;
unsigned __vkcc_num_groups(unsigned axis) noexcept;
/// The flat position in the workgroup.
unsigned __vkcc_local_index() noexcept;

void __vkcc_barrier() noexcept;
/// Orders only shared memory. The argument only tells the two apart.
void __vkcc_barrier(int) noexcept;
/// A barrier for this invocation's tile, which has 64, 128, 256, 512 or 1024 invocations in a row.
void __vkcc_tile_barrier(unsigned size) noexcept;
void __vkcc_fence(vkcc::detail::order, vkcc::detail::scope) noexcept;
/// Only for the host.
void *__vkcc_dynamic_shared() noexcept;
/// Ends the invocation, and reports the literal `message`.
[[noreturn]] void __vkcc_report_failure(const char *message) noexcept;
/// Reports the literal `message` unless `holds`. The invocation goes on.
void __vkcc_check(bool holds, const char *message) noexcept;
/// For the device library: reports the failure at `site`, and goes on.
void __vkcc_report(unsigned site, unsigned, unsigned, unsigned) noexcept;

/// Relaxed, for 32- and 64-bit integers, float and double. Both return the old value.
template <class T> T __vkcc_atomic(vkcc::detail::op, T *address, T value) noexcept;
template <class T> T __vkcc_atomic_cas(T *address, T expected, T desired) noexcept;
/// Whether the mode has atomics on the number's type. The branch not taken is never judged.
template <class T> bool __vkcc_has_atomics(T) noexcept;
/// Likewise, whether pointers are device addresses, so that a number can become one.
bool __vkcc_has_addresses() noexcept;

unsigned __vkcc_subgroup_size() noexcept;
unsigned __vkcc_subgroup_lane() noexcept;
unsigned __vkcc_subgroup_id() noexcept;
/// Says that the result of the calling function does not depend on the size of a subgroup.
void __vkcc_any_subgroup_size() noexcept;
void __vkcc_subgroup_barrier() noexcept;
bool __vkcc_subgroup_elect() noexcept;
bool __vkcc_subgroup_any(bool) noexcept;
bool __vkcc_subgroup_all(bool) noexcept;
/// Bits 32·word to 32·word + 31 of the ballot; `word` is a constant below 4.
unsigned __vkcc_subgroup_ballot(bool, unsigned word) noexcept;
/// For int, unsigned and float, and the operations up to `bit_xor`. Metal reduces with all of them,
/// but scans only with `add` and `mul`.
template <class T> T __vkcc_subgroup_scan(vkcc::detail::op, vkcc::detail::scan, T) noexcept;
/// For 32- and 64-bit integers, float and double.
template <class T> T __vkcc_subgroup_shuffle(T, unsigned lane) noexcept;
template <class T> T __vkcc_subgroup_first(T) noexcept;

/// CUDA's warps: 32 invocations in a row, whatever the size of a subgroup. Each waits for the lanes
/// in `mask` that have not returned; a `mask` of 0 takes the lanes that are here together.
void __vkcc_warp_sync(unsigned mask) noexcept;
unsigned __vkcc_warp_ballot(bool, unsigned mask) noexcept;
/// For 32- and 64-bit integers, float and double. A lane that is not here gives 0.
template <class T> T __vkcc_warp_shuffle(T, unsigned lane, unsigned mask) noexcept;
/// Its operand. A branch on it does not part the lanes that any warp operation behind it names.
unsigned __vkcc_same_in_mask(unsigned) noexcept;

/// The driver's own instructions, at the precision that Vulkan gives them. `fma` may be unfused.
/// The first six take float or double, the others float.
template <class T> T __vkcc_native_fma(T, T, T) noexcept;
template <class T> T __vkcc_native_mad(T, T, T) noexcept; // may round twice where fma would not
template <class T> T __vkcc_native_divide(T, T) noexcept;
template <class T> T __vkcc_native_sqrt(T) noexcept;
template <class T> T __vkcc_native_rsqrt(T) noexcept;
template <class T> T __vkcc_native_trunc(T) noexcept;
template <class T> T __vkcc_native_roundeven(T) noexcept;
float __vkcc_native_exp2(float) noexcept;
float __vkcc_native_log2(float) noexcept;
float __vkcc_native_sin(float) noexcept;
float __vkcc_native_cos(float) noexcept;

/// A counter that grows with time. Only invocations of one subgroup see the same one.
unsigned long long __vkcc_clock() noexcept;
vkcc::detail::memory __vkcc_memory_of(const void *) noexcept;
/// The low 32 bits of a pointer into shared memory are its offset from this one.
char *__vkcc_shared_window() noexcept;
/// Memory of the runtime's; see "Supplied memory" in docs/abi.md. The argument is a constant.
unsigned *__vkcc_supplied(vkcc::detail::supply) noexcept;

/// Whether this version of the kernel may call `__vkcc_sample`.
bool __vkcc_has_samplers() noexcept;
/// One channel of a filtered read from the image in `slot`; see docs/textures.md. `binding`
/// and `channel` are constants.
float __vkcc_sample(unsigned binding, unsigned slot, unsigned sampler, float x, float y, float z,
                    float level, unsigned channel) noexcept;

/// Whether this version of the kernel may use the device's matrix units, through the functions
/// below. A word stands for each matrix, and must never stay in memory. `kind` is a constant from
/// `matrix_kind`. All lanes of a subgroup load, store and multiply together.
bool __vkcc_has_matrices() noexcept;
unsigned __vkcc_matrix_fill(unsigned kind, unsigned bits) noexcept;
/// `stride` is in bytes. It and `first` are multiples of 16, or of a shorter row's length.
unsigned __vkcc_matrix_load(unsigned kind, const void *first, unsigned stride,
                            bool by_columns) noexcept;
void __vkcc_matrix_store(unsigned kind, void *first, unsigned stride, bool by_columns,
                         unsigned matrix) noexcept;
unsigned __vkcc_matrix_mad(unsigned kind, unsigned a, unsigned b, unsigned sum) noexcept;
/// The elements that this lane holds, in an order that only the device knows.
unsigned __vkcc_matrix_length(unsigned kind) noexcept;
unsigned __vkcc_matrix_element(unsigned kind, unsigned matrix, unsigned index) noexcept;
unsigned __vkcc_matrix_with_element(unsigned kind, unsigned matrix, unsigned index,
                                    unsigned bits) noexcept;
/// The same, packed into words as the registers of PTX's `mma` are. `index` is a constant.
unsigned __vkcc_matrix_word(unsigned kind, unsigned matrix, unsigned index) noexcept;
unsigned __vkcc_matrix_with_word(unsigned kind, unsigned matrix, unsigned index,
                                 unsigned word) noexcept;

/// Arithmetic on the two halves in a word, from the device library.
VKCC_DETAIL_ATTRIBUTE(const)
unsigned __vkcc_add_halves(unsigned, unsigned) noexcept __asm__("library.f16x2_add");
VKCC_DETAIL_ATTRIBUTE(const)
unsigned __vkcc_multiply_halves(unsigned, unsigned) noexcept __asm__("library.f16x2_mul");
VKCC_DETAIL_ATTRIBUTE(const)
unsigned __vkcc_fma_halves(unsigned, unsigned, unsigned) noexcept __asm__("library.f16x2_fma");

/// Dot products of the four bytes in a word, likewise. In the last only the first word's are
/// signed.
VKCC_DETAIL_ATTRIBUTE(const)
unsigned __vkcc_dot_signed(unsigned, unsigned) noexcept __asm__("library.dot4_signed");
VKCC_DETAIL_ATTRIBUTE(const)
unsigned __vkcc_dot_unsigned(unsigned, unsigned) noexcept __asm__("library.dot4_unsigned");
VKCC_DETAIL_ATTRIBUTE(const)
unsigned __vkcc_dot_mixed(unsigned, unsigned) noexcept __asm__("library.dot4_mixed");

/// The 32-bit specialization constant `id`. Both arguments are constants.
unsigned __vkcc_spec_constant(unsigned id, unsigned default_value) noexcept;
// NOLINTEND(bugprone-reserved-identifier)
