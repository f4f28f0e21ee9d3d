// The products that a device's matrix units can do.
#pragma once

#include "vulkan/features.hpp"

#include <vkcc/vulkan.h>

namespace vkcc::rt {

struct MatrixShape {
  std::uint32_t m, n, k;
  /// The elements: "f16", "bf16", "f32", "s8", "u8" or "s32".
  std::string_view a, b, sum;

  /// The name by which a kernel asks for it.
  std::string feature() const;
};

/// Those for a subgroup, and for the elements that `features` allow.
std::vector<MatrixShape> matrix_shapes(const vkcc_vulkan_device &device, const Features &features);

} // namespace vkcc::rt
