// Recognises the files that are neither NumPy arrays nor raw elements.
#pragma once

#include <string>
#include <string_view>

namespace vkcc::run {

struct Format {
  std::string_view what; ///< such as "a PNG image"
  /// Python that gives the file's array, if a line can. It may use {path}, {dtype} and {delimiter}.
  std::string_view load{};
  /// Python that writes {array} to {path}.
  std::string_view save{};
};

/// The end of the name in lower case, such as ".npy".
std::string extension_of(const std::string &path);

/// These three return null for a file that may well be raw.
const Format *format_by_name(const std::string &path);
/// Raw numbers can start with any few bytes, so a short signature alone is not enough.
const Format *format_by_signature(std::string_view bytes);
const Format *format_of_text(std::string_view bytes);

/// The length of the UTF-8 character that starts the text; 0 if there is none.
std::size_t utf8_length(std::string_view text);

} // namespace vkcc::run
