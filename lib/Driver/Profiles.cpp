#include "Driver/Profiles.h"

namespace vkcc {
namespace {

abi::Mode modeOf(Profile Preset, const ModeFlags &Flags) {
  abi::Mode Mode;
  if (Preset != Profile::Full) {
    Mode.float64 = abi::Policy::narrow;
    Mode.float_atomics = abi::FloatAtomics::loop;
  }
  if (Preset == Profile::Baseline) {
    Mode.int64 = abi::Policy::emulate;
    Mode.pointers = abi::Pointers::descriptor;
    Mode.small_storage = abi::SmallStorage::words;
  }
  return {Flags.Float64.value_or(Mode.float64),
          Flags.Int64.value_or(Mode.int64),
          Flags.FloatAtomics.value_or(Mode.float_atomics),
          Flags.Fma.value_or(Mode.fma),
          Flags.Rounding.value_or(Mode.rounding),
          Flags.Pointers.value_or(Mode.pointers),
          Flags.SmallStorage.value_or(Mode.small_storage)};
}

} // namespace

std::vector<Variant> chooseVariants(ArrayRef<Profile> Named, const ModeFlags &Flags,
                                    bool AllByDefault) {
  std::vector<Variant> Variants;
  for (const Profile Preset : {Profile::Full, Profile::NoFloat64, Profile::Baseline}) {
    const bool Required = Named.empty() ? Preset == Profile::Full : is_contained(Named, Preset);
    const abi::Mode Mode = modeOf(Preset, Flags);
    if ((Required || (Named.empty() && AllByDefault)) &&
        none_of(Variants, [&](const Variant &Earlier) { return Earlier.Mode == Mode; }))
      Variants.push_back({Preset, Mode, !Flags.Float64, !Required});
  }
  return Variants;
}

bool runsOn(const abi::Kernel &Kernel, Profile Devices) {
  return all_of(Kernel.features, [&](StringRef Feature) {
    if (Devices == Profile::Baseline)
      return Feature.starts_with("subgroup-");
    return Devices == Profile::Full || !Feature.contains("float");
  });
}

} // namespace vkcc
