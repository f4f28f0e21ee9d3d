// Takes a translation through the pipeline, once for each variant.
#pragma once

#include "Driver/CommandLine.h"
#include "Driver/CompiledModule.h"

namespace vkcc {

struct Compilation {
  /// Best first. None for `--emit=llvm`.
  std::vector<CompiledModule> Modules;
  std::string FinalIR;
};

/// Gives the IR for some options, or null after printing an error.
using Translator = function_ref<const Translation *(const Options &)>;

/// Returns nothing after an error, which is in `Diags` unless the front end printed it.
std::optional<Compilation> compile(const Request &R, Translator Translate, Diagnostics &Diags);

} // namespace vkcc
