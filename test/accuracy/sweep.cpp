#include "sweep.hpp"

#include "arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <future>
#include <limits>
#include <mutex>
#include <thread>

namespace accuracy {
namespace {

constexpr double wrong = std::numeric_limits<double>::infinity();

template <class T> class Judge {
public:
  Judge(const Function<T> &function, bool flushes) : function_(function), flushes_(flushes) {}

  double error(const Arguments<T> &arguments, const Results<T> &results) const {
    double least = error_for(arguments, results, false);
    if (!flushes_ || least == 0)
      return least;
    // A denormal that the device takes for zero can also pass through it unchanged.
    const Results<T> seen{flush(results.first), flush(results.second), results.n, results.integer};
    for (unsigned subset = 1; subset < 1U << function_.arity; ++subset) {
      Arguments<T> flushed = arguments;
      bool possible = true;
      for (unsigned bit = 0; T *value : {&flushed.x, &flushed.y, &flushed.z, &flushed.w})
        if ((subset >> bit++ & 1) != 0) {
          possible &= std::fpclassify(*value) == FP_SUBNORMAL;
          *value = flush(*value);
        }
      if (possible)
        least = std::min(least, error_for(flushed, seen, true));
    }
    return least;
  }

  std::string describe(const Arguments<T> &arguments, const Results<T> &results) const {
    std::string text = fmt::format("{}(", function_.name);
    const T values[] = {arguments.x, arguments.y, arguments.z, arguments.w};
    for (int i = 0; i < function_.arity; ++i)
      text += fmt::format("{}{}", i == 0 ? "" : ", ", values[i]);
    const Truth truth = function_.truth(arguments);
    return fmt::format("{}) gives {} {} {} {}, not {} {} {} {}", text, results.first,
                       results.second, results.n, results.integer, T(truth.first), T(truth.second),
                       truth.n, truth.integer);
  }

private:
  using Limits = std::numeric_limits<T>;

  static T flush(T x) { return std::fpclassify(x) == FP_SUBNORMAL ? std::copysign(T(0), x) : x; }

  static long double ulp(long double size) {
    const int exponent = std::ilogb(std::clamp<long double>(size, Limits::min(), Limits::max()));
    return std::ldexp(1.0L, exponent - Limits::digits + 1);
  }

  /// `size` is the least number whose ULP is used.
  double distance(T value, long double truth, long double size, bool signs_count) const {
    if (std::isnan(value) || std::isnan(truth))
      return std::isnan(value) == std::isnan(truth) ? 0 : wrong;
    if (value == truth)
      return signs_count && std::signbit(value) != std::signbit(truth) ? wrong : 0;
    if (std::isinf(value) && value == T(truth))
      return 0;
    if (std::isinf(truth))
      return wrong;
    const long double unit = ulp(std::max(std::fabs(truth), size));
    const T least_normal =
        function_.metric == Metric::via_float ? std::numeric_limits<float>::min() : Limits::min();
    if (flushes_ && value == 0 && std::fabs(truth) <= least_normal + function_.bound * unit)
      return 0;
    if (signs_count && size == 0 && (truth == 0 || std::signbit(value) != std::signbit(truth)))
      return wrong;
    // Infinity stands in for the number after the largest.
    const long double beyond = std::copysign(std::ldexp(1.0L, Limits::max_exponent), value);
    return double(std::fabs((std::isinf(value) ? beyond : value) - truth) / unit);
  }

  double both(const Results<T> &results, const Truth &truth, long double size, bool signs) const {
    return std::max(distance(results.first, truth.first, size, signs),
                    distance(results.second, truth.second, size, signs));
  }

  double complex_error(const Arguments<T> &a, const Results<T> &results, const Truth &truth,
                       bool flushed) const {
    // A flushed intermediate value can cost a part a few times the least normal number.
    long double size = flushes_ ? std::ldexp(Limits::min(), Limits::digits) : 0;
    const long double larger = std::fmax(std::fabs(truth.first), std::fabs(truth.second));
    if (function_.metric == Metric::whole && std::isfinite(larger))
      size = std::max(size, larger);

    // Of a product or quotient, C says only which are infinite: those with an infinite part.
    if (function_.arity == 4) {
      const bool infinite = std::isinf(results.first) || std::isinf(results.second);
      if (infinite && !(larger < Limits::max() * (1 - function_.bound * Limits::epsilon())))
        return 0;
      return both(results, truth, size, false);
    }
    // It leaves many signs open beside a NaN, and where both parts are infinite.
    if (std::isunordered(a.x, a.y) || std::isunordered(truth.first, truth.second) ||
        (std::isinf(a.x) && std::isinf(a.y)))
      return both({std::fabs(results.first), std::fabs(results.second), 0, 0},
                  {std::fabs(truth.first), std::fabs(truth.second), 0, 0}, size, false);
    return both(results, truth, size, !flushed);
  }

  double error_for(const Arguments<T> &arguments, const Results<T> &results, bool flushed) const {
    const Truth truth = function_.truth(arguments);
    if (results.n != truth.n || results.integer != truth.integer)
      return wrong;
    if (function_.metric == Metric::parts || function_.metric == Metric::whole)
      return complex_error(arguments, results, truth, flushed);
    return both(results, truth, function_.metric == Metric::absolute && arguments.x < 0 ? 1 : 0,
                !flushed);
  }

  const Function<T> &function_;
  bool flushes_;
};

} // namespace

template <class T>
Outcome sweep(const Function<T> &function, const Implementation<T> &implementation,
              unsigned long count) {
  constexpr unsigned long batch_size = 1 << 15;
  const unsigned long batches = (count + batch_size - 1) / batch_size;
  const Judge<T> judge(function, implementation.flushes_denormals);
  std::mutex mutex;
  Outcome outcome;

  const auto try_batch = [&](const std::vector<Arguments<T>> &arguments) {
    std::unique_lock lock(mutex);
    const std::vector<Results<T>> results = implementation.run(arguments);
    lock.unlock();
    std::vector<double> errors(arguments.size());
    for (std::size_t i = 0; i < errors.size(); ++i)
      errors[i] = judge.error(arguments[i], results.at(i));
    const auto worst = std::ranges::max_element(errors) - errors.begin();
    lock.lock();
    outcome.failures += std::ranges::count_if(errors, [&](double e) { return e > function.bound; });
    if (errors[worst] > outcome.error) {
      outcome.error = errors[worst];
      outcome.worst_case = judge.describe(arguments[worst], results[worst]);
    }
  };

  try_batch(special_arguments(function));
  std::atomic<unsigned> next = 0;
  const auto work = [&] {
    for (unsigned batch = next++; batch < batches; batch = next++)
      try_batch(
          random_arguments(function, std::min(batch_size, count - batch * batch_size), batch));
  };
  std::vector<std::future<void>> workers;
  for (unsigned i = 1; i < std::min<unsigned long>(std::thread::hardware_concurrency(), batches);
       ++i)
    workers.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void> &worker : workers)
    worker.get();
  return outcome;
}

template Outcome sweep(const Function<float> &, const Implementation<float> &, unsigned long);
template Outcome sweep(const Function<double> &, const Implementation<double> &, unsigned long);

} // namespace accuracy
