#include "element.hpp"

#include "module/small_float.hpp"

#include <fmt/format.h>

#include <cctype>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <span>

namespace vkcc::run {
namespace {

using Wide = unsigned __int128;

Type tree_of(const vkcc_type *handle) {
  const vkcc_type_info &info = *vkcc_type_get_info(handle);
  Type type{info.kind, info.size, info.name};
  if (info.kind == VKCC_TYPE_ARRAY) {
    type.parts.push_back(tree_of(info.element));
    type.count = info.count;
  } else if (info.kind == VKCC_TYPE_RECORD) {
    for (const vkcc_field &field : std::span(info.fields, info.count)) {
      Type &part = type.parts.emplace_back(tree_of(field.type));
      part.field = field.name;
      part.offset = field.offset;
    }
  }
  return type;
}

void add_scalars(const Type &type, std::size_t offset, const std::string &name,
                 std::vector<Scalar> &out) {
  if (type.kind == VKCC_TYPE_RECORD) {
    for (const Type &part : type.parts) {
      // The bytes of two anonymous unions need different names.
      const std::string field = part.field.empty() && part.kind == VKCC_TYPE_BYTES
                                    ? fmt::format("union{}", offset + part.offset)
                                    : part.field;
      add_scalars(part, offset + part.offset,
                  name + (name.empty() || field.empty() ? "" : ".") + field, out);
    }
  } else if (type.kind == VKCC_TYPE_ARRAY) {
    for (std::size_t i = 0; i < type.count; ++i)
      add_scalars(type.parts[0], offset + i * type.parts[0].size, fmt::format("{}[{}]", name, i),
                  out);
  } else if (type.kind == VKCC_TYPE_BYTES) {
    for (std::size_t i = 0; i < type.size; ++i)
      out.push_back({type.kind, 1, offset + i, fmt::format("{}[{}]", name, i)});
  } else {
    out.push_back({type.kind, type.size, offset, name, type.name == "char"});
  }
}

bool is_float(const Scalar &scalar) {
  return scalar.kind == VKCC_TYPE_FLOAT || scalar.kind == VKCC_TYPE_BFLOAT;
}

rt::SmallFloat small_format(const Scalar &scalar) {
  return scalar.kind == VKCC_TYPE_FLOAT ? rt::half_format : rt::bfloat_format;
}

template <class T> Wide bits_of(T value) {
  Wide bits = 0;
  std::memcpy(&bits, &value, sizeof value);
  return bits;
}

template <class T> T value_of(Wide bits) {
  T value;
  std::memcpy(&value, &bits, sizeof value);
  return value;
}

std::optional<Wide> parse_float(const Scalar &scalar, const std::string &word) {
  char *end = nullptr;
  errno = 0;
  const double value =
      scalar.size == 4 ? std::strtof(word.c_str(), &end) : std::strtod(word.c_str(), &end);
  if (end != word.c_str() + word.size() || (errno == ERANGE && std::isinf(value)))
    return std::nullopt;
  if (scalar.size != 2)
    return scalar.size == 4 ? bits_of(static_cast<float>(value)) : bits_of(value);
  const std::uint16_t bits = small_format(scalar).encode(value);
  if (std::isinf(small_format(scalar).decode(bits)) && !std::isinf(value))
    return std::nullopt;
  return bits;
}

std::optional<Wide> parse_integer(const Scalar &scalar, std::string_view word) {
  if (word == "true" || word == "false")
    return scalar.kind == VKCC_TYPE_BOOL ? std::optional<Wide>(word == "true") : std::nullopt;
  const bool negative = word.starts_with('-');
  if (negative || word.starts_with('+'))
    word.remove_prefix(1);
  const unsigned base = word.starts_with("0x") || word.starts_with("0X") ? 16 : 10;
  word.remove_prefix(base == 16 ? 2 : 0);

  Wide value = 0;
  for (const unsigned char letter : word) {
    const std::size_t digit = std::string_view("0123456789abcdef").find(std::tolower(letter));
    if (digit >= base || value > (~Wide{} - digit) / base)
      return std::nullopt;
    value = value * base + digit;
  }
  // Hexadecimal may give the bits of a negative number.
  const Wide all = scalar.kind == VKCC_TYPE_BOOL ? 1 : ~Wide{} >> (128 - scalar.size * 8);
  const bool is_signed = scalar.kind == VKCC_TYPE_SIGNED;
  const Wide largest = negative                  ? (is_signed ? all / 2 + 1 : 0)
                       : is_signed && base == 10 ? all / 2
                                                 : all;
  if (word.empty() || value > largest)
    return std::nullopt;
  return negative ? -value : value;
}

/// Its shortest digits, laid out as a double's are. Releases of fmt differ on when a float gets an
/// exponent.
std::string float_text(float value) {
  return fmt::to_string(std::strtod(fmt::to_string(value).c_str(), nullptr));
}

} // namespace

std::string describe(const Scalar &scalar) {
  if (scalar.kind == VKCC_TYPE_BOOL)
    return "a bool";
  return fmt::format("{} {}-bit {}", scalar.size == 1 ? "an" : "a", scalar.size * 8,
                     is_float(scalar)                  ? "float"
                     : scalar.kind == VKCC_TYPE_SIGNED ? "signed integer"
                                                       : "unsigned integer");
}

std::string format_scalar(const Scalar &scalar, const char *bytes) {
  Wide bits = 0;
  std::memcpy(&bits, bytes, scalar.size);
  const int unused = 128 - scalar.size * 8;
  if (scalar.kind == VKCC_TYPE_BOOL)
    return bits != 0 ? "true" : "false";
  if (scalar.kind == VKCC_TYPE_SIGNED)
    return fmt::to_string(static_cast<__int128>(bits << unused) >> unused);
  if (!is_float(scalar))
    return fmt::to_string(bits);
  if (scalar.size == 2)
    return float_text(static_cast<float>(small_format(scalar).decode(bits)));
  return scalar.size == 4 ? float_text(value_of<float>(bits))
                          : fmt::to_string(value_of<double>(bits));
}

bool Element::opaque() const {
  return std::ranges::all_of(scalars, [](const Scalar &s) { return s.kind == VKCC_TYPE_BYTES; });
}

bool Element::alike() const {
  return !scalars.empty() &&
         std::ranges::all_of(scalars, [&](const Scalar &s) { return s.same_type(scalars[0]); });
}

bool Element::uniform() const { return alike() && scalars.size() * scalars[0].size == size; }

Element flatten(const Type &type) {
  Element element{type, std::max<std::size_t>(type.size, 1), {}};
  add_scalars(type, 0, "", element.scalars);
  element.compound =
      type.kind == VKCC_TYPE_RECORD || type.kind == VKCC_TYPE_ARRAY || element.scalars.size() != 1;
  return element;
}

Element flatten(const vkcc_type *type) { return flatten(tree_of(type)); }

std::string parse_elements(const Element &element, std::string_view list) {
  constexpr std::string_view separators = "[]{}, \t\r\n";
  const auto count = [&](char letter) { return std::ranges::count(list, letter); };
  if (count('[') != count(']') || count('{') != count('}'))
    fail("the brackets of '{}' do not match", list);
  std::string bytes;
  std::size_t values = 0;
  for (std::size_t at = list.find_first_not_of(separators); at != list.npos; ++values) {
    if (element.scalars.empty())
      fail("'{}' holds no values", element.type.name);
    const std::string word(list.substr(at, list.find_first_of(separators, at) - at));
    const std::size_t end = at + word.size();
    at = list.find_first_not_of(separators, end);
    const std::string_view gap = list.substr(end, at - end);
    if (std::ranges::count(gap, ',') > 1)
      fail("a value is missing after '{}'", word);
    const Scalar &scalar = element.scalars[values % element.scalars.size()];
    const auto bits = is_float(scalar) ? parse_float(scalar, word) : parse_integer(scalar, word);
    if (!bits)
      fail("'{}' is not {}", word, describe(scalar));
    bytes.resize((values / element.scalars.size() + 1) * element.size);
    std::memcpy(&bytes[bytes.size() - element.size + scalar.offset], &*bits, scalar.size);
  }
  if (values != 0 && values % element.scalars.size() != 0)
    fail("each '{}' takes {} values, but there are {}", element.type.name, element.scalars.size(),
         values);
  return bytes;
}

std::string format_elements(const Element &element, std::string_view bytes) {
  std::string text = "[";
  for (std::size_t at = 0; at + element.size <= bytes.size(); at += element.size) {
    text += at != 0 ? ", " : "";
    text += element.compound ? "{" : "";
    for (const Scalar &scalar : element.scalars) {
      text += &scalar != element.scalars.data() ? ", " : "";
      text += format_scalar(scalar, &bytes[at + scalar.offset]);
    }
    text += element.compound ? "}" : "";
  }
  return text + "]";
}

} // namespace vkcc::run
