// Moves the numbers of a NumPy array into a kernel's layout, and back. No value ever changes.
#pragma once

#include "mapping.hpp"

namespace vkcc::run {

/// Refuses to go on, because the array's dtype would have to change first.
struct NeedsCast : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The bytes of the buffer, in C order. Refuses a value that its type there cannot hold.
std::string to_buffer(std::string_view file, const NpyHeader &header, const Mapping &mapping,
                      const Element &element);

/// Refuses a mapping that converts, since the kernel's results might not fit the file.
void check_reversible(const Mapping &mapping, const Element &element);

/// Puts a buffer's values back, and leaves all else in the file. The mapping must be reversible.
void to_file(std::string_view buffer, const NpyHeader &header, const Mapping &mapping,
             std::string &file);

} // namespace vkcc::run
