/* <cuda_runtime.h> has all of this header. */
#pragma once

#include "cuda_runtime.h"
