// The standard library's random distributions use `long double` for a constant: the range of their
// generator. This computes with it in the compiler, since no device has the type.
#pragma once

#include "IR/Program.h"

namespace vkcc {

/// Folds logarithms of such constants, and multiplies by them in `double`. It changes only code
/// from system headers. Requires that calls are inlined.
void foldLongDouble(Program &P);

} // namespace vkcc
