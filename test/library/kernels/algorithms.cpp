#include "types.hpp"

#include <vkcc/device_algorithms.hpp>

VKCC_EXPORT_REDUCE(sum, unsigned);
VKCC_EXPORT_REDUCE(least, double, vkcc::minimum<>);
VKCC_EXPORT_REDUCE(compose, Affine, Compose);
VKCC_EXPORT_TRANSFORM_REDUCE(variance, short, int, SquaredDistance);

VKCC_EXPORT_SCAN(sums, unsigned);
VKCC_EXPORT_SCAN(compositions, Affine, Compose);

VKCC_EXPORT_SORT(floats, float);
VKCC_EXPORT_SORT(longs, long);
VKCC_EXPORT_SORT(by_short, short, float);
VKCC_EXPORT_SORT(by_long, long, float);
VKCC_EXPORT_SORT(by_byte, signed char, Affine);
