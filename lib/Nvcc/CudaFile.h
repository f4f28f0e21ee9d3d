// Compiles one CUDA file: the device's side first, and then the host's, which takes it in.
#pragma once

#include "Driver/CommandLine.h"
#include "Nvcc/Arguments.h"

namespace vkcc::nvcc {

/// vkcc's request for the device code of `File`, or nothing after printing an error.
std::optional<Request> deviceRequest(const Job &J, const std::string &File);

/// Writes an object, or with an earlier goal the preprocessed text. `Output` may be "-". The
/// dependencies go to `DependencyFile` unless that is empty.
bool compileCudaFile(const Job &J, const Input &Given, const std::string &Output,
                     const Words &DependencyOptions, const std::string &DependencyFile);

} // namespace vkcc::nvcc
