// Puts device code into objects for the host. <vkcc/cuda/detail/registration.h> has the layouts.
//
// An ordinary object holds an *image*: the finished modules of its own file. One from -rdc holds a
// unit of Driver/Link.h instead, and refers to an image that the device link defines.
#pragma once

#include "Driver/CommandLine.h"
#include "Driver/CompiledModule.h"

namespace vkcc::nvcc {

/// The section of units. Each is its id, its architecture and its size in three 64-bit words, and
/// then its bitcode, padded to such a word.
constexpr StringLiteral UnitSection = ".vkcc.units";
/// A unit's id follows, in hexadecimal.
constexpr StringLiteral ImagePrefix = "vkcc_device_link_of_";

/// Runs the pipeline for each variant, and prints the diagnostics.
std::optional<std::vector<CompiledModule>> compileImage(const Request &R, const Translation &Input);

GlobalVariable *defineImage(Module &M, ArrayRef<CompiledModule> Variants, unsigned Architecture);
/// Returns the image that it refers to.
Constant *embedUnit(Module &M, uint64_t Id, unsigned Architecture, StringRef Bitcode);

/// Tells the runtime of the symbols before any constructor of the program runs, and sends the
/// host's uses of managed variables to their real memory. Returns false after printing an error.
bool registerSymbols(Module &M, Constant *Image, ArrayRef<HostSymbol> Symbols);

} // namespace vkcc::nvcc
