// Chooses the modules to build: one for each profile that is named, or for a header, one for each
// kind of device.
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
  /// What `double` becomes in a module for devices that lack it.
  abi::Policy WithoutFloat64 = abi::Policy::emulate;
};

/// A set of the features that a mode can do without.
enum Lacks : uint8_t {
  LacksNothing = 0,
  LacksInt64 = 1,
  LacksAddresses = 2,
  LacksSmallStorage = 4,
  LacksFloat64 = 8,
  LacksAll = 15
};

/// One module to build.
struct Variant {
  /// The devices that it is for.
  Lacks Missing = LacksNothing;
  abi::Mode Mode;
  /// `--without-float64` chose to narrow, so code that depends on the width is emulated instead.
  bool MayEmulate = false;
  /// The user did not name this variant. It takes the kernels that no earlier one gives to its
  /// devices, less those that it cannot compile.
  bool Optional = false;

  /// The first profile whose devices include this variant's.
  Profile profile() const;
};

/// Which devices the variants are for, if no profile is named.
enum class Reach : uint8_t {
  Capable, ///< those that lack nothing
  Each,    ///< all, and each does without only what it lacks
  Any      ///< all, with as few variants as give exact results
};

/// The variants, best first.
std::vector<Variant> chooseVariants(ArrayRef<Profile> Named, const ModeFlags &Flags, Reach Devices);

/// Whether `Kernel` needs none of the features in `Missing`.
bool runsWithout(const abi::Kernel &Kernel, Lacks Missing);

} // namespace vkcc
