// How a narrowed type's host bytes map to its stored ones.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

namespace vkcc::rt {

class Layout;
/// Null stands for the host's layout.
using LayoutRef = std::shared_ptr<const Layout>;

class Layout {
public:
  /// In the two kinds `with_limits`, the last three 32-bit values at each end stand for the limits
  /// of the 64-bit type.
  enum class Kind : std::uint8_t {
    float64,
    signed64,
    unsigned64,
    signed64_with_limits,
    unsigned64_with_limits,
    record
  };

  /// `count` elements of `layout`, or bytes if that is null.
  struct Run {
    LayoutRef layout;
    std::uint32_t offset;
    std::uint32_t stored_offset;
    std::uint32_t count;
  };

  static LayoutRef scalar(Kind kind);
  /// The simplest layout for these runs. A record of nothing but doubles gets that of a double, so
  /// that one buffer serves as both.
  static LayoutRef record(const std::vector<Run> &runs, std::uint32_t size,
                          std::uint32_t stored_size);

  /// Converts every element, and returns the host offset of the first integer that did not fit.
  std::optional<std::size_t> to_stored(const std::byte *host, std::byte *stored,
                                       std::size_t count) const;
  void to_host(const std::byte *stored, std::byte *host, std::size_t count) const;
  /// Like `to_host`, but a number in `host` stays if it narrows to the stored one and its bytes in
  /// `marks`, which may be null, are zero. With `widen_max`, FLT_MAX stands for DBL_MAX.
  void update_host(const std::byte *stored, const std::byte *marks, std::byte *host,
                   std::size_t count, bool widen_max) const;
  /// The host offset of the first integer that does not fit.
  std::optional<std::size_t> first_misfit(const std::byte *host, std::size_t count) const;

  std::uint32_t size() const { return size_; }
  std::uint32_t stored_size() const { return stored_size_; }
  bool rounds() const { return rounds_; }

  friend bool same(const LayoutRef &a, const LayoutRef &b) {
    return a == b || (a && b && a->shape_ == b->shape_);
  }

private:
  Layout(Kind kind, std::vector<Run> runs, std::uint32_t size, std::uint32_t stored_size);

  struct Strides {
    std::size_t from;
    std::size_t to;
  };
  template <bool Narrow>
  bool convert_all(const std::byte *from, std::byte *to, std::size_t count) const;
  template <bool Narrow>
  bool convert(const std::byte *from, std::byte *to, std::size_t count, Strides strides) const;

  Kind kind_;
  std::vector<Run> runs_;
  std::uint32_t size_;
  std::uint32_t stored_size_;
  bool rounds_;
  std::uint64_t shape_; ///< a hash of all the above
};

} // namespace vkcc::rt
