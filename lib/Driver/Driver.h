// The compiler as a whole, from the command line to the files that it writes.
#pragma once

#include "llvm/ADT/ArrayRef.h"

namespace vkcc {

/// Returns the exit status: 0, or 1 after an error, in which case no file was written.
int runDriver(llvm::ArrayRef<const char *> Arguments);

} // namespace vkcc
