// Builds random programs, many to a module, and runs them.
#pragma once

#include "program.hpp"
#include "shape.hpp"

#include <filesystem>
#include <map>

namespace fuzz {

struct Mode {
  const char *options;
  Dialect dialect{};
  /// Unless it is 0, all programs are of warps, and run on this many lanes.
  unsigned warp_lanes = 0;

  unsigned invocations() const { return warp_lanes != 0 ? warp_lanes : lanes; }
};

/// Ways of compiling, by name.
const std::map<std::string, Mode> &modes();

struct Tools {
  std::string compiler;
  std::string host_compiler;
  std::string host_options;
  std::string validator;
};

enum class Outcome { passed, refused, overflowed, compiler_failed, run_failed, wrong };

constexpr const char *outcome_names[] = {
    "passed", "refused", "overflowed", "failed to compile", "failed to run", "gave wrong results"};

struct Verdict {
  Outcome outcome = Outcome::passed;
  std::string detail{};

  bool is_failure() const { return outcome >= Outcome::compiler_failed; }
};

/// By seed.
using Verdicts = std::map<unsigned, Verdict>;

Program generate(unsigned seed, const Mode &mode, const Pruned &pruned = {});

/// The text of a file that holds the programs.
std::string source_of(std::span<const Program> programs, const Mode &mode);

/// Writes into `directory` modules, each with a list of its programs and the host's results for
/// them. Returns the verdicts of the programs that are in no module.
Verdicts build(std::span<const Program> programs, const Mode &mode, const Tools &tools,
               const std::filesystem::path &directory);

/// Runs those of the programs that `build` left in `directory`. It needs no compiler.
Verdicts run(std::span<const Program> programs, const Mode &mode,
             const std::filesystem::path &directory);

} // namespace fuzz
