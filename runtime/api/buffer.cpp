// The C API: types and buffers.
#include "api/api.hpp"

using namespace vkcc::rt;

namespace {

Buffer &buffer_of(const vkcc_buffer *buffer) { return *given(buffer, "buffer").buffer; }

/// Where a command on these bytes runs.
Stream &stream_for(vkcc_queue *queue, vkcc_buffer *buffer, std::size_t offset, std::size_t size) {
  buffer_of(buffer).require_inside(offset, size);
  Stream &stream = queue ? *queue->stream : *buffer->default_stream;
  if (stream.device().get() != &buffer->buffer->device())
    refuse("the buffer belongs to another device");
  return stream;
}

std::span<const std::byte> bytes(const void *data, std::size_t size, const char *name) {
  return given(static_cast<const std::byte *>(data), size, name);
}

std::span<std::byte> bytes(void *data, std::size_t size, const char *name) {
  return given(static_cast<std::byte *>(data), size, name);
}

/// From the start of the first row to the end of the last.
std::size_t span_of_rows(std::size_t size, std::size_t pitch, std::size_t rows) {
  if (rows == 0 || size == 0)
    return 0;
  return pitch != 0 && rows - 1 > (SIZE_MAX - size) / pitch ? SIZE_MAX : (rows - 1) * pitch + size;
}

} // namespace

const vkcc_type *vkcc_type_get_scalar(vkcc_type_kind kind, size_t size, vkcc_policy policy) {
  const vkcc_type *type = nullptr;
  produce(&type, [&] { return scalar_type(kind, size, policy == VKCC_POLICY_NARROW); });
  return type;
}

const vkcc_type_info *vkcc_type_get_info(const vkcc_type *type) {
  return type ? &type->info : nullptr;
}

vkcc_status vkcc_type_to_stored(const vkcc_type *type, const void *host, void *stored,
                                size_t count) {
  return guard([&] {
    to_stored(given(type, "type"), bytes(host, count, "host").data(),
              bytes(stored, count, "stored").data(), count);
  });
}

vkcc_status vkcc_type_to_host(const vkcc_type *type, const void *stored, void *host, size_t count) {
  return guard([&] {
    to_host(given(type, "type"), bytes(stored, count, "stored").data(),
            bytes(host, count, "host").data(), count);
  });
}

vkcc_status vkcc_buffer_create(vkcc_device *device, vkcc_type_kind kind, size_t element_size,
                               size_t count, uint32_t flags, vkcc_buffer **buffer) {
  return produce(buffer, [&] {
    return new vkcc_buffer{std::make_shared<Buffer>(given(device, "device").device(), kind,
                                                    element_size, count, flags),
                           device->queue.stream};
  });
}

vkcc_status vkcc_buffer_adopt(vkcc_device *device, const vkcc_vulkan_buffer *vulkan,
                              vkcc_buffer **buffer) {
  return produce(buffer, [&] {
    return new vkcc_buffer{
        std::make_shared<Buffer>(given(device, "device").device(), given(vulkan, "vulkan")),
        device->queue.stream};
  });
}

vkcc_status vkcc_buffer_import(vkcc_device *device, void *data, size_t size, vkcc_buffer **buffer) {
  return produce(buffer, [&] {
    return new vkcc_buffer{
        std::make_shared<Buffer>(given(device, "device").device(), bytes(data, size, "data")),
        device->queue.stream};
  });
}

void vkcc_buffer_destroy(vkcc_buffer *buffer) { delete buffer; }

size_t vkcc_buffer_get_size(const vkcc_buffer *buffer) {
  return buffer ? buffer->buffer->size() : 0;
}

vkcc_status vkcc_buffer_store_as(vkcc_buffer *buffer, const vkcc_type *type) {
  return guard([&] { buffer_of(buffer).store_as(given(type, "type")); });
}

vkcc_status vkcc_buffer_get_address(vkcc_buffer *buffer, size_t offset, uint64_t *address) {
  return produce(address, [&] {
    buffer_of(buffer).require_inside(offset, 0);
    return buffer->buffer->address(offset);
  });
}

