// `float4` and its kin. Part of <vkcc/kernel.hpp>.
#pragma once

namespace vkcc {
#include "vectors.def"
} // namespace vkcc
