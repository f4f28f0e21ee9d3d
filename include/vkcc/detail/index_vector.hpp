// Vec and Simd: a few numbers with element-wise arithmetic. Part of <vkcc/workers.hpp>.
#pragma once

#include <type_traits>
#include <utility>

// NOLINTBEGIN(readability-identifier-naming): alpaka's names.
namespace vkcc {
namespace detail {

/// What Vec and Simd have in common.
template <template <class, unsigned> class Self, class T, unsigned N> struct elements {
  using type = T;
  using value_type = T;

  T values[N];

  constexpr T &operator[](unsigned i) { return values[i]; }
  constexpr const T &operator[](unsigned i) const { return values[i]; }

  /// Element i is `function(i)`.
  template <class Function> static constexpr Self<T, N> generate(Function function) {
    return [&]<unsigned... I>(std::integer_sequence<unsigned, I...>) {
      return Self<T, N>(function(I)...);
    }(std::make_integer_sequence<unsigned, N>());
  }
  static constexpr Self<T, N> fill(T value) {
    return generate([&](unsigned) { return value; });
  }

  template <class Op> constexpr T reduce(Op op) const {
    T result = values[0];
    for (unsigned i = 1; i < N; ++i)
      result = static_cast<T>(op(result, values[i]));
    return result;
  }
  constexpr T sum() const {
    return reduce([](T a, T b) { return a + b; });
  }
  constexpr T product() const {
    return reduce([](T a, T b) { return a * b; });
  }
};

template <class From, class To>
concept castable = requires(From from) { static_cast<To>(from); };

} // namespace detail

/// An index or an extent. The last dimension is the fastest, and is `x()`. With one dimension it
/// converts to its number.
template <class T, unsigned N> struct Vec : detail::elements<Vec, T, N> {
  Vec() = default;
  template <detail::castable<T>... Ts>
    requires(sizeof...(Ts) == N)
  constexpr Vec(Ts... values) : detail::elements<Vec, T, N>{{static_cast<T>(values)...}} {}
  template <class U>
    requires(N > 1)
  constexpr Vec(const Vec<U, N> &other)
      : Vec(Vec::generate([&](unsigned i) { return other[i]; })) {}

  static constexpr unsigned dim() { return N; }
  constexpr operator T() const
    requires(N == 1)
  {
    return x();
  }

  constexpr T &x() { return get<N - 1>(); }
  constexpr T &y() { return get<N - 2>(); }
  constexpr T &z() { return get<N - 3>(); }
  constexpr T x() const { return get<N - 1>(); }
  constexpr T y() const { return get<N - 2>(); }
  constexpr T z() const { return get<N - 3>(); }

  template <unsigned I> constexpr const T &get() const & {
    static_assert(I < N, "this Vec has too few dimensions");
    return this->values[I];
  }
  template <unsigned I> constexpr T &get() & {
    return const_cast<T &>(std::as_const(*this).template get<I>());
  }
  template <unsigned I> constexpr T get() && { return get<I>(); }
};

template <class... Ts>
  requires(std::is_arithmetic_v<Ts> && ...)
Vec(Ts...) -> Vec<std::common_type_t<Ts...>, sizeof...(Ts)>;

template <class T, class U, unsigned N>
constexpr bool operator==(const Vec<T, N> &a, const Vec<U, N> &b) {
  using Common = std::common_type_t<T, U>;
  return Vec<int, N>::generate([&](unsigned i) { return Common(a[i]) != Common(b[i]); }).sum() == 0;
}

/// The position of `index` in a row-major array.
template <class T, class U, unsigned N>
constexpr auto linearize(const Vec<T, N> &extents, const Vec<U, N> &index) {
  std::common_type_t<T, U> position = index[0];
  for (unsigned i = 1; i < N; ++i)
    position = position * extents[i] + index[i];
  return position;
}

/// The inverse of `linearize`.
template <class T, unsigned N>
constexpr Vec<T, N> mapToND(const Vec<T, N> &extents, std::type_identity_t<T> position) {
  Vec<T, N> index{};
  for (unsigned i = N - 1; i > 0; --i) {
    index[i] = position % extents[i];
    position /= extents[i];
  }
  index[0] = position;
  return index;
}

/// Adjacent elements of an array, as SimdAlgo loads them.
template <class T, unsigned N> struct Simd : detail::elements<Simd, T, N> {
  Simd() = default;
  template <detail::castable<T>... Ts>
    requires(sizeof...(Ts) == N)
  constexpr explicit(N == 1) Simd(Ts... values)
      : detail::elements<Simd, T, N>{{static_cast<T>(values)...}} {}

  static constexpr unsigned width() { return N; }
};

namespace detail {

template <class T> inline constexpr bool has_elements = false;
template <class T, unsigned N> inline constexpr bool has_elements<Vec<T, N>> = true;
template <class T, unsigned N> inline constexpr bool has_elements<Simd<T, N>> = true;

/// Whether T is a single value beside a P<…, N>. A Vec of one dimension is itself a number there.
template <class T, template <class, unsigned> class P, unsigned N>
concept scalar_beside = !has_elements<T> && !std::is_same_v<P<int, N>, Vec<int, 1>>;

template <template <class, unsigned> class P, unsigned N, class Function>
constexpr auto generate(Function function) {
  return P<decltype(function(0)), N>::generate(function);
}

// Lookup finds these through the base class.
#define VKCC_DETAIL_OPERATOR(op)                                                                   \
  template <template <class, unsigned> class P, class A, class B, unsigned N>                      \
  constexpr auto operator op(const elements<P, A, N> &a, const elements<P, B, N> &b) {             \
    return generate<P, N>([&](unsigned i) { return a[i] op b[i]; });                               \
  }                                                                                                \
  template <template <class, unsigned> class P, class A, unsigned N, scalar_beside<P, N> B>        \
  constexpr auto operator op(const elements<P, A, N> &a, const B &b) {                             \
    return generate<P, N>([&](unsigned i) { return a[i] op b; });                                  \
  }                                                                                                \
  template <template <class, unsigned> class P, class B, unsigned N, scalar_beside<P, N> A>        \
  constexpr auto operator op(const A &a, const elements<P, B, N> &b) {                             \
    return generate<P, N>([&](unsigned i) { return a op b[i]; });                                  \
  }                                                                                                \
  template <template <class, unsigned> class P, class A, unsigned N, class B>                      \
  constexpr P<A, N> &operator op## = (elements<P, A, N> & a, const B &b) {                         \
    if constexpr (has_elements<B>)                                                                 \
      a = P<A, N>::generate([result = a op b](unsigned i) { return result[i]; });                  \
    else                                                                                           \
      a = P<A, N>::generate([&](unsigned i) { return a[i] op b; });                                \
    return static_cast<P<A, N> &>(a);                                                              \
  }

VKCC_DETAIL_OPERATOR(+)
VKCC_DETAIL_OPERATOR(-)
VKCC_DETAIL_OPERATOR(*)
VKCC_DETAIL_OPERATOR(/)
VKCC_DETAIL_OPERATOR(%)
VKCC_DETAIL_OPERATOR(&)
VKCC_DETAIL_OPERATOR(|)
VKCC_DETAIL_OPERATOR(^)

#undef VKCC_DETAIL_OPERATOR

template <template <class, unsigned> class P, class T, unsigned N>
constexpr auto operator-(const elements<P, T, N> &a) {
  return generate<P, N>([&](unsigned i) { return -a[i]; });
}

} // namespace detail
} // namespace vkcc
// NOLINTEND(readability-identifier-naming)

// NOLINTBEGIN(bugprone-std-namespace-modification): structured bindings need these.
template <class T, unsigned N>
struct std::tuple_size<vkcc::Vec<T, N>> : std::integral_constant<std::size_t, N> {};
template <std::size_t I, class T, unsigned N>
struct std::tuple_element<I, vkcc::Vec<T, N>> : std::type_identity<T> {};
// NOLINTEND(bugprone-std-namespace-modification)
