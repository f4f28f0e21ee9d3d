// What every kernel file includes. docs/kernels.md is the reference.
#pragma once

#include "detail/atomics.hpp"
#include "detail/grid.hpp"
#include "detail/half.hpp"
#include "detail/subgroup.hpp"
#include "detail/vectors.hpp"

#include <assert.h> // NOLINT(modernize-deprecated-headers): <cassert> costs more to parse.

/// Marks a function that the host launches.
#define VKCC_KERNEL VKCC_DETAIL_ATTRIBUTE(annotate("vkcc.kernel"))

/// Fixes a kernel's workgroup size: one to three constants.
#define VKCC_WORKGROUP(...) VKCC_DETAIL_ATTRIBUTE(annotate("vkcc.workgroup", __VA_ARGS__))

/// Declares a variable that a workgroup shares. It starts with no value.
#define VKCC_SHARED static VKCC_DETAIL_ATTRIBUTE(annotate("vkcc.shared"))

extern "C" int printf(const char *, ...); // NOLINT(readability-redundant-declaration)

namespace vkcc {
/// Prints on the host, at its next wait.
using ::printf;
} // namespace vkcc
