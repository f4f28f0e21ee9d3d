// NumPy's .npy format.
#pragma once

#include "element.hpp"

namespace vkcc::run {

/// Where the data starts in a file. Refuses a damaged file, and one whose dtype is not `element`'s.
std::size_t check_npy(std::string_view file, const Element &element);

/// What precedes `count` elements.
std::string npy_header(const Element &element, std::size_t count);

} // namespace vkcc::run
