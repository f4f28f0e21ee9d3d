// Finds out whether lanes hold the elements of matrices that they hold in PTX's `mma`, in the order
// that <vkcc/cuda/detail/fragments.hpp> expects. Vulkan leaves that to the device.
#pragma once

#include "module/spirv.hpp"
#include "vulkan/matrix_shapes.hpp"

namespace vkcc::rt {

/// A kernel for one warp and one buffer. It loads each matrix of a product from the buffer's start,
/// and writes each lane's elements after that.
struct MatrixProbe {
  explicit MatrixProbe(const MatrixShape &shape);

  Words code;
  Words before;
  Words after; ///< what the buffer must hold then; as `before` if PTX lacks the shape
};

} // namespace vkcc::rt
