// Between the runner, which opens the device, and the launches that a test makes.
#pragma once

#include <vkcc/runtime.hpp>

#include <string>

namespace execute {

/// A device, and what its kernels have printed.
struct Target {
  std::string printed;
  vkcc::Device device{{.handler = [this](vkcc_message_kind kind, std::string_view text) {
    if (kind == VKCC_MESSAGE_PRINT)
      printed += text;
  }}};
};

/// Runs `body`, whose kernels are in `module`. Throws at the first launch that goes wrong.
void run_test(Target &target, const vkcc::Module &module, void (*body)());

} // namespace execute
