// The kernels behind <vkcc/algorithms.hpp>. A kernel file exports them for its own types and
// operators, under a name by which the host finds them. docs/algorithms.md is the reference.
#pragma once

#include "detail/device_scan.hpp"
#include "detail/device_sort.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types.

/// `(name, T[, Op])`, for vkcc::Reduce<T>.
#define VKCC_EXPORT_REDUCE(name, T, ...)                                                           \
  VKCC_EXPORT_TRANSFORM_REDUCE(name, T, T, vkcc::detail::unchanged __VA_OPT__(, ) __VA_ARGS__)

/// `(name, In, T, Transform[, Op])`, for vkcc::Reduce<T, In>.
#define VKCC_EXPORT_TRANSFORM_REDUCE(name, In, T, Transform, ...)                                  \
  VKCC_DETAIL_EXPORT(#name "::fold",                                                               \
                     vkcc::detail::fold<In, T, Transform __VA_OPT__(, ) __VA_ARGS__>);             \
  VKCC_DETAIL_EXPORT(#name "::finish", vkcc::detail::finish<T __VA_OPT__(, ) __VA_ARGS__>)

/// `(name, T[, Op])`, for vkcc::Scan<T>.
#define VKCC_EXPORT_SCAN(name, T, ...)                                                             \
  VKCC_DETAIL_EXPORT(                                                                              \
      #name "::fold",                                                                              \
      vkcc::detail::fold<T, T, vkcc::detail::unchanged __VA_OPT__(, ) __VA_ARGS__>);               \
  VKCC_DETAIL_EXPORT(#name "::scan", vkcc::detail::scan_chunks<T __VA_OPT__(, ) __VA_ARGS__>);     \
  VKCC_DETAIL_EXPORT(#name "::chain", vkcc::detail::scan_chained<T __VA_OPT__(, ) __VA_ARGS__>)

/// `(name, Key[, Value])`, for vkcc::Sort<Key[, Value]>.
#define VKCC_EXPORT_SORT(name, Key, ...)                                                           \
  VKCC_DETAIL_EXPORT(#name "::count", vkcc::detail::count_digits<Key __VA_OPT__(, ) __VA_ARGS__>); \
  VKCC_DETAIL_EXPORT(#name "::places", vkcc::detail::scan_counts);                                 \
  VKCC_DETAIL_EXPORT(#name "::scatter", vkcc::detail::scatter<Key __VA_OPT__(, ) __VA_ARGS__>)

// NOLINTEND(bugprone-macro-parentheses)
