// Reduces, scans and sorts buffers, with kernels that a module exports through
// <vkcc/device_algorithms.hpp>. docs/algorithms.md is the reference.
//
// Each object keeps its scratch memory between calls, so it serves one queue at a time.
#pragma once

#include "detail/tiles.hpp"
#include "runtime.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>

namespace vkcc {
namespace detail {

/// Stands for a functor that has no members.
struct Stateless {};

class Algorithm {
public:
  /// Later calls go to `queue`, and not to the device's default one.
  void use(const Queue &queue) { queue_ = queue; }

protected:
  Algorithm(const Device &device, Module module, std::string name)
      : device_(device), queue_(device), module_(std::move(module)), name_(std::move(name)) {}

  Kernel part(const std::string &suffix) const { return module_.kernel(name_ + "::" + suffix); }
  bool has_part(const std::string &suffix) const {
    return std::ranges::count(module_.kernel_names(), name_ + "::" + suffix) != 0;
  }

  /// Grows `buffer` to at least `count` elements.
  template <class T> BufferView<T> room(std::optional<Buffer<T>> &buffer, std::size_t count) const {
    if (!buffer || buffer->size() < count)
      buffer.emplace(device_, count);
    return buffer->view(0, count).on(queue_);
  }

  static unsigned length(std::size_t count, std::size_t room) {
    if (room < count)
      throw Error(VKCC_ERROR_INVALID_ARGUMENT, "a buffer has " + std::to_string(room) +
                                                   " elements, and needs " + std::to_string(count));
    if (count > INT32_MAX)
      throw Error(VKCC_ERROR_LIMIT, "an algorithm takes fewer than 2^31 elements");
    return static_cast<unsigned>(count);
  }

  /// Whole tiles for each of a number of workgroups that fills a GPU.
  struct Chunks {
    unsigned size, count;

    Chunks(unsigned elements, unsigned tile, unsigned most)
        : size((elements / tile / most + 1) * tile), count((elements + size - 1) / size) {}
  };

