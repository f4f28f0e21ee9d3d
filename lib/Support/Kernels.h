// How kernels are known and named, which diagnostics need too.
#pragma once

#include "Support/LLVM.h"

namespace vkcc {

/// A kernel is a function with this attribute. It has no parameters and bears its source name.
constexpr StringLiteral KernelAttribute = "vkcc-kernel";
inline bool isKernel(const Function &F) { return F.hasFnAttribute(KernelAttribute); }

/// On a further version of a kernel: the name of the first.
constexpr StringLiteral SourceAttribute = "vkcc-version-of";

/// The name that the user knows `F` by.
inline StringRef sourceName(const Function &F) {
  return F.hasFnAttribute(SourceAttribute) ? F.getFnAttribute(SourceAttribute).getValueAsString()
                                           : F.getName();
}

/// Whether `-k Wanted` names a kernel. It may leave out scopes, template arguments and parameters.
inline bool isCalled(StringRef Name, StringRef Wanted) {
  for (const StringRef Stem : {Name, Name.split('(').first, Name.split('<').first})
    if (StringRef Scope = Stem;
        Scope.consume_back(Wanted) && (Scope.empty() || Scope.ends_with("::")))
      return true;
  return false;
}

} // namespace vkcc
