// A buffer: memory, and the layout that its elements are stored in at present. Callers speak in the
// host's layout. A buffer starts in that, and is converted when a launch needs another.
#pragma once

#include "exec/storage.hpp"

namespace vkcc::rt {

/// What a command does with a buffer.
struct Use {
  const Type *type = nullptr; ///< of the elements, or null for bytes
  /// The bytes whose integers must fit if they are narrowed.
  std::uint64_t read_offset = 0;
  std::uint64_t read_size = 0;
  bool writes = false;
  bool marks_writes = false;
  bool writes_max = false; ///< FLT_MAX for DBL_MAX
};

class Buffer : public std::enable_shared_from_this<Buffer> {
public:
  Buffer(std::shared_ptr<Device> device, vkcc_type_kind kind, std::size_t element_size,
         std::size_t count, std::uint32_t flags);
  Buffer(std::shared_ptr<Device> device, const vkcc_vulkan_buffer &adopted);
  Buffer(std::shared_ptr<Device> device, std::span<std::byte> imported);
  ~Buffer();

  Device &device() const { return *device_; }
  std::uint64_t size() const { return size_; }
  /// Whether it is known to start at a multiple of 16.
  bool aligned() const { return !adopted_; }
  void require_inside(std::uint64_t offset, std::uint64_t size) const;
  void require_elements(const Type &type) const;

  /// Converts the buffer, if it has to, for a command on `queue`.
  Storage use_as(Queue &queue, const Use &use);
  void store_as(const Type &type);

  void write(Queue &queue, std::uint64_t offset, std::span<const std::byte> data);
  void read(Queue &queue, std::uint64_t offset, std::span<std::byte> data);
  void fill(Queue &queue, std::uint64_t offset, std::uint64_t size,
            std::span<const std::byte> pattern);
  void copy(Queue &queue, std::uint64_t offset, Buffer &from, std::uint64_t from_offset,
            std::uint64_t size);
  /// Copies `rows.count` rows of `size` bytes, as they are stored.
  void copy_rows(Queue &queue, std::uint64_t offset, Buffer &from, std::uint64_t from_offset,
                 std::uint64_t size, const Rows &rows);

  /// These fix the layout.
  std::uint64_t address(std::uint64_t offset);
  std::byte *map();
  vkcc_vulkan_buffer hand_out();

private:
  Storage zeroed(const LayoutRef &layout);
  void prepare(Queue &queue);
  Storage use(Queue &queue);
  Storage use_host_layout(Queue &queue, std::string_view why);
  void convert(Queue &queue, const Use &use);
  void require_fitting(Queue &queue, const Use &use);
  void add_marks(Queue &queue);
  void replace_memory(Storage replacement);
  bool try_narrowed_fill(Queue &queue, std::uint64_t offset, std::uint64_t size,
                         std::span<const std::byte> elements);

  std::shared_ptr<Device> device_;
  vkcc_type_kind kind_ = VKCC_TYPE_BYTES;
  std::size_t element_size_ = 1;
  std::uint64_t size_;
  Place place_ = Place::device;
  bool adopted_ = false; ///< or imported

  std::mutex mutex_;
  Storage storage_;
  const char *fixed_ = nullptr; ///< why the layout cannot change
  bool all_zero_ = false;
  Ticket zeroed_at_ = 0; ///< on the default queue
  std::uint64_t address_ = 0;
  bool warned_ = false;
};

} // namespace vkcc::rt
