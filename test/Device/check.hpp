// Sweeps host builds of the device's code under each model of a driver.
#pragma once

#include "../accuracy/sweep.hpp"
#include "driver_model.hpp"

#include <gtest/gtest.h>

#include <cstdlib>

namespace model {

inline constexpr Driver drivers[] = {{"fused", true, false, false},
                                     {"fused, flushing, with a precise exp2", true, true, true},
                                     {"unfused, with a precise exp2", false, false, true},
                                     {"unfused and flushing", false, true, false},
                                     {"fused, with functions that flush", true, false, true, true}};

/// `usual`, times VKCC_TEST_EFFORT if that is set.
inline unsigned long samples(unsigned long usual) {
  const char *effort = std::getenv("VKCC_TEST_EFFORT");
  return usual * (effort != nullptr ? std::stoul(effort) : 1);
}

template <class T> using Call = accuracy::Results<T> (*)(accuracy::Arguments<T>);

template <class T>
accuracy::Outcome sweep(std::string_view name, Call<T> call, const Driver &driver, bool may_flush) {
  const accuracy::Function<T> &function = accuracy::function_named<T>(name);
  const auto run = [&](const std::vector<accuracy::Arguments<T>> &all) {
    std::vector<accuracy::Results<T>> results;
    results.reserve(all.size());
    const Scope scope(driver);
    for (const accuracy::Arguments<T> &arguments : all)
      results.push_back(call(arguments));
    return results;
  };
  return accuracy::sweep<T>(function, {run, may_flush},
                            samples(function.bound == 0 ? 30'000 : 3'000));
}

enum class Denormals { as_the_driver, kept };

template <class T>
void check(std::string_view name, Call<T> call, Denormals denormals = Denormals::as_the_driver) {
  for (const Driver &driver : drivers) {
    const accuracy::Outcome outcome =
        sweep(name, call, driver, driver.flushes && denormals == Denormals::as_the_driver);
    EXPECT_EQ(outcome.failures, 0U) << 8 * sizeof(T) << " bits, " << driver.name << ": "
                                    << outcome.error << " ULP: " << outcome.worst_case;
  }
}

} // namespace model
