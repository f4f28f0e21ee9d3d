// Ordinary C++, which both the kernel and the host call.
#pragma once

#include <cmath>
#include <numbers>

struct Position {
  double x, y;
};

/// Where a planet is on `day` of a year of `days`, from Kepler's equation by Newton's method.
inline Position position_on(long day, long days, double eccentricity) {
  const double mean = 2 * std::numbers::pi * static_cast<double>(day) / static_cast<double>(days);
  double angle = std::numbers::pi;
  for (int step = 0; step < 8; ++step)
    angle -= (angle - eccentricity * std::sin(angle) - mean) / (1 - eccentricity * std::cos(angle));
  return {std::cos(angle) - eccentricity,
          std::sqrt(1 - eccentricity * eccentricity) * std::sin(angle)};
}
