// How a host makes the copy of an image that the device's samplers read.
#pragma once

#include "../runtime.h"
#include "texels.hpp"

namespace vkcc::detail {

/// Null if the device cannot have one, for whatever reason. Kernels then filter in software.
inline vkcc_image *try_sampled_copy(vkcc_device *device, const image_layout &layout,
                                    const texel_format &format, bool is_volume) {
  // The second of two sRGB channels is alpha, as on NVIDIA's GPUs. To Vulkan it is a colour.
  if (format.kind < encoding::unorm || (format.kind == encoding::srgb && format.channels == 2))
    return nullptr;
  constexpr vkcc_channel_kind kinds[] = {VKCC_CHANNEL_UNORM, VKCC_CHANNEL_SNORM, VKCC_CHANNEL_SRGB,
                                         VKCC_CHANNEL_FLOAT};
  const image_level &size = layout.level[0];
  const vkcc_image_options options{sizeof options,
                                   kinds[unsigned(format.kind) - unsigned(encoding::unorm)],
                                   format.channels,
                                   format.bits,
                                   {size.width, size.height, size.slices},
                                   is_volume,
                                   layout.levels};
  vkcc_image *made = nullptr;
  vkcc_image_create(device, &options, &made);
  return made;
}

inline vkcc_image_region whole_level(const image_layout &layout, unsigned level) {
  const image_level &size = layout.level[level];
  return {level, {}, {size.width, size.height, size.slices}, size.pitch, size.height};
}

} // namespace vkcc::detail
