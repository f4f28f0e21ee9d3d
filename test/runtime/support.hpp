// What the runtime's tests share.
#pragma once

#include <vkcc/runtime.hpp>

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <numeric>
#include <thread>

namespace vkcc::test {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A file of the directory `modules`, which lies beside the program.
std::string module_path(const std::string &name);
Module load(const std::string &name);
std::string contents(const std::filesystem::path &path);

/// One device for all the tests that need no options.
const Device &shared_device();

/// What `body` throws, as "status: message"; empty if it returns.
std::string failure_of(const std::function<void()> &body);
testing::Matcher<std::string> is_failure(vkcc_status status, const std::string &part);

/// Collects a device's messages.
struct Messages {
  std::vector<std::string> printed, warnings, notes;
  DeviceOptions capture(DeviceOptions options = {});
};

class TemporaryDirectory {
public:
  TemporaryDirectory();
  TemporaryDirectory(const TemporaryDirectory &) = delete;
  ~TemporaryDirectory() { std::filesystem::remove_all(path); }

  std::vector<std::filesystem::path> files() const;

  std::string path;
};

} // namespace vkcc::test

/// Expects the statements to throw a vkcc::Error of VKCC_ERROR_<status> whose message holds `part`.
#define EXPECT_FAILURE(status, part, ...)                                                          \
  EXPECT_THAT(failure_of([&] { __VA_ARGS__; }), is_failure(VKCC_ERROR_##status, part))

#define REQUIRE_FEATURE(feature)                                                                   \
  if (!shared_device().has(feature))                                                               \
  GTEST_SKIP() << "the device lacks " feature
