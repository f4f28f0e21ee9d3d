// The options --set and --get.
#pragma once

#include <vkcc/runtime.hpp>

namespace vkcc::run {

/// `text` is NAME=VALUES or NAME=in:FILE.
void set_variable(const Device &device, const Module &module, const std::string &text);

/// `text` is NAME or NAME=FILE.
void get_variable(const Device &device, const Module &module, const std::string &text);

} // namespace vkcc::run
