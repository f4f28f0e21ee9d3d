// The options --set and --get.
#pragma once

#include "files.hpp"

namespace vkcc::run {

/// `text` is NAME=VALUES, NAME=in:FILE or NAME=raw:FILE.
void set_variable(const Device &device, const Module &module, const std::string &text,
                  Files &files);

/// Before the launch: checks NAME or NAME=FILE, and plans to write the file.
void plan_variable(const Device &device, const Module &module, const std::string &text,
                   Files &files);

/// After the launch: prints the variable, unless `text` names a file.
void print_variable(const Device &device, const Module &module, const std::string &text);

} // namespace vkcc::run
