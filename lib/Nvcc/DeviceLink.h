// Links the device code that objects and static libraries carry.
#pragma once

#include "Nvcc/Arguments.h"

namespace vkcc::nvcc {

/// Writes an object with one image for the units in `Files` and in the job's libraries, less those
/// that an earlier device link among them has taken. Without any, it writes one only if `Always`.
/// Returns whether it did, or nothing after printing an error.
std::optional<bool> linkDevice(const Job &J, const Words &Files, const std::string &Output,
                               bool Always);

} // namespace vkcc::nvcc
