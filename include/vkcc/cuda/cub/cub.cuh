// CUB's block and warp collectives. Its device-wide algorithms are host code, which is ignored.
#pragma once

#include "../detail/cub_block.hpp"
