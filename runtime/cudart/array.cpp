#include "cudart/array.hpp"

#include <vkcc/cuda/channel_descriptor.h>

#include <algorithm>
#include <cstring>

namespace vkcc::cudart {
namespace {

using detail::encoding;

/// Whether `extent` is within limits whose missing axes are 0.
bool fits(const cudaExtent &extent, std::size_t width, std::size_t height, std::size_t depth) {
  return extent.width <= width && extent.height <= height && extent.depth <= depth;
}

bool is_valid_shape(const cudaExtent &size, unsigned flags, bool mipmapped) {
  const cudaDeviceProp most = array_limits();
  const bool layered = (flags & cudaArrayLayered) != 0;
  if ((flags & cudaArrayTextureGather) != 0)
    return (flags & (cudaArrayLayered | cudaArrayCubemap)) == 0 && size.height != 0 &&
           fits(size, most.maxTexture2DGather[0], most.maxTexture2DGather[1], 0);
  if ((flags & cudaArrayCubemap) != 0)
    return size.width == size.height && size.depth != 0 && size.depth % 6 == 0 &&
           fits(size, most.maxTextureCubemap, most.maxTextureCubemap,
                layered ? most.maxTextureCubemapLayered[1] : 6);
  if (layered)
    return size.depth != 0 && fits(size, most.maxTexture2DLayered[0], most.maxTexture2DLayered[1],
                                   most.maxTexture2DLayered[2]);
  if (size.depth != 0)
    return size.height != 0 &&
           (fits(size, most.maxTexture3D[0], most.maxTexture3D[1], most.maxTexture3D[2]) ||
            fits(size, most.maxTexture3DAlt[0], most.maxTexture3DAlt[1], most.maxTexture3DAlt[2]));
  return mipmapped ? fits(size, most.maxTexture2DMipmap[0], most.maxTexture2DMipmap[1], 0)
                   : fits(size, most.maxTexture2D[0], most.maxTexture2D[1], 0);
}

/// Returns the size in bytes.
std::size_t lay_out(ArrayStorage &array, unsigned levels) {
  const cudaExtent &size = array.extent;
  require(array.flags <= (cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap |
                          cudaArrayTextureGather) &&
          size.width != 0 && is_valid_shape(size, array.flags, levels != 0));
  const auto used = [](std::size_t axis) { return std::max<unsigned>(axis, 1); };
  const std::size_t bytes =
      detail::lay_out_image(array.layout, {used(size.width), used(size.height), used(size.depth)},
                            array.is_volume(), levels, array.format.bytes());
  if (bytes == 0)
    fail(cudaErrorMemoryAllocation, "an array must have fewer than 2^32 elements");
  return bytes;
}

template <class Limits, class... Values> void set(Limits &limits, Values... values) {
  static_assert(sizeof limits == sizeof(int) * sizeof...(values));
  std::ranges::copy(std::array{values...}, limits);
}

} // namespace

detail::texel_format format_of(const cudaChannelFormatDesc &channels) {
  const int count = channels.w != 0 ? 4 : channels.y != 0 ? 2 : 1, bits = channels.x;
  const auto kind = static_cast<unsigned>(channels.f);
  const bool is_normalized = kind >= cudaChannelFormatKindUnsignedNormalized8X1 &&
                             kind <= cudaChannelFormatKindSignedNormalized16X4;
  const cudaChannelFormatDesc regular = is_normalized ? cuda::normalized_channels(channels.f)
                                                      : cuda::channels_of(count, bits, channels.f);
  require(std::memcmp(&channels, &regular, sizeof regular) == 0 &&
              (is_normalized || kind <= cudaChannelFormatKindFloat) &&
              (bits == 32 || bits == 16 || (bits == 8 && kind != cudaChannelFormatKindFloat)),
          cudaErrorInvalidChannelDescriptor);
  constexpr std::array plain{encoding::signed_integer, encoding::unsigned_integer,
                             encoding::floating};
  return {static_cast<unsigned>(count), static_cast<unsigned>(bits),
          !is_normalized                                    ? plain[kind]
          : kind < cudaChannelFormatKindSignedNormalized8X1 ? encoding::unorm
                                                            : encoding::snorm};
}

// They are those of compute capability 7.5. Memory is the only real limit.
cudaDeviceProp array_limits() {
  cudaDeviceProp properties{};
  properties.maxTexture1D = 131072;
  properties.maxTexture1DLinear = 1 << 28;
  properties.maxTexture1DMipmap = properties.maxTextureCubemap = 32768;
  properties.maxSurface1D = properties.maxSurfaceCubemap = 32768;
  set(properties.maxTexture2D, 131072, 65536);
  set(properties.maxTexture2DMipmap, 32768, 32768);
  set(properties.maxTexture2DLinear, 131072, 65000, 2097120);
  set(properties.maxTexture2DGather, 32768, 32768);
  set(properties.maxTexture3D, 16384, 16384, 16384);
  set(properties.maxTexture3DAlt, 8192, 8192, 32768);
  set(properties.maxTexture1DLayered, 32768, 2048);
  set(properties.maxTexture2DLayered, 32768, 32768, 2048);
  set(properties.maxTextureCubemapLayered, 32768, 2046);
  set(properties.maxSurface2D, 131072, 65536);
  set(properties.maxSurface3D, 16384, 16384, 16384);
  set(properties.maxSurface1DLayered, 32768, 2048);
  set(properties.maxSurface2DLayered, 32768, 32768, 2048);
  set(properties.maxSurfaceCubemapLayered, 32768, 2046);
  return properties;
}

ArrayStorage::ArrayStorage(const std::shared_ptr<Device> &owner,
                           const cudaChannelFormatDesc &wanted, const cudaExtent &size,
                           unsigned array_flags, unsigned levels)
    : device(owner), channels(wanted), format(format_of(wanted)), extent(size), flags(array_flags),
      memory(owner, lay_out(*this, levels)) {}

std::shared_ptr<Array> array_of(cudaArray_const_t handle) {
  return the<Handles<Array>>().get(handle, cudaErrorInvalidResourceHandle);
}

std::shared_ptr<MipmappedArray> mipmap_of(cudaMipmappedArray_const_t handle) {
  return the<Handles<MipmappedArray>>().get(handle, cudaErrorInvalidResourceHandle);
}

} // namespace vkcc::cudart
