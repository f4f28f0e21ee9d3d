// Profiles: presets of the mode, each for a class of devices.
#pragma once

#include "Support/LLVM.h"
#include "abi/reflection.hpp"

namespace vkcc {

enum class Profile : uint8_t { Full, NoFloat64, Baseline };
constexpr std::array<const char *, 3> ProfileNames = {"full", "no-fp64", "baseline"};

/// The parts of the mode that the command line sets, whatever the profile.
struct ModeFlags {
  std::optional<abi::Policy> Float64;
  std::optional<abi::Policy> Int64;
  std::optional<abi::FloatAtomics> FloatAtomics;
  std::optional<abi::Choice> Fma;
  std::optional<abi::Choice> Rounding;
  std::optional<abi::Pointers> Pointers;
  std::optional<abi::SmallStorage> SmallStorage;
};

/// One module to build.
struct Variant {
  Profile Preset = Profile::Full;
  abi::Mode Mode;
  /// Narrowing was the profile's choice, so code that depends on the width is emulated instead.
  bool MayEmulate = false;
  /// The user did not ask for this variant, so it may leave kernels out, or be left out.
  bool Optional = false;
};

/// The variants, best first.
std::vector<Variant> chooseVariants(ArrayRef<Profile> Named, const ModeFlags &Flags,
                                    bool AllByDefault);

/// Whether every device of the profile runs `Kernel`.
bool runsOn(const abi::Kernel &Kernel, Profile Devices);

} // namespace vkcc
