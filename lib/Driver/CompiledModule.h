// The result of compiling a file in one mode.
#pragma once

#include "abi/reflection.hpp"

#include <string>
#include <vector>

namespace vkcc {

struct CompiledModule {
  std::vector<uint32_t> Words;
  abi::Reflection Reflection;
};

} // namespace vkcc
