#include "argument.hpp"

#include <charconv>

namespace vkcc::run {

Argument::Argument(const Device &device, const vkcc_field &parameter, const std::string &text,
                   Files &files)
    : name_(parameter.name) {
  const vkcc_type_info &type = *vkcc_type_get_info(parameter.type);
  if (type.role == VKCC_ROLE_LOCAL) {
    read_extents(type, text);
    return;
  }
  const bool is_pointer = type.kind == VKCC_TYPE_POINTER || type.role != VKCC_ROLE_NONE;
  element_ = flatten(is_pointer ? type.element : parameter.type);
  const bool is_list = text.starts_with('[') || text.starts_with('{');
  const std::optional<Source> source = Source::parse(text);

  if (!is_pointer) {
    if (source && !source->written_back)
      bytes_ = files.read(*source, element_).elements();
    else if (text.find(':') == text.npos && is_list == element_.compound)
      bytes_ = parse_elements(element_, text);
    else
      fail("its type is '{}', which takes {} or in:FILE, not '{}'", type.name,
           element_.compound ? "{VALUES}" : "a number", text);
    if (element_.scalars.empty())
      bytes_.resize(type.size);
    if (bytes_.size() != type.size)
      fail("it takes one '{}', but was given {}", type.name, bytes_.size() / element_.size);
    return;
  }

  if (text == "null") {
    is_null_ = true;
  } else if (text.starts_with("out:")) {
    read_output(device, std::string_view(text).substr(4), files);
    from_identity_ = type.role == VKCC_ROLE_REDUCTION;
  } else if (source) {
    buffer_ = files.buffer(device, *source, element_, type.const_element, user());
  } else if (is_list) {
    const std::string elements = parse_elements(element_, text);
    buffer_ = std::make_shared<Buffer<std::byte>>(device, std::as_bytes(std::span(elements)));
    printed_ = !type.const_element;
  } else {
    fail(
        "its type is '{}', which takes [VALUES], in:FILE, inout:FILE, raw:FILE, out:COUNT or null, "
        "not '{}'",
        type.name, text);
  }
}

void Argument::read_extents(const vkcc_type_info &type, const std::string &text) {
  constexpr std::string_view prefix = "local:";
  if (!text.starts_with(prefix))
    fail("its type is '{}', which takes local:EXTENT[,EXTENT...], not '{}'", type.name, text);
  element_ = flatten(vkcc_type_get_scalar(VKCC_TYPE_UNSIGNED, 4, VKCC_POLICY_NATIVE));
  bytes_ = parse_elements(element_, fmt::format("[{}]", text.substr(prefix.size())));
  is_local_ = true;
}

void Argument::read_output(const Device &device, std::string_view text, Files &files) {
  const std::string_view digits = text.substr(0, text.find(':'));
  std::uint32_t count = 0;
  const auto read = std::from_chars(digits.data(), digits.data() + digits.size(), count);
  if (read.ec != std::errc() || read.ptr != digits.data() + digits.size())
    fail("'{}' is not a count from 0 to {}", digits, UINT32_MAX);
  printed_ = digits.size() == text.size();
  if (text.size() == digits.size() + 1)
    fail("out:{} lacks its file", text);
  buffer_ = std::make_shared<Buffer<std::byte>>(device, count * element_.size);
  if (!printed_)
    files.write_later(std::string(text.substr(digits.size() + 1)), element_, user(),
                      [buffer = buffer_] { return contents(*buffer); });
}

vkcc_arg Argument::get() const {
  vkcc_arg arg = buffer_ || is_null_
                     ? vkcc_arg_buffer(buffer_ ? buffer_->handle() : nullptr)
                     : vkcc_arg_bytes(bytes_.data(), bytes_.size() / (is_local_ ? 4 : 1));
  if (is_local_ || from_identity_)
    arg.kind = is_local_ ? VKCC_ARG_EXTENTS : VKCC_ARG_FROM_IDENTITY;
  return arg;
}

void Argument::print() const {
  if (printed_)
    fmt::print("{} = {}\n", name_, format_elements(element_, contents(*buffer_)));
}

} // namespace vkcc::run
