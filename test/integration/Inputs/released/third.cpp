#include <vkcc/device_algorithms.hpp>

VKCC_EXPORT_SORT(pairs, unsigned, unsigned);
