#include "cudart/sampled_copies.hpp"

#include "cudart/array.hpp"

#include <vkcc/detail/sampled_copy.hpp>

#include <algorithm>

namespace vkcc::cudart {

void SampledCopies::write(vkcc_queue *queue, vkcc_image *image,
                          const vkcc_image_region &region) const {
  const auto [x, y, slice] = region.first;
  const std::size_t first = detail::texel_index(array_.layout.level[region.level], x, y, slice);
  const Place &place = array_.memory.place;
  array_.device->check(vkcc_image_write(queue, image, &region, place.memory->buffer.get(),
                                        place.offset + array_.start_of(region.level) +
                                            first * array_.format.bytes()));
}

void SampledCopies::fill(vkcc_image *image) const {
  for (unsigned level = 0; level < array_.layout.levels; ++level)
    write(nullptr, image, detail::whole_level(array_.layout, level));
  array_.device->check(vkcc_queue_wait(vkcc_device_get_queue(array_.device->handle())));
}

void SampledCopies::refresh(vkcc_queue *queue, unsigned level, const cudaPos &first,
                            const cudaExtent &size) {
  if (size.width == 0 || size.height == 0 || size.depth == 0)
    return;
  vkcc_image_region region = detail::whole_level(array_.layout, level);
  std::ranges::copy(std::array{first.x, first.y, first.z}, region.first);
  std::ranges::copy(std::array{size.width, size.height, size.depth}, region.size);
  const std::scoped_lock lock(copies_mutex_);
  for (const Copy &copy : copies_)
    write(queue, copy.image.get(), region);
}

/// Null if the device cannot have one.
vkcc_image *SampledCopies::copy_in(const detail::texel_format &format) {
  for (const Copy &copy : copies_)
    if (copy.format.kind == format.kind && copy.format.bits == format.bits)
      return copy.image.get();
  Copy made{format, Owned<vkcc_image, vkcc_image_destroy>(detail::try_sampled_copy(
                        array_.device->handle(), array_.layout, format, array_.is_volume()))};
  vkcc_image *const image = made.image.get();
  if (!image)
    return nullptr;
  std::unique_lock lock(copies_mutex_);
  copies_.push_back(std::move(made));
  lock.unlock();
  // Copies to the array are repeated from now on, and the earlier ones have to end first.
  const cudaError_t code = attempt([&] {
    array_.device->synchronize();
    fill(image);
  });
  if (code != cudaSuccess) {
    lock.lock();
    copies_.pop_back();
    fail(code);
  }
  return image;
}

void SampledCopies::add_reader(const void *texture, const detail::texel_format &format,
                               std::function<void(unsigned)> set_slot) {
  const std::scoped_lock lock(users_mutex_);
  vkcc_image *const image = copy_in(format);
  if (!image)
    return;
  if (writers_ == 0)
    set_slot(vkcc_image_get_slot(image));
  readers_[texture] = {image, std::move(set_slot)};
}

void SampledCopies::remove_reader(const void *texture) {
  const std::scoped_lock lock(users_mutex_);
  readers_.erase(texture);
}

void SampledCopies::add_writer() {
  const std::scoped_lock lock(users_mutex_);
  if (writers_ == 0 && !readers_.empty()) {
    array_.device->synchronize();
    for (const auto &[texture, reader] : readers_)
      reader.set_slot(0);
  }
  ++writers_;
}

void SampledCopies::remove_writer() noexcept {
  const std::scoped_lock lock(users_mutex_);
  if (writers_ > 1 || attempt([&] {
                        for (const Copy &copy : copies_)
                          fill(copy.image.get());
                      }) == cudaSuccess)
    --writers_;
  // After a failure, software goes on giving the right results.
  if (writers_ == 0)
    for (const auto &entry : readers_)
      attempt([&] { entry.second.set_slot(vkcc_image_get_slot(entry.second.image)); });
}

} // namespace vkcc::cudart
