// Programs include this part of cuRAND by name.
#pragma once

#include "curand_kernel.h"
