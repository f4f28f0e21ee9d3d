#pragma once

#include <vkcc/context.hpp>

struct Gain : vkcc::constant<int> {};
