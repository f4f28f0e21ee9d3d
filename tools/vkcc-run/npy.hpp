// The header of NumPy's .npy format.
#pragma once

#include "element.hpp"

namespace vkcc::run {

constexpr std::string_view npy_magic = "\x93NUMPY";

using Shape = std::vector<std::size_t>;

struct NpyHeader {
  /// A complex number is an array of two floats that has a name. Any other array has none.
  Type item;
  Shape shape;
  bool fortran_order = false;
  std::size_t data_offset = 0;
};

Type array_of(Type element, std::size_t count);

/// Refuses a damaged header, and one that does not account for the rest of the file.
NpyHeader parse_npy(std::string_view file);

/// What precedes `count` elements.
std::string npy_header(const Element &element, std::size_t count);

/// The name that `npy_header` gives a scalar in a structured dtype, such as `position.x`.
std::string field_name(const Scalar &scalar);

/// In Python, a dtype that holds the element's numbers.
std::string packed_dtype(const Element &element);

} // namespace vkcc::run
