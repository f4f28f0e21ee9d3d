// CUDA has these functions under two names.
#pragma once

#include "cuda_pipeline.h"
