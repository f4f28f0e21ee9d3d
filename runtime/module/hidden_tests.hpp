// An edit of the integer tests in the result of `cut_kernel`.
#pragma once

#include "module/spirv.hpp"

namespace vkcc::rt {

/// A repair for lavapipe 26, which merges the words of its lanes as floats. Its LLVM then makes a
/// comparison of floats out of a test such as `(word & 0x7fffffff) == 0`, and the processor takes
/// each word under 2^23 for zero, since it is set to flush denormals.
///
/// Many expressions come to that test, and a division or a search for a bit has one inside. So this
/// hides an operand of each such instruction, by mixing in a zero that the driver cannot know.
/// Tests of constants stay as they are, and still fold.
Words with_hidden_tests(const Words &words);

} // namespace vkcc::rt
