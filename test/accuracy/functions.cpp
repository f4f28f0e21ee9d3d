#include "functions.hpp"

#include "standard.hpp"

#include <mpfr.h>

#include <stdexcept>
#include <string>

namespace accuracy {
namespace {

class Real {
public:
  explicit Real(long double value = 0) {
    mpfr_init2(value_, 80);
    mpfr_set_ld(value_, value, MPFR_RNDN);
  }
  Real(const Real &) = delete;
  Real &operator=(const Real &) = delete;
  ~Real() { mpfr_clear(value_); }

  operator mpfr_ptr() { return value_; }
  long double value() const { return mpfr_get_ld(value_, MPFR_RNDN); }

private:
  mpfr_t value_;
};

using Wide = Arguments<long double>;

template <class T> Wide widen(Arguments<T> a) { return {a.x, a.y, a.z, a.w}; }
template <class T> Truth widen(Results<T> r) { return {r.first, r.second, r.n, r.integer}; }

Truth only(long double value) { return {value, 0, 0, 0}; }

Truth evaluate(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), const Wide &a) {
  Real result;
  function(result, Real(a.x), MPFR_RNDN);
  return only(result.value());
}

Truth evaluate(int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t), const Wide &a) {
  Real result;
  function(result, Real(a.x), Real(a.y), MPFR_RNDN);
  return only(result.value());
}

Truth evaluate(Truth (*function)(const Wide &), const Wide &a) { return function(a); }

Truth reciprocal_sqrt(const Wide &a) { return only(1 / evaluate(mpfr_sqrt, a).first); }
Truth reciprocal_cbrt(const Wide &a) { return only(1 / evaluate(mpfr_cbrt, a).first); }
Truth reciprocal_hypot(const Wide &a) { return only(1 / evaluate(mpfr_hypot, a).first); }

Truth euclidean_norm(const Wide &a) {
  Real result(a.x);
  for (const long double other : {a.y, a.z, a.w})
    mpfr_hypot(result, result, Real(other), MPFR_RNDN);
  return only(result.value());
}

Truth sine_and_cosine(const Wide &a) {
  return {evaluate(mpfr_sin, a).first, evaluate(mpfr_cos, a).first, 0, 0};
}

Truth log_gamma(const Wide &a) {
  Real result;
  int sign = 0;
  mpfr_lgamma(result, &sign, Real(a.x), MPFR_RNDN);
  return only(result.value());
}

/// MPFR has no inverse, so this takes Newton's steps on its erf until they stop mattering.
Truth inverse_erf(const Wide &a) {
  const long double size = std::fabs(a.x);
  long double y = vkcc::erfinv(double(size)), step = y;
  while (size < 1 && std::fabs(step) > y * 0x1p-40L) {
    const Wide at{y, 0, 0, 0};
    const long double error = size < 0.5L ? evaluate(mpfr_erf, at).first - size
                                          : (1 - size) - evaluate(mpfr_erfc, at).first;
    step = error * std::exp(y * y) * 0.886226925452758013649L;
    y -= step;
  }
  return only(std::copysign(y, a.x));
}

constexpr Metric real_metric(std::string_view name) {
  return name == "lgamma"        ? Metric::absolute
         : name == "other_width" ? Metric::via_float
                                 : Metric::real;
}

// clang-format off
template <class T> constexpr Function<T> table[] = {
#define APPROXIMATE(name, arity, expression, bound, reference, low, high)                          \
  {#name, arity, bound, real_metric(#name), low, high,                                             \
   [](Arguments<T> a) { return evaluate(reference, widen(a)); }},
#define COMPLEX(name, arity, expression, c_expression, bound, metric)                              \
  {#name, arity, bound, Metric::metric, -3, 3,                                                     \
   [](Arguments<T> a) { return standard::call_##name(widen(a)); }},
#define AS_THE_HOST(name, arity, expression)                                                       \
  {#name, arity, 0, real_metric(#name), -300, 300,                                                 \
   [](Arguments<T> a) { return widen(standard::call_##name(a)); }},
#define EXACT AS_THE_HOST
#define INSTRUCTION AS_THE_HOST
#include "functions.def"
};
// clang-format on

} // namespace

template <class T> std::span<const Function<T>> functions() { return table<T>; }

template <class T> const Function<T> &function_named(std::string_view name) {
  for (const Function<T> &function : table<T>)
    if (function.name == name)
      return function;
  throw std::invalid_argument("no function is named " + std::string(name));
}

template std::span<const Function<float>> functions();
template std::span<const Function<double>> functions();
template const Function<float> &function_named(std::string_view);
template const Function<double> &function_named(std::string_view);

} // namespace accuracy
