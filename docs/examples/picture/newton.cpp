#include "newton.hpp"

#include <vkcc/kernel.hpp>

VKCC_KERNEL void render(Window window, Pixel *image) {
  const unsigned column = vkcc::global_id(0);
  const unsigned row = vkcc::global_id(1);
  if (column < window.width && row < window.height)
    image[row * window.width + column] = shade(window, column, row);
}
