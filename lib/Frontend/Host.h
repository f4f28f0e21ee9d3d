// The host's side of a CUDA program's file. clang makes each kernel a stub that launches it, and
// compiles the rest as C++.
//
// The bodies of kernels and of device functions are skipped. A device variable stays as a
// placeholder, whose address names it in calls of the runtime.
#pragma once

#include "Frontend/ClangRun.h"

namespace vkcc {

/// The object file, or nothing after printing an error.
std::optional<std::string> compileHost(const SourceOptions &Options,
                                       const std::shared_ptr<Dependencies> &Included,
                                       HostHook Hook);

} // namespace vkcc
