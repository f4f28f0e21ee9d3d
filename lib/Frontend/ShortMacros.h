// Hides a program's macros of one or two characters from vkcc's own headers.
//
// Builds pass sizes as `-DN=1024` or `-DB=16`, and the headers have template parameters of such
// names.
#pragma once

#include "Support/LLVM.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace vkcc {

void hideShortMacros(clang::Preprocessor &Macros, StringRef OwnHeaders);

} // namespace vkcc
