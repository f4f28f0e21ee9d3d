// The copies of an array that the device's samplers read, one for each format that it is filtered
// in.
//
// The array's own memory stays the original, and each copy to the array is repeated here. What
// kernels write cannot be, so while the array has a surface its textures filter in software.
#pragma once

#include "cudart/device.hpp"

#include <vkcc/detail/texels.hpp>

#include <functional>

namespace vkcc::cudart {

struct ArrayStorage;

class SampledCopies {
public:
  explicit SampledCopies(const ArrayStorage &array) : array_(array) {}

  /// Calls `set_slot` whenever the texture's slot changes. It starts as 0, which means software.
  /// The first reader of a format waits for the device.
  void add_reader(const void *texture, const detail::texel_format &format,
                  std::function<void(unsigned)> set_slot);
  void remove_reader(const void *texture);

  /// For a surface. It may wait for the device.
  void add_writer();
  /// No kernel may still write.
  void remove_writer() noexcept;

  /// Repeats in `queue` a change of these elements.
  void refresh(vkcc_queue *queue, unsigned level, const cudaPos &first, const cudaExtent &size);

private:
  struct Reader {
    vkcc_image *image;
    std::function<void(unsigned)> set_slot;
  };
  struct Copy {
    detail::texel_format format;
    Owned<vkcc_image, vkcc_image_destroy> image;
  };

  vkcc_image *copy_in(const detail::texel_format &format);
  void fill(vkcc_image *image) const;
  void write(vkcc_queue *queue, vkcc_image *image, const vkcc_image_region &region) const;

  const ArrayStorage &array_;
  /// Is held while waiting for streams, so they never take it.
  std::mutex users_mutex_;
  std::map<const void *, Reader> readers_;
  unsigned writers_ = 0;
  /// A change of `copies_` takes both.
  std::mutex copies_mutex_;
  std::vector<Copy> copies_;
};

} // namespace vkcc::cudart
