// Lets a kernel store a byte or a short straight into a shared array of words, where it would take
// a compare-and-swap loop otherwise. That needs VK_KHR_workgroup_memory_explicit_layout: each
// shared variable becomes a block with an offset, and a view is another block at the same offset.
#pragma once

#include "module/spirv.hpp"

#include <optional>

namespace vkcc::rt {

/// Before shared memory that is sized at launch.
constexpr std::uint32_t most_view_padding = 16;

/// `words` has one entry point, and the result needs VKCC_SPEC_SHARED_VIEWS set. Gives nothing if
/// no store asks for a view, or if the sizes of two variables are not known, since offsets are
/// literals.
std::optional<Words> with_shared_views(const Words &words);

} // namespace vkcc::rt
