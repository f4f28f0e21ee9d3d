// Work-groups and sub-groups, as in SYCL 2020. docs/groups.md is the reference.
#pragma once

#include "detail/group_algorithms.hpp"
#include "detail/local_accessor.hpp"
#include "detail/reduction.hpp"
#include "kernel.hpp"
