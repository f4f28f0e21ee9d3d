#include "module/layout.hpp"

#include "module/narrow_numbers.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <type_traits>

namespace vkcc::rt {
namespace {

/// Records are converted a field at a time, in pieces that stay in the first-level cache.
constexpr std::size_t piece_bytes = 8192;

template <class T> T load(const std::byte *from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

template <class T> void store(std::byte *to, T value) { std::memcpy(to, &value, sizeof value); }

/// Calls `body` with the description of a kind other than `record`.
template <class Body> auto with_number(Layout::Kind kind, const Body &body) {
  constexpr int codes = 3;
  switch (kind) {
  case Layout::Kind::signed64:
    return body(NarrowInteger<std::int64_t, std::int32_t, 0>());
  case Layout::Kind::unsigned64:
    return body(NarrowInteger<std::uint64_t, std::uint32_t, 0>());
  case Layout::Kind::signed64_with_limits:
    return body(NarrowInteger<std::int64_t, std::int32_t, codes>());
  case Layout::Kind::unsigned64_with_limits:
    return body(NarrowInteger<std::uint64_t, std::uint32_t, codes>());
  default:
    return body(NarrowDouble());
  }
}

/// Returns whether every integer fitted. Constant strides let the compiler vectorise it.
template <class Number, bool Narrow, class FromStride, class ToStride>
bool convert_values(const std::byte *from, std::byte *to, std::size_t count, FromStride from_stride,
                    ToStride to_stride) {
  unsigned lost = 0;
  for (std::size_t i = 0; i < count; ++i) {
    if constexpr (Narrow) {
      const auto value = load<typename Number::Wide>(from + i * from_stride);
      store(to + i * to_stride, Number::narrow(value));
      lost |= !Number::fits(value);
    } else {
      store(to + i * to_stride,
            Number::widen(load<typename Number::Small>(from + i * from_stride)));
    }
  }
  return lost == 0;
}

template <class Number, bool Narrow>
bool convert_scalars(const std::byte *from, std::byte *to, std::size_t count,
                     std::size_t from_stride, std::size_t to_stride) {
  constexpr std::integral_constant<std::size_t, Narrow ? 8 : 4> dense_from;
  constexpr std::integral_constant<std::size_t, Narrow ? 4 : 8> dense_to;
  if (from_stride == dense_from && to_stride == dense_to)
    return convert_values<Number, Narrow>(from, to, count, dense_from, dense_to);
  return convert_values<Number, Narrow>(from, to, count, from_stride, to_stride);
}

template <class Number>
void update_scalars(const std::byte *stored, const std::byte *marks, std::byte *host,
                    std::size_t count, bool widen_max) {
  for (std::size_t i = 0; i < count; ++i) {
    const auto before = Number::narrow(load<typename Number::Wide>(host + 8 * i));
    if (std::bit_cast<std::uint32_t>(before) == load<std::uint32_t>(stored + 4 * i) &&
        (!marks || load<std::uint32_t>(marks + 4 * i) == 0))
      continue;
    auto value = Number::widen(load<typename Number::Small>(stored + 4 * i));
    if constexpr (std::is_same_v<Number, NarrowDouble>)
      if (widen_max && std::fabs(value) == FLT_MAX)
        value = std::copysign(DBL_MAX, value);
    store(host + 8 * i, value);
  }
}

template <class T>
void copy_values(const std::byte *from, std::byte *to, std::size_t count, std::size_t from_stride,
                 std::size_t to_stride) {
  for (std::size_t i = 0; i < count; ++i)
    store(to + i * to_stride, load<T>(from + i * from_stride));
}

void copy_strided(const std::byte *from, std::byte *to, std::size_t bytes, std::size_t count,
                  std::size_t from_stride, std::size_t to_stride) {
  std::size_t done = 0;
  for (; bytes <= 16 && done + 4 <= bytes; done += 4)
    copy_values<std::uint32_t>(from + done, to + done, count, from_stride, to_stride);
  for (; bytes <= 16 && done < bytes; ++done)
    copy_values<char>(from + done, to + done, count, from_stride, to_stride);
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
  if (kind_ != Kind::record)
    return with_number(kind_, [&]<class Number>(Number) {
      return convert_scalars<Number, Narrow>(from, to, count, strides.from, strides.to);
    });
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
    if (kind_ != Kind::record && !with_number(kind_, [&]<class Number>(Number) {
          return Number::fits(load<typename Number::Wide>(host + at));
        }))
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

void Layout::update_host(const std::byte *stored, const std::byte *marks, std::byte *host,
                         std::size_t count, bool widen_max) const {
  if (kind_ != Kind::record)
    return with_number(kind_, [&]<class Number>(Number) {
      update_scalars<Number>(stored, marks, host, count, widen_max);
    });
  for (std::size_t i = 0; i < count; ++i)
    for (const Run &run : runs_) {
      const std::size_t at = i * stored_size_ + run.stored_offset;
      std::byte *target = host + i * size_ + run.offset;
      if (run.layout)
        run.layout->update_host(stored + at, marks ? marks + at : nullptr, target, run.count,
                                widen_max);
      else
        std::memcpy(target, stored + at, run.count);
    }
}

} // namespace vkcc::rt
