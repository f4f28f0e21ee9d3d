// Copies and fills, of one row or of a box, between any two kinds of memory.
#include "cudart/work.hpp"

#include <algorithm>
#include <cstring>

namespace vkcc::cudart {
namespace {

bool is_empty(const cudaExtent &extent) {
  return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

/// Throws unless the box lies inside its allocation.
void require_inside(const Box &box, const cudaExtent &extent) {
  __extension__ using Wide = unsigned __int128;
  const Wide end = Wide{box.start.offset} + Wide{box.slice_pitch} * (extent.depth - 1) +
                   Wide{box.pitch} * (extent.height - 1) + extent.width;
  require(box.start.memory ? end <= box.start.memory->size : box.start.on_host != nullptr);
}

Box box_of(const cudaPitchedPtr &rows, const cudaPos &position, const cudaExtent &extent,
           bool said_host, const std::shared_ptr<Allocation> &variable) {
  require(rows.ptr != nullptr);
  require(rows.pitch >= position.x + extent.width || (extent.height == 1 && extent.depth == 1),
          cudaErrorInvalidPitchValue);
  require(extent.depth == 1 || rows.ysize >= position.y + extent.height);
  std::byte *first = static_cast<std::byte *>(rows.ptr) +
                     (position.z * rows.ysize + position.y) * rows.pitch + position.x;
  Box box{find_place(first), rows.pitch, rows.pitch * rows.ysize};
  if (variable && !said_host &&
      static_cast<std::size_t>(first - variable->on_device) < variable->size)
    box.start = {variable, static_cast<std::size_t>(first - variable->on_device),
                 variable->on_host ? first : nullptr};
  require_inside(box, extent);
  return box;
}

/// The position is in elements, and the extent's width in bytes.
Box box_of(const Array &array, const cudaPos &position, const cudaExtent &extent, bool said_host) {
  const auto fits = [](std::size_t first, std::size_t count, std::size_t size) {
    return first <= size && count <= size - first;
  };
  const detail::image_level &size = array.size();
  const std::size_t element = array.element_size();
  require(!said_host, cudaErrorInvalidMemcpyDirection);
  require(extent.width % element == 0 && fits(position.x, extent.width / element, size.width) &&
          fits(position.y, extent.height, size.height) &&
          fits(position.z, extent.depth, size.slices));
  Place start = array.storage->memory.place;
  start.offset += array.storage->start_of(array.level) +
                  detail::texel_index(size, position.x, position.y, position.z) * element;
  return {start, size.pitch * element, size.pitch * element * size.height};
}

/// Makes rows without gaps one row, and the same for slices.
void join_rows(cudaExtent &extent, Box &to, Box &from) {
  if (extent.depth > 1 && to.slice_pitch == to.pitch * extent.height &&
      from.slice_pitch == from.pitch * extent.height)
    extent = {extent.width, extent.height * extent.depth, 1};
  if (to.pitch == extent.width && from.pitch == extent.width)
    extent = {extent.width * extent.height, 1, extent.depth};
}

bool is_on(const Box &box, const Device &device) {
  return box.start.memory && box.start.memory->buffer && box.start.memory->device.get() == &device;
}

/// A box in a buffer, or with none, in the host's memory.
struct Rows {
  vkcc_buffer *buffer;
  std::size_t offset;
  std::byte *data;
  std::size_t pitch, slice_pitch;

  Rows(const Box &box)
      : buffer(box.start.memory ? box.start.memory->buffer.get() : nullptr),
        offset(box.start.offset), data(box.start.on_host), pitch(box.pitch),
        slice_pitch(box.slice_pitch) {}
  /// Without gaps.
  Rows(vkcc_buffer *in, std::byte *at, const cudaExtent &extent)
      : buffer(in), offset(0), data(at), pitch(extent.width),
        slice_pitch(extent.width * extent.height) {}

  /// What starts at a later row and slice.
  Rows from(std::size_t row, std::size_t slice) const {
    const std::size_t distance = row * pitch + slice * slice_pitch;
    Rows later = *this;
    later.offset += distance;
    later.data = data ? data + distance : nullptr;
    return later;
  }
};

std::size_t bytes_in(const cudaExtent &extent) {
  return extent.width * extent.height * extent.depth;
}
bool is_one_row(const cudaExtent &extent) { return extent.height == 1 && extent.depth == 1; }

void copy_on_host(const Rows &to, const Rows &from, const cudaExtent &extent) {
  for (std::size_t z = 0; z < extent.depth; ++z)
    for (std::size_t y = 0; y < extent.height; ++y)
      std::memmove(to.data + z * to.slice_pitch + y * to.pitch,
                   from.data + z * from.slice_pitch + y * from.pitch, extent.width);
}

void copy_on_device(Device &device, vkcc_queue *queue, const Rows &to, const Rows &from,
                    const cudaExtent &extent) {
  for (std::size_t z = 0; z < extent.depth; ++z)
    device.check(vkcc_buffer_copy_rows(queue, to.buffer, to.offset + z * to.slice_pitch, to.pitch,
                                       from.buffer, from.offset + z * from.slice_pitch, from.pitch,
                                       extent.width, extent.height));
}

/// Calls `move` on parts of a box that fit a small staging buffer, since a large one is slow to
/// make.
template <class Move>
void in_parts(const Rows &to, const Rows &from, const cudaExtent &extent, const Move &move) {
  constexpr std::size_t most_bytes = 4 << 20;
  const std::size_t rows = std::max<std::size_t>(most_bytes / extent.width, 1);
  const std::size_t slices = std::max<std::size_t>(rows / extent.height, 1);
  for (std::size_t z = 0; z < extent.depth; z += slices)
    for (std::size_t y = 0; y < extent.height; y += rows)
      move(to.from(y, z), from.from(y, z),
           cudaExtent{extent.width, std::min(rows, extent.height - y),
                      std::min(slices, extent.depth - z)});
}

/// `from` has been read when it returns.
void upload(Device &device, vkcc_queue *queue, const Rows &to, const Rows &from,
            const cudaExtent &extent) {
  if (is_one_row(extent))
    return device.check(vkcc_buffer_write(queue, to.buffer, to.offset, from.data, extent.width));
  in_parts(to, from, extent, [&](const Rows &target, const Rows &source, const cudaExtent &part) {
    const Staging staging(device, bytes_in(part));
    const Rows packed(staging.buffer.get(), staging.data, part);
    copy_on_host(packed, source, part);
    copy_on_device(device, queue, target, packed, part);
  });
}

/// Waits.
void download(Device &device, vkcc_queue *queue, const Rows &to, const Rows &from,
              const cudaExtent &extent) {
  if (is_one_row(extent))
    return device.check(vkcc_buffer_read(queue, from.buffer, from.offset, to.data, extent.width));
  in_parts(to, from, extent, [&](const Rows &target, const Rows &source, const cudaExtent &part) {
    const Staging staging(device, bytes_in(part));
    const Rows packed(staging.buffer.get(), staging.data, part);
    copy_on_device(device, queue, packed, source, part);
    device.check(vkcc_queue_wait(queue));
    copy_on_host(target, packed, part);
  });
}

/// Does any copy, by way of the host and the devices' default queues, and waits.
void copy_through_host(const Copy &copy) {
  Rows source = copy.from;
  std::vector<std::byte> between;
  if (!source.data) {
    between.resize(copy.to.start.on_host ? 0 : bytes_in(copy.extent));
    source = between.empty() ? Rows(copy.to) : Rows(nullptr, between.data(), copy.extent);
    Device &device = *copy.from.start.memory->device;
    download(device, vkcc_device_get_queue(device.handle()), source, copy.from, copy.extent);
  } else if (copy.to.start.on_host) {
    copy_on_host(copy.to, source, copy.extent);
  }
  if (!copy.to.start.on_host) {
    Device &device = *copy.to.start.memory->device;
    upload(device, nullptr, copy.to, source, copy.extent);
    device.check(vkcc_queue_wait(vkcc_device_get_queue(device.handle())));
  }
}

void repeat_value(std::byte *to, std::size_t size, const cudaMemsetParams &fill) {
  for (std::size_t done = 0; done < size; done += fill.elementSize)
    std::memcpy(to + done, &fill.value, fill.elementSize);
}

void fill_on_device(Device &device, vkcc_queue *queue, const Fill &fill) {
  const Rows to = fill.to;
  const std::size_t width = fill.extent.width;
  // The device fills only whole words by itself, and is fastest from an aligned start.
  const std::size_t head = std::min(width, -to.offset % (width < 1 << 20 ? 4 : 256)),
                    tail = (width - head) % 4;
  for (const auto &[offset, size] : {std::pair<std::size_t, std::size_t>{0, head},
                                     {head, width - head - tail},
                                     {width - tail, tail}})
    device.check(vkcc_buffer_fill(queue, to.buffer, to.offset + offset, size, &fill.given.value,
                                  fill.given.elementSize));
  // The other rows are copies of the first.
  Rows first = to;
  first.pitch = first.slice_pitch = 0;
  if (fill.extent.height > 1)
    copy_on_device(device, queue, to.from(1, 0), first, {width, fill.extent.height - 1, 1});
  if (fill.extent.depth > 1)
    copy_on_device(device, queue, to.from(0, 1), first,
                   {width, fill.extent.height, fill.extent.depth - 1});
}

} // namespace

Copy::Copy(const cudaMemcpy3DParms &parameters, const std::shared_ptr<Allocation> &variable,
           Elements elements)
    : given(parameters), extent(parameters.extent),
      to_array(given.dstArray ? array_of(given.dstArray) : nullptr),
      from_array(given.srcArray ? array_of(given.srcArray) : nullptr) {
  const auto kind = static_cast<unsigned>(given.kind);
  require(kind <= cudaMemcpyDefault, cudaErrorInvalidMemcpyDirection);
  require(!(to_array && given.dstPtr.ptr) && !(from_array && given.srcPtr.ptr));
  require(!to_array || !from_array || elements == Elements::any ||
          to_array->element_size() == from_array->element_size());
  if (const std::shared_ptr<Array> &array = to_array ? to_array : from_array)
    require(!__builtin_mul_overflow(extent.width, array->element_size(), &extent.width));
  if (is_empty(extent))
    return;
  const bool to_host = kind == cudaMemcpyHostToHost || kind == cudaMemcpyDeviceToHost;
  const bool from_host = kind == cudaMemcpyHostToHost || kind == cudaMemcpyHostToDevice;
  to = to_array ? box_of(*to_array, given.dstPos, extent, to_host)
                : box_of(given.dstPtr, given.dstPos, extent, to_host, variable);
  from = from_array ? box_of(*from_array, given.srcPos, extent, from_host)
                    : box_of(given.srcPtr, given.srcPos, extent, from_host, variable);
  require(kind == cudaMemcpyDefault ||
          ((to_host || to.start.memory) && (from_host || from.start.memory)));
  join_rows(extent, to, from);
}

Fill::Fill(const cudaMemsetParams &parameters, std::size_t slices, std::size_t slice_pitch)
    : given(parameters),
      extent{parameters.width * parameters.elementSize, parameters.height, slices} {
  require(given.elementSize == 1 || given.elementSize == 2 || given.elementSize == 4);
  if (is_empty(extent))
    return;
  to = {find_place(given.dst), given.pitch, slice_pitch};
  require(to.start.memory && to.start.offset % given.elementSize == 0 &&
          (extent.height == 1 || given.pitch >= extent.width));
  require_inside(to, extent);
  join_rows(extent, to, to);
}

void run(Stream &stream, const Copy &copy, Pageable when) {
  Device &device = *stream.device;
  const Place &to = copy.to.start, &from = copy.from.start;
  if (is_empty(copy.extent) ||
      (to.memory && to.memory == from.memory && to.offset == from.offset &&
       copy.to.pitch == copy.from.pitch && copy.to.slice_pitch == copy.from.slice_pitch))
    return;
  const bool among_hosts = to.on_host && from.on_host;
  if (is_on(copy.to, device) && is_on(copy.from, device) &&
      !(among_hosts && to.memory->kind != Memory::managed &&
        from.memory->kind != Memory::managed)) {
    stream.submit([&stream, copy] {
      copy_on_device(*stream.device, stream.queue(), copy.to, copy.from, copy.extent);
    });
  } else if (when == Pageable::now && among_hosts) {
    stream.synchronize();
    copy_on_host(copy.to, copy.from, copy.extent);
  } else if (when == Pageable::now && !to.memory && is_on(copy.from, device)) {
    stream.wait_for_backlog();
    download(device, stream.queue(), copy.to, copy.from, copy.extent);
  } else if (when == Pageable::now && !from.memory && is_on(copy.to, device)) {
    if (stream.try_submit([&] { upload(device, stream.queue(), copy.to, copy.from, copy.extent); }))
      return;
    const auto kept = std::make_shared<Staging>(device, bytes_in(copy.extent));
    const Rows packed(kept->buffer.get(), kept->data, copy.extent);
    copy_on_host(packed, copy.from, copy.extent);
    stream.defer([&stream, copy, kept, packed] {
      copy_on_device(*stream.device, stream.queue(), copy.to, packed, copy.extent);
    });
  } else {
    stream.defer([&stream, copy] {
      stream.device->check(vkcc_queue_wait(stream.queue()));
      copy_through_host(copy);
    });
    if (when == Pageable::now && (!to.memory || !from.memory))
      stream.synchronize();
  }
}

void run(Stream &stream, const Fill &fill) {
  if (is_empty(fill.extent))
    return;
  if (is_on(fill.to, *stream.device))
    return stream.submit([&stream, fill] { fill_on_device(*stream.device, stream.queue(), fill); });
  stream.defer([&stream, fill] {
    stream.device->check(vkcc_queue_wait(stream.queue()));
    if (fill.to.start.on_host) {
      std::vector<std::byte> row(fill.extent.width);
      repeat_value(row.data(), row.size(), fill.given);
      return copy_on_host(fill.to, Rows(nullptr, row.data(), {0, 0, 0}), fill.extent);
    }
    Device &owner = *fill.to.start.memory->device;
    fill_on_device(owner, nullptr, fill);
    owner.check(vkcc_queue_wait(vkcc_device_get_queue(owner.handle())));
  });
}

cudaMemcpy3DParms linear_copy(void *to, const void *from, std::size_t size, cudaMemcpyKind kind) {
  return {.srcPtr = {const_cast<void *>(from), size, size, 1},
          .dstPtr = {to, size, size, 1},
          .extent = {size, 1, 1},
          .kind = kind};
}

Copy copy_to_symbol(const void *symbol, const void *from, std::size_t size, std::size_t offset,
                    cudaMemcpyKind kind) {
  const std::shared_ptr<Allocation> variable = variable_at(symbol);
  if (variable->is_read_only)
    fail(cudaErrorInvalidSymbol, "the host writes a const device variable, whose value kernels "
                                 "have built in; remove the const");
  require(kind != cudaMemcpyHostToHost && kind != cudaMemcpyDeviceToHost,
          cudaErrorInvalidMemcpyDirection);
  require(offset <= variable->size && size <= variable->size - offset);
  return Copy(linear_copy(variable->on_device + offset, from, size, kind), variable);
}

Copy copy_from_symbol(void *to, const void *symbol, std::size_t size, std::size_t offset,
                      cudaMemcpyKind kind) {
  const std::shared_ptr<Allocation> variable = variable_at(symbol);
  require(kind != cudaMemcpyHostToHost && kind != cudaMemcpyHostToDevice,
          cudaErrorInvalidMemcpyDirection);
  require(offset <= variable->size && size <= variable->size - offset);
  return Copy(linear_copy(to, variable->on_device + offset, size, kind), variable);
}

} // namespace vkcc::cudart
