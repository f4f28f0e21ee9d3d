// Files of elements: NumPy's, or raw bytes.
#pragma once

#include "element.hpp"

namespace vkcc::run {

/// `header` gets that of a .npy file.
std::string read_elements(const Element &element, const std::string &path, std::string &header);

void write_all(const std::string &path, const std::string &bytes);

} // namespace vkcc::run
