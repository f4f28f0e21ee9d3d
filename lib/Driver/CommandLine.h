// What the command line asks for. docs/command-line.md is the reference.
#pragma once

#include "Driver/Profiles.h"
#include "Driver/Warnings.h"
#include "Frontend/Source.h"

#include <variant>

namespace vkcc {

enum class Output : uint8_t { Spirv, Assembly, LLVM, Json, Header, Preprocessed, Nothing };

struct Request {
  SourceOptions Input;
  Output Kind = Output::Spirv;
  std::string OutputFile;     ///< "-" is stdout
  std::string DependencyFile; ///< empty if none is wanted
  Options Passes;             ///< but for the mode, which `Variants` gives
  std::vector<Variant> Variants;
  WarningOptions Warnings;
};

/// The request, or the exit status after printing help or an error.
std::variant<Request, int> parseCommandLine(ArrayRef<const char *> Arguments);

} // namespace vkcc
