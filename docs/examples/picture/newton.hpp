// Newton's method for z³ = 1, which both the host and the kernel can run.
#pragma once

struct Window {
  unsigned width, height;
  float span; ///< of the real axis
};

struct Pixel {
  unsigned char red, green, blue;
};

/// The colour says which root the method finds from this point, and its darkness how slowly.
inline Pixel shade(const Window &window, unsigned column, unsigned row) {
  const float step = window.span / window.width;
  float x = (column + 0.5F - window.width / 2.0F) * step;
  float y = (row + 0.5F - window.height / 2.0F) * step;
  for (int light = 255; light > 0; light -= 8) {
    const float norm = x * x + y * y;
    const float dx = (x - (x * x - y * y) / (norm * norm)) / 3;
    const float dy = (y + 2 * x * y / (norm * norm)) / 3;
    x -= dx;
    y -= dy;
    if (dx * dx + dy * dy < 1e-6F) {
      const auto bright = static_cast<unsigned char>(light);
      const auto dim = static_cast<unsigned char>(light / 4);
      return x > 0   ? Pixel{bright, dim, dim}
             : y > 0 ? Pixel{dim, bright, dim}
                     : Pixel{dim, dim, bright};
    }
  }
  return {};
}
