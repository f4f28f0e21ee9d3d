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
  /// The file is part of a whole CUDA program. Every error counts, -std is taken as it is, and all
  /// variables lie in buffers.
  bool InProgram = false;
  /// The program's file is ordinary C++, read as CUDA is but without its names. Kernels come from
  /// <vkcc/launch.hpp>.
  bool SingleSource = false;
  /// Other files may use what this one defines, and define what it declares.
  bool Linkable = false;
  /// Ends the symbols of what is private to the file.
  std::string UnitId;
};

/// Whether a file defines a variable. Many may have a weak definition.
enum class Definition : char { Absent = 'a', Weak = 'w', Strong = 's' };

/// What a `Program` starts from.
struct Translation {
  std::unique_ptr<Module> M;
  abi::Reflection Reflection;
  std::shared_ptr<Shapes> Marked;           ///< null unless the module has marks
  std::vector<Definition> Definitions = {}; ///< of each of the reflection's variables
};

/// What stands for a kernel or a device variable in the host's code.
struct HostSymbol {
  GlobalObject *Address;
  std::string Symbol; ///< as in the reflection
  bool Managed = false;
  uint32_t MaxThreads = 0; ///< from `__launch_bounds__`
};
/// Adds to the host's module before it is optimised. Returns false after printing an error.
using HostHook = function_ref<bool(Module &, ArrayRef<HostSymbol>)>;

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

  /// These two read the file of a program as the host sees it, with `Arguments` for clang. The
  /// first only finds its headers. The second goes on while the device's side is compiled.
  bool scanHost(ArrayRef<std::string> Arguments);
  void startHost(ArrayRef<std::string> Arguments);
  /// The object file, or nothing after an error. Requires `startHost` and `parse`.
  std::optional<std::string> finishHost(HostHook Hook);

  /// The Makefile rule that `-MD` asked for.
  std::string dependencies() const;

private:
  const Translation *translate(bool Marked);

  struct State;
  std::unique_ptr<State> Self;
};

} // namespace vkcc
