// Prints clang's diagnostics, in our own words where its advice would not help under vkcc.
#pragma once

#include "clang/Basic/DiagnosticSema.h"
#include "clang/Frontend/TextDiagnosticPrinter.h"

namespace vkcc {

class MessagePrinter : public clang::TextDiagnosticPrinter {
public:
  using TextDiagnosticPrinter::TextDiagnosticPrinter;

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override {
    if (Info.getID() != clang::diag::err_cuda_device_kernel_launch_require_rdc)
      return TextDiagnosticPrinter::HandleDiagnostic(Level, Info);
    const clang::DiagnosticStorage Nothing{};
    TextDiagnosticPrinter::HandleDiagnostic(
        Level, {Info.getDiags(), Info.getLocation(), Info.getID(), Nothing,
                "Vulkan has no launches from a kernel; launch it from the host"});
  }
};

} // namespace vkcc
