// vkcc-run's readers of .npy files and of lists. An input is a file as it is, and also a header, a
// zero byte and data, which get the prefix of a .npy file.
#include "npy.hpp"

#include <algorithm>
#include <cstdlib>

namespace {

using namespace vkcc::run;

void read(std::string_view file, const Element &element) try {
  if (check_npy(file, element) > file.size())
    std::abort();
} catch (const std::runtime_error &) {
  return;
}

/// What is parsed prints as text that parses, to the same number of elements.
void parse(std::string_view list, const Element &element) {
  std::string bytes;
  try {
    bytes = parse_elements(element, list);
  } catch (const std::runtime_error &) {
    return;
  }
  if (parse_elements(element, format_elements(element, bytes)).size() != bytes.size())
    std::abort();
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  static const std::vector<Element> elements{
      {"float", 4, {{VKCC_TYPE_FLOAT, 4, 0}}},
      {"void", 1, {{VKCC_TYPE_BYTES, 1, 0}}},
      {"Mixed",
       16,
       {{VKCC_TYPE_BOOL, 1, 0}, {VKCC_TYPE_FLOAT, 2, 2}, {VKCC_TYPE_SIGNED, 8, 8}},
       true}};
  const std::string_view input(data, size);
  const std::size_t length = std::min({input.find('\0'), size, std::size_t{0xffff}});
  std::string file("\x93NUMPY\1\0", 8);
  file += {static_cast<char>(length), static_cast<char>(length >> 8)};
  file.append(input.substr(0, length)).append(input.substr(std::min(size, length + 1)));
  for (const Element &element : elements) {
    read(input, element);
    read(file, element);
    parse(input, element);
  }
  return 0;
}
