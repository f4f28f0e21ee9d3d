// CUB's block and warp collectives. The device-wide algorithms are missing.
#pragma once

#include "../detail/cub_block.hpp"

// Programs rely on CUB to include this.
#include <chrono>
