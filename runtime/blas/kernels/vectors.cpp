// The operations on vectors, and gemv and geam.
#include "../parameters.hpp"

#include <vkcc/kernel.hpp>

#include <cmath>
#include <limits>

namespace vkcc::blas {

/// Combines the values of `count` threads that lie `step` apart, and gives the first the result.
template <class V, class Combine>
V combine_threads(V own, unsigned position, unsigned count, unsigned step, Combine combine) {
  VKCC_SHARED V all[vector_threads];
  for (; count > 1; count /= 2) {
    all[local_id(0)] = own;
    barrier();
    if (position < count / 2)
      own = combine(own, all[local_id(0) + count / 2 * step]);
    barrier();
  }
  return own;
}

template <class T>
VKCC_WORKGROUP(vector_threads)
void update(Update how, unsigned n, Vector<T> x, Vector<T> y, Factor<T> first, Factor<T> second) {
  const unsigned i = global_id(0);
  if (i >= n)
    return;
  const T old = x[i], factor = first.get();
  if (how == Update::scale) {
    x[i] = factor * old;
  } else if (how == Update::add) {
    if (factor != 0)
      y[i] += factor * old;
  } else if (how == Update::copy) {
    y[i] = old;
  } else if (const T other = y[i]; how == Update::swap) {
    x[i] = other;
    y[i] = old;
  } else {
    x[i] = factor * old + second.get() * other;
    y[i] = factor * other - second.get() * old;
  }
}

/// Numbers outside these bounds are scaled before they are squared.
template <class T> struct Squares {
  static constexpr T small = sizeof(T) == 4 ? 0x1p-63 : 0x1p-511,
                     up = sizeof(T) == 4 ? 0x1p86 : 0x1p563;
  static constexpr T large = sizeof(T) == 4 ? 0x1p48 : 0x1p496,
                     down = sizeof(T) == 4 ? 0x1p-80 : 0x1p-528;
};

template <class T> Folded<T> single(Fold how, T x, T y, int index) {
  using S = Squares<T>;
  const T size = std::fabs(x);
  if (how != Fold::norm)
    return {how == Fold::dot ? x * y : size, 0, 0, index + 1};
  const T scaled = size * (size > S::large ? S::down : size < S::small ? S::up : 1);
  const T square = scaled * scaled;
  return size > S::large   ? Folded<T>{0, 0, square, 0}
         : size < S::small ? Folded<T>{0, square, 0, 0}
                           : Folded<T>{square, 0, 0, 0};
}

/// Of equal extremes, the first counts. An index of 0 stands for no element.
template <class T> Folded<T> joined(Fold how, const Folded<T> &a, const Folded<T> &b) {
  if (how < Fold::largest)
    return {a.sum + b.sum, a.of_small + b.of_small, a.of_large + b.of_large, 0};
  if (a.index == 0 || b.index == 0)
    return a.index == 0 ? b : a;
  const bool better = how == Fold::largest ? b.sum > a.sum : b.sum < a.sum;
  return better || std::isnan(a.sum) || (b.sum == a.sum && b.index < a.index) ? b : a;
}

template <class T> Folded<T> join_threads(Fold how, Folded<T> own) {
  return combine_threads(own, local_id(0), vector_threads, 1,
                         [=](const Folded<T> &a, const Folded<T> &b) { return joined(how, a, b); });
}

template <class T, class Stored = T>
VKCC_WORKGROUP(vector_threads)
void fold(Fold how, unsigned n, Vector<const Stored> x, Vector<const Stored> y, Folded<T> *parts) {
  Folded<T> own{};
  for (unsigned i = global_id(0); i < n; i += global_size(0))
    own = joined(how, own, single(how, T(x[i]), how == Fold::dot ? T(y[i]) : 0, i));
  own = join_threads(how, own);
  if (local_id(0) == 0)
    parts[group_id(0)] = own;
}

template <class T, class Stored = T>
VKCC_WORKGROUP(vector_threads)
void finish(Fold how, unsigned count, const Folded<T> *parts, Stored *number, int *index) {
  using S = Squares<T>;
  Folded<T> all{};
  for (unsigned i = local_id(0); i < count; i += vector_threads)
    all = joined(how, all, parts[i]);
  all = join_threads(how, all);
  if (local_id(0) != 0)
    return;
  if (how >= Fold::largest)
    *index = all.index;
  else if (how != Fold::norm)
    *number = Stored(all.sum);
  else if (all.of_large != 0)
    *number = Stored(std::sqrt(all.of_large + all.sum * S::down * S::down) / S::down);
  else
    *number = Stored(std::hypot(std::sqrt(all.sum), std::sqrt(all.of_small) / S::up));
}

/// Adjacent threads read adjacent elements of `a`, whichever way it lies.
template <class T>
VKCC_WORKGROUP(vector_threads)
void gemv(unsigned rows, unsigned columns, Strided<const T> a, Vector<const T> x, Vector<T> y,
          Factor<T> alpha, Factor<T> beta) {
  constexpr unsigned parts = vector_threads / gemv_results;
  const bool by_columns = a.row_step == 1;
  const unsigned part = by_columns ? local_id(0) / gemv_results : local_id(0) % parts;
  const unsigned row =
      group_id(0) * gemv_results + (by_columns ? local_id(0) % gemv_results : local_id(0) / parts);
  T sum = 0;
  if (row < rows && alpha.get() != 0)
    for (unsigned column = part; column < columns; column += parts)
      sum += a.at(row, column) * x[column];
  sum = combine_threads(sum, part, parts, by_columns ? gemv_results : 1,
                        [](T p, T q) { return p + q; });
  if (part == 0 && row < rows)
    y[row] = alpha.get() * sum + (beta.get() == 0 ? 0 : beta.get() * y[row]);
}

template <class T>
VKCC_WORKGROUP(vector_threads)
void geam(unsigned rows, unsigned columns, Strided<const T> a, Strided<const T> b, Strided<T> c,
          Factor<T> alpha, Factor<T> beta) {
  const unsigned tiles_down = (rows + geam_side - 1) / geam_side;
  const unsigned row = group_id(0) % tiles_down * geam_side + local_id(0) % geam_side;
  const unsigned column = group_id(0) / tiles_down * geam_side + local_id(0) / geam_side;
  const auto term = [&](Factor<T> factor, Strided<const T> matrix) {
    return factor.get() == 0 ? 0 : factor.get() * matrix.at(row, column);
  };
  if (row < rows && column < columns)
    c.at(row, column) = term(alpha, a) + term(beta, b);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a template.
#define VKCC_BLAS_REAL(kernel)                                                                     \
  VKCC_DETAIL_EXPORT(#kernel "_f32", kernel<float>);                                               \
  VKCC_DETAIL_EXPORT(#kernel "_f64", kernel<double>)

VKCC_BLAS_REAL(update);
VKCC_BLAS_REAL(fold);
VKCC_BLAS_REAL(finish);
VKCC_BLAS_REAL(gemv);
VKCC_BLAS_REAL(geam);
// NOLINTEND(bugprone-macro-parentheses)
VKCC_DETAIL_EXPORT("fold_f16", fold<float, half>);
VKCC_DETAIL_EXPORT("fold_bf16", fold<float, bfloat16>);
VKCC_DETAIL_EXPORT("finish_f16", finish<float, half>);
VKCC_DETAIL_EXPORT("finish_bf16", finish<float, bfloat16>);

} // namespace vkcc::blas
