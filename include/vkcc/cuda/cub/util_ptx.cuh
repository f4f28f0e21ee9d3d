// All of vkcc's CUB is one header.
#pragma once

#include "cub.cuh"
