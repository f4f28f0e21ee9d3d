// An element type as the scalars that it is made of, and those scalars as text.
#pragma once

#include <vkcc/runtime.h>

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace vkcc::run {

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> format, Args &&...args) {
  throw std::runtime_error(fmt::format(format, std::forward<Args>(args)...));
}

/// A kernel's type or a NumPy dtype.
struct Type {
  vkcc_type_kind kind;
  std::size_t size;
  std::string name{};        ///< as C++ spells it, or NumPy's code, such as `<f4`
  std::vector<Type> parts{}; ///< a record's fields, or an array's one element
  std::size_t count = 0;     ///< of an array's elements
  std::string field{};       ///< its name in the record that holds it
  std::size_t offset = 0;    ///< in that record
  bool big_endian = false;
};

struct Scalar {
  vkcc_type_kind kind; ///< a number, a pointer, or one opaque byte
  std::size_t size;
  std::size_t offset;
  std::string name{};   ///< the way to it from the element
  bool is_char = false; ///< a plain `char`, whose sign means nothing

  bool same_type(const Scalar &other) const { return kind == other.kind && size == other.size; }
};

struct Element {
  Type type;
  std::size_t size = 0; ///< at least 1
  std::vector<Scalar> scalars;
  bool compound = false;

  /// Nothing but bytes, as for `void`.
  bool opaque() const;
  /// Scalars of one type.
  bool alike() const;
  /// Scalars of one type, with no padding.
  bool uniform() const;
};

Element flatten(const Type &type);
Element flatten(const vkcc_type *type);

/// Such as "a 32-bit float".
std::string describe(const Scalar &scalar);

/// The bytes of the elements in "[1, 2, 3]". Brackets and braces only group, for the reader.
std::string parse_elements(const Element &element, std::string_view list);

std::string format_scalar(const Scalar &scalar, const char *bytes);
std::string format_elements(const Element &element, std::string_view bytes);

} // namespace vkcc::run
