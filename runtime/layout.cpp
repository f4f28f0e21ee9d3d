#include "layout.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <type_traits>

namespace vkcc::rt {
namespace {

/// Records are converted a field at a time, in pieces that stay in the first-level cache.
constexpr std::size_t piece_bytes = 8192;

/// Returns whether every integer fitted. Constant strides let the compiler vectorise it.
template <class From, class To, class FromStride, class ToStride>
bool convert_values(const std::byte *from, std::byte *to, std::size_t count, FromStride from_stride,
                    ToStride to_stride) {
  std::uint64_t lost = 0;
  for (std::size_t i = 0; i < count; ++i) {
    From value;
    std::memcpy(&value, from + i * from_stride, sizeof value);
    const auto result = static_cast<To>(value);
    std::memcpy(to + i * to_stride, &result, sizeof result);
    if constexpr (std::is_integral_v<From> && sizeof(To) < sizeof(From))
      lost |= static_cast<std::uint64_t>(value) + (std::is_signed_v<From> ? 0x80000000 : 0);
  }
  return lost >> 32 == 0;
}

template <class Wide, class Small, bool Narrow>
bool convert_scalars(const std::byte *from, std::byte *to, std::size_t count,
                     std::size_t from_stride, std::size_t to_stride) {
  using From = std::conditional_t<Narrow, Wide, Small>;
  using To = std::conditional_t<Narrow, Small, Wide>;
  if (from_stride == sizeof(From) && to_stride == sizeof(To))
    return convert_values<From, To>(from, to, count,
                                    std::integral_constant<std::size_t, sizeof(From)>(),
                                    std::integral_constant<std::size_t, sizeof(To)>());
  return convert_values<From, To>(from, to, count, from_stride, to_stride);
}

void copy_strided(const std::byte *from, std::byte *to, std::size_t bytes, std::size_t count,
                  std::size_t from_stride, std::size_t to_stride) {
  std::size_t done = 0;
  for (; bytes <= 16 && done + 4 <= bytes; done += 4)
    convert_values<std::uint32_t, std::uint32_t>(from + done, to + done, count, from_stride,
                                                 to_stride);
  for (; bytes <= 16 && done < bytes; ++done)
    convert_values<char, char>(from + done, to + done, count, from_stride, to_stride);
  for (std::size_t i = 0; done < bytes && i < count; ++i)
    std::memcpy(to + i * to_stride, from + i * from_stride, bytes);
}

std::uint64_t host_bytes(const Layout::Run &run) {
  return std::uint64_t{run.count} * (run.layout ? run.layout->size() : 1);
}

std::uint64_t stored_bytes(const Layout::Run &run) {
  return std::uint64_t{run.count} * (run.layout ? run.layout->stored_size() : 1);
}

} // namespace

Layout::Layout(Kind kind, std::vector<Run> runs, std::uint32_t size, std::uint32_t stored_size)
    : kind_(kind), runs_(std::move(runs)), size_(size), stored_size_(stored_size),
      rounds_(kind == Kind::float64), shape_(static_cast<std::uint64_t>(kind)) {
  const auto mix = [this](std::initializer_list<std::uint64_t> values) {
    for (const std::uint64_t value : values) {
      shape_ = (shape_ + value + 1) * 0x9e3779b97f4a7c15;
      shape_ ^= shape_ >> 29;
    }
  };
  mix({size, stored_size});
  for (const Run &run : runs_) {
    mix({run.layout ? run.layout->shape_ : 0, run.offset, run.stored_offset, run.count});
    rounds_ |= run.layout && run.layout->rounds_;
  }
}

LayoutRef Layout::scalar(Kind kind) { return LayoutRef(new Layout(kind, {}, 8, 4)); }

LayoutRef Layout::record(const std::vector<Run> &runs, std::uint32_t size,
                         std::uint32_t stored_size) {
  std::vector<Run> merged;
  for (const Run &run : runs) {
    Run *last = merged.empty() ? nullptr : &merged.back();
    if (last && same(last->layout, run.layout) && last->offset + host_bytes(*last) == run.offset &&
        last->stored_offset + stored_bytes(*last) == run.stored_offset)
      last->count += run.count;
    else if (run.count != 0)
      merged.push_back(run);
  }
  if (size == stored_size && std::ranges::all_of(merged, [](const Run &run) {
        return !run.layout && run.offset == run.stored_offset;
      }))
    return nullptr;
  if (merged.size() == 1 && host_bytes(merged[0]) == size && stored_bytes(merged[0]) == stored_size)
    return merged[0].layout;
  return LayoutRef(new Layout(Kind::record, std::move(merged), size, stored_size));
}

template <bool Narrow>
bool Layout::convert(const std::byte *from, std::byte *to, std::size_t count,
                     Strides strides) const {
  const auto [from_stride, to_stride] = strides;
  switch (kind_) {
  case Kind::float64:
    return convert_scalars<double, float, Narrow>(from, to, count, from_stride, to_stride);
  case Kind::signed64:
    return convert_scalars<std::int64_t, std::int32_t, Narrow>(from, to, count, from_stride,
                                                               to_stride);
  case Kind::unsigned64:
    return convert_scalars<std::uint64_t, std::uint32_t, Narrow>(from, to, count, from_stride,
                                                                 to_stride);
  case Kind::record:
    break;
  }
  bool fits = true;
  for (const Run &run : runs_) {
    const std::byte *source = from + (Narrow ? run.offset : run.stored_offset);
    std::byte *target = to + (Narrow ? run.stored_offset : run.offset);
    const Layout *inner = run.layout.get();
    if (!inner) {
      copy_strided(source, target, run.count, count, from_stride, to_stride);
      continue;
    }
    const Strides dense = Narrow ? Strides{inner->size_, inner->stored_size_}
                                 : Strides{inner->stored_size_, inner->size_};
    // The longer of the two loops goes inside.
    const bool across = count > run.count;
    const Strides outer = across ? dense : strides;
    for (std::size_t i = 0; i < (across ? run.count : count); ++i)
      fits &= inner->convert<Narrow>(source + i * outer.from, target + i * outer.to,
                                     across ? count : run.count, across ? strides : dense);
  }
  return fits;
}

template <bool Narrow>
bool Layout::convert_all(const std::byte *from, std::byte *to, std::size_t count) const {
  const Strides strides = Narrow ? Strides{size_, stored_size_} : Strides{stored_size_, size_};
  const std::size_t piece = std::max<std::size_t>(1, piece_bytes / size_);
  bool fits = true;
  for (std::size_t first = 0; first < count; first += piece) {
    const std::size_t elements = std::min(piece, count - first);
    if (kind_ == Kind::record)
      std::memset(to + first * strides.to, 0, elements * strides.to); // the padding
    fits &=
        convert<Narrow>(from + first * strides.from, to + first * strides.to, elements, strides);
  }
  return fits;
}

std::optional<std::size_t> Layout::first_misfit(const std::byte *host, std::size_t count) const {
  for (std::size_t at = 0; at < count * size_; at += size_) {
    std::array<std::byte, 4> unused;
    if (kind_ == Kind::signed64 &&
        !convert_values<std::int64_t, std::int32_t>(host + at, unused.data(), 1, 0, 0))
      return at;
    if (kind_ == Kind::unsigned64 &&
        !convert_values<std::uint64_t, std::uint32_t>(host + at, unused.data(), 1, 0, 0))
      return at;
    for (const Run &run : runs_)
      if (run.layout)
        if (const auto inside = run.layout->first_misfit(host + at + run.offset, run.count))
          return at + run.offset + *inside;
  }
  return std::nullopt;
}

std::optional<std::size_t> Layout::to_stored(const std::byte *host, std::byte *stored,
                                             std::size_t count) const {
  return convert_all<true>(host, stored, count) ? std::nullopt : first_misfit(host, count);
}

void Layout::to_host(const std::byte *stored, std::byte *host, std::size_t count) const {
  convert_all<false>(stored, host, count);
}

} // namespace vkcc::rt
