#include "vulkan/block.hpp"

#include <cerrno>

#include <sys/mman.h>
#include <unistd.h>

namespace vkcc::rt {
namespace {

constexpr auto host_pages = VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT;

std::uint32_t types_for_import(VkDevice device, std::byte *pages, std::string_view doing) {
  const auto ask = reinterpret_cast<PFN_vkGetMemoryHostPointerPropertiesEXT>(
      vkGetDeviceProcAddr(device, "vkGetMemoryHostPointerPropertiesEXT"));
  VkMemoryHostPointerPropertiesEXT answer{.sType =
                                              VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT};
  check(ask(device, host_pages, pages, &answer), doing);
  return answer.memoryTypeBits;
}

/// Null if `pages` is the result of a call that failed.
std::shared_ptr<std::byte> own_pages(void *pages, std::uint64_t size) {
  if (pages == MAP_FAILED)
    return nullptr;
  return {static_cast<std::byte *>(pages), [size](std::byte *done) { munmap(done, size); }};
}

} // namespace

std::uint64_t address_of(const Context &context, VkBuffer buffer) {
  if (!context.features.contains("addresses"))
    return 0;
  const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                       .buffer = buffer};
  const std::uint64_t address = vkGetBufferDeviceAddress(context.vulkan.device, &info);
  std::call_once(context.address_bias_known, [&] {
    // What is left of an address lies below the host's program, its libraries and its stacks.
    constexpr std::uint64_t upper_bits = ~std::uint64_t{0} << 46;
    const bool suits_host = address >> 47 == 0 && context.features.contains("host-addresses");
    context.address_bias = suits_host || !context.owns_device() ? 0 : address & upper_bits;
  });
  if ((~address & context.address_bias) != 0)
    fail(VKCC_ERROR_DRIVER, "the driver's addresses lie too far apart to serve as pointers");
  return address - context.address_bias;
}

MemoryBlock::MemoryBlock(const Context &context, Place place, std::uint64_t size) {
  if (place == Place::unified) {
    create_unified(context, size);
    return;
  }
  create(context, place, nullptr, size);
  if (whole.address != 0 && whole.address != reinterpret_cast<std::uintptr_t>(whole.mapped))
    map_at_address(PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
}

MemoryBlock::MemoryBlock(const Context &context, std::byte *pages, std::uint64_t size) {
  create(context, Place::host, pages, size);
}

void MemoryBlock::create(const Context &context, Place place, std::byte *pages,
                         std::uint64_t size) {
  VkDevice device = context.vulkan.device;
  const bool addresses = context.features.contains("addresses");
  const std::string doing = text(pages ? "importing " : "allocating ", size, " bytes");

  const VkExternalMemoryBufferCreateInfo external{
      .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, .handleTypes = host_pages};
  VkBufferCreateInfo buffer{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                            .pNext = pages ? &external : nullptr,
                            .size = size};
  buffer.usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                 VK_BUFFER_USAGE_TRANSFER_DST_BIT | VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                 VK_BUFFER_USAGE_VERTEX_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT;
  if (addresses)
    buffer.usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  buffer_.create(doing, vkCreateBuffer, device, &buffer);

  VkMemoryRequirements needs{};
  vkGetBufferMemoryRequirements(device, buffer_, &needs);
  const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                        .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  // Without this, NVIDIA's driver maps the memory so that scattered reads take up to twice as long.
  const VkMemoryDedicatedAllocateInfo one_buffer{
      .sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
      .pNext = addresses ? &flags : nullptr,
      .buffer = buffer_};
  const VkImportMemoryHostPointerInfoEXT imported{
      .sType = VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT,
      .pNext = one_buffer.pNext,
      .handleType = host_pages,
      .pHostPointer = pages};
  if (pages)
    needs.memoryTypeBits &= types_for_import(device, pages, doing);
  const VkMemoryAllocateInfo memory{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                    .pNext =
                                        pages ? static_cast<const void *>(&imported) : &one_buffer,
                                    .allocationSize = needs.size};
  allocate(context, place, memory, needs.memoryTypeBits, doing);
  check(vkBindBufferMemory(device, buffer_, memory_, 0), doing);

  void *mapped = pages;
  if (!pages && (place != Place::device || maps_device_memory(context)))
    check(vkMapMemory(device, memory_, 0, VK_WHOLE_SIZE, 0, &mapped), doing);
  whole = {buffer_, 0, size, address_of(context, buffer_), static_cast<std::byte *>(mapped)};
}

void MemoryBlock::allocate(const Context &context, Place place, VkMemoryAllocateInfo info,
                           std::uint32_t allowed, std::string_view doing) {
  for (const std::uint32_t type : memory_types(context, place, allowed)) {
    if (info.allocationSize > heap_bytes(context, type))
      continue;
    info.memoryTypeIndex = type;
    const VkResult result = memory_.try_create(vkAllocateMemory, context.vulkan.device, &info);
    if (result != VK_ERROR_OUT_OF_DEVICE_MEMORY)
      return check(result, doing);
  }
  check(VK_ERROR_OUT_OF_DEVICE_MEMORY, doing);
}

/// A driver chooses the device address. So it gets shared pages, and we map those a second time at
/// the address that it chose. On a CPU that is where they are already.
void MemoryBlock::create_unified(const Context &context, std::uint64_t size) {
  const bool imports =
      context.features.contains("addresses") && context.features.contains("host-import");
  const std::uint64_t rounded = imports ? round_up(size, context.import_alignment) : size;
  const int file = imports ? memfd_create("vkcc", MFD_CLOEXEC) : -1;
  const std::unique_ptr<const int, void (*)(const int *)> closer(
      imports ? &file : nullptr, [](const int *done) { close(*done); });
  if (imports) {
    if (ftruncate(file, static_cast<off_t>(rounded)) == 0)
      pages_ =
          own_pages(mmap(nullptr, rounded, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0), rounded);
    if (!pages_)
      throw std::bad_alloc();
  }
  create(context, Place::host, pages_.get(), rounded);
  const auto *wanted = reinterpret_cast<std::byte *>(whole.address);
  if (!wanted || wanted == whole.mapped)
    return;
  if (imports)
    map_at_address(PROT_READ | PROT_WRITE, MAP_SHARED, file);
  whole.mapped = second_mapping_.get();
}

void MemoryBlock::map_at_address(int protection, int flags, int file) {
  void *const pages = mmap(reinterpret_cast<void *>(whole.address), whole.size, protection,
                           flags | MAP_FIXED_NOREPLACE, file, 0);
  address_is_taken = pages == MAP_FAILED && errno == EEXIST;
  second_mapping_ = own_pages(pages, whole.size);
}

} // namespace vkcc::rt
