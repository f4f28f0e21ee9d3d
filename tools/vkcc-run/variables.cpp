#include "variables.hpp"

#include "files.hpp"
#include "npy.hpp"

namespace vkcc::run {
namespace {

struct Setting {
  std::string name, value;
  const vkcc_type *type;
  Element element;

  Setting(const Module &module, const std::string &text)
      : name(text.substr(0, text.find('='))),
        value(text.substr(std::min(name.size() + 1, text.size()))),
        type(module.variable(name).type) {
    const vkcc_type *inner = type;
    while (vkcc_type_get_info(inner)->kind == VKCC_TYPE_ARRAY)
      inner = vkcc_type_get_info(inner)->element;
    element = flatten(inner);
  }
};

} // namespace

void set_variable(const Device &device, const Module &module, const std::string &text) {
  const Setting setting(module, text);
  std::string header;
  try {
    if (setting.value.empty())
      fail("it needs a value, as in NAME=1 or NAME=[1,2]");
    module.write(device, setting.name,
                 std::as_bytes(std::span<const char>(
                     setting.value.starts_with("in:")
                         ? read_elements(setting.element, setting.value.substr(3), header)
                         : parse_elements(setting.element, setting.value))));
  } catch (const std::runtime_error &error) {
    fail("--set {}: {}", setting.name, error.what());
  }
}

void get_variable(const Device &device, const Module &module, const std::string &text) {
  const Setting setting(module, text);
  const auto all = module.read<std::vector<std::byte>>(device, setting.name);
  const std::string bytes(reinterpret_cast<const char *>(all.data()), all.size());
  if (setting.value.empty())
    fmt::print("{} = {}\n", setting.name, format_elements(setting.element, bytes));
  else if (setting.value.ends_with(".npy"))
    write_all(setting.value,
              npy_header(setting.element, bytes.size() / setting.element.size) + bytes);
  else
    write_all(setting.value, bytes);
}

} // namespace vkcc::run
