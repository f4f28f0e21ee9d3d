// The prelude has all of this header.
#pragma once

#include "cuda_runtime.h"
