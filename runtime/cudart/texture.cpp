#include "cudart/texture.hpp"

#include <algorithm>

namespace vkcc::cudart {
namespace {

using detail::encoding;

/// The formats come in threes, of 1, 2 and 4 channels.
detail::texel_format format_in_view(cudaResourceViewFormat format) {
  constexpr std::array<std::pair<unsigned, encoding>, 8> channels{{{8, encoding::unsigned_integer},
                                                                   {8, encoding::signed_integer},
                                                                   {16, encoding::unsigned_integer},
                                                                   {16, encoding::signed_integer},
                                                                   {32, encoding::unsigned_integer},
                                                                   {32, encoding::signed_integer},
                                                                   {16, encoding::floating},
                                                                   {32, encoding::floating}}};
  const unsigned position = static_cast<unsigned>(format) - cudaResViewFormatUnsignedChar1;
  require(position < 3 * channels.size());
  return {1U << position % 3, channels[position / 3].first, channels[position / 3].second};
}

bool is_integer(const detail::texel_format &format) { return format.kind < encoding::unorm; }

/// What a fetch gives for channels that are stored in `format`.
encoding read_as(const detail::texel_format &format, const cudaTextureDesc &modes) {
  encoding kind = format.kind;
  if (is_integer(format) && modes.readMode == cudaReadModeNormalizedFloat) {
    require(format.bits != 32, cudaErrorInvalidNormSetting);
    kind = kind == encoding::signed_integer ? encoding::snorm : encoding::unorm;
  }
  return kind == encoding::unorm && format.bits == 8 && modes.sRGB != 0 ? encoding::srgb : kind;
}

} // namespace

Texture::Texture(const std::shared_ptr<Device> &owner, const cudaResourceDesc &over,
                 const cudaTextureDesc &how, const cudaResourceViewDesc *through)
    : device(owner), resource(over), modes(how),
      view(through ? std::optional(*through) : std::nullopt), stored_(owner, sizeof record_) {
  lie_over_resource();
  set_modes();
  stored_.write(&record_, sizeof record_);
  const std::shared_ptr<ArrayStorage> array = array_.lock();
  if (array && detail::suits_device(record_.modes))
    array->copies.add_reader(this, record_.format,
                             [this, axis = array->is_volume()](unsigned slot) {
                               record_.layout.slot[axis] = slot;
                               stored_.write(&record_, sizeof record_);
                             });
}

Texture::~Texture() {
  if (const std::shared_ptr<ArrayStorage> array = array_.lock())
    array->copies.remove_reader(this);
}

/// `count` levels from `first` on, of which a view may take a part.
void Texture::lie_over(const std::shared_ptr<ArrayStorage> &storage, unsigned first,
                       unsigned count) {
  require(storage->device == device, cudaErrorInvalidResourceHandle);
  const detail::image_layout &whole = storage->layout;
  record_.format = storage->format;
  unsigned first_slice = 0, slices = 0;
  if (view) {
    const detail::image_level &size = whole.level[first];
    if (view->format != cudaResViewFormatNone)
      record_.format = format_in_view(view->format);
    require(record_.format.bytes() == storage->format.bytes() && view->width == size.width &&
            view->height == (storage->extent.height != 0 ? size.height : 0) &&
            view->depth == (storage->extent.depth != 0 ? size.slices : 0));
    require(view->firstMipmapLevel <= view->lastMipmapLevel && view->lastMipmapLevel < count);
    first += view->firstMipmapLevel;
    count = view->lastMipmapLevel - view->firstMipmapLevel + 1;
    const unsigned faces = (storage->flags & cudaArrayCubemap) != 0 ? 6 : 1;
    const bool layered = (storage->flags & cudaArrayLayered) != 0;
    require(view->firstLayer <= view->lastLayer &&
            view->lastLayer < (layered ? size.slices / faces : 1));
    first_slice = view->firstLayer * faces;
    slices = layered ? (view->lastLayer + 1) * faces - first_slice : 0;
  }
  const auto start_of = [&](unsigned level) {
    return whole.start[level] + detail::texel_index(whole.level[level], 0, 0, first_slice);
  };
  record_.texels = storage->memory.location + std::size_t{start_of(first)} * record_.format.bytes();
  if (first == 0 && first_slice == 0)
    array_ = storage;
  record_.layout.levels = count;
  for (unsigned i = 0; i < count; ++i) {
    record_.layout.level[i] = whole.level[first + i];
    record_.layout.start[i] = start_of(first + i) - start_of(first);
    if (slices != 0)
      record_.layout.level[i].slices = slices;
  }
}

/// The program's own memory.
void Texture::lie_over(const void *start, std::size_t size, const detail::image_level &level) {
  constexpr std::size_t alignment = 512;
  const Place place = find_place(start);
  const auto address = reinterpret_cast<std::uintptr_t>(start);
  // CUDA's allocations have that alignment, and ours may have less.
  require(!view && place.memory && place.memory->buffer && place.memory->device == device &&
          (address % alignment == 0 || (place.offset % alignment == 0 && address % 16 == 0)) &&
          size <= place.memory->size - place.offset);
  record_.texels = linear_.emplace(place, size).location;
  record_.layout.levels = 1;
  record_.layout.level[0] = level;
}

void Texture::lie_over_resource() {
  switch (resource.resType) {
  case cudaResourceTypeArray: {
    const std::shared_ptr<Array> array = array_of(resource.res.array.array);
    return lie_over(array->storage, array->level, 1);
  }
  case cudaResourceTypeMipmappedArray: {
    const std::shared_ptr<ArrayStorage> storage = mipmap_of(resource.res.mipmap.mipmap)->storage;
    require(modes.normalizedCoords != 0);
    return lie_over(storage, 0, storage->layout.levels);
  }
  case cudaResourceTypeLinear: {
    const auto &[start, channels, size] = resource.res.linear;
    record_.format = format_of(channels);
    const std::size_t element = record_.format.bytes();
    require(size / element <= static_cast<std::size_t>(array_limits().maxTexture1DLinear));
    // CUDA lets the size pass the end of the allocation. What lies there reads as zero.
    const Place place = find_place(start);
    const unsigned width =
        std::min(size, place.memory ? place.memory->size - place.offset : 0) / element;
    return lie_over(start, width * element, {width, 1, 1, width});
  }
  case cudaResourceTypePitch2D: {
    const auto &[start, channels, width, height, pitch] = resource.res.pitch2D;
    record_.format = format_of(channels);
    const std::size_t element = record_.format.bytes();
    const cudaDeviceProp most = array_limits();
    const auto within = [&](std::size_t value, int axis) {
      return value != 0 && value <= static_cast<std::size_t>(most.maxTexture2DLinear[axis]);
    };
    require(within(width, 0) && within(height, 1) && within(pitch, 2) && pitch % 32 == 0 &&
            pitch >= width * element);
    if (pitch / element * height > UINT32_MAX)
      fail(cudaErrorInvalidValue, "a texture must span fewer than 2^32 elements");
    return lie_over(start, pitch * (height - 1) + width * element,
                    {static_cast<unsigned>(width), static_cast<unsigned>(height), 1,
                     static_cast<unsigned>(pitch / element)});
  }
  }
  fail(cudaErrorInvalidValue);
}

void Texture::set_modes() {
  const auto at_most = [](auto mode, unsigned last) { return static_cast<unsigned>(mode) <= last; };
  require(at_most(modes.readMode, cudaReadModeNormalizedFloat));
  record_.format.kind = read_as(record_.format, modes);
  sampler &to = record_.modes;
  // Linear memory has no modes of addressing or filtering.
  if (resource.resType == cudaResourceTypeLinear) {
    to = to.with(address_mode::border);
    return;
  }
  for (int axis = 0; axis < 3; ++axis) {
    require(at_most(modes.addressMode[axis], cudaAddressModeBorder));
    to.address[axis] = static_cast<address_mode>(modes.addressMode[axis]);
  }
  const auto filter = [&](cudaTextureFilterMode mode) {
    require(at_most(mode, cudaFilterModeLinear));
    require(mode == cudaFilterModePoint || !is_integer(record_.format),
            cudaErrorInvalidFilterSetting);
    return static_cast<filter_mode>(mode);
  };
  to.filter = filter(modes.filterMode);
  if (resource.resType == cudaResourceTypeMipmappedArray)
    to.mip_filter = filter(modes.mipmapFilterMode);
  to.coordinates =
      modes.normalizedCoords != 0 ? coordinate_mode::normalized : coordinate_mode::texels;
  to.cube = modes.seamlessCubemap != 0 ? cube_mode::seamless : cube_mode::separate;
  std::ranges::copy(modes.borderColor, to.border);
  to.lod_bias = modes.mipmapLevelBias;
  to.min_lod = modes.minMipmapLevelClamp;
  to.max_lod = modes.maxMipmapLevelClamp;
}

Surface::Surface(const std::shared_ptr<Device> &owner, const cudaResourceDesc &over)
    : device(owner), resource(over), stored_(owner, sizeof(cuda::surface_record)) {
  require(resource.resType == cudaResourceTypeArray);
  const std::shared_ptr<Array> array = array_of(resource.res.array.array);
  const ArrayStorage &storage = *array->storage;
  require(storage.device == device, cudaErrorInvalidResourceHandle);
  cuda::surface_record record{storage.memory.location + storage.start_of(array->level),
                              array->size()};
  record.level.width *= array->element_size();
  record.level.pitch *= array->element_size();
  stored_.write(&record, sizeof record);
  array->storage->copies.add_writer();
  array_ = array->storage;
}

Surface::~Surface() {
  if (const std::shared_ptr<ArrayStorage> array = array_.lock())
    array->copies.remove_writer();
}

} // namespace vkcc::cudart
