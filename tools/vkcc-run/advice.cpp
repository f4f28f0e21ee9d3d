#include "advice.hpp"

#include "npy.hpp"

#include <fmt/format.h>

#include <filesystem>

namespace vkcc::run {
namespace {

std::string python_string(std::string_view text) {
  std::string literal = "'";
  while (!text.empty()) {
    const std::size_t length = utf8_length(text);
    const unsigned char first = text[0];
    if (length == 0) // Python's way to name a file whose name is not UTF-8
      literal += fmt::format("\\udc{:02x}", first);
    else if (first < ' ')
      literal += fmt::format("\\x{:02x}", first);
    else
      literal.append(first == '\'' || first == '\\' ? "\\" : "").append(text.substr(0, length));
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return literal + "'";
}

/// A name beside `path` that no file has yet.
std::string unused_npy(const std::string &path) {
  const std::string stem = std::filesystem::path(path).replace_extension();
  std::string name = stem + ".npy";
  std::error_code ignored;
  for (int number = 2; std::filesystem::exists(name, ignored); ++number)
    name = fmt::format("{}-{}.npy", stem, number);
  return name;
}

std::string save_line(const std::string &path, const std::string &array) {
  return fmt::format("import numpy as np; np.save({}, {})", python_string(unused_npy(path)), array);
}

} // namespace

std::string advise_load(const Format &format, const std::string &path, std::string_view bytes,
                        const Element &element) {
  if (format.load.empty())
    return "save its array with numpy.save";
  const char *delimiter = bytes.find(';') != bytes.npos   ? "';'"
                          : bytes.find(',') != bytes.npos ? "','"
                          : bytes.find('|') != bytes.npos ? "'|'"
                                                          : "None";
  // A uint16 would be taken for the bits of a bfloat16.
  const bool is_bfloat = element.alike() && element.scalars[0].kind == VKCC_TYPE_BFLOAT;
  return "convert it with: " +
         save_line(path,
                   fmt::format(fmt::runtime(format.load), fmt::arg("path", python_string(path)),
                               fmt::arg("dtype", is_bfloat ? "'<f4'" : packed_dtype(element)),
                               fmt::arg("delimiter", delimiter)));
}

std::string advise_save(const Format &format, const std::string &path) {
  if (format.save.empty())
    return "name it .npy, or .bin for raw elements";
  const std::string npy = unused_npy(path), extension = extension_of(path);
  const char *delimiter = extension == ".csv" ? "','" : extension == ".tsv" ? "'\\t'" : "' '";
  return fmt::format("write {} and convert it with: import numpy as np; {}", npy,
                     fmt::format(fmt::runtime(format.save), fmt::arg("path", python_string(path)),
                                 fmt::arg("array", fmt::format("np.load({})", python_string(npy))),
                                 fmt::arg("delimiter", delimiter)));
}

std::string advise_cast(const std::string &path, const Type &dtype, const Element &element) {
  if (dtype.kind == VKCC_TYPE_RECORD || !element.alike())
    return "";
  const Scalar &scalar = element.scalars[0];
  const bool is_complex = dtype.kind == VKCC_TYPE_ARRAY;
  if (scalar.kind == VKCC_TYPE_BFLOAT || scalar.size > 8 ||
      (is_complex && (scalar.kind != VKCC_TYPE_FLOAT || scalar.size < 4)))
    return "";
  return "; cast it with: " +
         save_line(path, fmt::format("np.load({}).astype({})", python_string(path),
                                     is_complex ? fmt::format("'<c{}'", 2 * scalar.size)
                                                : packed_dtype(element)));
}

} // namespace vkcc::run
