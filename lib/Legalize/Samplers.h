// Moves the reads that use the device's samplers to a version of their own. The kernel library
// guards each such read by the HasSamplers builtin, and filters in software otherwise.
//
// Requires optimised kernels, so that a read which is never filtered costs no version. Ensures that
// HasSamplers is gone, and that only versions with `Trait::NativeSamplers` call Sample.
#pragma once

#include "IR/Program.h"

namespace vkcc {

void addSamplerVersions(Program &P);

} // namespace vkcc
