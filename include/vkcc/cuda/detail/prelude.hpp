// What the kernels of a CUDA file see without an #include.
//
// Every compile pays for this header, so it includes no heavy standard header. A whole program gets
// __VKCC_FULL_PRELUDE__, and any other file that needs more is parsed again with it.
//
// Programs choose their standard, so all that this includes must parse as C++14, with those parts
// of C++17 that clang offers there.
#pragma once

#include "atomics.hpp"
#include "c_library.hpp"
#include "conversions.hpp"
#include "grid.hpp"
#include "integers.hpp"
#include "math.hpp"
#include "memory.hpp"
#include "warp.hpp"

#ifdef __VKCC_FULL_PRELUDE__
#include "../../math.hpp"
#include "directed_rounding.hpp"
#include "dpx.hpp"
#include "packed_integers.hpp"
#include "special_math.hpp"
#include "surfaces.hpp"
#include "textures.hpp"

// nvcc's prelude includes these, and programs come to depend on that.
#include <ctype.h>
#include <limits>
#include <math.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <type_traits>
#include <utility>
#endif
