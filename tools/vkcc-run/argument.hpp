// One ARG of the command line, from its text to its result.
#pragma once

#include "files.hpp"

namespace vkcc::run {

class Argument {
public:
  Argument(const Device &device, const vkcc_field &parameter, const std::string &text,
           Files &files);

  vkcc_arg get() const;
  /// Null unless it is one.
  const SharedBuffer &buffer() const { return buffer_; }
  /// After the launch: prints the buffer, if it is a result that goes to no file.
  void print() const;

private:
  void read_extents(const vkcc_type_info &type, const std::string &text);
  void read_output(const Device &device, std::string_view text, Files &files);
  std::string user() const { return "argument '" + name_ + "'"; }

  std::string name_;
  Element element_;
  std::string bytes_;
  SharedBuffer buffer_;
  bool is_null_ = false;
  bool is_local_ = false;
  bool from_identity_ = false;
  bool printed_ = false;
};

} // namespace vkcc::run
