#include "arguments.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <numbers>
#include <random>

namespace accuracy {
namespace {

/// The most important first, because a function of more arguments takes fewer.
template <class T> std::vector<T> special_magnitudes(int arity) {
  using Limits = std::numeric_limits<T>;
  const T last_odd = std::ldexp(T(1), Limits::digits) - 1;
  std::vector<T> values{0, 1, Limits::infinity(), Limits::quiet_NaN(), Limits::max()};
  if (arity < 4)
    values.insert(values.end(), {Limits::min(), Limits::denorm_min(), T(1) / 3});
  if (arity < 3)
    values.insert(values.end(), {0.5, 1.5, 2, 2.5, 3, 100, 0x1p31, 0x1p64, last_odd, last_odd / 2,
                                 std::nextafter(T(1), T(0)), std::nextafter(T(1), T(2)),
                                 std::nextafter(Limits::min(), T(0)), std::numbers::pi_v<T> / 2});
  if (arity > 1)
    return values;

  // Where results overflow or underflow, and the hardest angles to reduce.
  std::vector<T> edges{0.5, 65520, 0x1p32, 0x1p63, T(0x1.f37c8ap95), T(0x1.47d0fep34)};
  if constexpr (sizeof(T) == 8)
    edges.push_back(0x1.6ac5b262ca1ffp849);
  for (const T limit : {Limits::max(), Limits::min(), Limits::denorm_min()})
    edges.insert(edges.end(), {std::log(limit), std::log2(limit), std::log10(limit),
                               std::log(limit) + std::log(T(2)), std::sqrt(limit)});
  for (const T edge : edges)
    values.insert(values.end(), {std::nextafter(edge, T(0)), edge, std::nextafter(edge, 2 * edge)});
  for (int i = 4; i < 180; ++i)
    values.insert(values.end(), {T(i), T(i) + T(0.5)});
  return values;
}

template <class T> class Generator {
public:
  Generator(const Function<T> &function, unsigned seed) : function_(function), engine_(seed) {}

  Arguments<T> next() {
    std::array<T, 4> v{};
    const int kind = below(kinds);
    for (int i = 0; i < function_.arity; ++i)
      v[i] = number(below(4) == 0 ? below(kinds) : kind);
    if (function_.arity > 1 && below(2) == 0)
      v[function_.arity - 1] = partner(v[0], v[1]);
    return {v[0], v[1], v[2], v[3]};
  }

private:
  using Limits = std::numeric_limits<T>;
  using Word = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  static constexpr int kinds = 10, digits = Limits::digits, range = Limits::max_exponent;

  int below(int limit) { return int(engine_() % limit); }
  int within(int limit) { return below(2 * limit + 1) - limit; }
  long double uniform(long double low, long double high) {
    return low + (high - low) * (engine_() * 0x1p-64L);
  }
  T sign() { return below(2) == 0 ? 1 : -1; }

  /// In [1, 2). Half of them have long runs of zeros or ones, as carries and ties need.
  T significand() {
    const auto run = [&] { return (Word(1) << below(digits)) - 1; };
    Word bits = engine_();
    if (below(2) == 0) {
      bits = below(2) == 0 ? bits & ~run() : run();
      bits ^= run();
    }
    return std::bit_cast<T>(std::bit_cast<Word>(T(1)) | (bits & ((Word(1) << (digits - 1)) - 1)));
  }

  T with_exponent(int exponent) {
    const T magnitude = std::ldexp(significand(), exponent);
    return sign() * magnitude;
  }

  /// Usually a few ULP away, and sometimes many.
  T near(T x) {
    const int reach = below(2) == 0 ? 2 : 1 << below(digits == 24 ? 22 : 29);
    return std::bit_cast<T>(std::bit_cast<Word>(x) + Word(x == 0 ? 0 : within(reach)));
  }

  T number(int kind) {
    switch (kind) {
    case 0:
      return std::bit_cast<T>(Word(engine_()));
    case 1:
      return with_exponent(within(70));
    case 2:
      return with_exponent(within(10));
    case 3:
      return with_exponent(below(2) == 0 ? range - 1 - below(4) : within(digits + 2) - range);
    case 4:
      return near(T(within(1 << below(10))) / 2);
    case 5:
      return near(T(within(1 << below(30)) * std::numbers::pi_v<long double> / 2));
    case 6:
      return below(2) == 0 ? T(uniform(-range, range)) : near(square(with_exponent(within(4))));
    default:
      return T(uniform(function_.low, function_.high));
    }
  }

  /// Of a number halfway between two of T, so that the root is next to a tie.
  T square(T x) {
    const long double tie = (static_cast<long double>(x) + std::nextafter(x, 2 * x)) / 2;
    return T(tie * tie);
  }

  /// A last argument that suits the first ones.
  T partner(T x, T y) {
    const T product = x * y;
    switch (below(5)) {
    case 0:
      return near(function_.arity == 3 ? -product : sign() * x);
    case 1:
      return (function_.arity == 3 ? product : x) * with_exponent(within(2 * digits + 4));
    case 2: // A power anywhere in range.
      return T(uniform(-range - digits, range) / std::log2(std::fabs(x)));
    case 3: // A quotient with few bits, or next to underflow.
      return x / with_exponent(below(2) == 0 ? within(digits) : within(digits) - range);
    default: // A product next to underflow or overflow.
      return with_exponent(below(2) == 0 ? range - 1 : within(digits) - range) / x;
    }
  }

  const Function<T> &function_;
  std::mt19937_64 engine_;
};

/// C++ leaves open what signalling NaNs do.
template <class T> T quiet(T x) { return x == x ? x : std::numeric_limits<T>::quiet_NaN(); }

} // namespace

template <class T> std::vector<Arguments<T>> special_arguments(const Function<T> &function) {
  const std::vector<T> magnitudes = special_magnitudes<T>(function.arity);
  std::vector<Arguments<T>> all(1);
  const std::array members{&Arguments<T>::x, &Arguments<T>::y, &Arguments<T>::z, &Arguments<T>::w};
  for (const auto member : std::span(members).first(function.arity)) {
    std::vector<Arguments<T>> longer;
    for (Arguments<T> arguments : all)
      for (const T magnitude : magnitudes)
        for (const T value : {magnitude, -magnitude}) {
          arguments.*member = value;
          longer.push_back(arguments);
        }
    all = std::move(longer);
  }
  return all;
}

template <class T>
std::vector<Arguments<T>> random_arguments(const Function<T> &function, unsigned count,
                                           unsigned seed) {
  Generator<T> generator(function, seed);
  std::vector<Arguments<T>> all(count);
  for (Arguments<T> &arguments : all) {
    const auto [x, y, z, w] = generator.next();
    arguments = {quiet(x), quiet(y), quiet(z), quiet(w)};
  }
  return all;
}

template std::vector<Arguments<float>> special_arguments(const Function<float> &);
template std::vector<Arguments<double>> special_arguments(const Function<double> &);
template std::vector<Arguments<float>> random_arguments(const Function<float> &, unsigned,
                                                        unsigned);
template std::vector<Arguments<double>> random_arguments(const Function<double> &, unsigned,
                                                         unsigned);

} // namespace accuracy
