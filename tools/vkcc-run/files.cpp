#include "files.hpp"

#include "npy.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <memory>

namespace vkcc::run {
namespace {

using File = std::unique_ptr<std::FILE, decltype([](std::FILE *file) { std::fclose(file); })>;

std::string read_all(const std::string &path) {
  const File file(std::fopen(path.c_str(), "rb"));
  std::string bytes;
  std::vector<char> piece(1 << 20);
  while (file && !std::feof(file.get()) && !std::ferror(file.get())) {
    bytes.append(piece.data(), std::fread(piece.data(), 1, piece.size(), file.get()));
    if (bytes.size() >> 32 != 0)
      fail("a buffer must be smaller than 4 GiB");
  }
  if (!file || std::ferror(file.get()))
    fail("{}", std::strerror(errno));
  return bytes;
}

} // namespace

/// A full disk must not destroy an `inout` file, so a regular file is replaced whole.
void write_all(const std::string &path, const std::string &bytes) {
  namespace fs = std::filesystem;
  std::error_code error;
  const bool replaces = fs::is_regular_file(fs::symlink_status(path, error));
  const std::string written = replaces ? path + ".vkcc-run" : path;
  const File file(std::fopen(written.c_str(), "wb"));
  if (replaces)
    fs::permissions(written, fs::status(path, error).permissions(), error);
  if (file && std::fwrite(bytes.data(), 1, bytes.size(), file.get()) == bytes.size() &&
      std::fflush(file.get()) == 0 &&
      (!replaces || std::rename(written.c_str(), path.c_str()) == 0))
    return;
  const std::string reason = std::strerror(errno);
  if (replaces)
    fs::remove(written, error);
  fail("cannot write {}: {}", path, reason);
}

std::string read_elements(const Element &element, const std::string &path, std::string &header) {
  try {
    std::string bytes = read_all(path);
    if (path.ends_with(".npy") || bytes.starts_with("\x93NUMPY")) {
      header = bytes.substr(0, check_npy(bytes, element));
      bytes.erase(0, header.size());
    }
    if (bytes.size() % element.size != 0)
      fail("its {} bytes are not a whole number of '{}', which has {}", bytes.size(), element.name,
           element.size);
    return bytes;
  } catch (const std::runtime_error &error) {
    fail("cannot read {}: {}", path, error.what());
  }
}

} // namespace vkcc::run
