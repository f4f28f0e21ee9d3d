// vkcc-nvcc: takes a command line of nvcc's through compiling, the device link and the host's link.
#pragma once

#include "Support/LLVM.h"

namespace vkcc::nvcc {

/// Returns the exit status.
int runDriver(ArrayRef<const char *> Arguments);
/// The same for vkcc-c++.
int runCxxDriver(ArrayRef<const char *> Arguments);

} // namespace vkcc::nvcc
