#include "support/disk_cache.hpp"

#include "support/error.hpp"

#include <fstream>
#include <random>

namespace vkcc::rt {
namespace {

/// A key has one place, which another may take over. That bounds the cache with no pruning.
constexpr std::uint64_t places = 4096;

/// Drivers trust their cache data, so it carries our own length and hash.
std::string header(std::string_view key, std::string_view value) {
  return text(hash(key), " ", value.size(), " ", hash(value), "\n");
}

} // namespace

std::uint64_t hash(std::string_view bytes) {
  std::uint64_t value = 0xcbf29ce484222325; // FNV-1a
  for (const char byte : bytes)
    value = (value ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return value;
}

std::optional<std::string> read_file(const std::filesystem::path &path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error || size > (1U << 30))
    return std::nullopt;
  std::string bytes(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), size))
    return std::nullopt;
  return bytes;
}

std::filesystem::path DiskCache::file(std::string_view key) const {
  return directory_ / text((hash(key) >> 32) % places);
}

std::optional<std::string> DiskCache::load(std::string_view key) const {
  const auto bytes = directory_.empty() ? std::nullopt : read_file(file(key));
  if (!bytes)
    return std::nullopt;
  std::string value = bytes->substr(bytes->find('\n') + 1);
  if (!bytes->starts_with(header(key, value)))
    return std::nullopt;
  return value;
}

void DiskCache::store(std::string_view key, std::string_view value) const {
  if (directory_.empty())
    return;
  std::error_code ignored;
  std::filesystem::create_directories(directory_, ignored);
  const std::filesystem::path partial = directory_ / text("partial-", std::random_device()());
  std::ofstream(partial, std::ios::binary) << header(key, value) << value;
  std::filesystem::rename(partial, file(key), ignored);
  std::filesystem::remove(partial, ignored);
}

} // namespace vkcc::rt
