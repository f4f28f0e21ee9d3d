// What clang needs in order to read a CUDA file as nvcc does. The qualifiers are macros of
// <cuda_runtime.h>; `__shared__` is the attribute `vkcc_shared`, which this file's source defines.
#pragma once

#include "Support/LLVM.h"

#include "llvm/Support/VirtualFileSystem.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace vkcc {

/// The machine's files, in which the brackets of each launch are `<<<` and `>>>`, though editors
/// write `<< <`. Every position stays what it was. Without `KeepGrids` each launch has one thread,
/// so that it instantiates its kernel even if its grid comes from a header that is missing.
IntrusiveRefCntPtr<vfs::FileSystem> filesWithPlainLaunches(bool KeepGrids);

/// Puts system headers before all others, such as those of a CUDA toolkit that the build names.
void searchFirst(clang::Preprocessor &Preprocessor, StringRef Directory);

/// Makes a header that is not found a warning: most are for the host's code.
void skipMissingHeaders(clang::Preprocessor &Preprocessor);

} // namespace vkcc
