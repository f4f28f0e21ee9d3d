#include "cudart/registry.hpp"

#include "cudart/texture_memory.hpp"

#include <vkcc/cuda/detail/registration.h>

#include <algorithm>
#include <cstring>
#include <optional>
#include <set>
#include <span>
#include <unordered_map>

namespace vkcc::cudart {

class Image {
public:
  explicit Image(const vkcc_cuda_image &registered) : code(registered) {}

  const vkcc_kernel *find_kernel(Device &device, const char *symbol) {
    const std::scoped_lock lock(mutex_);
    const vkcc_kernel *kernel = nullptr;
    if (code.count == 0 || vkcc_module_find_kernel(module(device), symbol, &kernel) != VKCC_SUCCESS)
      fail(cudaErrorInvalidDeviceFunction,
           std::string("the device code has no kernel ") + symbol +
               "; a launch must be compiled whether or not __CUDA_ARCH__ is defined");
    return kernel;
  }

  vkcc_status find_kernel(const char *symbol, const vkcc_kernel **kernel) {
    const std::scoped_lock lock(mutex_);
    const vkcc_status loaded = load();
    return loaded != VKCC_SUCCESS ? loaded : vkcc_module_find_kernel(module_.get(), symbol, kernel);
  }

  /// Null unless the module has an arena. A kernel of it has been found.
  const vkcc_module *arena_user() const { return has_arena_ ? module_.get() : nullptr; }

  void add_managed(const char *symbol) {
    const std::scoped_lock lock(mutex_);
    managed_.emplace(symbol);
    has_managed_ = true;
  }

  /// A kernel's first use of a variable would put it in the device's own memory.
  void place_managed(const std::shared_ptr<Device> &device) {
    if (!has_managed_)
      return;
    const std::scoped_lock lock(mutex_);
    for (const std::string &symbol : managed_)
      if (place(device, symbol)->device != device)
        fail(cudaErrorNotSupported,
             "a file with __managed__ variables can launch its kernels on only one device");
  }

  std::shared_ptr<Allocation> variable(const std::shared_ptr<Device> &device, const char *symbol) {
    const std::scoped_lock lock(mutex_);
    return place(device, symbol);
  }

  void forget_variables_of(const Device &device) {
    const std::scoped_lock lock(mutex_);
    std::erase_if(variables_,
                  [&](const auto &entry) { return entry.second->device.get() == &device; });
  }

  const vkcc_cuda_image code;

private:
  vkcc_status load() {
    vkcc_module *made = nullptr;
    const vkcc_status status =
        module_ ? VKCC_SUCCESS : vkcc_module_create(code.variants, code.count, &made);
    if (made) {
      module_.reset(made);
      has_arena_ = has_texture_arena(made);
    }
    return status;
  }

  const vkcc_module *module(Device &device) {
    device.check(load());
    return module_.get();
  }

  std::shared_ptr<Allocation> place(const std::shared_ptr<Device> &device,
                                    const std::string &symbol) {
    const bool managed = managed_.contains(symbol);
    const std::pair key(symbol, managed ? nullptr : device.get());
    if (const auto known = variables_.find(key); known != variables_.end())
      return known->second;
    const vkcc_variable_info *info = nullptr;
    if (code.count == 0 ||
        vkcc_module_find_variable(module(*device), symbol.c_str(), &info) != VKCC_SUCCESS)
      fail(cudaErrorInvalidSymbol,
           "the host cannot reach the device variable " + symbol +
               ", since it starts with an address or is not in the device code");
    vkcc_buffer *buffer = nullptr;
    device->check(vkcc_variable_get_buffer(device->handle(), module(*device), symbol.c_str(),
                                           managed ? VKCC_BUFFER_UNIFIED : 0, &buffer));
    const std::shared_ptr<Allocation> memory =
        adopt_variable(device, Buffer(buffer), managed ? Memory::managed : Memory::device);
    memory->is_read_only = info->read_only != 0;
    return variables_[key] = memory;
  }

  std::mutex mutex_;
  Owned<vkcc_module, vkcc_module_destroy> module_;
  bool has_arena_ = false;
  std::set<std::string> managed_;
  std::atomic<bool> has_managed_ = false;
  /// A managed variable is the same for all devices.
  std::map<std::pair<std::string, const Device *>, std::shared_ptr<Allocation>> variables_;
};

namespace {

struct Registered {
  const vkcc_cuda_symbol *symbol;
  std::shared_ptr<Image> image;
  std::shared_ptr<Function> function; ///< null for a variable
};

struct Registry {
  std::optional<Registered> find(const void *host) {
    const std::scoped_lock lock(mutex);
    const auto found = symbols.find(host);
    return found == symbols.end() ? std::nullopt : std::optional(found->second.front());
  }

