// An element type as the scalars that it is made of, and those scalars as text.
#pragma once

#include <vkcc/runtime.h>

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace vkcc::run {

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args &&...args) {
  throw std::runtime_error(fmt::format(format, std::forward<Args>(args)...));
}

struct Scalar {
  vkcc_type_kind kind; ///< a number, a pointer, or one opaque byte
  std::size_t size;
  std::size_t offset;
  std::string name{}; ///< the way to it from the element

  bool same_type(const Scalar &other) const { return kind == other.kind && size == other.size; }
};

struct Element {
  std::string name;
  std::size_t size = 0;
  std::vector<Scalar> scalars;
  bool compound = false;

  /// Nothing but bytes, as for `void`.
  bool opaque() const;
  /// Scalars of one type, with no padding.
  bool uniform() const;
};

Element flatten(const vkcc_type *type);

/// The bytes of the elements in "[1, 2, 3]". Brackets and braces only group, for the reader.
std::string parse_elements(const Element &element, std::string_view list);

std::string format_elements(const Element &element, std::string_view bytes);

} // namespace vkcc::run
