// Probe results and compiled pipelines, kept between runs. A cache that is damaged, or cannot be
// written, only costs time.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace vkcc::rt {

std::uint64_t hash(std::string_view bytes);

/// The whole of a regular file.
std::optional<std::string> read_file(const std::filesystem::path &path);

class DiskCache {
public:
  /// Keeps nothing if `root` is empty.
  DiskCache(const std::filesystem::path &root, const char *name)
      : directory_(root.empty() ? root : root / name) {}

  std::optional<std::string> load(std::string_view key) const;
  void store(std::string_view key, std::string_view value) const;

private:
  std::filesystem::path file(std::string_view key) const;

  std::filesystem::path directory_;
};

} // namespace vkcc::rt
