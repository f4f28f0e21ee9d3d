// SYCL's `id`, `range`, `item` and `nd_range`. The last dimension is the fastest. Part of
// <vkcc/group.hpp>.
#pragma once

#include <cstddef>
#include <type_traits>

namespace vkcc {
namespace detail {

/// What `id` and `range` share: N numbers, with arithmetic on each.
template <class Self, int N> class coordinates {
  static_assert(N >= 1 && N <= 3, "an index space has one, two or three dimensions");

public:
  static constexpr int dimensions = N;

  constexpr coordinates() = default;
  constexpr coordinates(std::size_t x)
    requires(N == 1)
      : values_{x} {}
  constexpr coordinates(std::size_t x, std::size_t y)
    requires(N == 2)
      : values_{x, y} {}
  constexpr coordinates(std::size_t x, std::size_t y, std::size_t z)
    requires(N == 3)
      : values_{x, y, z} {}

  constexpr std::size_t get(int dimension) const { return values_[dimension]; }
  constexpr std::size_t operator[](int dimension) const { return values_[dimension]; }
  constexpr std::size_t &operator[](int dimension) { return values_[dimension]; }

  /// The one whose numbers are `of(dimension)`.
  template <class Of> static constexpr Self generate(Of of) {
    if constexpr (N == 1)
      return Self(of(0));
    else if constexpr (N == 2)
      return Self(of(0), of(1));
    else
      return Self(of(0), of(1), of(2));
  }

  friend constexpr bool operator==(const Self &a, const Self &b) {
    return a[0] == b[0] && a[N / 2] == b[N / 2] && a[N - 1] == b[N - 1];
  }
  template <class T>
    requires(N == 1 && std::is_integral_v<T>)
  friend constexpr bool operator==(const Self &a, T b) {
    return a[0] == static_cast<std::size_t>(b);
  }

// NOLINTBEGIN(bugprone-macro-parentheses)
#define VKCC_DETAIL_BINARY(symbol)                                                                 \
  friend constexpr Self operator symbol(const Self &a, const Self &b) {                            \
    return generate([&](int d) -> std::size_t { return a[d] symbol b[d]; });                       \
  }                                                                                                \
  template <class T>                                                                               \
    requires std::is_integral_v<T>                                                                 \
  friend constexpr Self operator symbol(const Self &a, T b) {                                      \
    return generate([&](int d) -> std::size_t { return a[d] symbol std::size_t(b); });             \
  }                                                                                                \
  template <class T>                                                                               \
    requires std::is_integral_v<T>                                                                 \
  friend constexpr Self operator symbol(T a, const Self &b) {                                      \
    return generate([&](int d) -> std::size_t { return std::size_t(a) symbol b[d]; });             \
  }
#define VKCC_DETAIL_ARITHMETIC(symbol)                                                             \
  VKCC_DETAIL_BINARY(symbol)                                                                       \
  template <class T> friend constexpr Self &operator symbol## = (Self & a, const T &b) {           \
    return a = a symbol b;                                                                         \
  }
  // NOLINTEND(bugprone-macro-parentheses)

  // clang-format off
  VKCC_DETAIL_ARITHMETIC(+) VKCC_DETAIL_ARITHMETIC(-) VKCC_DETAIL_ARITHMETIC(*)
  VKCC_DETAIL_ARITHMETIC(/) VKCC_DETAIL_ARITHMETIC(%) VKCC_DETAIL_ARITHMETIC(<<)
  VKCC_DETAIL_ARITHMETIC(>>) VKCC_DETAIL_ARITHMETIC(&) VKCC_DETAIL_ARITHMETIC(|)
  VKCC_DETAIL_ARITHMETIC(^) VKCC_DETAIL_BINARY(<) VKCC_DETAIL_BINARY(>) VKCC_DETAIL_BINARY(<=)
  VKCC_DETAIL_BINARY(>=)

#undef VKCC_DETAIL_ARITHMETIC
#undef VKCC_DETAIL_BINARY

  friend constexpr Self operator+(const Self &a) { return a; }
  // clang-format on
  friend constexpr Self operator-(const Self &a) { return 0 - a; }
  friend constexpr Self &operator++(Self &a) { return a += 1; }
  friend constexpr Self &operator--(Self &a) { return a -= 1; }
  friend constexpr Self operator++(Self &a, int) { return ++a - 1; }
  friend constexpr Self operator--(Self &a, int) { return --a + 1; }

private:
  std::size_t values_[N] = {};
};

/// Lets a position in one dimension stand for a number. A constrained conversion would not do:
/// compilers differ on it.
template <class Self, int N> struct converts_to_index {};
template <class Self> struct converts_to_index<Self, 1> {
  constexpr operator std::size_t() const { return static_cast<const Self &>(*this)[0]; }
};

} // namespace detail

// NOLINTBEGIN(bugprone-crtp-constructor-accessibility)
/// The extents of an index space.
template <int N = 1> struct range : detail::coordinates<range<N>, N> {
  using detail::coordinates<range, N>::coordinates;

  /// The number of positions.
  constexpr std::size_t size() const {
    return (*this)[0] * (N > 1 ? (*this)[N / 2] : 1) * (N > 2 ? (*this)[N - 1] : 1);
  }
};
range(std::size_t) -> range<1>;
range(std::size_t, std::size_t) -> range<2>;
range(std::size_t, std::size_t, std::size_t) -> range<3>;

template <int N> class item;

/// A position in an index space.
template <int N = 1>
struct id : detail::coordinates<id<N>, N>, detail::converts_to_index<id<N>, N> {
  using detail::coordinates<id, N>::coordinates;

  constexpr id() = default;
  constexpr id(const range<N> &extents) : id(id::generate([&](int d) { return extents[d]; })) {}
  constexpr id(const item<N> &position) : id(position.get_id()) {}
};
id(std::size_t) -> id<1>;
id(std::size_t, std::size_t) -> id<2>;
id(std::size_t, std::size_t, std::size_t) -> id<3>;
// NOLINTEND(bugprone-crtp-constructor-accessibility)

/// A position, and the extents of its index space.
template <int N = 1> class item : public detail::converts_to_index<item<N>, N> {
public:
  static constexpr int dimensions = N;

  constexpr item(const id<N> &position, const range<N> &extents)
      : position_(position), extents_(extents) {}

  constexpr id<N> get_id() const { return position_; }
  constexpr std::size_t get_id(int dimension) const { return position_[dimension]; }
  constexpr std::size_t operator[](int dimension) const { return position_[dimension]; }
  constexpr range<N> get_range() const { return extents_; }
  constexpr std::size_t get_range(int dimension) const { return extents_[dimension]; }
  constexpr std::size_t get_linear_id() const {
    std::size_t linear = position_[0];
    if constexpr (N > 1)
      linear = linear * extents_[1] + position_[1];
    if constexpr (N > 2)
      linear = linear * extents_[2] + position_[2];
    return linear;
  }

private:
  id<N> position_;
  range<N> extents_;
};

/// The extents of a grid, and of its work-groups.
template <int N = 1> class nd_range {
public:
  static constexpr int dimensions = N;

  constexpr nd_range(const range<N> &global, const range<N> &local)
      : global_(global), local_(local) {}

  constexpr range<N> get_global_range() const { return global_; }
  constexpr range<N> get_local_range() const { return local_; }
  constexpr range<N> get_group_range() const { return global_ / local_; }

private:
  range<N> global_, local_;
};

} // namespace vkcc
