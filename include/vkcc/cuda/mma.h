// `nvcuda::wmma`: matrices that a warp holds and multiplies together. docs/matrices.md is the
// reference.
#pragma once

#ifdef __CUDACC__

#include "detail/fragments.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): the names are CUDA's.
namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };

namespace precision {
struct tf32;
} // namespace precision

namespace vkcc_detail {

using vkcc::cuda::matrix_part;

template <class T> struct stored {
  using type = T;
};
template <> struct stored<precision::tf32> {
  using type = float;
};

template <class Use, int M, int N, int K, class T>
using tile_for = vkcc::cuda::tile<typename stored<T>::type, __is_same(Use, matrix_b) ? K : M,
                                  __is_same(Use, matrix_a) ? K : N,
                                  __is_same(Use, matrix_a)   ? matrix_part::a
                                  : __is_same(Use, matrix_b) ? matrix_part::b
                                                             : matrix_part::sum>;

template <class Use, class T> constexpr bool exists(int m, int n, int k) {
  using vkcc::detail::one_of;
  const bool usual = k == 16 && m * n == 256 && m % 8 == 0 && n % 8 == 0;
  const bool for_tf32 = m == 16 && n == 16 && k == 8;
  if (__is_same(T, double))
    return m == 8 && n == 8 && k == 4;
  if (__is_same(Use, accumulator))
    return __is_same(T, float) ? usual || for_tf32 : usual && one_of<T, __half, int>;
  return __is_same(T, precision::tf32)
             ? for_tf32
             : usual && one_of<T, __half, __nv_bfloat16, signed char, unsigned char>;
}

/// Each lane reaches what others have written or will read. On matrix units they run in step.
inline void meet() {
  if (!__vkcc_has_matrices())
    __vkcc_warp_sync(0);
}

/// Calls `f(index, pointer)` for this lane's elements. CUDA's rules align each of its runs.
template <class Tile, class T, class F>
void for_memory(T *first, unsigned stride, bool by_columns, F f) {
  constexpr unsigned aligned = Tile::run * sizeof(T);
  __vkcc_check(
      (unsigned(reinterpret_cast<__UINTPTR_TYPE__>(first)) | stride * sizeof(T)) % aligned == 0,
      "a matrix's address and stride must be multiples of 16 bytes");
  T *run = nullptr;
  if (by_columns != Tile::is_b)
    Tile::for_own([&](unsigned i, unsigned row, unsigned column) {
      f(i, first + (by_columns ? column * stride + row : row * stride + column));
    });
  else
    Tile::for_own([&](unsigned i, unsigned row, unsigned column) {
      if (i % Tile::run == 0)
        run = first + (by_columns ? column * stride + row : row * stride + column);
      f(i, static_cast<T *>(__builtin_assume_aligned(run, aligned)) + i % Tile::run);
    });
}

} // namespace vkcc_detail

template <class Use, int M, int N, int K, class T, class Layout = void> struct fragment {
  static_assert(vkcc_detail::exists<Use, T>(M, N, K) &&
                    __is_same(Use, accumulator) == __is_same(Layout, void),
                "wmma has no fragment of this shape, type and layout; see docs/matrices.md");

  using vkcc_tile = vkcc_detail::tile_for<Use, M, N, K, T>;
  using element_type = T;
  using storage_element_type = typename vkcc_detail::stored<T>::type;
  /// As in CUDA, a factor of halves repeats its elements to make 16.
  static constexpr int num_elements =
      __is_same(T, __half) && !__is_same(Use, accumulator) ? 16 : vkcc_tile::count;
  static constexpr int num_storage_elements = num_elements;

  storage_element_type x[num_elements];

  vkcc_tile vkcc_get() const {
    vkcc_tile own;
    __builtin_memcpy(&own, x, sizeof own);
    return own;
  }
  void vkcc_set(const vkcc_tile &own) {
#pragma unroll
    for (unsigned i = 0; i < num_elements; i += vkcc_tile::count)
      __builtin_memcpy(static_cast<void *>(x + i), &own, sizeof own);
  }
};

template <class Use, int M, int N, int K, class T, class Layout>
void fill_fragment(fragment<Use, M, N, K, T, Layout> &to,
                   const typename vkcc_detail::stored<T>::type &value) {
#pragma unroll
  for (auto &element : to.x)
    element = value;
}

template <int M, int N, int K, class T>
void load_matrix_sync(fragment<accumulator, M, N, K, T> &to, const T *first, unsigned stride,
                      layout_t layout) {
  vkcc_detail::meet();
  vkcc_detail::for_memory<vkcc_detail::tile_for<accumulator, M, N, K, T>>(
      first, stride, layout == mem_col_major, [&](unsigned i, const T *at) { to.x[i] = *at; });
  vkcc_detail::meet();
}

template <class Use, int M, int N, int K, class T, class Layout>
void load_matrix_sync(fragment<Use, M, N, K, T, Layout> &to,
                      const typename vkcc_detail::stored<T>::type *first, unsigned stride) {
  static_assert(!__is_same(Use, accumulator), "loading an accumulator needs a layout");
  using Tile = vkcc_detail::tile_for<Use, M, N, K, T>;
  constexpr bool by_columns = __is_same(Layout, col_major);
  if constexpr (M == 16 && sizeof *first == 2)
    if (__vkcc_has_matrices()) {
      vkcc::detail::check_matrix_alignment(first, 2 * stride, 32);
      return to.vkcc_set(Tile::of(__vkcc_matrix_load(Tile::kind, first, 2 * stride, by_columns)));
    }
  Tile own;
  vkcc_detail::meet();
  vkcc_detail::for_memory<Tile>(first, stride, by_columns,
                                [&](unsigned i, const auto *at) { own.x[i] = *at; });
  vkcc_detail::meet();
  to.vkcc_set(own);
}

template <int M, int N, int K, class T>
void store_matrix_sync(T *first, const fragment<accumulator, M, N, K, T> &from, unsigned stride,
                       layout_t layout) {
  vkcc_detail::meet();
  vkcc_detail::for_memory<vkcc_detail::tile_for<accumulator, M, N, K, T>>(
      first, stride, layout == mem_col_major, [&](unsigned i, T *at) { *at = from.x[i]; });
  __vkcc_warp_sync(0);
}

template <int M, int N, int K, class D, class A, class LayoutA, class B, class LayoutB, class C>
void mma_sync(fragment<accumulator, M, N, K, D> &d,
              const fragment<matrix_a, M, N, K, A, LayoutA> &a,
              const fragment<matrix_b, M, N, K, B, LayoutB> &b,
              const fragment<accumulator, M, N, K, C> &c, bool clamp = false) {
  d.vkcc_set(clamp ? vkcc::cuda::clamped_product<D>(a.vkcc_get(), b.vkcc_get(), c.vkcc_get())
                   : vkcc::cuda::product<D>(a.vkcc_get(), b.vkcc_get(), c.vkcc_get()));
}

/// Rounds to nearest, with ties away from zero.
inline float __float_to_tf32(float x) {
  const unsigned bits = __builtin_bit_cast(unsigned, x);
  return __builtin_bit_cast(float, (x != x ? 0x7fffffffU : bits + 0x1000) & ~0x1fffU);
}

} // namespace nvcuda::wmma
// NOLINTEND(bugprone-reserved-identifier)

#endif
