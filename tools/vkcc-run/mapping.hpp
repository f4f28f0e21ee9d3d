// Decides which number of a NumPy array becomes which number of a kernel's buffer.
#pragma once

#include "npy.hpp"

namespace vkcc::run {

struct Place {
  vkcc_type_kind kind;
  std::size_t size;
  std::size_t offset;

  bool operator==(const Place &) const = default;
};

struct Link {
  Place file, buffer;
  bool big_endian = false;

  bool converts() const { return file.kind != buffer.kind || file.size != buffer.size; }
  bool operator==(const Link &) const = default;
};

/// The links repeat every `file_step` bytes of the array in C order, and every `buffer_step` bytes
/// of the buffer. Where two links overlap, the later one counts.
struct Mapping {
  std::size_t file_step = 1;
  std::size_t buffer_step = 1;
  std::vector<Link> links; ///< none if the bytes are taken as they are
  bool operator==(const Mapping &) const = default;
};

/// Matches fields by name, and the last axes of a plain array with the numbers of a struct.
Mapping map_array(const NpyHeader &header, const Element &element);

/// For a variable that is an array of `element` with these extents. Refuses other rows.
void check_variable_shape(const NpyHeader &header, const Element &element, const Shape &extents);

} // namespace vkcc::run
