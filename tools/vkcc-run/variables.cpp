#include "variables.hpp"

namespace vkcc::run {
namespace {

struct Setting {
  std::string name, value;
  Element element;
  Shape extents;

  Setting(const Module &module, const std::string &text)
      : name(text.substr(0, text.find('='))),
        value(text.substr(std::min(name.size() + 1, text.size()))) {
    const vkcc_type *inner = module.variable(name).type;
    while (vkcc_type_get_info(inner)->kind == VKCC_TYPE_ARRAY) {
      extents.push_back(vkcc_type_get_info(inner)->count);
      inner = vkcc_type_get_info(inner)->element;
    }
    element = flatten(inner);
  }
};

std::string new_value(const Setting &setting, Files &files) {
  if (setting.value.empty())
    fail("it needs a value, as in NAME=1 or NAME=[1,2]");
  const std::optional<Source> source = Source::parse(setting.value);
  if (!source)
    return parse_elements(setting.element, setting.value);
  if (source->written_back)
    fail("it takes in:FILE, and --get writes the variable");
  const Input input = files.read(*source, setting.element);
  if (input.header())
    check_variable_shape(*input.header(), setting.element, setting.extents);
  return input.elements();
}

std::string current_value(const Device &device, const Module &module, const std::string &name) {
  const auto bytes = module.read<std::vector<std::byte>>(device, name);
  return {reinterpret_cast<const char *>(bytes.data()), bytes.size()};
}

} // namespace

void set_variable(const Device &device, const Module &module, const std::string &text,
                  Files &files) {
  const Setting setting(module, text);
  try {
    module.write(device, setting.name,
                 std::as_bytes(std::span<const char>(new_value(setting, files))));
  } catch (const std::runtime_error &error) {
    fail("--set {}: {}", setting.name, error.what());
  }
}

void plan_variable(const Device &device, const Module &module, const std::string &text,
                   Files &files) {
  const Setting setting(module, text);
  const std::string user = "--get " + setting.name;
  try {
    if (!setting.value.empty())
      files.write_later(
          setting.value, setting.element, user,
          [&device, &module, name = setting.name] { return current_value(device, module, name); });
  } catch (const std::runtime_error &error) {
    fail("{}: {}", user, error.what());
  }
}

void print_variable(const Device &device, const Module &module, const std::string &text) {
  if (const Setting setting(module, text); setting.value.empty())
    fmt::print("{} = {}\n", setting.name,
               format_elements(setting.element, current_value(device, module, setting.name)));
}

} // namespace vkcc::run
