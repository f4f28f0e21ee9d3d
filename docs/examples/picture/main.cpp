// Renders Newton's fractal to newton.ppm.
#include "newton.hpp"
#include "newton.vkcc.hpp"

#include <cstring>
#include <fstream>
#include <iostream>

int main() try {
  const Window window{800, 600, 3};
  const vkcc::Device device;
  const vkcc::Buffer<Pixel> image(device, window.width * window.height);
  newton_kernels::render(device, vkcc::threads(window.width, window.height), window, image);
  const std::vector<Pixel> pixels = image.read();

  std::ofstream file("newton.ppm", std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  file << "P6 " << window.width << ' ' << window.height << " 255\n";
  file.write(reinterpret_cast<const char *>(pixels.data()), image.bytes()).flush();

  // On the fractal's edge, one fused multiply-add can lead to another root.
  std::size_t different = 0;
  for (unsigned i = 0; i < pixels.size(); ++i) {
    const Pixel expected = shade(window, i % window.width, i / window.width);
    different += std::memcmp(&pixels[i], &expected, sizeof expected) != 0;
  }
  std::cout << "newton.ppm, by " << device.info().name << ": " << different << " of "
            << pixels.size() << " pixels differ from the host's\n";
  return different > pixels.size() / 1000;
} catch (const std::exception &error) {
  std::cerr << "error: " << error.what() << '\n';
  return 1;
}
