// --time: launches a kernel several times from the same data.
#pragma once

#include "argument.hpp"

#include <functional>

namespace vkcc::run {

/// Calls `launch` once to warm up, and then `count` times. Each call finds the buffers and the
/// variables as the first did, and is told whether it is the last. Returns the line to print.
std::string time_launches(const Device &device, const Module &module,
                          std::span<const Argument> arguments, unsigned count,
                          const std::function<void(bool)> &launch);

} // namespace vkcc::run
