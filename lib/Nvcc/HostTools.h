// Runs the host's compiler and archiver.
#pragma once

#include "Nvcc/Arguments.h"

namespace vkcc::nvcc {

/// Prints `Message` as an error, and returns false.
bool complain(const Twine &Message);

/// As a shell would read it.
std::string commandText(ArrayRef<std::string> Command);

/// Prints the command under -v. Returns its exit status, after any message.
int run(const Job &J, const Words &Command);

/// The options that find and link the runtime.
Words runtimeDirectories();

/// Compiles C or C++, or with an earlier goal, preprocesses it. `Output` may be "-".
bool runHostCompiler(const Job &J, const Input &Source, const std::string &Output,
                     const Words &DependencyOptions);
bool linkProgram(const Job &J, const Words &Objects, const std::string &Output);
bool makeLibrary(const Job &J, const Words &Objects, const std::string &Output);

/// The options with which clang finds the host compiler's C++ library and OpenMP header.
std::optional<Words> hostInstallation(const Job &J);

} // namespace vkcc::nvcc
