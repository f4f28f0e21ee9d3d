// What a command line of nvcc's asks for. docs/cuda-programs.md is the reference.
#pragma once

#include "Support/LLVM.h"

namespace vkcc::nvcc {

using Words = std::vector<std::string>;

enum class Goal : uint8_t {
  Help,
  Version,
  Architectures,
  Codes,
  Preprocess,
  Dependencies,
  Objects,
  DeviceLink,
  Library,
  Program,
  Run
};
enum class Language : uint8_t { Cuda, C, Cxx, SingleSource, Binary, Unknown };
enum class Runtime : uint8_t { Static, Shared, None };

struct Input {
  std::string Path;
  Language Is;
};

struct Job {
  Goal Wanted = Goal::Program;
  std::vector<Input> Inputs;
  std::string Output, OutputDirectory;
  /// Where the files between the steps stay; empty to delete them.
  std::string KeepDirectory;
  std::string HostCompiler = "g++", Archiver = "ar";
  bool Verbose = false, DryRun = false;

  unsigned Architecture = 75;
  bool Relocatable = false;
  std::string Standard; ///< such as "c++17", or empty
  Words Preprocessor;   ///< for every source
  Words Host;           ///< for the host's compiler, also when it links
  Words Device;         ///< in the form that vkcc takes

  std::string DependencyFlag; ///< -MD or -MMD, or empty
  std::string DependencyFile;
  Words DependencyOptions;

  bool LinksDevice = true;
  Runtime Cudart = Runtime::Static;
  Words Libraries, LibraryDirectories, Linker, ArchiveOptions, RunArguments;
};

/// By the file's name.
Language languageOf(StringRef Path);

Expected<Job> parseArguments(ArrayRef<const char *> Arguments);
/// For vkcc-c++, which has g++'s command line.
Expected<Job> parseCxxArguments(ArrayRef<const char *> Arguments);

} // namespace vkcc::nvcc
