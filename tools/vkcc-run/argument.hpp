// One ARG of the command line, from its text to its result.
#pragma once

#include "element.hpp"

#include <vkcc/runtime.hpp>

#include <optional>

namespace vkcc::run {

class Argument {
public:
  Argument(const Device &device, const vkcc_field &parameter, const std::string &text);

  vkcc_arg get() const;
  /// After the launch: prints the buffer or writes it, if it is a result.
  void deliver() const;

private:
  void read_file(const std::string &path);
  void read_extents(const vkcc_type_info &type, const std::string &text);
  void read_output(const Device &device, std::string_view text);

  std::string name_;
  Element element_;
  std::string bytes_;
  std::optional<Buffer<std::byte>> buffer_;
  bool is_null_ = false;
  bool is_local_ = false;
  bool from_identity_ = false;
  bool printed_ = false;
  std::string result_path_;
  std::string result_header_;
};

} // namespace vkcc::run
