// The host's side of <vkcc/image.hpp>. docs/textures.md is the manual.
#pragma once

#include "detail/sampled_copy.hpp"
#include "image.hpp"
#include "runtime.hpp"

#include <algorithm>

namespace vkcc {

struct ImageSize {
  std::uint32_t width = 1, height = 1;
  /// A volume's depth, or else the layers, with six for each cube.
  std::uint32_t slices = 1;
  /// More than there can be means all.
  std::uint32_t levels = 1;
};

/// Owns an image. Its commands go to the default queue. A level's texels are given row by row and
/// slice by slice, without gaps.
template <class T, image_shape Shape = image_shape::plane, read_mode Mode = read_mode::element>
class Image {
public:
  /// All texels start as zero.
  Image(const Device &device, const ImageSize &size)
      : device_(device), memory_(device, sizeof layout_ + lay_out(size), Memory::raw),
        copy_(detail::try_sampled_copy(device.handle(), layout_, image<T, Shape, Mode>::format,
                                       is_volume),
              vkcc_image_destroy) {
    layout_.slot[is_volume] = vkcc_image_get_slot(copy_.get());
    write_layout();
    for (std::uint32_t level = 0; level < layout_.levels; ++level)
      refresh(level);
  }
  Image(const Device &device, const ImageSize &size, std::span<const T> first_level)
      : Image(device, size) {
    write(first_level);
  }

  ImageSize size(std::uint32_t level = 0) const {
    if (level >= layout_.levels)
      throw Error(VKCC_ERROR_INVALID_ARGUMENT, "the image has no level " + std::to_string(level));
    const detail::image_level &found = layout_.level[level];
    return {found.width, found.height, found.slices, layout_.levels - level};
  }

  void write(std::span<const T> texels, std::uint32_t level = 0) {
    copy_from(Buffer<T>(device_, texels, Memory::pinned), level);
  }
  /// Waits, and throws if a kernel failed.
  std::vector<T> read(std::uint32_t level = 0) const {
    const Buffer<T> packed(device_, rows(level) * size(level).width, Memory::pinned);
    copy_to(packed, level);
    return packed.read();
  }
  void copy_from(const BufferView<T> &from, std::uint32_t level = 0) {
    const std::size_t row = row_of(from, level);
    check(vkcc_buffer_copy_rows(nullptr, memory_.handle(), offset(level), pitch(level),
                                from.handle(), from.offset(), row, row, rows(level)));
    refresh(level);
  }
  void copy_to(const BufferView<T> &to, std::uint32_t level = 0) const {
    const std::size_t row = row_of(to, level);
    check(vkcc_buffer_copy_rows(nullptr, to.handle(), to.offset(), row, memory_.handle(),
                                offset(level), pitch(level), row, rows(level)));
  }

  /// The handles for kernels. They are valid as long as this object.
  image<const T, Shape, Mode> readable() const { return handle<const T>(); }
  /// From its first call on, all kernels filter this image in software. That call may wait.
  image<T, Shape, Mode> writable() {
    if (copy_) {
      layout_.slot[is_volume] = 0;
      device_.wait_all();
      write_layout();
      device_.wait();
      copy_.reset();
    }
    return handle<T>();
  }

private:
  static constexpr bool is_volume = Shape == image_shape::volume;

  std::size_t lay_out(const ImageSize &size) {
    const auto refuse = [](const char *why) { throw Error(VKCC_ERROR_INVALID_ARGUMENT, why); };
    constexpr std::uint32_t longest = 1 << (detail::most_image_levels - 1);
    if (std::min({size.width, size.height, size.slices, size.levels}) == 0 ||
        std::max({size.width, size.height, size.slices}) > longest)
      refuse("an image has at least one level, and from 1 to 131,072 texels on each axis");
    if (Shape == image_shape::line && size.height != 1)
      refuse("a line has a height of 1");
    if (Shape == image_shape::cube && (size.width != size.height || size.slices % 6 != 0))
      refuse("a cube has square faces, and six slices for each layer");
    const std::size_t bytes = detail::lay_out_image(
        layout_, {size.width, size.height, size.slices, 0}, is_volume, size.levels, sizeof(T));
    if (bytes == 0)
      throw Error(VKCC_ERROR_LIMIT, "an image must have fewer than 2^32 texels");
    return bytes;
  }

  void refresh(std::uint32_t level) const {
    const vkcc_image_region all = detail::whole_level(layout_, level);
    if (copy_)
      check(vkcc_image_write(nullptr, copy_.get(), &all, memory_.handle(), offset(level)));
  }
  void write_layout() const {
    check(vkcc_buffer_write(nullptr, memory_.handle(), 0, &layout_, sizeof layout_));
  }

  std::size_t rows(std::uint32_t level) const {
    return std::size_t{size(level).height} * size(level).slices;
  }
  std::size_t pitch(std::uint32_t level) const { return layout_.level[level].pitch * sizeof(T); }
  std::size_t offset(std::uint32_t level) const {
    return sizeof layout_ + layout_.start[level] * sizeof(T);
  }
  /// The bytes in a row of a buffer that holds a whole level.
  std::size_t row_of(const BufferView<T> &buffer, std::uint32_t level) const {
    if (const std::size_t count = rows(level) * size(level).width; buffer.size() != count)
      throw Error(VKCC_ERROR_INVALID_ARGUMENT, "level " + std::to_string(level) +
                                                   " of the image has " + std::to_string(count) +
                                                   " texels, not " + std::to_string(buffer.size()));
    return size(level).width * sizeof(T);
  }

  template <class U> image<U, Shape, Mode> handle() const {
    return {reinterpret_cast<decltype(image<U, Shape, Mode>::memory)>(memory_.address())};
  }

  Device device_;
  detail::image_layout layout_{};
  Buffer<std::byte> memory_;
  /// For the device's samplers; may be null.
  std::unique_ptr<vkcc_image, void (*)(vkcc_image *)> copy_;
};

} // namespace vkcc
