// Launches, and what a program can ask about a kernel.
#include "cudart/work.hpp"

#include <algorithm>
#include <climits>
#include <cstring>
#include <span>
#include <utility>

namespace vkcc::cudart {
namespace {

constexpr unsigned most_threads = 1024, most_depth = 64, most_blocks_yz = 65535;
constexpr int warp_size = 32;
/// Vulkan does not tell how many registers a kernel takes. Most fit this many threads on one unit.
constexpr int resident_threads = 1024;

std::span<const vkcc_field> parameters_of(const Launch &launch) {
  return {launch.loaded.info->parameters, launch.loaded.info->parameter_count};
}

std::size_t size_of(const vkcc_field &parameter) {
  return vkcc_type_get_info(parameter.type)->size;
}
std::size_t room_for(const vkcc_field &parameter) { return (size_of(parameter) + 15) / 16 * 16; }

unsigned max_threads(const Function &function, const Device &device) {
  return std::min({most_threads, device.info().max_workgroup_size,
                   function.max_threads != 0 ? function.max_threads : UINT_MAX});
}

std::size_t room_for_dynamic_shared(const Device &device, const vkcc_kernel_info &kernel) {
  return device.info().max_shared_bytes - kernel.shared_bytes;
}

void require_shared(const Device &device, const vkcc_kernel_info &kernel, std::size_t dynamic) {
  if (dynamic > room_for_dynamic_shared(device, kernel))
    fail(cudaErrorInvalidValue, std::string("kernel '") + kernel.name + "' asks for " +
                                    std::to_string(kernel.shared_bytes + dynamic) +
                                    " bytes of shared memory, and " + device.info().name + " has " +
                                    std::to_string(device.info().max_shared_bytes));
}

/// CUDA moves a managed page to whoever updates it. Ours stay on the host, where a GPU's atomics
/// would lose the host's updates.
void require_atomics(const Device &device, const vkcc_kernel_info &kernel) {
  if (kernel.system_atomics != 0 && device.has_managed_memory &&
      !vkcc_device_has_feature(device.handle(), "host-atomics"))
    fail(cudaErrorNotSupported,
         std::string("kernel '") + kernel.name + "' has _system atomics, and on " +
             device.info().name +
             " those in managed memory are not atomic with the host's; if the host waits for the "
             "kernel, use atomics without _system");
}

/// Gives the kernel the device's address of host memory, and keeps it from another device's memory.
void translate_pointer(const Launch &launch, const vkcc_field &parameter, std::byte *argument) {
  void *pointer = nullptr;
  std::memcpy(static_cast<void *>(&pointer), argument, sizeof pointer);
  const Place place = find_place(pointer);
  if (!place.memory)
    return;
  if (place.memory->device != launch.device || !place.memory->on_device)
    fail(cudaErrorInvalidDevicePointer,
         std::string("kernel '") + launch.loaded.info->name + "': argument '" + parameter.name +
             "' points to memory that device " + std::to_string(launch.device->ordinal) +
             " cannot reach; copy it there");
  pointer = place.memory->on_device + place.offset;
  std::memcpy(argument, static_cast<const void *>(&pointer), sizeof pointer);
}

void dispatch(Stream &stream, const Launch &launch) {
  stream.device->require_working();
  std::vector<vkcc_arg> args;
  args.reserve(parameters_of(launch).size());
  const std::byte *next = launch.bytes.data();
  for (const vkcc_field &parameter : parameters_of(launch)) {
    args.push_back({VKCC_ARG_UNCHECKED, {next}, 0, size_of(parameter)});
    next += room_for(parameter);
  }
  const vkcc_grid grid{.struct_size = sizeof grid,
                       .kind = launch.cooperative ? VKCC_GRID_COOPERATIVE : VKCC_GRID_BLOCKS,
                       .size = {launch.grid.x, launch.grid.y, launch.grid.z},
                       .workgroup = {launch.block.x, launch.block.y, launch.block.z},
                       .shared_bytes = static_cast<std::uint32_t>(launch.shared)};
  const auto start = [&] {
    stream.device->check(
        vkcc_launch(stream.queue(), launch.loaded.kernel, &grid, args.data(), args.size()));
  };
  if (launch.loaded.arena_user)
    return launch_with_arena(stream.device, stream.queue(), launch.loaded.arena_user, start);
  start();
}

/// How many blocks one compute unit runs at once. Where blocks wait for each other, a program
/// relies on the answer, so it must be certain.
int resident_blocks(const void *stub, int threads, std::size_t shared) {
  constexpr int most_blocks = 16;
  const std::shared_ptr<Device> device = current_device();
  const std::shared_ptr<Function> function = function_at(stub);
  const vkcc_kernel_info &kernel = *function->load(device).info;
  require(threads > 0);
  if (static_cast<unsigned>(threads) > max_threads(*function, *device) ||
      shared > room_for_dynamic_shared(*device, kernel))
    return 0;
  if (device->info().kind == VKCC_DEVICE_CPU)
    return 1;
  if (kernel.waits != 0)
    return static_cast<int>(
        std::max(1U, vkcc_device_get_resident_groups(device->handle(), threads,
                                                     kernel.shared_bytes + shared) /
                         std::max(device->info().compute_units, 1U)));
  const int by_shared = static_cast<int>(device->info().max_shared_bytes /
                                         std::max<std::size_t>(kernel.shared_bytes + shared, 1));
  return std::clamp(resident_threads / ((threads + warp_size - 1) / warp_size * warp_size), 1,
                    std::min(by_shared, most_blocks));
}

struct Configuration {
  dim3 grid, block;
  std::size_t shared;
  cudaStream_t stream;
};

/// A launch's arguments may launch too. This has no destructor, since global destructors may
/// launch.
struct Configurations {
  std::array<Configuration, 64> stack;
  std::size_t count;
};
thread_local Configurations configurations{};

} // namespace

Launch::Launch(const std::shared_ptr<Device> &owner, const void *stub, dim3 blocks, dim3 threads,
               std::size_t shared_bytes, void **arguments)
    : device(owner), function(function_at(stub)), grid(blocks), block(threads),
      shared(shared_bytes) {
  const std::uint64_t size = std::uint64_t{block.x} * block.y * block.z;
  require(size != 0 && size <= most_threads && std::max(block.x, block.y) <= most_threads &&
              block.z <= most_depth && std::min({grid.x, grid.y, grid.z}) != 0 &&
              grid.x <= INT_MAX && std::max(grid.y, grid.z) <= most_blocks_yz,
          cudaErrorInvalidConfiguration);
  require(function->max_threads == 0 || size <= function->max_threads);
  loaded = function->load(device);
  require(function->max_dynamic_shared < 0 ||
          shared <= static_cast<std::size_t>(function->max_dynamic_shared));
  require_shared(*device, *loaded.info, shared);
  require_atomics(*device, *loaded.info);

  bytes.reserve(16 * parameters_of(*this).size());
  for (const vkcc_field &parameter : parameters_of(*this)) {
    require(arguments && *arguments);
    const std::size_t offset = bytes.size();
    bytes.resize(offset + room_for(parameter));
    std::memcpy(&bytes[offset], *arguments++, size_of(parameter));
    if (has_foreign_pointers() && vkcc_type_get_info(parameter.type)->kind == VKCC_TYPE_POINTER)
      translate_pointer(*this, parameter, &bytes[offset]);
  }
}

std::vector<void *> Launch::argument_addresses() {
  std::vector<void *> addresses;
  std::byte *next = bytes.data();
  for (const vkcc_field &parameter : parameters_of(*this))
    addresses.push_back(std::exchange(next, next + room_for(parameter)));
  return addresses;
}

void run(Stream &stream, const Launch &launch) {
  require(launch.device == stream.device, cudaErrorInvalidResourceHandle);
  if (!stream.try_submit([&] { dispatch(stream, launch); }))
    stream.defer([&stream, launch] { dispatch(stream, launch); });
}

} // namespace vkcc::cudart

