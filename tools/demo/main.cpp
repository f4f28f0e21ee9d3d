// Runs the kernel of orbit.cpp from the given module, and checks it against the host.
#include "kepler.hpp"

#include <fmt/format.h>
#include <vkcc/runtime.hpp>

int main(int argc, char **argv) try {
  constexpr long days = 10'000;
  constexpr double eccentricity = 0.6;

  const vkcc::Device device;
  const vkcc::Kernel orbit = vkcc::Module::load({argv + 1, argv + argc}).kernel("orbit");
  const vkcc::Buffer<Position> buffer(device, days);
  orbit(device, vkcc::threads(days), eccentricity, buffer, days);
  const std::vector<Position> positions = buffer.read();

  const bool narrowed = orbit.info(device).float64 == VKCC_POLICY_NARROW;
  double worst = 0;
  for (long day = 0; day < days; ++day) {
    const Position host = position_on(day, days, eccentricity);
    const double error = std::hypot(positions[day].x - host.x, positions[day].y - host.y);
    if (!(error < (narrowed ? 1e-5 : 1e-13)))
      throw std::runtime_error(fmt::format("the position on day {} is off by {}", day, error));
    worst = std::max(worst, error);
  }
  fmt::print("{} computed {} positions in {} bits\n"
             "day 1000: ({:.15f}, {:.15f})\nall agree with the host to within {:.1e}\n",
             device.info().name, days, narrowed ? 32 : 64, positions[1000].x, positions[1000].y,
             worst);
  return 0;
} catch (const std::exception &error) {
  fmt::print(stderr, "vkcc-demo: {}\n", error.what());
  return 1;
}