vkcc_status vkcc_buffer_map(vkcc_buffer *buffer, void **data) {
  return produce(data, [&] { return buffer_of(buffer).map(); });
}

vkcc_status vkcc_buffer_get_vulkan(vkcc_buffer *buffer, vkcc_vulkan_buffer *vulkan) {
  return produce(vulkan, [&] { return buffer_of(buffer).hand_out(); });
}

vkcc_status vkcc_buffer_write(vkcc_queue *queue, vkcc_buffer *buffer, size_t offset,
                              const void *data, size_t size) {
  return guard([&] {
    Stream &stream = stream_for(queue, buffer, offset, size);
    const std::span source = bytes(data, size, "data");
    if (!stream.recording())
      return buffer->buffer->write(*stream.queue(), offset, source);
    stream.run([to = buffer->buffer, offset, copy = std::vector(source.begin(), source.end())](
                   Queue &on) { to->write(on, offset, copy); });
  });
}

vkcc_status vkcc_buffer_read(vkcc_queue *queue, vkcc_buffer *buffer, size_t offset, void *data,
                             size_t size) {
  return guard([&] {
    Queue &on = *stream_for(queue, buffer, offset, size).queue();
    buffer->buffer->read(on, offset, bytes(data, size, "data"));
    on.raise();
  });
}

vkcc_status vkcc_buffer_fill(vkcc_queue *queue, vkcc_buffer *buffer, size_t offset, size_t size,
                             const void *pattern, size_t pattern_size) {
  return guard([&] {
    Stream &stream = stream_for(queue, buffer, offset, size);
    if (pattern_size == 0 || size % pattern_size != 0)
      refuse("a pattern of ", pattern_size, " bytes does not divide ", size, " bytes");
    const std::span source = bytes(pattern, pattern_size, "pattern");
    if (size != 0)
      stream.run([to = buffer->buffer, offset, size,
                  copy = std::vector(source.begin(), source.end())](Queue &on) {
        to->fill(on, offset, size, copy);
      });
  });
}

vkcc_status vkcc_buffer_copy(vkcc_queue *queue, vkcc_buffer *to, size_t to_offset,
                             vkcc_buffer *from, size_t from_offset, size_t size) {
  return guard([&] {
    Stream &stream = stream_for(queue, to, to_offset, size);
    if (stream_for(queue, from, from_offset, size).device() != stream.device())
      refuse("the buffers belong to different devices");
    if (to == from && to_offset < from_offset + size && from_offset < to_offset + size)
      refuse("the source and the target of a copy overlap");
    stream.run([target = to->buffer, to_offset, source = from->buffer, from_offset,
                size](Queue &on) { target->copy(on, to_offset, *source, from_offset, size); });
  });
}

vkcc_status vkcc_buffer_copy_rows(vkcc_queue *queue, vkcc_buffer *to, size_t to_offset,
                                  size_t to_pitch, vkcc_buffer *from, size_t from_offset,
                                  size_t from_pitch, size_t size, size_t rows) {
  return guard([&] {
    const std::size_t to_span = span_of_rows(size, to_pitch, rows),
                      from_span = span_of_rows(size, from_pitch, rows);
    Stream &stream = stream_for(queue, to, to_offset, to_span);
    if (stream_for(queue, from, from_offset, from_span).device() != stream.device())
      refuse("the buffers belong to different devices");
    if (rows > 1 && to_pitch < size)
      refuse("the target's rows overlap");
    if (to->buffer == from->buffer)
      for (std::size_t a = 0, b = 0; a < rows && b < rows;) {
        const std::size_t target = to_offset + a * to_pitch, source = from_offset + b * from_pitch;
        if (target < source + size && source < target + size)
          refuse("the source and the target of a copy overlap");
        ++(target < source ? a : b);
      }
    stream.run([target = to->buffer, to_offset, source = from->buffer, from_offset, size,
                repeat = Rows{rows, to_pitch, from_pitch}](Queue &on) {
      target->copy_rows(on, to_offset, *source, from_offset, size, repeat);
    });
  });
}
