#include "kepler.hpp"

#include <vkcc/kernel.hpp>

VKCC_KERNEL void orbit(double eccentricity, Position *positions, long days) {
  const long day = vkcc::global_id(0);
  if (day < days)
    positions[day] = position_on(day, days, eccentricity);
}
