// Its types are with those of cuBLAS.
#pragma once

#include "cublas_v2.h"
