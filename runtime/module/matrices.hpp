// Turns the matrices of a kernel into those of SPV_KHR_cooperative_matrix. docs/abi.md says how a
// module stores them.
#pragma once

#include "module/spirv.hpp"

namespace vkcc::rt {

/// These are newer than Debian's headers.
namespace khr {
constexpr std::uint32_t op_type = 4456, op_load = 4457, op_store = 4458, op_product = 4459,
                        op_length = 4460;
constexpr std::uint32_t matrices = 6022, bfloat16 = 5116, bfloat16_matrices = 5118;
} // namespace khr

/// `words` has one entry point. The result has Vulkan's memory model, so no other change may
/// follow.
Words with_khronos_matrices(const Words &words);

} // namespace vkcc::rt
