/* vkcc does not have cuBLASLt. Its handle is here for the declarations beside a kernel. */
#pragma once

#include "cublas_v2.h"

typedef struct cublasLtContext *cublasLtHandle_t;
