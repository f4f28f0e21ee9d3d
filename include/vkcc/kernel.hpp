// What every kernel file includes. docs/kernels.md is the reference.
#pragma once

#include "detail/atomics.hpp"
#include "detail/grid.hpp"
#include "detail/subgroup.hpp"
#include "detail/vectors.hpp"
#if __cplusplus >= 202002L
#include "detail/half.hpp"
#endif

#include <assert.h> // NOLINT(modernize-deprecated-headers): <cassert> costs more to parse.

/// Marks a function that the host launches.
#define VKCC_KERNEL VKCC_DETAIL_ATTRIBUTE(annotate("vkcc.kernel"))

/// Fixes a kernel's workgroup size: one to three constants.
#define VKCC_WORKGROUP(...) VKCC_DETAIL_ATTRIBUTE(annotate("vkcc.workgroup", __VA_ARGS__))

/// Declares a variable that a workgroup shares. It starts with no value.
#define VKCC_SHARED static VKCC_DETAIL_ATTRIBUTE(annotate("vkcc.shared"))

/// Declares a variable in device memory. It keeps its value between launches, and the host reads
/// and writes it by name.
#define VKCC_DEVICE_VARIABLE VKCC_DETAIL_ATTRIBUTE(annotate("vkcc.device"))

/// The same, for a variable that only the host writes.
#define VKCC_CONSTANT VKCC_DETAIL_ATTRIBUTE(annotate("vkcc.constant"))

#ifdef __VKCC__
/// Declares a number that a launch may choose, and that the driver folds like a literal.
#define VKCC_SPEC_CONSTANT(type, name, ...)                                                        \
  __attribute__((annotate("vkcc.spec", static_cast<type>(__VA_ARGS__)))) extern const type name

/// Makes a kernel called `name`, a string, from a function or an instance of a function template.
#define VKCC_DETAIL_EXPORT(name, ...)                                                              \
  [[maybe_unused]] __attribute__((annotate("vkcc.export", name))) static constexpr auto            \
  VKCC_DETAIL_NUMBERED(__COUNTER__) = &__VA_ARGS__
#define VKCC_DETAIL_NUMBERED(number) VKCC_DETAIL_EXPORTED(number)
#define VKCC_DETAIL_EXPORTED(number) __vkcc_export_##number
#else
#define VKCC_SPEC_CONSTANT(type, name, ...)                                                        \
  [[maybe_unused]] const type name = static_cast<type>(__VA_ARGS__)
#define VKCC_DETAIL_EXPORT(name, ...) static_assert(true)
#endif

extern "C" int printf(const char *, ...); // NOLINT(readability-redundant-declaration)

namespace vkcc {
/// Prints on the host, at its next wait.
using ::printf;
} // namespace vkcc
