#include "argument.hpp"

#include "npy.hpp"

#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <filesystem>

namespace vkcc::run {
namespace {

using File = std::unique_ptr<std::FILE, decltype([](std::FILE *file) { std::fclose(file); })>;

std::string read_all(const std::string &path) {
  const File file(std::fopen(path.c_str(), "rb"));
  std::string bytes;
  std::vector<char> piece(1 << 20);
  while (file && !std::feof(file.get()) && !std::ferror(file.get())) {
    bytes.append(piece.data(), std::fread(piece.data(), 1, piece.size(), file.get()));
    if (bytes.size() >> 32 != 0)
      fail("a buffer must be smaller than 4 GiB");
  }
  if (!file || std::ferror(file.get()))
    fail("{}", std::strerror(errno));
  return bytes;
}

/// A full disk must not destroy an `inout` file, so a regular file is replaced whole.
void write_all(const std::string &path, const std::string &bytes) {
  namespace fs = std::filesystem;
  std::error_code error;
  const bool replaces = fs::is_regular_file(fs::symlink_status(path, error));
  const std::string written = replaces ? path + ".vkcc-run" : path;
  const File file(std::fopen(written.c_str(), "wb"));
  if (replaces)
    fs::permissions(written, fs::status(path, error).permissions(), error);
  if (file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
      std::fflush(file.get()) == 0 &&
      (!replaces || std::rename(written.c_str(), path.c_str()) == 0))
    return;
  const std::string reason = std::strerror(errno);
  if (replaces)
    fs::remove(written, error);
  fail("cannot write {}: {}", path, reason);
}

} // namespace

Argument::Argument(const Device &device, const vkcc_field &parameter, const std::string &text)
    : name_(parameter.name) {
  const vkcc_type_info &type = *vkcc_type_get_info(parameter.type);
  const bool is_pointer = type.kind == VKCC_TYPE_POINTER;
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
  try {
    bytes_ = read_all(path);
    if (path.ends_with(".npy") || bytes_.starts_with("\x93NUMPY")) {
      result_header_ = bytes_.substr(0, check_npy(bytes_, element_));
      bytes_.erase(0, result_header_.size());
    }
    if (bytes_.size() % element_.size != 0)
      fail("its {} bytes are not a whole number of '{}', which has {}", bytes_.size(),
           element_.name, element_.size);
  } catch (const std::runtime_error &error) {
    fail("cannot read {}: {}", path, error.what());
  }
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
  if (buffer_ || is_null_)
    return vkcc_arg_buffer(buffer_ ? buffer_->handle() : nullptr);
  return vkcc_arg_bytes(bytes_.data(), bytes_.size());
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
