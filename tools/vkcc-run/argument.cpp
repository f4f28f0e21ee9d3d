#include "argument.hpp"

#include "files.hpp"
#include "npy.hpp"

#include <charconv>

namespace vkcc::run {

Argument::Argument(const Device &device, const vkcc_field &parameter, const std::string &text)
    : name_(parameter.name) {
  const vkcc_type_info &type = *vkcc_type_get_info(parameter.type);
  if (type.role == VKCC_ROLE_LOCAL) {
    read_extents(type, text);
    return;
  }
  const bool is_pointer = type.kind == VKCC_TYPE_POINTER || type.role != VKCC_ROLE_NONE;
  element_ = flatten(is_pointer ? type.element : parameter.type);
  const bool is_list = text.starts_with('[') || text.starts_with('{');
  const std::string after_colon = text.substr(text.find(':') + 1);

  if (!is_pointer) {
    if (text.starts_with("in:"))
      read_file(after_colon);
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
    read_output(device, after_colon);
    from_identity_ = type.role == VKCC_ROLE_REDUCTION;
  } else {
    if (is_list)
      bytes_ = parse_elements(element_, text);
    else if (text.starts_with("in:") || text.starts_with("inout:"))
      read_file(after_colon);
    else
      fail("its type is '{}', which takes [VALUES], in:FILE, inout:FILE, out:COUNT or null, not "
           "'{}'",
           type.name, text);
    printed_ = is_list && !type.const_element;
    result_path_ = text.starts_with("inout:") ? after_colon : "";
    buffer_.emplace(device, std::as_bytes(std::span(bytes_)));
    bytes_ = std::string();
  }
}

void Argument::read_file(const std::string &path) {
  bytes_ = read_elements(element_, path, result_header_);
}

void Argument::read_extents(const vkcc_type_info &type, const std::string &text) {
  constexpr std::string_view prefix = "local:";
  if (!text.starts_with(prefix))
    fail("its type is '{}', which takes local:EXTENT[,EXTENT...], not '{}'", type.name, text);
  element_ = flatten(vkcc_type_get_scalar(VKCC_TYPE_UNSIGNED, 4, VKCC_POLICY_NATIVE));
  bytes_ = parse_elements(element_, "[" + text.substr(prefix.size()) + "]");
  is_local_ = true;
}

void Argument::read_output(const Device &device, std::string_view text) {
  const std::string_view digits = text.substr(0, text.find(':'));
  std::uint32_t count = 0;
  const auto read = std::from_chars(digits.data(), digits.data() + digits.size(), count);
  if (read.ec != std::errc() || read.ptr != digits.data() + digits.size())
    fail("'{}' is not a count from 0 to {}", digits, UINT32_MAX);
  printed_ = digits.size() == text.size();
  if (!printed_) {
    result_path_ = text.substr(digits.size() + 1);
    if (result_path_.empty())
      fail("out:{} lacks its file", text);
  }
  if (result_path_.ends_with(".npy"))
    result_header_ = npy_header(element_, count);
  buffer_.emplace(device, count * element_.size);
}

vkcc_arg Argument::get() const {
  vkcc_arg arg = buffer_ || is_null_
                     ? vkcc_arg_buffer(buffer_ ? buffer_->handle() : nullptr)
                     : vkcc_arg_bytes(bytes_.data(), bytes_.size() / (is_local_ ? 4 : 1));
  if (is_local_ || from_identity_)
    arg.kind = is_local_ ? VKCC_ARG_EXTENTS : VKCC_ARG_FROM_IDENTITY;
  return arg;
}

void Argument::deliver() const {
  if (!printed_ && result_path_.empty())
    return;
  std::string bytes = result_header_;
  bytes.resize(bytes.size() + buffer_->size());
  buffer_->read(std::as_writable_bytes(std::span(bytes)).last(buffer_->size()));
  if (printed_)
    fmt::print("{} = {}\n", name_, format_elements(element_, bytes));
  else
    write_all(result_path_, bytes);
}

} // namespace vkcc::run
