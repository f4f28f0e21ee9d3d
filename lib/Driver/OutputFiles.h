// Writes the compiler's outputs so that a failure leaves the old files as they were.
#pragma once

#include "Support/LLVM.h"

namespace vkcc {

struct OutputFile {
  std::string Path; ///< "-" is stdout
  std::string Contents;
};

/// No file is replaced until all have been written in full.
Error writeFiles(ArrayRef<OutputFile> Files);

} // namespace vkcc
