#include <vkcc/device_algorithms.hpp>

VKCC_EXPORT_SORT(by_score, float, int);
