/* <nvToolsExt.h> has all of this header. */
#pragma once

#include "../nvToolsExt.h"
