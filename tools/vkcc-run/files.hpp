// All the files of one launch. Each is read once, and none is written until all results are in.
#pragma once

#include "disk.hpp"
#include "input.hpp"

#include <vkcc/runtime.hpp>

#include <functional>
#include <map>

namespace vkcc::run {

using SharedBuffer = std::shared_ptr<const Buffer<std::byte>>;

std::string contents(const Buffer<std::byte> &buffer);

/// In these functions `user` names an argument or an option, for messages.
class Files {
public:
  /// For a value that is copied: a struct or a variable.
  Input read(const Source &source, const Element &element);

  /// The same buffer for every parameter that is given this file.
  SharedBuffer buffer(const Device &device, const Source &source, const Element &element,
                      bool is_const, const std::string &user);

  /// Plans to write the elements that `result` gives after the launch.
  void write_later(const std::string &path, const Element &element, const std::string &user,
                   std::function<std::string()> result);

  /// Frees what the launch does not need.
  void finish_reading();
  void write() const;

private:
  struct Loaded {
    Input input;
    SharedBuffer buffer;
    std::string user;
    bool is_const;
    bool written_back = false;
  };
  struct Planned {
    std::string path;
    std::function<std::string()> bytes;
  };

  void plan(const std::string &path, const std::string &user, std::function<std::string()> bytes);

  std::map<FileId, std::shared_ptr<std::string>> bytes_;
  std::map<FileId, std::vector<Loaded>> loaded_;
  std::map<FileId, std::string> writers_;
  std::vector<Planned> planned_;
};

} // namespace vkcc::run
