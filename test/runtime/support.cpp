#include "support.hpp"

#include <optional>

namespace vkcc::test {
namespace {

std::optional<Device> shared;

/// The validation layer does not outlive `main`.
struct CloseDevice : testing::Environment {
  void TearDown() override { shared.reset(); }
};
const testing::Environment *const close_device = testing::AddGlobalTestEnvironment(new CloseDevice);

} // namespace

std::string module_path(const std::string &name) {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path() / "modules" /
         (name + ".spv");
}

Module load(const std::string &name) { return Module::load({module_path(name)}); }

std::string contents(const std::filesystem::path &path) {
  return (std::ostringstream() << std::ifstream(path, std::ios::binary).rdbuf()).str();
}

const Device &shared_device() { return shared ? *shared : shared.emplace(); }

std::string failure_of(const std::function<void()> &body) {
  try {
    body();
    return "";
  } catch (const Error &error) {
    return std::to_string(error.status()) + ": " + error.what();
  }
}

testing::Matcher<std::string> is_failure(vkcc_status status, const std::string &part) {
  return AllOf(testing::StartsWith(std::to_string(status) + ": "), HasSubstr(part));
}

DeviceOptions Messages::capture(DeviceOptions options) {
  options.handler = [this](vkcc_message_kind kind, std::string_view text) {
    (kind == VKCC_MESSAGE_PRINT     ? printed
     : kind == VKCC_MESSAGE_WARNING ? warnings
                                    : notes)
        .emplace_back(text);
  };
  return options;
}

TemporaryDirectory::TemporaryDirectory() : path(testing::TempDir() + "vkcc-é XXXXXX") {
  if (!mkdtemp(path.data()))
    throw std::runtime_error("cannot create " + path);
}

std::vector<std::filesystem::path> TemporaryDirectory::files() const {
  std::vector<std::filesystem::path> all;
  for (const auto &entry : std::filesystem::recursive_directory_iterator(path))
    if (entry.is_regular_file())
      all.push_back(entry);
  return all;
}

} // namespace vkcc::test
