// What clang needs in order to read a CUDA file as host C++. The qualifiers are macros of
// <cuda_runtime.h>; `__shared__` is the attribute `vkcc_shared`, which this file's source defines.
#pragma once

#include "Support/LLVM.h"

#include "llvm/Support/VirtualFileSystem.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace vkcc {

/// The machine's files, with blanks for each `<<<...>>>`. A launch then reads as a call, which
/// instantiates its kernel, and every position stays what it was.
IntrusiveRefCntPtr<vfs::FileSystem> filesWithoutLaunches();

/// Puts system headers before all others, such as those of a CUDA toolkit that the build names.
void searchFirst(clang::Preprocessor &Preprocessor, StringRef Directory);

/// Makes a header that is not found a warning: most are for the host's code.
void skipMissingHeaders(clang::Preprocessor &Preprocessor);

} // namespace vkcc
