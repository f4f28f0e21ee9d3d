#include "exec/storage.hpp"

#include <algorithm>
#include <cstring>

namespace vkcc::rt {

void Storage::read(Queue &queue, std::uint64_t offset, std::span<std::byte> data) const {
  if (!layout)
    return queue.read(range.part(offset, data.size()), data.data());
  const std::uint64_t unit = layout->size();
  const std::uint64_t first = offset / unit * unit;
  const std::uint64_t size = round_up(offset + data.size(), unit) - first;
  const Bytes narrow = make_bytes(stored(size));
  queue.read(part(first, size), narrow.get());
  const Bytes written = marks.memory ? make_bytes(stored(size)) : nullptr;
  if (written)
    queue.read(marks.part(stored(first), stored(size)), written.get());

  const Bytes padded = size == data.size() ? nullptr : make_bytes(size);
  std::byte *whole = padded ? padded.get() : data.data();
  if (originals)
    std::copy_n(originals.get() + first, size, whole);
  else if (widen_max)
    std::fill_n(whole, size, std::byte{});
  else
    layout->to_host(narrow.get(), whole, size / unit);
  if (originals || widen_max)
    layout->update_host(narrow.get(), written.get(), whole, size / unit, widen_max);
  if (padded)
    std::copy_n(whole + (offset - first), data.size(), data.data());
}

void Storage::set_originals(Queue &queue, std::uint64_t offset, std::uint64_t size,
                            std::span<const std::byte> pattern) const {
  if (!originals)
    return;
  for (std::uint64_t done = 0; done < size; done += pattern.size())
    std::ranges::copy(pattern, originals.get() + offset + done);
  if (marks.memory)
    queue.fill(marks.part(stored(offset), stored(size)), std::array<std::byte, 1>{});
}

Narrowed::Narrowed(const Layout &layout, std::span<const std::byte> host) {
  const std::size_t count = host.size() / layout.size();
  stored = make_bytes(count * layout.stored_size());
  first_misfit = layout.to_stored(host.data(), stored.get(), count);
  // In pieces, since inexact data mostly shows in the first.
  const std::size_t piece = std::max<std::size_t>(1, 8192 / layout.size());
  const Bytes back = make_bytes(piece * layout.size());
  for (std::size_t first = 0; exact && first < count; first += piece) {
    const std::size_t elements = std::min(piece, count - first);
    layout.to_host(&stored[first * layout.stored_size()], back.get(), elements);
    exact = std::memcmp(back.get(), &host[first * layout.size()], elements * layout.size()) == 0;
  }
}

} // namespace vkcc::rt
