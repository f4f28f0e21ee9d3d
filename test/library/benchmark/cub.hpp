#pragma once

#include <cstdint>
#include <vector>

enum class Task : std::uint8_t { reduce, scan, sort, sort_pairs };

/// The device's seconds for each of `count` runs of CUB on `input`.
std::vector<double> time_cub(Task task, const std::vector<unsigned> &input, int count);
