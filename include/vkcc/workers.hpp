// Index mapping, as in alpaka 3. docs/workers.md is the reference.
#pragma once

#include "detail/index_map.hpp"
#include "detail/simd_algo.hpp"
#include "kernel.hpp"

namespace vkcc {
/// Where alpaka keeps these names.
namespace onAcc = ::vkcc; // NOLINT(misc-unused-alias-decls,readability-identifier-naming)
} // namespace vkcc
