// The front end: clang parses a file as host C++, so types have the host's layout, and generates IR
// for what its kernels reach. Errors go to stderr as clang prints them.
//
// Ensures one entry point per kernel, which reads a `Space::Parameter` variable per parameter and
// calls the kernel's function. Arguments are passed as they are, aggregates by pointer. A variable
// has an initializer only if it is constant; the host's variables are declarations with no space.
// Refuses kernels that cannot be launched: see Kernels.cpp and Reflect.cpp.
#pragma once

#include "IR/Program.h"

namespace vkcc {

/// `--instantiate 'Name=Expression'`.
struct Instantiation {
  std::string Name;
  std::string Expression;
};

struct SourceOptions {
  std::string File;
  std::string HeaderDirectory; ///< holds vkcc/kernel.hpp
  std::vector<std::string> ClangArguments;
  std::vector<Instantiation> Instantiations;
  std::vector<std::string> Kernels; ///< the ones to compile; empty for all
  bool Cuda = false;
  /// `DBL_MAX`, `DBL_EPSILON` and their kin have the values of `float`, for --float64=narrow.
  bool FloatLimits = false;
};

/// What a `Program` starts from.
struct Translation {
  std::unique_ptr<Module> M;
  abi::Reflection Reflection;
  std::shared_ptr<Shapes> Marked; ///< null unless the module has marks
};

class Source {
public:
  explicit Source(const SourceOptions &Options);
  ~Source();

  /// Call one of these two, once. They fail after printing an error.
  std::optional<std::string> preprocess();
  bool parse();

  /// The IR of the parsed file, or null after an error. In a mode that narrows, it has the marks of
  /// IR/Marks.h.
  const Translation *translate(const Options &Opts);

  /// The Makefile rule that `-MD` asked for.
  std::string dependencies() const;

private:
  const Translation *translate(bool Marked);

  struct State;
  std::unique_ptr<State> Self;
};

} // namespace vkcc
