// Lets a CUDA file's inline PTX parse on the host's target, so that it matters only where a kernel
// reaches it.
#pragma once

namespace clang {
class TargetInfo;
} // namespace clang

namespace vkcc {

/// A new target that is `Host`, but also takes the constraints of PTX's operands.
clang::TargetInfo *withPtxOperands(clang::TargetInfo &Host);

} // namespace vkcc
