// Moves a kernel from GLSL's memory model to Vulkan's, which matrices require.
//
// In Vulkan's model a barrier orders only the accesses that say so, and must itself say that it
// publishes and fetches them. The `Coherent` and `Volatile` decorations are gone.
#pragma once

#include "module/spirv.hpp"

namespace vkcc::rt {

/// `words` has one entry point, and matrix instructions only of the Khronos extension.
Words with_vulkan_memory_model(const Words &words);

} // namespace vkcc::rt
