// Joins the device code of several files, before the pipeline runs.
//
// A *unit* is one file's translation as bitcode, with its reflection and options as metadata.
// Functions and constants link by their names. Kernels and device variables link by the symbols in
// the reflection, and get distinct names for people. Refuses what is defined twice, and a device
// variable that no unit defines. A missing function is left to the pipeline, which knows its
// caller.
#pragma once

#include "Frontend/Source.h"

namespace vkcc {

/// `Input` is a linkable file's, in a mode that does not narrow.
std::string packUnit(const Translation &Input, StringRef Id, const Options &Opts);

struct PackedUnit {
  std::string Bitcode;
  std::string Origin; ///< for messages
  /// It is a member of a library, so its definitions give way to others.
  bool Optional = false;
};

/// Leaves in `Opts` only those liberties with floats that every unit allows.
std::optional<Translation> linkUnits(ArrayRef<PackedUnit> Units, LLVMContext &Context,
                                     Options &Opts, Diagnostics &Diags);

} // namespace vkcc
