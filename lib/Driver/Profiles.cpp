#include "Driver/Profiles.h"

namespace vkcc {
namespace {

/// In the order of `Profile`.
constexpr std::array ProfileLacks = {LacksNothing, LacksFloat64, LacksAll};

Variant variantFor(Lacks Missing, const ModeFlags &Flags, bool Optional) {
  abi::Mode Mode;
  if (Missing & LacksFloat64)
    Mode.float64 = Flags.WithoutFloat64;
  if (Missing & LacksInt64)
    Mode.int64 = abi::Policy::emulate;
  if (Missing & LacksAddresses)
    Mode.pointers = abi::Pointers::descriptor;
  if (Missing & LacksSmallStorage)
    Mode.small_storage = abi::SmallStorage::words;
  if (Missing != LacksNothing && !Optional)
    Mode.float_atomics = abi::FloatAtomics::loop;
  return {Missing,
          {Flags.Float64.value_or(Mode.float64), Flags.Int64.value_or(Mode.int64),
           Flags.FloatAtomics.value_or(Mode.float_atomics), Flags.Fma.value_or(Mode.fma),
           Flags.Rounding.value_or(Mode.rounding), Flags.Pointers.value_or(Mode.pointers),
           Flags.SmallStorage.value_or(Mode.small_storage)},
          /*MayEmulate=*/!Flags.Float64,
          Optional};
}

/// Every set of the features that the command line leaves open. Single features come first, so a
/// device that lacks one thing does without only that. Larger sets come largest first, since one
/// variant then serves the smaller ones too; but a device that has float64 must keep it.
SmallVector<Lacks> kindsOfDevice(const ModeFlags &Flags) {
  const unsigned Settled = (Flags.Float64 ? LacksFloat64 : 0) | (Flags.Int64 ? LacksInt64 : 0) |
                           (Flags.Pointers ? LacksAddresses : 0) |
                           (Flags.SmallStorage ? LacksSmallStorage : 0);
  SmallVector<Lacks> Kinds;
  for (unsigned Missing = 1; Missing <= LacksAll; ++Missing)
    if ((Missing & Settled) == 0)
      Kinds.push_back(Lacks(Missing));
  std::ranges::sort(Kinds, {}, [](unsigned Missing) {
    return std::tuple(popcount(Missing) != 1, Missing & LacksFloat64, -popcount(Missing), Missing);
  });
  return Kinds;
}

} // namespace

Profile Variant::profile() const {
  return Profile(find_if(ProfileLacks, [&](Lacks All) { return (Missing & ~All) == 0; }) -
                 ProfileLacks.begin());
}

std::vector<Variant> chooseVariants(ArrayRef<Profile> Named, const ModeFlags &Flags,
                                    Reach Devices) {
  std::vector<Variant> Variants;
  for (const auto [Index, Missing] : enumerate(ProfileLacks))
    if (const Variant Next = variantFor(Missing, Flags, /*Optional=*/false);
        (Named.empty() ? Missing == LacksNothing : is_contained(Named, Profile(Index))) &&
        none_of(Variants, [&](const Variant &Earlier) { return Earlier.Mode == Next.Mode; }))
      Variants.push_back(Next);
  if (!Named.empty() || Devices == Reach::Capable)
    return Variants;
  // The last two take only kernels with 64-bit atomics, which cannot do without int64.
  const SmallVector<Lacks> Few{Lacks(LacksAll & ~LacksAddresses), LacksAll, LacksFloat64,
                               LacksAddresses};
  for (const Lacks Missing : Devices == Reach::Each ? kindsOfDevice(Flags) : Few)
    Variants.push_back(variantFor(Missing, Flags, /*Optional=*/true));
  return Variants;
}

bool runsWithout(const abi::Kernel &Kernel, Lacks Missing) {
  constexpr std::array<std::pair<Lacks, const char *>, 7> Features{
      {{LacksInt64, "int64"},
       {LacksAddresses, "addresses"},
       {LacksSmallStorage, "storage8"},
       {LacksSmallStorage, "storage16"},
       {LacksSmallStorage, "int8"},
       {LacksSmallStorage, "int16"},
       {LacksFloat64, "float64"}}};
  return none_of(Features, [&](const auto &Feature) {
    return Missing & Feature.first && is_contained(Kernel.features, Feature.second);
  });
}

} // namespace vkcc
