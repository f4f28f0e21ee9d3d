#include "convert.hpp"

#include "module/small_float.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <optional>

namespace vkcc::run {
namespace {

using Bits = unsigned __int128;
/// Holds every number of a .npy file exactly.
using Exact = long double;
static_assert(std::numeric_limits<Exact>::digits >= 64);
static_assert(std::endian::native == std::endian::little);

Exact decode(const Place &place, std::uint64_t bits) {
  const int unused = 64 - place.size * 8;
  if (place.kind == VKCC_TYPE_BOOL)
    return bits != 0;
  if (place.kind == VKCC_TYPE_SIGNED)
    return static_cast<std::int64_t>(bits << unused) >> unused;
  if (place.kind == VKCC_TYPE_UNSIGNED)
    return bits;
  return place.size == 2   ? rt::half_format.decode(bits)
         : place.size == 4 ? std::bit_cast<float>(static_cast<std::uint32_t>(bits))
                           : std::bit_cast<double>(bits);
}

std::optional<Bits> encode_float(const Place &place, Exact value) {
  const auto if_exact = [&](Exact rounded, Bits bits) {
    return rounded == value || std::isnan(value) ? std::optional(bits) : std::nullopt;
  };
  const auto wide = static_cast<double>(value);
  if (place.size == 8)
    return if_exact(wide, std::bit_cast<std::uint64_t>(wide));
  if (const auto single = static_cast<float>(value); place.size == 4)
    return if_exact(single, std::bit_cast<std::uint32_t>(single));
  const rt::SmallFloat format = place.kind == VKCC_TYPE_FLOAT ? rt::half_format : rt::bfloat_format;
  const std::uint16_t bits = format.encode(wide);
  return if_exact(format.decode(bits), bits);
}

std::optional<Bits> encode(const Place &place, Exact value) {
  if (place.kind == VKCC_TYPE_FLOAT || place.kind == VKCC_TYPE_BFLOAT)
    return encode_float(place, value);
  const bool is_signed = place.kind == VKCC_TYPE_SIGNED;
  const int digits = place.kind == VKCC_TYPE_BOOL ? 1 : place.size * 8 - is_signed;
  const Exact limit = std::ldexp(Exact{1}, digits);
  if (!(value >= (is_signed ? -limit : 0) && value < limit))
    return std::nullopt;
  const auto magnitude = static_cast<Bits>(std::fabs(value));
  if (static_cast<Exact>(magnitude) != std::fabs(value))
    return std::nullopt;
  return value < 0 ? -magnitude : magnitude;
}

void copy(const char *from, std::size_t size, bool reversed, char *to) {
  if (reversed)
    std::reverse_copy(from, from + size, to);
  else
    std::memcpy(to, from, size);
}

/// The items of an array in C order, with its axes reversed. That turns Fortran order into C order
/// when given the reversed shape.
std::string transposed(std::string_view data, Shape shape, std::size_t item) {
  std::erase(shape, 1);
  std::string result(data.size(), '\0');
  Shape strides(shape.size(), item), index(shape.size());
  for (std::size_t axis = 1; axis < shape.size(); ++axis)
    strides[axis] = strides[axis - 1] * shape[axis - 1];
  for (std::size_t from = 0, to = 0; from < data.size(); from += item) {
    std::memcpy(&result[to], &data[from], item);
    for (std::size_t axis = shape.size(); axis-- > 0;) {
      to += strides[axis];
      if (++index[axis] < shape[axis])
        break;
      to -= strides[axis] * shape[axis];
      index[axis] = 0;
    }
  }
  return result;
}

std::string in_c_order(std::string_view data, const NpyHeader &header) {
  return header.fortran_order
             ? transposed(data, {header.shape.rbegin(), header.shape.rend()}, header.item.size)
             : std::string(data);
}

Scalar scalar_of(const Place &place) { return {place.kind, place.size, place.offset}; }

/// Such as "field 'x' of ", for the byte at this offset in the buffer.
std::string field_at(const Element &element, std::size_t offset) {
  const auto found = std::ranges::find(element.scalars, offset % element.size, &Scalar::offset);
  return found == element.scalars.end() || found->name.empty()
             ? ""
             : fmt::format("field '{}' of ", found->name);
}

} // namespace

std::string to_buffer(std::string_view file, const NpyHeader &header, const Mapping &mapping,
                      const Element &element) {
  std::string_view data = file.substr(header.data_offset);
  if (mapping.links.empty())
    return in_c_order(data, header);
  const std::size_t steps = data.size() / mapping.file_step;
  if (steps > UINT32_MAX / mapping.buffer_step)
    fail("a buffer must be smaller than 4 GiB");
  std::string reordered;
  if (header.fortran_order)
    data = reordered = in_c_order(data, header);

  std::string buffer(steps * mapping.buffer_step, '\0');
  for (std::size_t step = 0; step < steps; ++step) {
    for (const Link &link : mapping.links) {
      const char *from = data.data() + step * mapping.file_step + link.file.offset;
      const std::size_t to = step * mapping.buffer_step + link.buffer.offset;
      if (!link.converts()) {
        copy(from, link.file.size, link.big_endian, &buffer[to]);
        continue;
      }
      std::array<char, 8> bytes{};
      copy(from, link.file.size, link.big_endian, bytes.data());
      const auto bits = encode(link.buffer, decode(link.file, std::bit_cast<std::uint64_t>(bytes)));
      if (!bits)
        throw NeedsCast(fmt::format(
            "{}element {} is {}, which {} cannot hold", field_at(element, to), to / element.size,
            format_scalar(scalar_of(link.file), bytes.data()), describe(scalar_of(link.buffer))));
      std::memcpy(&buffer[to], &*bits, link.buffer.size);
    }
  }
  return buffer;
}

void check_reversible(const Mapping &mapping, const Element &element) {
  for (const Link &link : mapping.links)
    if (link.converts())
      throw NeedsCast(fmt::format(
          "{}each element is {} in the file and {} in the kernel, and inout: does not convert",
          field_at(element, link.buffer.offset), describe(scalar_of(link.file)),
          describe(scalar_of(link.buffer))));
}

void to_file(std::string_view buffer, const NpyHeader &header, const Mapping &mapping,
             std::string &file) {
  std::string data = mapping.links.empty()
                         ? std::string(buffer)
                         : in_c_order(std::string_view(file).substr(header.data_offset), header);
  for (std::size_t step = 0; !mapping.links.empty() && step < data.size() / mapping.file_step;
       ++step)
    for (const Link &link : mapping.links)
      copy(buffer.data() + step * mapping.buffer_step + link.buffer.offset, link.file.size,
           link.big_endian, &data[step * mapping.file_step + link.file.offset]);
  if (header.fortran_order)
    data = transposed(data, header.shape, header.item.size);
  file.replace(header.data_offset, data.size(), data);
}

} // namespace vkcc::run
