// vkcc-run's readers of files and of lists. An input is a file as it is, and also a header, a zero
// byte and data, which get the prefix of a .npy file.
#include "convert.hpp"
#include "formats.hpp"

#include <algorithm>
#include <cstdlib>

namespace {

using namespace vkcc::run;

/// Writing back what was read changes no byte of the file.
void read(std::string_view file, const Element &element) try {
  const NpyHeader header = parse_npy(file);
  const Mapping mapping = map_array(header, element);
  const std::string buffer = to_buffer(file, header, mapping, element);
  check_reversible(mapping, element);
  std::string written(file);
  to_file(buffer, header, mapping, written);
  if (written != file)
    std::abort();
  check_variable_shape(header, element, {2, 3});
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

Type field(const char *name, std::size_t offset, Type type) {
  type.field = name;
  type.offset = offset;
  return type;
}

std::vector<Element> make_elements() {
  const Type real{VKCC_TYPE_FLOAT, 4, "float"};
  const Type inner{VKCC_TYPE_RECORD, 2, "Inner", {field("x", 0, {VKCC_TYPE_FLOAT, 2, "half"})}};
  const Type mixed{VKCC_TYPE_RECORD,
                   16,
                   "Mixed",
                   {field("a", 0, {VKCC_TYPE_BOOL, 1, "bool"}), field("h", 2, inner),
                    field("n", 8, {VKCC_TYPE_SIGNED, 8, "long"})}};
  return {flatten(real),
          flatten({VKCC_TYPE_BYTES, 1, "void"}),
          flatten({VKCC_TYPE_SIGNED, 1, "char"}),
          flatten(array_of(real, 2)),
          flatten(mixed),
          flatten(array_of(mixed, 2))};
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  static const std::vector<Element> elements = make_elements();
  const std::string_view input(data, size);
  const std::size_t length = std::min({input.find('\0'), size, std::size_t{0xffff}});
  std::string file("\x93NUMPY\1\0", 8);
  file += {static_cast<char>(length), static_cast<char>(length >> 8)};
  file.append(input.substr(0, length)).append(input.substr(std::min(size, length + 1)));
  format_by_signature(input);
  format_of_text(input);
  for (const Element &element : elements) {
    read(input, element);
    read(file, element);
    parse(input, element);
  }
  return 0;
}
