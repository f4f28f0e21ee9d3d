#pragma once

#include "kernels/types.hpp"

#include <vkcc/runtime.hpp>

#include <gmock/gmock.h>

#include <random>

inline const vkcc::Device &device() {
  static const auto *const opened = new vkcc::Device;
  return *opened;
}

template <class T> std::vector<T> random_values(std::size_t count) {
  std::mt19937_64 random(count);
  std::vector<T> values(count);
  for (T &value : values)
    if constexpr (std::is_same_v<T, Affine>)
      value = {static_cast<unsigned>(random()) | 1, static_cast<unsigned>(random())};
    else if constexpr (std::is_floating_point_v<T>)
      value = static_cast<T>(static_cast<short>(random())) / 8;
    else
      value = static_cast<T>(random());
  return values;
}

template <class Action> void expect_error(Action action, const std::string &text) {
  EXPECT_THAT(action, testing::ThrowsMessage<vkcc::Error>(testing::HasSubstr(text)));
}
