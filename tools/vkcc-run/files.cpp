#include "files.hpp"

#include "advice.hpp"

#include <fstream>
#include <utility>

namespace vkcc::run {
namespace {

/// Refuses to put an array or raw elements where a file of another format belongs.
void check_output_format(const std::string &path, const Element &element) {
  for (const std::string &name : {path, follow_links(path)})
    if (const Format *format = format_by_name(name))
      fail("cannot write {}: its name says that it is {}, not an array; {}", name, format->what,
           advise_save(*format, name));
  // A buffer of bytes may have written any format in an earlier run.
  if (element.size == 1 || is_stream(path))
    return;
  std::string start(1 << 20, '\0');
  start.resize(std::ifstream(path, std::ios::binary).read(start.data(), start.size()).gcount());
  if (const Format *format = format_by_signature(start))
    fail("cannot write {}: it looks like {}; remove it first, or choose another name", path,
         format->what);
}

} // namespace

std::string contents(const Buffer<std::byte> &buffer) {
  std::string bytes(buffer.size(), '\0');
  buffer.read(std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

Input Files::read(const Source &source, const Element &element) {
  std::shared_ptr<std::string> &bytes = bytes_[identify(source.path)];
  try {
    if (source.written_back && is_stream(source.path))
      fail("inout: takes a regular file");
    if (!bytes)
      bytes = std::make_shared<std::string>(read_all(source.path));
  } catch (const std::runtime_error &error) {
    fail("cannot read {}: {}", source.path, error.what());
  }
  return {source, bytes, element};
}

SharedBuffer Files::buffer(const Device &device, const Source &source, const Element &element,
                           bool is_const, const std::string &user) {
  const Input input = read(source, element);
  std::vector<Loaded> &earlier = loaded_[identify(source.path)];
  Loaded *shared = nullptr;
  for (Loaded &other : earlier) {
    // Copies that nobody writes cannot be told from one buffer.
    if (input.same_layout(other.input))
      shared = &other;
    else if (!is_const || !other.is_const)
      fail("{} is also the file of {}, which needs its numbers in another type or layout, so they "
           "cannot share a buffer; give one of them a copy",
           source.path, other.user);
  }
  if (!shared) {
    const std::string elements = input.elements();
    shared = &earlier.emplace_back(Loaded{
        input, std::make_shared<Buffer<std::byte>>(device, std::as_bytes(std::span(elements))),
        user, is_const});
  }
  shared->is_const &= is_const;
  if (source.written_back && !std::exchange(shared->written_back, true))
    plan(source.path, user,
         [input, buffer = shared->buffer] { return input.updated(contents(*buffer)); });
  return shared->buffer;
}

void Files::write_later(const std::string &path, const Element &element, const std::string &user,
                        std::function<std::string()> result) {
  check_output_format(path, element);
  if (extension_of(path) != ".npy" && extension_of(follow_links(path)) != ".npy")
    return plan(path, user, std::move(result));
  plan(path, user, [element, result = std::move(result)] {
    const std::string bytes = result();
    return npy_header(element, bytes.size() / element.size) + bytes;
  });
}

void Files::plan(const std::string &path, const std::string &user,
                 std::function<std::string()> bytes) {
  try {
    check_writable(path);
    const auto [writer, added] = writers_.try_emplace(identify(path), user);
    if (!added && !is_stream(path))
      fail("{} writes that file too, and one result would overwrite the other", writer->second);
  } catch (const std::runtime_error &error) {
    fail("cannot write {}: {}", path, error.what());
  }
  planned_.push_back({path, std::move(bytes)});
}

void Files::finish_reading() {
  bytes_.clear();
  loaded_.clear();
}

void Files::write() const {
  std::vector<Output> outputs;
  outputs.reserve(planned_.size());
  for (const Planned &planned : planned_)
    outputs.push_back({planned.path, planned.bytes()});
  write_all(outputs);
}

} // namespace vkcc::run