  Device device_;
  Queue queue_;

private:
  Module module_;
  std::string name_;
};

} // namespace detail

/// For VKCC_EXPORT_REDUCE(name, T, ...) and VKCC_EXPORT_TRANSFORM_REDUCE(name, In, T, ...).
template <class T, class In = T> class Reduce : public detail::Algorithm {
public:
  Reduce(const Device &device, const Module &module, const std::string &name)
      : Algorithm(device, module, name), fold_(part("fold")), finish_(part("finish")) {}

  /// Queues `result[0] = init op in[0] op in[1] ...`. A transform with members is passed last.
  template <class Transform = detail::Stateless>
  void operator()(const BufferView<In> &in, const BufferView<T> &result, const T &init,
                  const Transform &transform = {}) {
    const unsigned count = length(in.size(), in.size());
    const Chunks chunks(count, 16 * detail::scan_threads, 8192);
    const BufferView<T> partials = room(partials_, chunks.count + 1);
    fold_(queue_, groups(chunks.count), in, count, chunks.size, partials, transform);
    finish_(queue_, groups(1), partials, chunks.count, init, result.view(0, 1));
  }

  /// Waits, and returns the result.
  template <class Transform = detail::Stateless>
  T operator()(const BufferView<In> &in, const T &init, const Transform &transform = {}) {
    const BufferView<T> result = room(result_, 1);
    (*this)(in, result, init, transform);
    T value = init;
    result.read({&value, 1});
    return value;
  }

private:
  Kernel fold_, finish_;
  std::optional<Buffer<T>> partials_, result_;
};

/// For VKCC_EXPORT_SCAN(name, T, ...). `out` may be `in`.
template <class T> class Scan : public detail::Algorithm {
public:
  Scan(const Device &device, const Module &module, const std::string &name)
      : Algorithm(device, module, name), fold_(part("fold")), scan_(part("scan")),
        chain_(part("chain")), chained_(device.has("forward-progress")) {}

  /// Queues `out[i] = in[0] op ... op in[i]`.
  void inclusive(const BufferView<T> &in, const BufferView<T> &out) {
    const std::array<std::byte, sizeof(T)> unused{};
    run(in, out, Arg::bytes(unused.data(), unused.size()), 0);
  }
  /// Queues `out[i] = init op in[0] op ... op in[i - 1]`.
  void exclusive(const BufferView<T> &in, const BufferView<T> &out, const T &init) {
    run(in, out, init, detail::scan_has_init | detail::scan_is_exclusive);
  }

private:
  void run(const BufferView<T> &in, const BufferView<T> &out, const Arg &init, unsigned flags) {
    const unsigned count = length(in.size(), out.size());
    const Chunks chunks(count, detail::scan_tile<T>, chained_ ? UINT32_MAX : 8192);
    if (count == 0)
      return;
    if (chained_) {
      const auto status = room(status_, std::size_t{chunks.count + 1} * detail::status_stride<T>);
      status.fill(0);
      chain_(queue_, groups(chunks.count), in, out, count, status, init, flags);
    } else {
      const BufferView<T> partials = room(partials_, chunks.count);
      fold_(queue_, groups(chunks.count - 1), in, count, chunks.size, partials,
            detail::Stateless{});
      scan_(queue_, groups(chunks.count), in, out, count, chunks.size, partials, init, flags);
    }
  }

  Kernel fold_, scan_, chain_;
  bool chained_;
  std::optional<Buffer<T>> partials_;
  std::optional<Buffer<unsigned>> status_;
};

enum class Order : std::uint8_t { ascending, descending };

/// For VKCC_EXPORT_SORT(name, Key[, Value]). It is stable, and sorts in place.
template <class Key, class Value = void> class Sort : public detail::Algorithm {
  static constexpr bool pairs = !std::is_void_v<Value>;
  using Stored = std::conditional_t<pairs, Value, std::byte>;
  static constexpr unsigned items = detail::items_with<Key, Value>, chunked_items = 16;
  static constexpr std::size_t slot_bytes = std::max<std::size_t>(sizeof(Key), pairs ? 4 : 1);

public:
  Sort(const Device &device, const Module &module, const std::string &name)
      : Algorithm(device, module, name), chunked_(has_part("offsets")), count_(part("count")),
        places_(part(chunked_ ? "offsets" : "places")), scatter_(part("scatter")),
        lanes_(device.info().reported_subgroup_size) {
    const vkcc_kernel_info &kernel = scatter_.info(device);
    if (pairs ==
        (vkcc_type_get_info(vkcc_type_get_info(kernel.parameters[2].type)->element)->name ==
         std::string_view("void")))
      throw Error(VKCC_ERROR_INVALID_ARGUMENT,
                  "'" + name + (pairs ? "' sorts keys without values" : "' sorts pairs"));
    const std::size_t per_thread =
        4 * detail::radix / lanes_ +
        (chunked_ ? chunked_items * (sizeof(Key) + (pairs ? 4 : 0)) : items * slot_bytes);
    threads_ = std::min(detail::sort_subgroups * lanes_, detail::radix);
    while (threads_ > lanes_ &&
           (threads_ > device.info().max_workgroup_size ||
            kernel.shared_bytes + threads_ * per_thread > device.info().max_shared_bytes))
      threads_ /= 2;
  }

  void operator()(const BufferView<Key> &keys, Order order = Order::ascending)
    requires(!pairs)
  {
    run(keys, keys.template as<Stored>(), order);
  }
  void operator()(const BufferView<Key> &keys, const BufferView<Stored> &values,
                  Order order = Order::ascending)
    requires pairs
  {
    run(keys, values.view(0, length(keys.size(), values.size())), order);
  }

private:
  /// Without pairs, `values` is not used.
  void run(BufferView<Key> keys, BufferView<Stored> values, Order order) {
    const unsigned count = length(keys.size(), keys.size());
    if (count == 0)
      return;
    const unsigned tile = threads_ * (chunked_ ? chunked_items : items);
    const unsigned tiles = (count + tile - 1) / tile, flip = order == Order::descending ? 255 : 0;
    const auto counts = room(counts_, std::size_t{detail::radix} * tiles);
    const auto slabs = room(slabs_, std::size_t{detail::radix} * detail::radix);
    BufferView<Key> other_keys = room(keys_, count);
    BufferView<Stored> other_values = pairs ? room(values_, count) : values;
    const auto or_null = [](const auto &view) { return pairs ? Arg(view) : Arg(nullptr); };

    const Grid grid = groups(tiles).workgroup(threads_);
    const Grid by_slab = groups(detail::radix).workgroup(threads_);
    const auto met = local(threads_ / lanes_, detail::radix);
    for (unsigned byte = 0; byte < sizeof(Key); ++byte) {
      if (chunked_) {
        count_(queue_, grid, keys, count, tile, byte, flip, counts);
        places_(queue_, by_slab, counts, tiles, slabs);
        scatter_(queue_, grid, keys, other_keys, or_null(values), or_null(other_values), count,
                 tile, byte, flip, counts, slabs, met, local(tile), local(pairs ? tile : 0));
      } else {
        slabs.fill(0);
        count_(queue_, grid, keys, count, byte, flip, counts, slabs);
        places_(queue_, by_slab, counts, tiles, slabs);
        scatter_(queue_, grid, keys, other_keys, or_null(values), or_null(other_values), count,
                 byte, flip, counts, met, local(tile * slot_bytes / sizeof(Key)));
      }
      std::swap(keys, other_keys);
      std::swap(values, other_values);
    }
    if constexpr (sizeof(Key) == 1) {
      other_keys.on(queue_).copy_from(keys);
      if (pairs)
        other_values.on(queue_).copy_from(values);
    }
  }

  /// The module is a stored one whose kernels take the length of a chunk.
  bool chunked_;
  Kernel count_, places_, scatter_;
  unsigned lanes_, threads_ = 0;
  std::optional<Buffer<unsigned>> counts_, slabs_;
  std::optional<Buffer<Key>> keys_;
  std::optional<Buffer<Stored>> values_;
};

} // namespace vkcc
