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

/// The median of 15 times from `launch(count)`, once the device has had time to raise its clocks.
template <class Launch> double median_seconds(Launch launch) {
  std::vector<double> seconds = launch(15);
  for (double busy = 0; busy < 0.1; seconds = launch(15))
    for (const double each : seconds)
      busy += each;
  std::ranges::sort(seconds);
  return seconds[seconds.size() / 2];
}

std::string vulkan_device_name();
std::unique_ptr<Runner> vulkan_runner(const Problem &problem, const std::string &module,
                                      const std::string &kernel);

/// Empty if there is no CUDA device, or if nvcc was not found when this program was built.
std::string cuda_device_name();
std::unique_ptr<Runner> cuda_runner(const Problem &problem, const std::string &module,
                                    const std::string &kernel);

} // namespace bench
