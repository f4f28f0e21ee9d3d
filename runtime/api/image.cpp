// The C API: sampled images.
#include "api/api.hpp"

using namespace vkcc::rt;

struct vkcc_image {
  std::shared_ptr<Stream> default_stream;
  std::shared_ptr<const SampledImage> image;
  Ticket prepared_at; ///< on the default queue
};

vkcc_status vkcc_image_create(vkcc_device *device, const vkcc_image_options *options,
                              vkcc_image **image) {
  return produce(image, [&] {
    const std::shared_ptr<Device> &owner = given(device, "device").device();
    if (given(options, "options").struct_size < sizeof *options)
      refuse("struct_size must be sizeof(vkcc_image_options)");
    if (options->bits == 8 && options->kind != VKCC_CHANNEL_SNORM &&
        owner->abilities().faults.has(Fault::coarse_filter))
      fail(VKCC_ERROR_UNSUPPORTED, owner->info().name, " filters this format too coarsely");
    const auto made = std::make_shared<SampledImage>(owner->abilities().context, *options);
    return new vkcc_image{device->queue.stream, made, owner->default_queue()->prepare(made)};
  });
}

void vkcc_image_destroy(vkcc_image *image) {
  if (!image)
    return;
  // Any kernel that is queued may know its slot.
  guard([&] {
    for (const auto &queue : image->default_stream->device()->queues())
      queue->keep(image->image);
  });
  delete image;
}

uint32_t vkcc_image_get_slot(const vkcc_image *image) { return image ? image->image->slot : 0; }

vkcc_status vkcc_image_write(vkcc_queue *queue, vkcc_image *image, const vkcc_image_region *region,
                             vkcc_buffer *from, size_t offset) {
  return guard([&] {
    const std::shared_ptr<Device> &device = given(image, "image").default_stream->device();
    Stream &stream = queue ? *queue->stream : *image->default_stream;
    if (stream.device() != device || &given(from, "from").buffer->device() != device.get())
      refuse("the image, the buffer and the queue belong to different devices");
    const auto [copy, span] = image->image->copy_of(given(region, "region"));
    from->buffer->require_inside(offset, span);
    if (offset % image->image->texel_bytes() != 0)
      refuse("offset ", offset, " lies inside a texel");
    stream.run([target = image->image, prepared_at = image->prepared_at, source = from->buffer,
                offset, copy = copy, span = span](Queue &on) {
      on.follow(*source->device().default_queue(), prepared_at);
      on.copy(target, source->use_as(on, {}).part(offset, span), copy);
    });
  });
}
