// What every CUDA file sees without an #include. docs/cuda.md is the reference.
//
// Every compile pays for this header, so it includes no heavy standard header. A file that needs
// more is parsed again with __VKCC_FULL_PRELUDE__ defined.
#pragma once

#ifndef __VKCC_FULL_PRELUDE__
// <cmath> spends more than half its time on C++17's special functions.
#define _GLIBCXX_BITS_SPECFUN_H
#endif

#include "detail/qualifiers.hpp"

#include "detail/atomics.hpp"
#include "detail/c_library.hpp"
#include "detail/conversions.hpp"
#include "detail/grid.hpp"
#include "detail/integers.hpp"
#include "detail/math.hpp"
#include "detail/memory.hpp"
#include "detail/runtime_api.hpp"
#include "detail/warp.hpp"

#ifdef __VKCC_FULL_PRELUDE__
#include "detail/directed_rounding.hpp"
#include "detail/packed_integers.hpp"
#include "detail/special_math.hpp"
#include "detail/textures.hpp"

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