  std::mutex mutex;
  std::map<const vkcc_cuda_image *, std::weak_ptr<Image>> images;
  /// Several files may register one instance of a template. The first counts.
  std::unordered_map<const void *, std::vector<Registered>> symbols;
  std::atomic<unsigned> architecture = 0;
};

} // namespace

Function::Loaded Function::load(const std::shared_ptr<Device> &device) {
  if (!kernel_)
    kernel_ = image_->find_kernel(*device, symbol_);
  Loaded loaded{kernel_, nullptr, nullptr};
  const vkcc_status status = vkcc_kernel_get_info(loaded.kernel, device->handle(), &loaded.info);
  if (status == VKCC_ERROR_UNSUPPORTED)
    fail(cudaErrorNoKernelImageForDevice, vkcc_last_error());
  device->check(status);
  image_->place_managed(device);
  if (image_->arena_user() && std::strstr(loaded.info->mode, "--pointers=descriptor"))
    loaded.arena_user = image_->arena_user();
  return loaded;
}

unsigned Function::architecture() const { return image_->code.architecture; }

std::shared_ptr<Function> function_at(const void *stub) {
  const std::optional<Registered> found = the<Registry>().find(stub);
  require(found && found->function, cudaErrorInvalidDeviceFunction);
  return found->function;
}

std::shared_ptr<Allocation> variable_at(const void *placeholder) {
  const std::shared_ptr<Device> device = current_device();
  if (const std::optional<Registered> found = the<Registry>().find(placeholder);
      found && !found->function)
    return found->image->variable(device, found->symbol->name);
  // The host's code has only the real address of a managed variable.
  const Place place = find_place(placeholder);
  require(place.memory && place.memory->is_variable && place.memory->kind == Memory::managed &&
              place.offset == 0,
          cudaErrorInvalidSymbol);
  return place.memory;
}

void forget_variables_of(const Device &device) {
  auto &registry = the<Registry>();
  const std::scoped_lock lock(registry.mutex);
  for (const auto &entry : registry.images)
    if (const std::shared_ptr<Image> image = entry.second.lock())
      image->forget_variables_of(device);
}

unsigned highest_architecture() { return the<Registry>().architecture; }

} // namespace vkcc::cudart

using namespace vkcc::cudart;

void vkcc_cuda_register(const vkcc_cuda_image *image, const vkcc_cuda_symbol *symbols,
                        size_t count) {
  api([&] {
    auto &registry = the<Registry>();
    const std::scoped_lock lock(registry.mutex);
    std::shared_ptr<Image> shared = registry.images[image].lock();
    if (!shared)
      registry.images[image] = shared = std::make_shared<Image>(*image);
    registry.architecture = std::max(registry.architecture.load(), image->architecture);
    for (const vkcc_cuda_symbol &symbol : std::span(symbols, count)) {
      registry.symbols[symbol.host].push_back(
          {&symbol, shared,
           symbol.kind == VKCC_CUDA_KERNEL
               ? std::make_shared<Function>(shared, symbol.host, symbol.name, symbol.max_threads)
               : nullptr});
      if (symbol.kind == VKCC_CUDA_MANAGED)
        shared->add_managed(symbol.name);
    }
  });
}

void vkcc_cuda_unregister(const vkcc_cuda_image *image, const vkcc_cuda_symbol *symbols,
                          size_t count) {
  attempt([&] {
    auto &registry = the<Registry>();
    const std::scoped_lock lock(registry.mutex);
    // At exit the driver may be gone, so what the image holds on a device is never freed.
    if (const std::shared_ptr<Image> shared = registry.images[image].lock())
      the<std::vector<std::shared_ptr<Image>>>().push_back(shared);
    registry.images.erase(image);
    for (const vkcc_cuda_symbol &symbol : std::span(symbols, count)) {
      std::vector<Registered> &all = registry.symbols[symbol.host];
      std::erase_if(all, [&](const Registered &each) { return each.symbol == &symbol; });
      if (all.empty())
        registry.symbols.erase(symbol.host);
    }
  });
}

void *vkcc_cuda_managed_address(void *placeholder) {
  // After an error, which has been printed, the host keeps the variable to itself.
  void *address = placeholder;
  api([&] {
    if (const std::optional<Registered> found = the<Registry>().find(placeholder))
      address = found->image
                    ->variable(open_device(current_ordinal()) ? open_device(current_ordinal())
                                                              : current_device(),
                               found->symbol->name)
                    ->on_host;
  });
  return address;
}

vkcc_device *vkcc_cuda_current_device() {
  vkcc_device *device = nullptr;
  api([&] { device = current_device()->handle(); });
  return device;
}

vkcc_status vkcc_cuda_find_kernel(const void *stub, const vkcc_kernel **kernel) {
  vkcc_status status = VKCC_SUCCESS;
  *kernel = nullptr;
  attempt([&] {
    if (const std::optional<Registered> found = the<Registry>().find(stub))
      status = found->image->find_kernel(found->symbol->name, kernel);
  });
  return status;
}
