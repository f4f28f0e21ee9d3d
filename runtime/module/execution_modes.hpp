// The execution modes that only some devices have, which the runtime adds to a kernel.
#pragma once

#include "module/spirv.hpp"
#include "vulkan/context.hpp"

namespace vkcc::rt {

/// For floats of one width.
struct FloatModes {
  bool special_values = false; ///< keep signed zeros, infinities and NaNs
  bool denormals = false;
  bool nearest_even = false;
};

struct ExecutionModes {
  FloatModes float16;
  FloatModes float32;
  FloatModes float64;
  bool maximal_reconvergence = false;
};

/// Every mode for floats that the device advertises, and that is of use on it.
ExecutionModes offered_float_modes(const Context &context);

/// Whether `DenormPreserve` for float is worth a probe though it is not advertised. NVIDIA's driver
/// honours it.
bool may_keep_denormals_unadvertised(const Context &context);

bool uses_floats(std::span<const std::uint32_t> words);

/// `words` has one entry point.
Words with_modes(std::span<const std::uint32_t> words, const ExecutionModes &modes);

} // namespace vkcc::rt
