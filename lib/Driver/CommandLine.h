// What the command line asks for. docs/command-line.md is the reference.
#pragma once

#include "Driver/Profiles.h"
#include "Driver/Warnings.h"
#include "Frontend/Source.h"

#include <variant>

namespace vkcc {

enum class Output : uint8_t { Spirv, Assembly, LLVM, Json, Header, Preprocessed, Nothing };

struct Request {
  SourceOptions Input; ///< of the first file
  std::vector<std::string> Files;
  std::string Language;      ///< as -x gives it, or empty
  unsigned Architecture = 0; ///< as -arch gives it, or 0
  Output Kind = Output::Spirv;
  std::string OutputFile;     ///< "-" is stdout
  std::string DependencyFile; ///< empty if none is wanted
  Options Passes;             ///< but for the mode, which `Variants` gives
  std::vector<Variant> Variants;
  WarningOptions Warnings;
  bool ResourceUsage = false;

  /// For one of `Files`.
  SourceOptions optionsFor(size_t Index) const;
};

/// The request, or the exit status after printing help or an error.
std::variant<Request, int> parseCommandLine(ArrayRef<const char *> Arguments,
                                            bool InProgram = false);

/// The directory that holds this program's `bin`, `include` and `lib`.
std::string installPrefix();
/// The folder that is shaped like a CUDA toolkit.
std::string cudaRoot();

} // namespace vkcc
