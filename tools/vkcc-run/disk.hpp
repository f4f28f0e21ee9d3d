// Reads and writes whole files, and tells when two paths are one file.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <vector>

namespace vkcc::run {

/// Equal for all the names of a file, even one that is yet to be made.
struct FileId {
  std::uint64_t device = 0, inode = 0; ///< the directory's, if the file does not exist
  std::string name;                    ///< in that directory

  auto operator<=>(const FileId &) const = default;
};

FileId identify(const std::string &path);

/// Where the symbolic links lead, whether or not a file is there.
std::string follow_links(const std::string &path);

/// A pipe, a device or standard output, which takes one write after another.
bool is_stream(const std::string &path);

std::string read_all(const std::string &path);

/// Fails with the reason if writing is sure to.
void check_writable(const std::string &path);

struct Output {
  std::string path, bytes;
};

/// Writes all the files, or fails and leaves them as they were.
void write_all(const std::vector<Output> &outputs);

} // namespace vkcc::run