using namespace vkcc::cudart;

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream) {
  // An exception among a launch's arguments leaves its entry behind, so the oldest are overwritten.
  configurations.stack[configurations.count++ % configurations.stack.size()] = {
      grid, block, shared, !stream && default_is_per_thread() ? cudaStreamPerThread : stream};
  return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared,
                                       cudaStream_t *stream) {
  // A stub that was called with no configuration launches nothing.
  const Configuration last =
      configurations.count == 0
          ? Configuration{0, 0, 0, nullptr}
          : configurations.stack[--configurations.count % configurations.stack.size()];
  *grid = last.grid;
  *block = last.block;
  *shared = last.shared;
  *stream = last.stream;
  return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                             size_t shared, cudaStream_t stream) {
  return api([&] {
    const std::shared_ptr<Stream> on = stream_of(stream);
    require(on->device->ordinal == current_ordinal(), cudaErrorInvalidResourceHandle);
    enqueue(*on, Launch(on->device, kernel, grid, block, shared, arguments));
  });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *kernel,
                                void **arguments) {
  if (!config)
    return remember(cudaErrorInvalidValue);
  const bool cooperative =
      std::ranges::any_of(std::span(config->attrs, config->numAttrs), [](const auto &each) {
        return each.id == cudaLaunchAttributeCooperative && each.val.cooperative != 0;
      });
  return (cooperative ? cudaLaunchCooperativeKernel
                      : cudaLaunchKernel)(kernel, config->gridDim, config->blockDim, arguments,
                                          config->dynamicSmemBytes, config->stream);
}

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t shared, cudaStream_t stream) {
  return api([&] {
    const std::shared_ptr<Stream> on = stream_of(stream);
    Launch launch(on->device, kernel, grid, block, shared, arguments);
    launch.cooperative = true;
    const std::uint64_t most =
        vkcc_device_get_resident_groups(on->device->handle(), block.x * block.y * block.z,
                                        launch.loaded.info->shared_bytes + shared);
    if (std::uint64_t{grid.x} * grid.y * grid.z > most)
      fail(cudaErrorCooperativeLaunchTooLarge, std::string("kernel '") + launch.loaded.info->name +
                                                   "': only " + std::to_string(most) +
                                                   " blocks are sure to run at once");
    enqueue(*on, std::move(launch));
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *kernel) {
  return api([&] {
    constexpr int usual_registers = 64;
    const std::shared_ptr<Device> device = current_device();
    const std::shared_ptr<Function> function = function_at(kernel);
    const vkcc_kernel_info &info = *function->load(device).info;
    const int chosen = function->max_dynamic_shared;
    given(attributes) = {.sharedSizeBytes = info.shared_bytes,
                         .maxThreadsPerBlock = static_cast<int>(max_threads(*function, *device)),
                         .numRegs = usual_registers,
                         .ptxVersion = static_cast<int>(function->architecture()),
                         .binaryVersion = static_cast<int>(function->architecture()),
                         .maxDynamicSharedSizeBytes =
                             chosen >= 0 ? chosen
                                         : static_cast<int>(room_for_dynamic_shared(*device, info)),
                         .preferredShmemCarveout = function->carveout};
  });
}

cudaError_t cudaFuncSetAttribute(const void *kernel, cudaFuncAttribute attribute, int value) {
  return api([&] {
    const std::shared_ptr<Device> device = current_device();
    const std::shared_ptr<Function> function = function_at(kernel);
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
      require(value >= cudaSharedmemCarveoutDefault && value <= cudaSharedmemCarveoutMaxShared);
      function->carveout = value;
      return;
    }
    require(attribute == cudaFuncAttributeMaxDynamicSharedMemorySize && value >= 0);
    require_shared(*device, *function->load(device).info, value);
    function->max_dynamic_shared = value;
  });
}

cudaError_t cudaFuncSetCacheConfig(const void *kernel, cudaFuncCache preference) {
  return api([&] {
    current_device();
    function_at(kernel);
    require(preference <= cudaFuncCachePreferEqual);
  });
}

cudaError_t cudaFuncSetSharedMemConfig(const void *kernel, cudaSharedMemConfig banks) {
  return api([&] {
    current_device();
    function_at(kernel);
    require(banks <= cudaSharedMemBankSizeEightByte);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                          int threads, size_t shared) {
  return api([&] { given(blocks) = resident_blocks(kernel, threads, shared); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, const void *kernel,
                                                                   int threads, size_t shared,
                                                                   unsigned flags) {
  if (flags > cudaOccupancyDisableCachingOverride)
    return remember(cudaErrorInvalidValue);
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel, threads, shared);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *shared, const void *kernel,
                                                      int blocks, int threads) {
  return api([&] {
    require(blocks > 0 && blocks <= resident_blocks(kernel, threads, 0));
    const std::shared_ptr<Device> device = current_device();
    given(shared) = device->info().max_shared_bytes / blocks -
                    function_at(kernel)->load(device).info->shared_bytes;
  });
}
