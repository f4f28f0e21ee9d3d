// A buffer's memory in one layout, and the transfers that convert to and from the host's.
//
// Narrowing must not harm what no kernel writes. So the host keeps the *originals* of a narrowed
// buffer once it holds anything that 32 bits cannot. A read gives a number's original, unless the
// stored number has changed or a kernel has set its *mark*. The marks are a second copy of the
// stored layout in the same allocation, in which kernels set the bytes that they write.
#pragma once

#include "exec/device.hpp"

namespace vkcc::rt {

/// Offsets and sizes are in the host's layout.
struct Storage {
  Range range;
  LayoutRef layout;
  std::shared_ptr<std::byte[]> originals; ///< null stands for zeros
  Range marks;                            ///< empty until a kernel may write over originals
  /// The originals from the first to the last integer that does not fit; empty if all do.
  std::uint64_t misfits_begin = 0;
  std::uint64_t misfits_end = 0;
  bool widen_max = false; ///< a kernel may have written FLT_MAX for DBL_MAX
  bool rounded = false;   ///< a kernel may have written doubles as floats

  /// Whether a host offset falls between elements.
  bool splits_at(std::uint64_t offset) const { return !layout || offset % layout->size() == 0; }
  std::uint64_t stored(std::uint64_t offset) const {
    return layout ? offset / layout->size() * layout->stored_size() : offset;
  }
  Range part(std::uint64_t offset, std::uint64_t size) const {
    return range.part(stored(offset), stored(size));
  }
  bool may_have_misfits(std::uint64_t offset, std::uint64_t size) const {
    return offset < misfits_end && misfits_begin < offset + size;
  }

  /// Waits.
  void read(Queue &queue, std::uint64_t offset, std::span<std::byte> data) const;
  /// Says that these bytes now repeat `pattern`, which is whole elements.
  void set_originals(Queue &queue, std::uint64_t offset, std::uint64_t size,
                     std::span<const std::byte> pattern) const;
};

/// Unlike a vector, it is not zeroed first.
using Bytes = std::unique_ptr<std::byte[]>;
inline Bytes make_bytes(std::size_t size) {
  return std::make_unique_for_overwrite<std::byte[]>(size);
}

/// Whole elements, converted from the host's layout.
struct Narrowed {
  Narrowed(const Layout &layout, std::span<const std::byte> host);

  Bytes stored;
  std::optional<std::size_t> first_misfit;
  bool exact = true; ///< the way back gives the same bytes
};

} // namespace vkcc::rt
