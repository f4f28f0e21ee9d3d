// What vkcc-run tells of a device.
#pragma once

#include <vkcc/runtime.hpp>

#include <string>

namespace vkcc::run {

/// Prints its features, limits and probe results.
void describe(const Device &device);

/// Prints a heading for a bug report, and then becomes the program that runs the tests. `options`
/// choose the device.
[[noreturn]] void self_test(const DeviceOptions &options);

} // namespace vkcc::run
