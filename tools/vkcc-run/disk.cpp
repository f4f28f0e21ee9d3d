#include "disk.hpp"

#include "element.hpp"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <list>
#include <memory>
#include <optional>

#include <sys/stat.h>
#include <unistd.h>

namespace vkcc::run {
namespace {

namespace fs = std::filesystem;

struct Closer {
  void operator()(std::FILE *file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, Closer>;

void require(bool succeeded) {
  if (!succeeded)
    fail("{}", std::strerror(errno));
}

std::optional<struct stat> status_of(const std::string &path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? std::optional(status) : std::nullopt;
}

std::string directory_of(const std::string &path) {
  const std::string parent = fs::path(path).parent_path();
  return parent.empty() ? "." : parent;
}

bool is_standard_output(const std::string &path) {
  struct stat status{};
  return fstat(STDOUT_FILENO, &status) == 0 &&
         identify(path) == FileId{status.st_dev, status.st_ino, ""};
}

bool put(std::FILE *file, std::string_view bytes) {
  return file && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size() &&
         std::fflush(file) == 0;
}

bool put(const std::string &path, const char *mode, std::string_view bytes) {
  File file(std::fopen(path.c_str(), mode));
  return put(file.get(), bytes) && std::fclose(file.release()) == 0;
}

/// New contents for a regular file, which keeps or gets back its old ones unless `commit` is
/// called.
class Replacement {
public:
  explicit Replacement(const Output &output) : output_(output) {}
  Replacement(const Replacement &) = delete;
  Replacement &operator=(const Replacement &) = delete;

  ~Replacement() {
    std::error_code ignored;
    if (!temporary_.empty())
      fs::remove(temporary_, ignored);
    if (old_bytes_) {
      fs::resize_file(path(), old_bytes_->size(), ignored);
      put(path(), "r+b", *old_bytes_);
    }
  }

  const std::string &path() const { return output_.path; }

  /// Writes a file to rename over the old one, unless that would part the file from its other
  /// names, its owner or an open descriptor.
  void write_beside() {
    const std::optional<struct stat> old = status_of(path());
    if (old &&
        (old->st_nlink != 1 || path().starts_with("/dev/fd/") || path().starts_with("/proc/")))
      return;
    File file;
    std::string name;
    for (int number = 0; !file; ++number) {
      name =
          fmt::format("{}/.vkcc-run-{}-{}", directory_of(follow_links(path())), getpid(), number);
      file.reset(std::fopen(name.c_str(), "wbx"));
      if (!file && old && (errno == EACCES || errno == EROFS))
        return;
      require(file || errno == EEXIST);
    }
    const int descriptor = fileno(file.get());
    if (old && (fchown(descriptor, old->st_uid, old->st_gid) != 0 ||
                fchmod(descriptor, old->st_mode & 07777) != 0)) {
      fs::remove(name);
      return;
    }
    temporary_ = name;
    require(put(file.get(), output_.bytes) && std::fclose(file.release()) == 0);
  }

  void write_in_place() {
    if (!temporary_.empty())
      return;
    old_bytes_ = read_all(path());
    require(put(path(), "r+b", output_.bytes));
  }

  void commit() {
    require(temporary_.empty()
                ? truncate(path().c_str(), output_.bytes.size()) == 0
                : std::rename(temporary_.c_str(), follow_links(path()).c_str()) == 0);
    temporary_.clear();
    old_bytes_.reset();
  }

private:
  const Output &output_;
  std::string temporary_;
  std::optional<std::string> old_bytes_;
};

template <class Write> void writing(const std::string &path, const Write &write) {
  try {
    write();
  } catch (const std::runtime_error &error) {
    fail("cannot write {}: {}", path, error.what());
  }
}

} // namespace

std::string follow_links(const std::string &path) {
  fs::path place = path;
  std::error_code error;
  for (int links = 0; links < 40 && fs::is_symlink(place, error); ++links)
    place = place.parent_path() / fs::read_symlink(place, error);
  return place;
}

FileId identify(const std::string &path) {
  if (const auto status = status_of(path))
    return {status->st_dev, status->st_ino, ""};
  const std::string place = follow_links(path);
  if (const auto status = status_of(directory_of(place)))
    return {status->st_dev, status->st_ino, fs::path(place).filename()};
  return {0, 0, place};
}

bool is_stream(const std::string &path) {
  const auto status = status_of(path);
  return status && (!S_ISREG(status->st_mode) || is_standard_output(path));
}

std::string read_all(const std::string &path) {
  const auto check_size = [](std::uint64_t size) {
    if (size >> 32 != 0)
      fail("a buffer must be smaller than 4 GiB");
  };
  const File file(std::fopen(path.c_str(), "rb"));
  require(file != nullptr);
  std::string bytes;
  if (const auto status = status_of(path); status && S_ISREG(status->st_mode)) {
    check_size(status->st_size);
    bytes.reserve(status->st_size);
  }
  std::vector<char> piece(1 << 20);
  while (!std::feof(file.get()) && !std::ferror(file.get())) {
    const std::size_t size = std::fread(piece.data(), 1, piece.size(), file.get());
    check_size(bytes.size() + size);
    bytes.append(piece.data(), size);
  }
  require(!std::ferror(file.get()));
  return bytes;
}

void check_writable(const std::string &path) {
  const auto status = status_of(path);
  require(status || errno == ENOENT);
  if (status && S_ISDIR(status->st_mode))
    fail("{}", std::strerror(EISDIR));
  require(access((status ? path : directory_of(follow_links(path))).c_str(), W_OK) == 0);
}

void write_all(const std::vector<Output> &outputs) {
  std::list<Replacement> replacements;
  for (const Output &output : outputs) {
    if (!is_stream(output.path))
      replacements.emplace_back(output);
    else
      writing(output.path, [&] {
        require(is_standard_output(output.path) ? put(stdout, output.bytes)
                                                : put(output.path, "wb", output.bytes));
      });
  }
  // The steps that need space come first, and those that are easiest to undo before the others.
  for (const auto step :
       {&Replacement::write_beside, &Replacement::write_in_place, &Replacement::commit})
    for (Replacement &replacement : replacements)
      writing(replacement.path(), [&] { (replacement.*step)(); });
}

} // namespace vkcc::run
