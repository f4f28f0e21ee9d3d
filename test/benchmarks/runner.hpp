// A problem's buffers and kernel on a device, through Vulkan or CUDA.
#pragma once

#include "problem.hpp"

#include <memory>

namespace bench {

class Runner {
public:
  virtual ~Runner() = default;

  /// Queues `count` launches in a row, and returns the device's time for each, in seconds.
  virtual std::vector<double> launch(int count) = 0;
  virtual Bytes read(int buffer) = 0;
};

std::string vulkan_device_name();
std::unique_ptr<Runner> vulkan_runner(const Problem &problem, const std::string &module,
                                      const std::string &kernel);

/// Empty if there is no CUDA device, or if nvcc was not found when this program was built.
std::string cuda_device_name();
std::unique_ptr<Runner> cuda_runner(const Problem &problem, const std::string &module,
                                    const std::string &kernel);

} // namespace bench
