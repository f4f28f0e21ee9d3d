// The scans are beside the reductions.
#pragma once

#include "reduce.h"
