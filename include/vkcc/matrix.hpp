// Small matrices that a subgroup holds and multiplies together, on the device's matrix units where
// it has them. docs/matrices.md is the reference.
#pragma once

#include "detail/matrix_elements.hpp"
#include "kernel.hpp"

namespace vkcc {
namespace detail {
template <> inline constexpr matrix_element element_code<half> = matrix_element::f16;
template <> inline constexpr matrix_element element_code<bfloat16> = matrix_element::bf16;
} // namespace detail

/// Where a matrix stands in `a * b + sum`.
using matrix_use = detail::matrix_part;
enum class matrix_layout : unsigned char { row_major, column_major };

/// Whether this launch runs on matrix units. The branch that it does not take costs nothing.
inline bool uses_matrix_units() { return __vkcc_has_matrices(); }

/// All lanes of a full subgroup use it together, with the same arguments.
template <class T, unsigned Rows, unsigned Columns, matrix_use Use> class matrix {
  static_assert(Rows - 1 < 64 && Columns - 1 < 64, "a matrix has 1 to 64 rows and columns");
  static_assert(detail::element_code<T> != detail::matrix_element::none || detail::same<T, double>,
                "a matrix holds half, bfloat16, float, double, int, or signed or unsigned char");

public:
  /// Every element is `value`.
  explicit matrix(T value = T(0)) {
    if (native())
      handle_ = __vkcc_matrix_fill(kind, bits_of(value));
    else
      for_own([&](T &element, unsigned, unsigned) { element = value; });
  }

  /// `stride` counts the elements from one row to the next, or from one column.
  static matrix load(const T *first, unsigned stride,
                     matrix_layout layout = matrix_layout::row_major) {
    matrix loaded(unset{});
    const bool by_columns = checked(first, stride, layout);
    if (native())
      loaded.handle_ = by_columns ? __vkcc_matrix_load(kind, first, stride * sizeof(T), true)
                                  : __vkcc_matrix_load(kind, first, stride * sizeof(T), false);
    else
      loaded.for_own([&](T &element, unsigned row, unsigned column) {
        element = first[by_columns ? column * stride + row : row * stride + column];
      });
    return loaded;
  }

  void store(T *first, unsigned stride, matrix_layout layout = matrix_layout::row_major) const {
    const bool by_columns = checked(first, stride, layout);
    if (!native())
      matrix(*this).for_own([&](T element, unsigned row, unsigned column) {
        first[by_columns ? column * stride + row : row * stride + column] = element;
      });
    else if (by_columns)
      __vkcc_matrix_store(kind, first, stride * sizeof(T), true, handle_);
    else
      __vkcc_matrix_store(kind, first, stride * sizeof(T), false, handle_);
  }

  /// The matrix of `f(x, y...)`, for the elements at each position of this one and of `others`.
  template <class F, class... Matrices> matrix map(F f, const Matrices &...others) const {
    static_assert((detail::same<Matrices, matrix> && ...), "the matrices must have one type");
    matrix result = *this;
    if (native())
      for (unsigned i = 0; i < __vkcc_matrix_length(kind); ++i)
        result.handle_ = __vkcc_matrix_with_element(kind, result.handle_, i,
                                                    bits_of(T(f(at(i), others.at(i)...))));
    else
      result.for_own([&](T &element, unsigned row, unsigned column) {
        element = T(f(element, others.own_[column / subgroup::size()][row]...));
      });
    return result;
  }

  friend matrix operator+(const matrix &a, const matrix &b) {
    return a.map([](T x, T y) { return x + y; }, b);
  }
  friend matrix operator-(const matrix &a, const matrix &b) {
    return a.map([](T x, T y) { return x - y; }, b);
  }
  friend matrix operator*(const matrix &a, T factor) {
    return a.map([=](T x) { return x * factor; });
  }
  friend matrix operator*(T factor, const matrix &a) { return a * factor; }

  /// `a * b + sum`.
  template <class A, class B, unsigned Depth>
  friend matrix multiply_add(const matrix<A, Rows, Depth, matrix_use::a> &a,
                             const matrix<B, Depth, Columns, matrix_use::b> &b, const matrix &sum) {
    static_assert(Use == matrix_use::sum, "the third operand must have matrix_use::sum");
    return sum.plus_product(a, b);
  }

private:
  template <class, unsigned, unsigned, matrix_use> friend class matrix;

  // In plain arithmetic, the lanes take the columns in turn.
  static constexpr unsigned fewest_lanes = 4, most_turns = (Columns - 1) / fewest_lanes + 1;
  static constexpr unsigned kind = detail::matrix_kind(Rows, Columns, Use, detail::element_code<T>);
  struct unset {};

  explicit matrix(unset) {}

  static bool native() { return sizeof(T) < 8 && uses_matrix_units(); }

  /// Returns whether the layout is by columns.
  static bool checked(const T *first, unsigned stride, matrix_layout layout) {
    const bool by_columns = layout == matrix_layout::column_major;
    if (native())
      detail::check_matrix_alignment(first, stride * sizeof(T),
                                     (by_columns ? Rows : Columns) * sizeof(T));
    else
      __vkcc_check(subgroup::size() >= fewest_lanes &&
                       subgroup::ballot_count(true) == subgroup::size(),
                   "a matrix needs all lanes of a full subgroup");
    return by_columns;
  }

  static unsigned bits_of(T value) {
    unsigned bits = 0;
    __builtin_memcpy(&bits, &value, sizeof(T) < 4 ? sizeof(T) : 4);
    return bits;
  }

  T at(unsigned index) const {
    const unsigned bits = __vkcc_matrix_element(kind, handle_, index);
    T value{};
    __builtin_memcpy(&value, &bits, sizeof(T) < 4 ? sizeof(T) : 4);
    return value;
  }

  template <class F> void for_own(F f) {
#pragma nounroll
    for (unsigned turn = 0, column = subgroup::lane(); turn < most_turns && column < Columns;
         ++turn, column += subgroup::size())
      for (unsigned row = 0; row < Rows; ++row)
        f(own_[turn][row], row, column);
  }

  template <class A, class B, unsigned Depth>
  matrix plus_product(const matrix<A, Rows, Depth, matrix_use::a> &a,
                      const matrix<B, Depth, Columns, matrix_use::b> &b) const {
    matrix result(unset{});
    if (native()) {
      result.handle_ = __vkcc_matrix_mad(kind, a.handle_, b.handle_, handle_);
      return result;
    }
    const unsigned lanes = subgroup::size();
#pragma nounroll
    for (unsigned turn = 0; turn < most_turns && turn * lanes < Columns; ++turn)
#pragma nounroll
      for (unsigned row = 0; row < Rows; ++row) {
        typename detail::widened_sum<T>::type sum = own_[turn][row];
        for (unsigned k = 0; k < Depth; ++k)
          sum = detail::add_product(sum, subgroup::shuffle(a.own_[k / lanes][row], k % lanes),
                                    b.own_[turn][k]);
        result.own_[turn][row] = T(sum);
      }
    return result;
  }

  unsigned handle_ = 0;
  T own_[most_turns][Rows]{};
};

} // namespace vkcc
