// Emulated float64 and int64, the 16-bit formats and soft rounding give the host's results.
#include "../accuracy/arguments.hpp"
#include "check.hpp"

#include "Device/Routines.h"

#include <bit>
#include <cmath>
#include <random>

namespace {

using Arguments = accuracy::Arguments<double>;
using Results = accuracy::Results<double>;

uint64_t bits(double x) { return std::bit_cast<uint64_t>(x); }
double value(uint64_t x) { return std::bit_cast<double>(x); }

template <auto Routine, auto... Members> Results emulated(Arguments a) {
  return {value(Routine(bits(a.*Members)...)), 0, 0, 0};
}

void check_emulated(std::string_view name, model::Call<double> call) {
  model::check<double>(name, call, model::Denormals::kept);
}

constexpr auto x = &Arguments::x, y = &Arguments::y, z = &Arguments::z;

TEST(Float64, Arithmetic) {
  check_emulated("add", emulated<__vkcc_f64_add, x, y>);
  check_emulated("multiply", emulated<__vkcc_f64_mul, x, y>);
  check_emulated("divide", emulated<__vkcc_f64_div, x, y>);
  check_emulated("sqrt", emulated<__vkcc_f64_sqrt, x>);
  check_emulated("fma", emulated<__vkcc_f64_fma, x, y, z>);
}

TEST(Float64, Rounding) {
  check_emulated("trunc", emulated<__vkcc_f64_trunc, x>);
  check_emulated("floor_ceil", [](Arguments a) -> Results {
    return {value(__vkcc_f64_floor(bits(a.x))), value(__vkcc_f64_ceil(bits(a.x))), 0, 0};
  });
  check_emulated("rint", [](Arguments a) -> Results {
    const double nearest = value(__vkcc_f64_roundeven(bits(a.x)));
    return {nearest, nearest, 0, 0};
  });
}

TEST(Float64, FloatConversions) {
  check_emulated("other_width", [](Arguments a) -> Results {
    return {value(__vkcc_f64_from_f32(__vkcc_f64_to_f32(bits(a.x)))), 0, 0, 0};
  });
}

TEST(Float64, Comparisons) {
  const auto &function = accuracy::function_named<double>("compare");
  auto all = accuracy::random_arguments(function, model::samples(30'000), 0);
  std::ranges::copy(accuracy::special_arguments(function), std::back_inserter(all));
  for (const Arguments &a : all) {
    ASSERT_EQ(__vkcc_f64_lt(bits(a.x), bits(a.y)), a.x < a.y) << a.x << ' ' << a.y;
    ASSERT_EQ(__vkcc_f64_le(bits(a.x), bits(a.y)), a.x <= a.y) << a.x << ' ' << a.y;
    ASSERT_EQ(__vkcc_f64_eq(bits(a.x), bits(a.y)), a.x == a.y) << a.x << ' ' << a.y;
  }
}

/// Of any length, often with a long run of equal bits.
uint64_t some_integer(std::mt19937_64 &engine) {
  const uint64_t run = (uint64_t(1) << engine() % 64) - 1, random = engine();
  const uint64_t kinds[] = {random, random | run, random & ~run, ~run};
  const uint64_t chosen = kinds[engine() % 4];
  return chosen >> engine() % 64;
}

TEST(Float64, FromInteger) {
  std::mt19937_64 engine(1); // NOLINT(bugprone-random-generator-seed): failures must repeat.
  for (unsigned long i = model::samples(100'000); i > 0; --i) {
    const uint64_t n = some_integer(engine);
    ASSERT_EQ(value(__vkcc_f64_from_u64(n)), double(n)) << n;
  }
}

TEST(Int64, Division) {
  std::mt19937_64 engine(1); // NOLINT(bugprone-random-generator-seed): failures must repeat.
  for (const model::Driver &driver : model::drivers) {
    const model::Scope scope(driver);
    for (unsigned long i = model::samples(100'000); i > 0; --i) {
      const uint64_t a = some_integer(engine), b = std::max<uint64_t>(some_integer(engine), 1);
      for (const uint64_t dividend : {a, ~a, a / b * b, a / b * b - 1})
        ASSERT_EQ(__vkcc_udiv64(dividend, b), dividend / b) << dividend << " / " << b;
    }
  }
}

TEST(SoftRounding, Double) {
  model::check<double>("trunc",
                       [](Arguments a) { return Results{__vkcc_exact_trunc(a.x), 0, 0, 0}; });
  model::check<double>("rint", [](Arguments a) {
    return Results{__vkcc_exact_roundeven(a.x), __vkcc_exact_roundeven(a.x), 0, 0};
  });
}

struct SmallFormat {
  int fraction_bits;

  uint32_t infinity() const { return 0x8000 - (1U << fraction_bits); }

  /// Takes infinity for the number after the largest.
  double decode(uint32_t pattern) const {
    const int field = int(pattern >> fraction_bits), bias = (1 << (14 - fraction_bits)) - 1;
    const int above_least = std::max(field - 1, 0);
    return std::ldexp(pattern - (above_least << fraction_bits),
                      above_least + 1 - bias - fraction_bits);
  }

  /// Tries every value of the format, and both sides of every tie.
  template <class T> void check_rounding(uint32_t (*convert)(T)) const {
    for (uint32_t pattern = 0; pattern < infinity(); ++pattern) {
      const T exact = T(decode(pattern)), tie = T((decode(pattern) + decode(pattern + 1)) / 2);
      ASSERT_EQ(convert(-exact), pattern | 0x8000);
      ASSERT_EQ(convert(std::nextafter(tie, T(0))), pattern);
      ASSERT_EQ(convert(tie), pattern + pattern % 2);
      ASSERT_EQ(convert(std::nextafter(tie, T(INFINITY))), pattern + 1);
    }
    EXPECT_EQ(convert(std::numeric_limits<T>::max()), infinity());
    EXPECT_EQ(convert(-T(INFINITY)), infinity() | 0x8000);
    EXPECT_GT(convert(T(NAN)) & 0x7fff, infinity());
  }
};

constexpr SmallFormat half{10}, bfloat{7};

TEST(Float16, Narrowing) {
  half.check_rounding<float>(__vkcc_f16_from_f32);
  half.check_rounding<double>([](double real) { return __vkcc_f16_from_f64(bits(real)); });
  bfloat.check_rounding<float>(__vkcc_bf16_from_f32);
  bfloat.check_rounding<double>([](double real) { return __vkcc_bf16_from_f64(bits(real)); });
}

TEST(Float16, Widening) {
  for (uint32_t pattern = 0; pattern < half.infinity(); ++pattern)
    ASSERT_EQ(bits(__vkcc_f16_to_f32(pattern | 0x8000)), bits(-half.decode(pattern)));
  EXPECT_EQ(__vkcc_f16_to_f32(half.infinity()), INFINITY);
  EXPECT_TRUE(std::isnan(__vkcc_f16_to_f32(half.infinity() + 1)));
}

} // namespace
