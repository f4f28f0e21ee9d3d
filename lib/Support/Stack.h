// The stack of a thread that compiles.
#pragma once

namespace vkcc {

/// clang and LLVM recurse over expressions and control flow. Only the pages in use cost memory.
constexpr unsigned StackSize = 512U << 20;

} // namespace vkcc
