// The C API: modules, kernels and launches.
#include "api/api.hpp"

using namespace vkcc::rt;

struct vkcc_module {
  std::shared_ptr<const Module> module;
};

namespace {

std::string read_module(const char *path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  std::optional<std::string> bytes = read_file(path);
  if (!bytes)
    fail(VKCC_ERROR_INVALID_MODULE, "cannot load ", path, ": ",
         error ? error.message() : text("its ", size, " bytes cannot be read"));
  return std::move(*bytes);
}

std::shared_ptr<Variable> find_variable(vkcc_queue *queue, const vkcc_module *module,
                                        const char *name, std::size_t offset, std::size_t size) {
  const Module &owner = *given(module, "module").module;
  const vkcc_variable_info &info = owner.find_variable(&given(name, "name"));
  const std::size_t whole = info.type->info.size;
  if (offset > whole || size > whole - offset)
    refuse(size, " bytes at offset ", offset, " pass the end of variable '", info.name,
           "', which has ", whole);
  return given(queue, "queue").stream->variables()->get(owner, info.name);
}

} // namespace

vkcc_status vkcc_module_create(const vkcc_code *variants, size_t count, vkcc_module **module) {
  return produce(module, [&] {
    return new vkcc_module{std::make_shared<Module>(given(variants, count, "variants"))};
  });
}

vkcc_status vkcc_module_load(const char *const *paths, size_t count, vkcc_module **module) {
  return produce(module, [&] {
    std::deque<std::string> files;
    std::vector<vkcc_code> variants;
    for (const char *path : given(paths, count, "paths")) {
      const std::string &bytes = files.emplace_back(read_module(&given(path, "a path")));
      variants.push_back({bytes.data(), bytes.size(), path});
    }
    return new vkcc_module{std::make_shared<Module>(variants)};
  });
}

void vkcc_module_destroy(vkcc_module *module) { delete module; }

size_t vkcc_module_get_kernel_count(const vkcc_module *module) {
  return module ? module->module->kernels().size() : 0;
}

const char *vkcc_module_get_kernel_name(const vkcc_module *module, size_t index) {
  return index < vkcc_module_get_kernel_count(module)
             ? module->module->kernels()[index].name.c_str()
             : nullptr;
}

vkcc_status vkcc_module_find_kernel(const vkcc_module *module, const char *name,
                                    const vkcc_kernel **kernel) {
  return produce(kernel, [&] { return &given(module, "module").module->find(name ? name : ""); });
}

vkcc_status vkcc_kernel_get_info(const vkcc_kernel *kernel, vkcc_device *device,
                                 const vkcc_kernel_info **info) {
  return produce(info, [&] {
    return &given(device, "device").device()->program(given(kernel, "kernel")).entry().info;
  });
}

const vkcc_variable_info *vkcc_module_get_variable(const vkcc_module *module, size_t index) {
  return module && index < module->module->variables().size() ? &module->module->variables()[index]
                                                              : nullptr;
}

vkcc_status vkcc_module_find_variable(const vkcc_module *module, const char *name,
                                      const vkcc_variable_info **info) {
  return produce(
      info, [&] { return &given(module, "module").module->find_variable(&given(name, "name")); });
}

vkcc_status vkcc_variable_get_buffer(vkcc_device *device, const vkcc_module *module,
                                     const char *name, uint32_t flags, vkcc_buffer **buffer) {
  return produce(buffer, [&] {
    const Module &owner = *given(module, "module").module;
    const std::shared_ptr<Stream> &stream = given(device, "device").queue.stream;
    const vkcc_variable_info &info = owner.find_variable(&given(name, "name"));
    const std::shared_ptr<Variable> variable = stream->variables()->get(owner, info.name, flags);
    if (!variable->buffer())
      refuse("kernels get a copy of constant '", info.name, "', so it has no buffer");
    return new vkcc_buffer{variable->buffer(), stream};
  });
}

vkcc_status vkcc_variable_set_buffer(const vkcc_module *module, const char *name,
                                     vkcc_buffer *buffer) {
  return guard([&] {
    const Module &owner = *given(module, "module").module;
    const vkcc_variable_info &info = owner.find_variable(&given(name, "name"));
    if (given(buffer, "buffer").buffer->size() != info.type->info.size)
      refuse("variable '", info.name, "' has ", info.type->info.size, " bytes, and the buffer has ",
             buffer->buffer->size());
    buffer->default_stream->variables()->set(owner, info.name, buffer->buffer);
  });
}

vkcc_status vkcc_variable_write(vkcc_queue *queue, const vkcc_module *module, const char *name,
                                size_t offset, const void *data, size_t size) {
  return guard([&] {
    const std::shared_ptr<Variable> variable = find_variable(queue, module, name, offset, size);
    if (module->module->find_variable(name).read_only)
      refuse("variable '", name, "' is const, and kernels have its value built in");
    const std::span source = given(static_cast<const std::byte *>(data), size, "data");
    queue->stream->run([variable, offset, copy = std::vector(source.begin(), source.end())](
                           Queue &on) { variable->write(on, offset, copy); });
  });
}

vkcc_status vkcc_variable_read(vkcc_queue *queue, const vkcc_module *module, const char *name,
                               size_t offset, void *data, size_t size) {
  return guard([&] {
    const std::shared_ptr<Variable> variable = find_variable(queue, module, name, offset, size);
    Queue &on = *queue->stream->queue();
    variable->read(on, offset, given(static_cast<std::byte *>(data), size, "data"));
    on.raise();
  });
}

vkcc_status vkcc_launch(vkcc_queue *queue, const vkcc_kernel *kernel, const vkcc_grid *grid,
                        const vkcc_arg *args, size_t count) {
  return guard([&] {
    Stream &stream = *given(queue, "queue").stream;
    stream.run([launch = Launch(*stream.device(), *stream.variables(), given(kernel, "kernel"),
                                given(grid, "grid"), given(args, count, "args"))](Queue &on) {
      launch.run(on);
    });
  });
}
