// Child processes, so that a crash or a hang in a compiler or a driver fails only one test.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace process {

struct Result {
  int status = 0;     ///< the exit status, or -1 after a signal, which `output` then names
  std::string output; ///< standard output and standard error together
  long peak_kib = 0;  ///< of resident memory
  double cpu_seconds = 0;
  double seconds = 0; ///< from its start to its end

  bool succeeded() const { return status == 0; }
};

/// Runs `body`, which returns an exit status, in a copy of this process. The caller must not have
/// opened a Vulkan device.
Result isolate(const std::function<int()> &body);

Result run(const std::vector<std::string> &command);

/// Adds the words of `text`, which are separated by spaces.
void append_words(std::vector<std::string> &command, std::string_view text);

} // namespace process
