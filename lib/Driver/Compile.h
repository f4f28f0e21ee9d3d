// Takes a parsed file through the pipeline, once for each variant.
#pragma once

#include "Driver/CommandLine.h"
#include "Driver/CompiledModule.h"

namespace vkcc {

struct Compilation {
  /// Best first. None for `--emit=llvm`.
  std::vector<CompiledModule> Modules;
  std::string FinalIR;
};

/// Returns nothing after an error, which is in `Diags` unless the front end printed it.
std::optional<Compilation> compile(const Request &R, Source &File, Diagnostics &Diags);

} // namespace vkcc
